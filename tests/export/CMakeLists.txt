find_package(nlohmann_json REQUIRED)

gfjit_add_tests(export
  SOURCES ../cli/command.cpp assembly_test.cpp command_test.cpp
  LIBRARIES gfjit gfjit_runtime nlohmann_json::nlohmann_json)
target_compile_definitions(export_tests PRIVATE GFJIT_COMMAND="$<TARGET_FILE:gfjit_command>"
  GFJIT_EXPORT_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(export_tests gfjit_command)

if(TARGET peers::ntl AND TARGET peers::flint)
  target_sources(export_tests PRIVATE results_test.cpp sample.cpp)
  target_link_libraries(export_tests PRIVATE peers::flint peers::ntl)
endif()

# The tests build it with each compiler. This is for the linter.
add_library(export_runner OBJECT EXCLUDE_FROM_ALL runner.c)
gfjit_configure_target(export_runner)
