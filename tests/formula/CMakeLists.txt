# These two programs already have the means to cap a child, and to count and refuse memory.
if(TARGET cli_tests)
  target_sources(cli_tests PRIVATE limits_test.cpp)
endif()
if(TARGET allocation_tests)
  target_sources(allocation_tests PRIVATE memory_test.cpp)
endif()

if(NOT TARGET peers::ntl OR NOT TARGET peers::flint)
  return()
endif()
find_package(nlohmann_json REQUIRED)

gfjit_add_tests(formula
  SOURCES handles_test.cpp hosts_test.cpp matrices_test.cpp results_test.cpp text_test.cpp
  LIBRARIES gfjit gfjit_field peers::flint peers::ntl nlohmann_json::nlohmann_json Threads::Threads)
