gfjit_add_module(export
  c/binary.cpp c/division_steps.cpp c/function.cpp c/maps.cpp c/odd.cpp c/residues.cpp c/source.cpp
  c/words.cpp
  batches.cpp export.cpp formulas.cpp header.cpp kernels.cpp names.cpp schedule_printer.cpp
  test_program.cpp)
gfjit_optimise_lightly(gfjit_export)
target_link_libraries(gfjit_export PUBLIC gfjit_runtime)

target_sources(gfjit_api PRIVATE api.cpp)
target_link_libraries(gfjit_api PRIVATE gfjit_export)
