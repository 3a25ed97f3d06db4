# A package whose header says 1.8, and a stand-in for the pinned sources, so that nothing is fetched.
file(WRITE ${work}/old/include/asmjit/core.h "#define ASMJIT_LIBRARY_VERSION 0x010800\n")
file(WRITE ${work}/old/asmjit-config.cmake "add_library(asmjit::asmjit INTERFACE IMPORTED)
target_include_directories(asmjit::asmjit INTERFACE [[${work}/old/include]])\n")
file(WRITE ${work}/pinned/asmjit/core/empty.cpp "")

configure_project(-Dasmjit_DIR=${work}/old -DCMAKE_DISABLE_FIND_PACKAGE_asmjit=OFF
  -DFETCHCONTENT_SOURCE_DIR_GFJIT_ASMJIT=${work}/pinned -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  -DGFJIT_BUILD_TESTS=OFF -DGFJIT_BUILD_BENCHMARKS=OFF)
expect_match("${status}: ${output}" "^0: .*older than 1.9" "The old asmjit is not named")
file(READ ${work}/build/compile_commands.json commands)
expect_match("${commands}" "/pinned" "The pinned asmjit is not used")
expect_no_match("${commands}" "/old/include" "The old asmjit is used")
