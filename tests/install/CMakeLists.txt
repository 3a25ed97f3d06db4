# Modulo x^128 + x^7 + x^2 + x + 1, the inverse of x is x^127 + x^6 + x + 1.
set(inverse_of_x 80000000000000000000000000000043)

# Each step of check.cmake is a test.
function(add_check name step)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -DSTEP=${step} -DINVERSE_OF_X=${inverse_of_x}
    ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
endfunction()

add_check("examples: C" example -DPROGRAM=$<TARGET_FILE:invert_c>)
add_check("examples: C++" example -DPROGRAM=$<TARGET_FILE:invert_cpp>)

# A plain program cannot load a sanitized library, and an absolute folder would escape the prefix.
if(GFJIT_SANITIZE)
  return()
endif()
foreach(folder BINDIR LIBDIR INCLUDEDIR DOCDIR)
  if(IS_ABSOLUTE "${CMAKE_INSTALL_${folder}}")
    return()
  endif()
endforeach()

set(steps command find_package)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  list(APPEND steps pkg_config)
else()
  message(STATUS "pkg-config not found: its test is disabled")
endif()

foreach(step install ${steps})
  add_check("install: ${step}" ${step}
    -DBUILD=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG> -DVERSION=${PROJECT_VERSION}
    -DEXAMPLES=${PROJECT_SOURCE_DIR}/examples -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch
    -DBINDIR=${CMAKE_INSTALL_BINDIR} -DLIBDIR=${CMAKE_INSTALL_LIBDIR}
    -DGENERATOR=${CMAKE_GENERATOR} -DCC=${CMAKE_C_COMPILER} -DCXX=${CMAKE_CXX_COMPILER}
    -DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE} -DCURVES=${GFJIT_CURVES}
    -DSTATIC_LIBB2=${LIBB2_ARCHIVE_IS_SHAREABLE})
endforeach()
list(TRANSFORM steps PREPEND "install: ")
set_tests_properties("install: install" PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(${steps} PROPERTIES FIXTURES_REQUIRED installed)
