include(${PROJECT_SOURCE_DIR}/cmake/Asmjit.cmake)

gfjit_add_module(jit
  allocator.cpp arithmetic.cpp bit_matrix.cpp builder.cpp byte_index.cpp bytewise.cpp
  code_memory.cpp context.cpp entry_pool.cpp kernel.cpp lane_poly.cpp lookups.cpp lowering.cpp
  map_space.cpp maps.cpp masks.cpp patterns.cpp positions.cpp products.cpp program.cpp
  reduction.cpp rough_costs.cpp scheduler.cpp shuffle.cpp sparse_map.cpp target.cpp variant.cpp
  byte_slicing.cpp slicing.cpp sweep_lowering.cpp sweep_variants.cpp word_slicing.cpp
  bit_logic.cpp blake2_lanes.cpp lane_lookup.cpp root_sweep.cpp word_products.cpp x86_encoder.cpp
  registers.cpp x86_features.cpp x86_words.cpp passing.cpp
  oef/karatsuba.cpp oef/oef_lowering.cpp oef/oef_products.cpp oef/oef_variant.cpp
  oef/residue_inversion.cpp oef/residue_reduction.cpp oef/residue_sums.cpp oef/wide.cpp)
target_link_libraries(gfjit_jit PUBLIC gfjit_field PRIVATE asmjit::asmjit)
