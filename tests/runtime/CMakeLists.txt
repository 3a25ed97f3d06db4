find_package(nlohmann_json REQUIRED)
set(public_api gfjit gfjit_field nlohmann_json::nlohmann_json)

add_library(subjects OBJECT subjects.cpp)
gfjit_configure_target(subjects)
gfjit_optimise_lightly(subjects)
target_include_directories(subjects PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(subjects PUBLIC $<$<BOOL:${GFJIT_CURVES}>:GFJIT_CURVES>)

gfjit_add_tests(api
  SOURCES api_test.cpp formula_owner_test.cpp guest_test.cpp limits_test.cpp stack_test.cpp
  LIBRARIES ${public_api} subjects Threads::Threads)
gfjit_add_tests(planner SOURCES choices_test.cpp profiles_test.cpp
  LIBRARIES ${public_api} gfjit_profile)
gfjit_add_tests(stages SOURCES deep_kernels_test.cpp dumps_test.cpp stages_test.cpp
  LIBRARIES ${public_api} gfjit_runtime)

add_executable(static_host static_host.cpp)
gfjit_configure_target(static_host)
target_link_libraries(static_host PRIVATE subjects gfjit_api)
add_test(NAME "api: the library works before all constructors and after all destructors"
  COMMAND static_host)

# A child that is forked while another thread holds such a guard would wait for it for ever.
add_test(NAME "api: no function has a static variable that is built on first use"
  COMMAND ${CMAKE_NM} --demangle $<TARGET_FILE:static_host>)
set_tests_properties("api: no function has a static variable that is built on first use" PROPERTIES
  PASS_REGULAR_EXPRESSION "gfjit::runtime::" FAIL_REGULAR_EXPRESSION "guard variable for gfjit")

# scripts/hugetlb-guest builds this, and runs it in a virtual machine.
add_executable(hugetlb_guest EXCLUDE_FROM_ALL hugetlb_guest.cpp)
gfjit_configure_target(hugetlb_guest)
target_link_libraries(hugetlb_guest PRIVATE gfjit subjects Threads::Threads ${CMAKE_DL_LIBS})

# A C program that loads the shared library by dlopen.
function(gfjit_add_loading_host program test_name)
  add_executable(${program} ${program}.c)
  gfjit_configure_target(${program})
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${program} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(${program} gfjit)
  add_test(NAME "api: ${test_name}" COMMAND ${program} $<TARGET_FILE:gfjit>)
  set_tests_properties("api: ${test_name}" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

# These replace, exhaust or measure malloc, which the sanitizers need for themselves.
if(NOT GFJIT_SANITIZE)
  gfjit_add_tests(allocation
    SOURCES allocation_test.cpp executable_memory_test.cpp fork_test.cpp heap_use_test.cpp
      ledger.cpp refusals.cpp
    LIBRARIES ${public_api} subjects Threads::Threads)
  if(GFJIT_SHARED)
    gfjit_add_loading_host(full_heap_host
      "a C program that loads the library by dlopen survives a full heap")
    gfjit_add_loading_host(reloading_host
      "dlclose unloads the library, and a thousand reloads leak nothing")
  endif()
endif()

if(NOT TARGET peers::ntl)
  return()
endif()
gfjit_add_tests(results
  SOURCES arrays_test.cpp blinding_test.cpp conversions_test.cpp inverses_test.cpp maps_test.cpp
    operations_test.cpp
  LIBRARIES ${public_api} gfjit_runtime peers::ntl Threads::Threads)

# An instruction that the emulated CPU lacks raises SIGILL, so these check dispatch for real.
find_program(QEMU_X86_64 qemu-x86_64)
if(QEMU_X86_64 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT GFJIT_SANITIZE)
  set(cpus qemu64 Nehalem Westmere SandyBridge Haswell,-xsave Haswell)
  set(isas portable portable sse sse sse avx2)
  foreach(cpu isa IN ZIP_LISTS cpus isas)
    add_test(NAME "results: an emulated ${cpu} gets the ${isa} target"
      COMMAND ${CMAKE_COMMAND} -E env EXPECTED_ISA=${isa}
        ${QEMU_X86_64} -cpu ${cpu} $<TARGET_FILE:results_tests> [emulated])
  endforeach()
endif()
