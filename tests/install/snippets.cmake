# Runs the code blocks of docs/installing.md and docs/export.md that follow a line <!-- tested: NAME -->.
function(read_snippet variable name)
  file(READ ${SOURCE}/docs/installing.md installing)
  file(READ ${SOURCE}/docs/export.md exporting)
  if(NOT "${installing}${exporting}" MATCHES "<!-- tested: ${name} -->\n```[a-z]+\n([^`]+)```")
    message(FATAL_ERROR "The manual has no snippet '${name}'")
  endif()
  set(${variable} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# Makes a project of a CMake snippet and examples/invert.c.
function(write_snippet_project name folder)
  read_snippet(text ${name})
  file(WRITE ${folder}/CMakeLists.txt "${text}")
  file(COPY ${examples}/invert.c DESTINATION ${folder})
endfunction()

# Runs a shell snippet with ${work} as its folder and its home. There `build` is the build under
# test, and `cc` is its compiler with any further arguments given here.
function(run_snippet name)
  read_snippet(text ${name})
  string(REPLACE ".local/lib" ".local/${LIBDIR}" text "${text}")
  list(JOIN ARGN " " flags)
  file(WRITE ${work}/${name}.sh "
    cc() { '${CC}' ${flags} \"$@\"; }
    cmake() { '${CMAKE_COMMAND}' \"$@\"; }
    cpack() { '${CMAKE_CPACK_COMMAND}' -C '${CONFIG}' \"$@\"; }
    ${text}")
  file(CREATE_LINK ${BUILD} ${work}/build SYMBOLIC)
  file(CREATE_LINK ${examples} ${work}/examples SYMBOLIC)
  run(${CMAKE_COMMAND} -E env HOME=${work} sh -eux ${name}.sh)
  # A link to a folder above would trap tools that walk the build folder.
  file(REMOVE ${work}/build ${work}/examples)
endfunction()

# Builds the manual's project for find_package, which enables only C, and runs it.
function(check_find_package_snippet prefix)
  write_snippet_project(find_package ${work}/project)
  run(${CMAKE_COMMAND} -S project -B project/build -DCMAKE_PREFIX_PATH=${prefix}
    "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${work}/project>" ${ARGN})
  run(${CMAKE_COMMAND} --build project/build)
  expect_example(${launcher} ${work}/project/invert)
endfunction()
