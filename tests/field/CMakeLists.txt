find_package(nlohmann_json REQUIRED)

gfjit_add_tests(field SOURCES modulus_test.cpp pages_test.cpp table_arena_test.cpp
  LIBRARIES gfjit_field nlohmann_json::nlohmann_json Threads::Threads)

# Filling the hugetlb pool takes root, so the tests stand in for the pool and for its library.
add_library(fake_hugetlbfs MODULE fake_hugetlbfs.cpp)
gfjit_configure_target(fake_hugetlbfs)
target_link_libraries(fake_hugetlbfs PRIVATE gfjit_field)
add_dependencies(field_tests fake_hugetlbfs)
target_compile_definitions(field_tests PRIVATE FAKE_HUGETLBFS="$<TARGET_FILE:fake_hugetlbfs>")
target_link_options(field_tests PRIVATE LINKER:--wrap=mmap,--wrap=dlopen,--wrap=fopen)

if(TARGET peers::ntl)
  gfjit_add_tests(arithmetic SOURCES arithmetic_test.cpp division_steps_test.cpp
    LIBRARIES gfjit_field peers::ntl)
endif()

find_program(VALGRIND valgrind)
find_path(VALGRIND_INCLUDE_DIR valgrind/memcheck.h)
get_directory_property(options COMPILE_OPTIONS)
if(VALGRIND AND VALGRIND_INCLUDE_DIR AND NOT "${CMAKE_CXX_FLAGS};${options}" MATCHES "-fsanitize")
  add_executable(portable_constant_time portable_constant_time.cpp)
  gfjit_configure_target(portable_constant_time)
  target_include_directories(portable_constant_time PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_include_directories(portable_constant_time SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIR})
  target_link_libraries(portable_constant_time PRIVATE gfjit_field)
  add_test(NAME "arithmetic: portable products and inverses neither branch on nor index by their operands"
    COMMAND ${VALGRIND} --quiet $<TARGET_FILE:portable_constant_time>)
endif()
