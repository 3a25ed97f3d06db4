# Runs steps/${STEP}.cmake with an empty folder of its own, ${work}, and the helpers below.
cmake_minimum_required(VERSION 3.21)
include(${SETTINGS})

# Modulo x^128 + x^7 + x^2 + x + 1, the inverse of x is x^127 + x^6 + x + 1.
set(inverse_of_x 80000000000000000000000000000043)
set(examples ${SOURCE}/examples)
set(prefix "${SCRATCH}/moved prefix")
set(parent ${SCRATCH}/parent)
set(work ${SCRATCH}/${FOLDER})
file(REMOVE_RECURSE ${work})
file(MAKE_DIRECTORY ${work})

unset(ENV{DESTDIR})
unset(ENV{LD_LIBRARY_PATH})
set(ENV{CC} ${CC})
set(ENV{CXX} ${CXX})
set(ENV{CMAKE_GENERATOR} ${GENERATOR})

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work} COMMAND_ECHO STDOUT
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(capture variable)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work} OUTPUT_VARIABLE output
    COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${output}" PARENT_SCOPE)
endfunction()

# What pkg-config gives for linking statically to the gfjit in a prefix, as a list.
function(static_flags variable prefix)
  set(ENV{PKG_CONFIG_PATH} ${prefix}/${LIBDIR}/pkgconfig)
  capture(flags ${PKG_CONFIG} --static --cflags --libs gfjit)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  set(${variable} ${flags} PARENT_SCOPE)
endfunction()

function(expect_line expected)
  capture(output ${ARGN})
  if(NOT output STREQUAL "${expected}\n")
    message(FATAL_ERROR "${ARGN} printed '${output}', not '${expected}'")
  endif()
endfunction()

# Configures the project in ${work}, with the dependencies of the build under test and then the given
# flags. Sets `status`, and `output` with single spaces.
function(configure_project)
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${SOURCE} -B ${work}/build --no-warn-unused-cli
    "-DCMAKE_PREFIX_PATH=${PREFIX_PATH}" -DGFJIT_CURVES=${CURVES} ${DEPENDENCIES} ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  string(REGEX REPLACE "[ \n]+" " " output "${output}")
  set(status ${status} PARENT_SCOPE)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_example)
  expect_line("1/x = ${inverse_of_x}" ${ARGN})
endfunction()

function(expect_match text pattern complaint)
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "${complaint}:\n${text}")
  endif()
endfunction()

function(expect_no_match text pattern complaint)
  if(text MATCHES "${pattern}")
    message(FATAL_ERROR "${complaint}: ${CMAKE_MATCH_0}")
  endif()
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/steps/${STEP}.cmake)
