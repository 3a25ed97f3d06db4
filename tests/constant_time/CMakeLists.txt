find_package(nlohmann_json REQUIRED)

add_library(estimated_plans STATIC EXCLUDE_FROM_ALL plans.cpp)
gfjit_configure_target(estimated_plans)
target_include_directories(estimated_plans PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(estimated_plans PUBLIC gfjit_runtime)
set(libraries estimated_plans gfjit nlohmann_json::nlohmann_json)

if(ZYDIS_INCLUDE_DIR AND ZYDIS_LIBRARY AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  gfjit_add_tests(constant_time
    SOURCES arm_taint.cpp arm_taint_test.cpp emitted_formula_test.cpp emitted_oef_test.cpp
      emitted_test.cpp taint.cpp x86_instruction.cpp x86_taint.cpp x86_taint_test.cpp
    LIBRARIES ${libraries} ${ZYDIS_LIBRARY})
  target_include_directories(constant_time_tests SYSTEM PRIVATE ${ZYDIS_INCLUDE_DIR})
  if(GFJIT_CURVES)
    target_sources(constant_time_tests PRIVATE emitted_curve_test.cpp)
    target_link_libraries(constant_time_tests PRIVATE gfjit_curve emulator)
  endif()
else()
  gfjit_skip_check("constant_time: emitted code does not leak" "it needs Zydis 4 on x86-64")
endif()

set(name "constant_time: compiled code does not leak under valgrind")
find_program(VALGRIND valgrind)
find_path(VALGRIND_INCLUDE_DIR valgrind/memcheck.h)
if(GFJIT_SANITIZE OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  gfjit_skip_check("${name}" "valgrind cannot run a sanitized program")
elseif(VALGRIND AND VALGRIND_INCLUDE_DIR)
  add_executable(valgrind_tests compiled_oef_test.cpp compiled_test.cpp)
  gfjit_configure_target(valgrind_tests)
  target_include_directories(valgrind_tests SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIR})
  target_link_libraries(valgrind_tests PRIVATE Catch2::Catch2WithMain ${libraries})
  if(GFJIT_CURVES)
    target_sources(valgrind_tests PRIVATE compiled_curve_test.cpp)
  endif()
  add_test(NAME "${name}"
    COMMAND ${VALGRIND} --quiet --error-limit=no --num-callers=4
      --suppressions=${CMAKE_CURRENT_SOURCE_DIR}/revealed.supp $<TARGET_FILE:valgrind_tests>)
else()
  gfjit_skip_check("${name}" "it needs valgrind")
endif()

if(GFJIT_BUILD_BENCHMARKS)
  gfjit_add_tests(welch SOURCES welch_test.cpp LIBRARIES bench_common)
endif()
