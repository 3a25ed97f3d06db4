# With the sanitizers' checks in it, code that has no inner loops takes Clang far longer to optimise
# than that saves.
function(gfjit_sanitize_unoptimised target)
  if(GFJIT_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()
foreach(target gfjit_api gfjit_command gfjit_export gfjit_profile gfjit_runtime)
  gfjit_sanitize_unoptimised(${target})
endforeach()

# A check that cannot run shows in ctest as skipped.
function(gfjit_skip_check name reason)
  add_test(NAME "${name}" COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: ${reason}")
  set_tests_properties("${name}" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

add_subdirectory(debugger)
add_subdirectory(install)
add_subdirectory(fuzz)
add_subdirectory(threads)
if(GFJIT_CURVES AND NOT GFJIT_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(docs)
endif()

find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 not found: the tests that use it are disabled")
  return()
endif()
include(Catch)
# Version 2 has this library only if its packager asked for it.
if(NOT TARGET Catch2::Catch2WithMain)
  file(CONFIGURE OUTPUT catch_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  add_library(catch_main STATIC ${CMAKE_CURRENT_BINARY_DIR}/catch_main.cpp)
  target_compile_features(catch_main PRIVATE cxx_std_20)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
  gfjit_optimise_lightly(catch_main)
  add_library(Catch2::Catch2WithMain ALIAS catch_main)
endif()

set(GFJIT_TEST_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH
  "Folder of outside test data; tests that need it skip when it is absent")

# One test program, <name>_tests, each of whose cases is a ctest test.
function(gfjit_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  gfjit_configure_target(${name}_tests)
  gfjit_optimise_lightly(${name}_tests)
  gfjit_sanitize_unoptimised(${name}_tests)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE GFJIT_TEST_DATA="${GFJIT_TEST_DATA}"
    $<$<BOOL:${GFJIT_SANITIZE}>:GFJIT_SANITIZE> $<$<BOOL:${CMAKE_CROSSCOMPILING}>:GFJIT_UNDER_QEMU>)
  target_link_libraries(${name}_tests PRIVATE Catch2::Catch2WithMain ${arg_LIBRARIES})
  # To ctest a skip outranks a failure, so it counts only where Catch2's summary shows none.
  catch_discover_tests(${name}_tests TEST_PREFIX "${name}: "
    PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:.*(All.tests.passed|assertions:.-.none.-)")
endfunction()

# Zydis 4 is the first with this header.
find_path(ZYDIS_INCLUDE_DIR Zydis/Disassembler.h)
find_library(ZYDIS_LIBRARY Zydis)

foreach(folder field emulator jit profile runtime oef)
  add_subdirectory(${folder})
endforeach()
# These start programs of the build, read an x86 host's own code, or know of no CPU.
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(search)
  add_subdirectory(cli)
  add_subdirectory(constant_time)
  add_subdirectory(export)
endif()
add_subdirectory(formula)
if(GFJIT_CURVES)
  add_subdirectory(curve)
endif()
if(CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  add_subdirectory(arm)
endif()
