# Builds the manual's project for gfjit_add_export, and one in C++ that has more of its cases.
include(${CMAKE_CURRENT_LIST_DIR}/../snippets.cmake)

function(build_project folder)
  run(${CMAKE_COMMAND} -S ${folder} -B ${folder}/build -DCMAKE_PREFIX_PATH=${prefix}
    "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY=$<1:${work}/${folder}>")
  run(${CMAKE_COMMAND} --build ${folder}/build)
endfunction()

write_snippet_project(export ${work}/manual)
file(WRITE ${work}/manual/main.c [[
#include <stdio.h>
#include "gf.h"
int main(void) {
  uint64_t x[GF_WORDS] = {2}, y[GF_WORDS];
  gf_invert(y, x);
  gf_scale((void *[]){y}, (const void *[]){x, y}, 1);
  return printf("%d %d\n", (int)y[0], gf_is_tuned()) < 0;
}
]])
build_project(manual)
expect_line("1 1" ${work}/manual/main)
capture(libraries ${CMAKE_COMMAND} -E env LD_TRACE_LOADED_OBJECTS=1 ${work}/manual/main)
expect_no_match("${libraries}" "libgfjit" "A program with an export loads")

run(${prefix}/${BINDIR}/gfjit profile qm31 --effort estimate --output ${work}/saved.json)
file(WRITE ${work}/more/CMakeLists.txt [=[
cmake_minimum_required(VERSION 3.21)
project(more CXX)
find_package(gfjit REQUIRED)
gfjit_add_export(small-field FIELD "x^8 + x^4 + x^3 + x + 1" NAME small FLAGS --max-isa portable)
gfjit_add_export(large FIELD qm31 FLAGS --effort estimate --profile ../saved.json --require-profile
  FORMULAS "twice=in a; out y; y = a + a # in [0, p)" [[
    shift=in a  # it's a comment; with "quotes"
    out y
    y = a + [1, 2, 3, 4]
  ]])
add_executable(main main.cpp)
target_link_libraries(main PRIVATE small-field large)
]=])
file(WRITE ${work}/more/main.cpp [[
#include <cstdio>
#include "large.h"
#include "small.h"
int main() {
  uint64_t a[4] = {0x53};
  void *outputs[] = {a};
  const void *inputs[] = {a};
  small_invert(a, a);
  large_twice(outputs, inputs, 1);
  large_shift(outputs, inputs, 1);
  std::printf("%d %d %d %d\n", int(a[0]), int(a[3]), small_is_tuned(), large_is_tuned());
}
]])
build_project(more)
expect_line("405 4 0 1" ${work}/more/main)

# The library's package would refuse a machine with other pointers.
file(WRITE ${work}/narrow/CMakeLists.txt [[
cmake_minimum_required(VERSION 3.21)
project(narrow C)
set(CMAKE_SIZEOF_VOID_P 4)
find_package(gfjit-export REQUIRED)
gfjit_add_export(gf FIELD aes FLAGS --effort estimate --formula "f=in a; out y; y = a")
]])
build_project(narrow)
