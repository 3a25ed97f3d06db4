# Builds the manual's parent project, which enables only C, and leaves it for the steps after.
include(${CMAKE_CURRENT_LIST_DIR}/../snippets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/../thread_sanitizer.cmake)

# A repository of the files as they are now, whether or not they are in one. A git hook that runs
# the tests sets variables that would point git at the real one.
capture(variables ${GIT} rev-parse --local-env-vars)
string(REGEX MATCHALL "[A-Z_]+" variables "${variables}")
foreach(variable IN LISTS variables)
  unset(ENV{${variable}})
endforeach()
set(ENV{GIT_CONFIG_GLOBAL} /dev/null)
set(ENV{GIT_CONFIG_NOSYSTEM} 1)
foreach(part CMakeLists.txt LICENSE bench cmake examples include python src tests tools)
  file(COPY ${SOURCE}/${part} DESTINATION ${work}/repository NO_SOURCE_PERMISSIONS)
endforeach()
set(git ${GIT} -C repository -c user.name=gfjit -c user.email= -c init.defaultBranch=main)
run(${git} init --quiet)
run(${git} add --force .)
run(${git} commit --quiet --message "The working tree")
capture(commit ${git} rev-parse HEAD)
string(STRIP ${commit} commit)

file(REMOVE_RECURSE ${parent})
write_snippet_project(subproject ${parent})
file(APPEND ${parent}/CMakeLists.txt "include([[${SOURCE}/tests/install/parent_checks.cmake]])\n")
set(build ${parent}/build)
unset(ENV{CMAKE_BUILD_TYPE})
cmake_path(CONVERT "${PREFIX_PATH}" TO_NATIVE_PATH_LIST prefix_path)
set(ENV{CMAKE_PREFIX_PATH} "${prefix_path}:$ENV{CMAKE_PREFIX_PATH}")
set(ENV{CMAKE_CXX_COMPILER_LAUNCHER} "${CXX_LAUNCHER}")

run(${CMAKE_COMMAND} -S ${parent} -B ${build} --no-warn-unused-cli ${DEPENDENCIES}
  -DGFJIT_URL=file://${work}/repository -DGFJIT_COMMIT=${commit} -DGFJIT_CURVES=${CURVES}
  "-DCMAKE_C_FLAGS=${sanitize}" "-DCMAKE_CXX_FLAGS=-Og -g1 ${sanitize}"
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
  "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${build}>" -DEXPECTED_TYPE=SHARED)
run(${CMAKE_COMMAND} ${build} -DBUILD_SHARED_LIBS=OFF
  -DEXPECTED_TYPE=STATIC -DEXPECTED_BUILD_SHARED_LIBS=OFF)
run(${CMAKE_COMMAND} --build ${build} --parallel 1)
expect_example(${launcher} ${build}/invert)

run(${CMAKE_COMMAND} --install ${build} --prefix ${work}/unasked)
if(EXISTS ${work}/unasked)
  message(FATAL_ERROR "gfjit adds install rules to its parent, in ${work}/unasked")
endif()

run(${CMAKE_COMMAND} ${build} -DGFJIT_INSTALL=ON -DCMAKE_INSTALL_LIBDIR=${LIBDIR})
run(${CMAKE_COMMAND} --install ${build} --prefix ${parent}/installed)
