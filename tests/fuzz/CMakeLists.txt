# One program holds every fuzz target. Clang with GFJIT_SANITIZE links it to libFuzzer, and any other
# build to a seeded driver that takes the same -seed and -runs.
set(cli ${PROJECT_SOURCE_DIR}/src/cli)
add_executable(fuzz
  arithmetic.cpp command_lines.cpp command_values.cpp elements.cpp field_check.cpp field_names.cpp
  formulas.cpp profiles.cpp reference.cpp target.cpp targets.cpp
  ${cli}/chain.cpp ${cli}/decimal.cpp ${cli}/elements.cpp ${cli}/eval.cpp ${cli}/field_request.cpp
  ${cli}/operations.cpp ${cli}/secrets.cpp)
gfjit_configure_target(fuzz)
gfjit_optimise_lightly(fuzz)
gfjit_sanitize_unoptimised(fuzz)
target_include_directories(fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(fuzz PRIVATE GFJIT_TESTS="${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(fuzz PRIVATE gfjit gfjit_cli gfjit_profile)

# Each target with its runs in ctest, which take about a second under the sanitizers.
set(passes arithmetic=40 chain=1000 decimal=500 element=10000 eval_line=5000 field_name=2000
  formula=300 hex=10000 json=5000 lines=3000 profile=100 size=10000)
set(guided fuzz gfjit_cli gfjit_field gfjit_profile gfjit_runtime)

if(GFJIT_CURVES)
  target_sources(fuzz PRIVATE multisets.cpp ${cli}/curve.cpp)
  target_compile_definitions(fuzz PRIVATE GFJIT_HAVE_CURVES)
  target_link_libraries(fuzz PRIVATE gfjit_curve)
  list(APPEND passes curve_line=500 digest=3000 state=1000)
  list(APPEND guided gfjit_curve)
endif()
if(GFJIT_CURVES AND TARGET peers::openssl)
  target_sources(fuzz PRIVATE curve_encodings.cpp)
  target_compile_definitions(fuzz PRIVATE GFJIT_HAVE_OPENSSL_CURVES)
  target_link_libraries(fuzz PRIVATE peers::openssl)
  list(APPEND passes curve_name=2000 der=5000 point=1000)
endif()

if(GFJIT_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  target_sources(fuzz PRIVATE libfuzzer_main.cpp)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  # The copy's name follows its contents, so that neither Ninja nor ccache misses a change.
  file(MD5 ${CMAKE_CURRENT_SOURCE_DIR}/guided_functions.txt hash)
  set(functions ${CMAKE_CURRENT_BINARY_DIR}/guided_${hash}.txt)
  configure_file(guided_functions.txt ${functions} COPYONLY)
  foreach(target IN LISTS guided)
    target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table
      -fsanitize-coverage=trace-cmp -fsanitize-coverage-allowlist=${functions})
  endforeach()
else()
  target_sources(fuzz PRIVATE seeded_main.cpp)
endif()

foreach(pass IN LISTS passes)
  string(REPLACE "=" ";-runs=" flags ${pass})
  list(GET flags 0 name)
  add_test(NAME "fuzz: ${name}" COMMAND fuzz --target=${flags} -seed=1)
endforeach()
