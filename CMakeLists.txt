cmake_minimum_required(VERSION 3.21)
project(gfjit VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Finite-field arithmetic, planned and compiled for the host")

option(GFJIT_CURVES "Include curves, which need libb2 and libcrypto" ON)
option(GFJIT_BUILD_TESTS "Build the tests, examples and tools" ${PROJECT_IS_TOP_LEVEL})
option(GFJIT_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GFJIT_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
option(GFJIT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(GFJIT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Targets.cmake)
include(cmake/Peers.cmake)

foreach(folder search field jit profile runtime cli)
  add_subdirectory(src/${folder})
endforeach()
if(GFJIT_CURVES)
  add_subdirectory(src/curve)
endif()
if(GFJIT_BUILD_TESTS)
  add_subdirectory(examples)
endif()
include(cmake/Install.cmake)

if(GFJIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools)
endif()

if(GFJIT_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
