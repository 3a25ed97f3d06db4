find_package(spdlog REQUIRED)

gfjit_add_module(curve
  batch.cpp blake2_block.cpp curve.cpp digest.cpp element_hash.cpp element_queues.cpp
  field_plan.cpp formulas.cpp long_messages.cpp multiset.cpp parameters.cpp saved_state.cpp self_check.cpp
  scalar/division.cpp scalar/integers.cpp scalar/scalars.cpp scalar/sign_recoding.cpp
  scalar/tau_naf.cpp scalar/tau_ring.cpp
  group/comb.cpp group/group.cpp group/group_check.cpp group/group_report.cpp
  group/interleaving.cpp group/leaps.cpp group/method.cpp group/multipliers.cpp
  group/point_code.cpp group/point_formulas.cpp group/points.cpp
  protocol/der.cpp protocol/ecdsa.cpp protocol/nonces.cpp protocol/secrets.cpp protocol/sha.cpp
  weierstrass/oef_curve.cpp weierstrass/weierstrass_formulas.cpp)
# Packing its words into vectors would make it six times slower.
set_source_files_properties(blake2_block.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
target_link_libraries(gfjit_curve PUBLIC gfjit_runtime gfjit::libb2
  PRIVATE OpenSSL::Crypto spdlog::spdlog)

target_sources(gfjit_api PRIVATE
  c_api_curves.cpp c_api_keys.cpp c_api_multisets.cpp c_api_points.cpp c_api_oef_curves.cpp
  group_call.cpp handle.cpp)
target_link_libraries(gfjit_api PRIVATE gfjit_curve)
