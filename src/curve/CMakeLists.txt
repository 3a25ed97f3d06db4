include(${PROJECT_SOURCE_DIR}/cmake/Libb2.cmake)

gfjit_add_module(curve
  batch.cpp blake2_block.cpp curve.cpp digest.cpp element_hash.cpp element_queues.cpp formulas.cpp
  multiset.cpp parameters.cpp saved_state.cpp self_check.cpp)
# Packing its words into vectors would make it six times slower.
set_source_files_properties(blake2_block.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
target_link_libraries(gfjit_curve PUBLIC gfjit_runtime libb2::libb2)

target_sources(gfjit PRIVATE c_api_curves.cpp c_api_multisets.cpp)
target_link_libraries(gfjit PRIVATE gfjit_curve)
