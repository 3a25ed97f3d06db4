gfjit_add_module(jit
  host/code_memory.cpp host/debug_object.cpp host/debugger_entry.cpp host/entry_pool.cpp
  host/host_cpu.cpp host/perf_map.cpp host/target.cpp host/wipe_registers.cpp
  ir/builder.cpp ir/loop_registers.cpp ir/pipeline.cpp ir/program.cpp ir/scheduler.cpp
  ir/sum_fusion.cpp
  encoding/allocator.cpp encoding/arm_encoder.cpp encoding/arm_vectors.cpp encoding/arm_words.cpp
  encoding/assembly.cpp encoding/constant_pool.cpp encoding/cpu_check.cpp encoding/encoder.cpp
  encoding/gnu_syntax.cpp encoding/passing.cpp encoding/routine_set.cpp encoding/simulator.cpp
  encoding/source_file.cpp encoding/x86_encoder.cpp encoding/x86_vectors.cpp encoding/x86_words.cpp
  oef/karatsuba.cpp oef/oef_lowering.cpp oef/oef_products.cpp oef/oef_variant.cpp
  oef/residue_inversion.cpp oef/residue_reduction.cpp oef/residue_sums.cpp oef/wide.cpp oef/wrapping.cpp
  binary/bit_logic.cpp binary/byte_index.cpp binary/bytewise.cpp binary/context.cpp
  binary/division_steps.cpp
  binary/lane_poly.cpp binary/lowering.cpp binary/map_by_gfni.cpp binary/map_by_lookups.cpp
  binary/map_by_masks.cpp binary/map_space.cpp binary/maps.cpp binary/multiply.cpp
  binary/patterns.cpp binary/positions.cpp binary/products.cpp binary/reduction.cpp
  binary/rough_costs.cpp binary/shuffle.cpp binary/sparse_map.cpp binary/variant.cpp
  binary/word_products.cpp
  lanes/blake2_lanes.cpp lanes/byte_products.cpp lanes/byte_slicing.cpp lanes/byte_terms.cpp
  lanes/lane_lookup.cpp lanes/lane_slicing.cpp lanes/root_sweep.cpp
  lanes/slicing.cpp lanes/sweep_evaluation.cpp lanes/sweep_lowering.cpp lanes/sweep_port.cpp
  lanes/sweep_variants.cpp lanes/word_slicing.cpp
  lanes/residue_columns.cpp lanes/residue_reductions.cpp lanes/residue_slicing.cpp
  lanes/residue_terms.cpp lanes/residue_variant.cpp lanes/residue_words.cpp
  backend.cpp code_bundle.cpp module.cpp)
target_link_libraries(gfjit_jit PUBLIC gfjit_field PRIVATE gfjit::asmjit)

get_directory_property(options COMPILE_OPTIONS)
if("${CMAKE_CXX_FLAGS} ${options}" MATCHES "-ffixed-x18")
  target_compile_definitions(gfjit_jit PRIVATE GFJIT_RESERVES_X18)
endif()
