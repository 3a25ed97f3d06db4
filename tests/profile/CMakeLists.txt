find_package(nlohmann_json REQUIRED)

gfjit_add_tests(profile SOURCES coarse_clock_test.cpp quiet_core_test.cpp ranker_test.cpp released_test.cpp
  LIBRARIES gfjit gfjit_runtime emulator nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(profile_tests PRIVATE
  GFJIT_RELEASED_PROFILES="${CMAKE_CURRENT_SOURCE_DIR}/released")
