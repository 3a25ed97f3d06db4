# Builds as a part of gfjit, or alone against an installed copy.
cmake_minimum_required(VERSION 3.21)
project(gfjit_examples LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(gfjit 0.1 REQUIRED)
  # An installed copy may lack curves.
  get_target_property(folders gfjit::gfjit INTERFACE_INCLUDE_DIRECTORIES)
  find_file(GFJIT_CURVES gfjit/curve.h PATHS ${folders} NO_DEFAULT_PATH)
endif()

if(GFJIT_CURVES)
  find_package(Threads REQUIRED)
  add_executable(ecc_hash ecc_hash/main.cpp)
  target_compile_features(ecc_hash PRIVATE cxx_std_20)
  target_link_libraries(ecc_hash PRIVATE gfjit::gfjit Threads::Threads)
  if(COMMAND gfjit_configure_target)
    gfjit_configure_target(ecc_hash)
  endif()
endif()

# gfjit installs ecc_hash, and wants the rest only for its tests.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT GFJIT_BUILD_TESTS)
  return()
endif()

add_executable(invert_c invert.c)
target_link_libraries(invert_c PRIVATE gfjit::gfjit)

add_executable(invert_cpp invert.cpp)
target_compile_features(invert_cpp PRIVATE cxx_std_17)
target_link_libraries(invert_cpp PRIVATE gfjit::gfjit)

add_executable(shamir shamir.cpp)
target_compile_features(shamir PRIVATE cxx_std_17)
target_link_libraries(shamir PRIVATE gfjit::gfjit)

add_executable(shards shards/main.cpp)
target_compile_features(shards PRIVATE cxx_std_17)
target_link_libraries(shards PRIVATE gfjit::gfjit)
if(COMMAND gfjit_configure_target)
  gfjit_configure_target(shards)
endif()

add_executable(sumcheck sumcheck.cpp)
target_compile_features(sumcheck PRIVATE cxx_std_17)
target_link_libraries(sumcheck PRIVATE gfjit::gfjit)
if(COMMAND gfjit_configure_target)
  gfjit_configure_target(sumcheck)
endif()

if(GFJIT_CURVES)
  add_executable(verify verify.cpp)
  target_compile_features(verify PRIVATE cxx_std_17)
  target_link_libraries(verify PRIVATE gfjit::gfjit)
  if(COMMAND gfjit_configure_target)
    gfjit_configure_target(verify)
  endif()
endif()
