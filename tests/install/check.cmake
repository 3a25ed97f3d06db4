# Uses gfjit as an outside program would. Run by ctest, one STEP at a time.
cmake_minimum_required(VERSION 3.21)

set(prefix "${SCRATCH}/moved prefix")
unset(ENV{DESTDIR})
unset(ENV{LD_LIBRARY_PATH})

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(expect_line expected)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output STREQUAL "${expected}\n")
    message(FATAL_ERROR "${ARGN} printed '${output}', not '${expected}'")
  endif()
endfunction()

function(expect_example)
  expect_line("1/x = ${INVERSE_OF_X}" ${ARGN})
endfunction()

if(STEP STREQUAL "example")
  expect_example(${PROGRAM})

elseif(STEP STREQUAL "install")
  # The move shows that nothing installed knows its prefix.
  file(REMOVE_RECURSE ${SCRATCH})
  run(${CMAKE_COMMAND} --install ${BUILD} --config "${CONFIG}" --prefix ${SCRATCH}/prefix)
  file(RENAME ${SCRATCH}/prefix ${prefix})

elseif(STEP STREQUAL "command")
  set(command ${prefix}/${BINDIR}/gfjit)
  expect_line(${INVERSE_OF_X} ${command} eval 128,7,2,1 inv 2 --effort estimate)
  if(CURVES)
    expect_line(00 ${prefix}/${BINDIR}/ecc_hash --curve 7,a=1,b=1 /dev/null)
  endif()
  # The command would also run on the library in the build folder, or on another installed copy.
  execute_process(COMMAND ${CMAKE_COMMAND} -E env LD_TRACE_LOADED_OBJECTS=1 ${command}
    OUTPUT_VARIABLE libraries)
  if(NOT libraries MATCHES "/moved prefix/[^\n]*/libgfjit\\.so")
    message(FATAL_ERROR "The installed command does not load its own library:\n${libraries}")
  endif()
  if(STATIC_LIBB2 AND libraries MATCHES "libgomp")
    message(FATAL_ERROR "The library brings in OpenMP's runtime:\n${libraries}")
  endif()

elseif(STEP STREQUAL "find_package")
  set(build ${SCRATCH}/find_package)
  run(${CMAKE_COMMAND} -S ${EXAMPLES} -B ${build} -G ${GENERATOR} -DCMAKE_PREFIX_PATH=${prefix}
    -DCMAKE_C_COMPILER=${CC} -DCMAKE_CXX_COMPILER=${CXX}
    "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${build}>")
  run(${CMAKE_COMMAND} --build ${build})
  expect_example(${build}/invert_c)
  expect_example(${build}/invert_cpp)

elseif(STEP STREQUAL "pkg_config")
  set(ENV{PKG_CONFIG_PATH} ${prefix}/${LIBDIR}/pkgconfig)
  expect_line(${VERSION} ${PKG_CONFIG} --modversion gfjit)
  execute_process(COMMAND ${PKG_CONFIG} --cflags --libs gfjit OUTPUT_VARIABLE flags
    COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  # The oldest standards that the headers promise.
  set(strict -pedantic -Wall -Wextra -Werror)
  run(${CC} -std=c99 ${strict} ${EXAMPLES}/invert.c ${flags} -o ${SCRATCH}/invert_c)
  run(${CXX} -std=c++17 ${strict} ${EXAMPLES}/invert.cpp ${flags} -o ${SCRATCH}/invert_cpp)
  if(CURVES)
    set(cflags ${flags})
    list(FILTER cflags EXCLUDE REGEX "^-[lL]")
    run(${CC} -std=c99 ${strict} ${cflags} -include gfjit/curve.h -fsyntax-only ${EXAMPLES}/invert.c)
    run(${CXX} -std=c++17 ${strict} ${cflags} -include gfjit/curve.hpp -fsyntax-only
      ${EXAMPLES}/invert.cpp)
  endif()
  set(ENV{LD_LIBRARY_PATH} ${prefix}/${LIBDIR})
  expect_example(${SCRATCH}/invert_c)
  expect_example(${SCRATCH}/invert_cpp)

else()
  message(FATAL_ERROR "Unknown step '${STEP}'")
endif()
