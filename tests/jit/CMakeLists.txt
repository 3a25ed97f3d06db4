gfjit_add_tests(jit SOURCES builder_test.cpp encoder_test.cpp perf_map_test.cpp
  simulator_test.cpp variants_test.cpp
  LIBRARIES gfjit_jit emulator)
if(TARGET peers::ntl)
  gfjit_add_tests(plans SOURCES division_steps_test.cpp operations_test.cpp plans_test.cpp
    LIBRARIES gfjit_runtime emulator peers::ntl)
  if(TARGET peers::flint)
    target_sources(plans_tests PRIVATE lanes_test.cpp)
    target_link_libraries(plans_tests PRIVATE peers::flint)
  endif()
endif()
