find_path(LIBB2_INCLUDE_DIR blake2.h)
find_library(LIBB2_LIBRARY b2)
if(NOT LIBB2_INCLUDE_DIR OR NOT LIBB2_LIBRARY)
  message(FATAL_ERROR "Curves need libb2. Install it, or configure with -DGFJIT_CURVES=OFF.")
endif()

gfjit_add_module(curve
  batch.cpp blake2_block.cpp  curve.cpp digest.cpp element_hash.cpp element_queues.cpp formulas.cpp
  multiset.cpp parameters.cpp saved_state.cpp self_check.cpp)
# Packing its words into vectors would make it six times slower.
set_source_files_properties(blake2_block.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
target_include_directories(gfjit_curve SYSTEM PUBLIC ${LIBB2_INCLUDE_DIR})
target_link_libraries(gfjit_curve PUBLIC gfjit_runtime ${LIBB2_LIBRARY})

target_sources(gfjit PRIVATE c_api_curves.cpp c_api_multisets.cpp)
target_link_libraries(gfjit PRIVATE gfjit_curve)
