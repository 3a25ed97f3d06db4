if(NOT TARGET peers::flint)
  return()
endif()
find_package(nlohmann_json REQUIRED)

gfjit_add_tests(oef SOURCES calls_test.cpp construction_test.cpp kernels_test.cpp names_test.cpp
  LIBRARIES gfjit gfjit_runtime peers::flint nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(oef_tests PRIVATE
  GFJIT_RELEASED_PROFILE="${CMAKE_CURRENT_SOURCE_DIR}/released/3-portable.json")
if(GFJIT_CURVES)
  target_sources(oef_tests PRIVATE weierstrass_test.cpp)
endif()
