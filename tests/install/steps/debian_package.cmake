# Makes the package and unpacks it as docs/installing.md says. Nothing is installed.
include(${CMAKE_CURRENT_LIST_DIR}/../snippets.cmake)

run_snippet(debian_package)
set(usr ${work}/unpacked/usr)
file(GLOB package ${work}/packages/gfjit_${VERSION}_*.deb)

# Each library that a file names must belong to a package that this one depends on.
capture(depends dpkg-deb --field ${package} Depends)
file(GLOB binaries ${usr}/${BINDIR}/* ${usr}/${LIBDIR}/libgfjit.so)
capture(tags ${READELF} --dynamic ${binaries})
string(REGEX MATCHALL "Shared library: .lib[^]]+" needed "${tags}")
string(REPLACE "Shared library: [" "" needed "${needed}")
list(REMOVE_DUPLICATES needed)
list(FILTER needed EXCLUDE REGEX "^libgfjit")
expect_match("${needed}" "libc\\.so" "The package's files name no C library")
string(REGEX MATCHALL "[^ ,\n]+" words "${depends}")
foreach(library IN LISTS needed)
  capture(owners dpkg-query --search */${library})
  string(REGEX REPLACE ":[^\n]*\n" ";" owners "${owners}")
  # A dependency may also be on a name that the package provides.
  capture(names dpkg-query --show "--showformat=\${Package} \${Provides} " ${owners})
  string(REGEX MATCHALL "lib[^ ,]+" names "${names}")
  set(unlisted ${names})
  list(REMOVE_ITEM unlisted ${words})
  if("${unlisted}" STREQUAL "${names}")
    message(FATAL_ERROR "Depends lacks the package of ${library}: ${depends}")
  endif()
endforeach()
expect_no_match("${depends}" "gfjit" "The package depends on itself")

capture(symbols ${READELF} --wide --syms ${binaries})
expect_match("${symbols}" "__jit_debug_descriptor" "gdb cannot find the package's emitted code")
expect_no_match("${symbols}" "CodeBundle" "The package is not stripped")

file(READ ${usr}/share/doc/gfjit/copyright notices)
expect_match("${notices}" "nlohmann" "The package lacks the notices of the code that it holds")

expect_line(${inverse_of_x} ${usr}/${BINDIR}/gfjit eval 128,7,2,1 inv 2 --effort estimate)
static_flags(flags ${usr})
run(${CC} ${examples}/invert.c ${flags} -Wl,-rpath,${usr}/${LIBDIR} -o invert)
expect_example(${work}/invert)
