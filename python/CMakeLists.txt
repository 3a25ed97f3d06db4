# The module gfjit._core. pip builds it into a wheel, around the static library. For the tests it goes
# in the build folder, beside links to the package's Python files.
if(NOT GFJIT_CURVES)
  message(FATAL_ERROR "The Python package has the multiset hash, and so needs GFJIT_CURVES")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(gfjit_python NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE
  src/fields.cpp src/formulas.cpp src/module.cpp src/multisets.cpp src/values.cpp)
gfjit_configure_target(gfjit_python)
target_link_libraries(gfjit_python PRIVATE gfjit::gfjit)
set(package ${CMAKE_CURRENT_BINARY_DIR}/gfjit)
set_target_properties(gfjit_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)
# Its files are not written to be one unit, and the linter has no business with them.
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)

if(SKBUILD)
  # A wheel should need no library but the compiler's own, so it takes libcrypto's few hashes in.
  cmake_path(REPLACE_FILENAME OPENSSL_CRYPTO_LIBRARY libcrypto.a OUTPUT_VARIABLE crypto_archive)
  if(EXISTS ${crypto_archive})
    target_link_libraries(gfjit_python PRIVATE ${crypto_archive})
  endif()
  target_link_options(gfjit_python PRIVATE LINKER:--as-needed,--exclude-libs,ALL)
  install(TARGETS gfjit_python LIBRARY DESTINATION gfjit)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} gfjit/*.py gfjit/*.pyi)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${CMAKE_CURRENT_BINARY_DIR}/${source} SYMBOLIC)
endforeach()

if(GFJIT_BUILD_TESTS)
  file(GLOB tests CONFIGURE_DEPENDS tests/test_*.py)
  foreach(test IN LISTS tests)
    cmake_path(GET test STEM name)
    add_test(NAME "python: ${name}" COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${test})
    set_tests_properties("python: ${name}" PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
  endforeach()
  set(name "bench: the Python package agrees with galois, and every row is made")
  add_test(NAME "${name}"
    COMMAND ${Python_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/bench/python.py --seconds 0 --degree 64)
  set_tests_properties("${name}" PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR}
    PASS_REGULAR_EXPRESSION "invert.*multiply.*one product.*first inverse")
endif()
