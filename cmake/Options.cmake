# What a build can choose. As a subproject, gfjit defaults to the library alone.
option(GFJIT_CURVES "Include curves, which need libb2 and libcrypto" ON)
option(GFJIT_BUILD_COMMAND "Build the command, which needs CLI11" ${PROJECT_IS_TOP_LEVEL})
option(GFJIT_BUILD_TESTS "Build the tests, examples and tools" ${PROJECT_IS_TOP_LEVEL})
option(GFJIT_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GFJIT_PYTHON "Build the Python module, which needs nanobind" OFF)
option(GFJIT_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(GFJIT_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
option(GFJIT_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

# These are in the cache, which a parent shares.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build a shared library, not a static one" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()

# Not cached, so that it follows later changes of BUILD_SHARED_LIBS.
if(NOT DEFINED GFJIT_SHARED)
  if(DEFINED BUILD_SHARED_LIBS AND NOT BUILD_SHARED_LIBS)
    set(GFJIT_SHARED OFF)
  else()
    set(GFJIT_SHARED ON)
  endif()
endif()
