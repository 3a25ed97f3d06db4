gfjit_add_module(jit
  arithmetic.cpp bit_logic.cpp bit_matrix.cpp blake2_lanes.cpp builder.cpp byte_index.cpp
  byte_slicing.cpp bytewise.cpp code_memory.cpp context.cpp debug_object.cpp debugger_entry.cpp
  entry_pool.cpp host_cpu.cpp kernel.cpp
  lane_lookup.cpp lane_poly.cpp lookups.cpp lowering.cpp map_space.cpp maps.cpp masks.cpp
  patterns.cpp perf_map.cpp positions.cpp products.cpp program.cpp reduction.cpp registers.cpp
  root_sweep.cpp rough_costs.cpp scheduler.cpp shuffle.cpp slicing.cpp sparse_map.cpp
  sweep_lowering.cpp sweep_variants.cpp target.cpp variant.cpp word_products.cpp word_slicing.cpp
  encoding/allocator.cpp encoding/arm_encoder.cpp encoding/arm_vectors.cpp encoding/arm_words.cpp
  encoding/assembly.cpp encoding/constant_pool.cpp encoding/encoder.cpp encoding/passing.cpp
  encoding/routine_set.cpp encoding/x86_encoder.cpp encoding/x86_vectors.cpp encoding/x86_words.cpp
  oef/karatsuba.cpp oef/oef_lowering.cpp oef/oef_products.cpp oef/oef_variant.cpp
  oef/residue_inversion.cpp oef/residue_reduction.cpp oef/residue_sums.cpp oef/wide.cpp)
target_link_libraries(gfjit_jit PUBLIC gfjit_field PRIVATE gfjit::asmjit)

get_directory_property(options COMPILE_OPTIONS)
if("${CMAKE_CXX_FLAGS} ${options}" MATCHES "-ffixed-x18")
  target_compile_definitions(gfjit_jit PRIVATE GFJIT_RESERVES_X18)
endif()
