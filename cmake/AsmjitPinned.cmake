# Fetches asmjit 1.21 and builds the parts that gfjit uses.
include(FetchContent)

set(GFJIT_ASMJIT_URL https://github.com/asmjit/asmjit.git CACHE STRING
  "The git repository that asmjit is fetched from if the system has none that will do")

# SOURCE_SUBDIR names no folder, so asmjit's own CMakeLists.txt is not run. It needs CMake 3.24, and
# its options and targets would collide with those of a parent that has an asmjit too.
FetchContent_Declare(gfjit_asmjit GIT_REPOSITORY ${GFJIT_ASMJIT_URL}
  GIT_TAG 0bd5787b54b575ed94bf32ac452153b34385c514 SOURCE_SUBDIR none)
FetchContent_MakeAvailable(gfjit_asmjit)

set(asmjit_sources core support x86 arm)
list(TRANSFORM asmjit_sources PREPEND ${gfjit_asmjit_SOURCE_DIR}/asmjit/)
list(TRANSFORM asmjit_sources APPEND /*.cpp)
file(GLOB asmjit_sources ${asmjit_sources})

add_library(gfjit_asmjit STATIC ${asmjit_sources})
gfjit_make_part_of_library(gfjit_asmjit)
target_compile_features(gfjit_asmjit PRIVATE cxx_std_17)
target_include_directories(gfjit_asmjit SYSTEM PUBLIC ${gfjit_asmjit_SOURCE_DIR})
# gfjit needs only the assemblers, their listings and CPU detection. It maps its code itself.
target_compile_definitions(gfjit_asmjit PUBLIC
  ASMJIT_STATIC ASMJIT_NO_JIT ASMJIT_NO_BUILDER ASMJIT_NO_COMPILER ASMJIT_NO_UJIT)
# One unit compiles several times faster. The linter has no business with it.
set_target_properties(gfjit_asmjit PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
