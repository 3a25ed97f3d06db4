cmake_minimum_required(VERSION 3.21)
file(STRINGS include/gfjit/gfjit.h gfjit_version REGEX "^#define GFJIT_VERSION_STRING")
string(REGEX MATCH "[0-9.]+" gfjit_version "${gfjit_version}")
project(gfjit VERSION ${gfjit_version} LANGUAGES C CXX
  DESCRIPTION "Finite-field arithmetic, planned and compiled for the host")

include(cmake/Options.cmake)

if(GFJIT_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
    -fno-omit-frame-pointer)
  # Clang puts the sanitizers' runtime in the program, and leaves its C++ part out of one in C.
  add_link_options(-fsanitize=address,undefined $<$<LINK_LANG_AND_ID:C,Clang>:--driver-mode=g++>)
endif()

# An imported target is seen only in the folder that finds it, and those below.
find_package(Threads REQUIRED)
include(cmake/Targets.cmake)
include(cmake/Export.cmake)
include(cmake/Asmjit.cmake)
if(GFJIT_CURVES)
  include(cmake/Libb2.cmake)
  include(cmake/Libcrypto.cmake)
endif()
if(GFJIT_BUILD_TESTS OR GFJIT_BUILD_BENCHMARKS)
  include(cmake/Peers.cmake)
endif()

foreach(folder search field jit profile runtime export)
  add_subdirectory(src/${folder})
endforeach()
if(GFJIT_CURVES)
  add_subdirectory(src/curve)
endif()
if(GFJIT_BUILD_COMMAND OR GFJIT_BUILD_TESTS OR GFJIT_BUILD_BENCHMARKS)
  add_subdirectory(src/cli)
endif()
if(TARGET gfjit_command)
  add_subdirectory(examples)
endif()

if(GFJIT_INSTALL)
  include(cmake/Install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/DebianPackage.cmake)
  endif()
endif()

if(GFJIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools)
endif()

if(GFJIT_PYTHON)
  add_subdirectory(python)
endif()

if(GFJIT_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
