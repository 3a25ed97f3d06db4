find_package(spdlog REQUIRED)

gfjit_add_module(curve
  curve_field.cpp parameters.cpp
  multiset/batch.cpp multiset/blake2_block.cpp multiset/curve.cpp multiset/digest.cpp
  multiset/element_hash.cpp multiset/element_queues.cpp multiset/formulas.cpp
  multiset/long_messages.cpp multiset/multiset.cpp multiset/saved_state.cpp multiset/self_check.cpp
  scalar/division.cpp scalar/integers.cpp scalar/scalars.cpp scalar/sign_recoding.cpp
  scalar/tau_naf.cpp scalar/tau_ring.cpp
  group/base_powers.cpp group/comb.cpp group/group.cpp group/group_check.cpp group/group_report.cpp
  group/interleaving.cpp group/method.cpp group/multipliers.cpp group/point_code.cpp
  group/point_formulas.cpp group/points.cpp
  protocol/der.cpp protocol/ecdsa.cpp protocol/nonces.cpp protocol/secrets.cpp protocol/sha.cpp
  weierstrass/oef_curve.cpp weierstrass/weierstrass_formulas.cpp)
# Packing its words into vectors would make it six times slower.
set_source_files_properties(multiset/blake2_block.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
target_link_libraries(gfjit_curve PUBLIC gfjit_runtime gfjit::libb2
  PRIVATE OpenSSL::Crypto spdlog::spdlog)

target_sources(gfjit_api PRIVATE
  api/curves.cpp api/keys.cpp api/multisets.cpp api/points.cpp api/oef_curves.cpp
  api/group_call.cpp api/handle.cpp)
target_link_libraries(gfjit_api PRIVATE gfjit_curve)
