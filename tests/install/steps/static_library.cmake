# Links the subproject's installed archive from plain C, as docs/installing.md says.
include(${CMAKE_CURRENT_LIST_DIR}/../exported_symbols.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/../snippets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/../thread_sanitizer.cmake)

file(COPY ${parent}/installed/ DESTINATION ${work}/.local)
set(archive ${work}/.local/${LIBDIR}/libgfjit.a)
check_exported_symbols(${archive})

run_snippet(pkg_config_static ${sanitize})
expect_example(${launcher} ${work}/invert)
check_find_package_snippet(${work}/.local "-DCMAKE_C_FLAGS=${sanitize}")

# A static C++ runtime gives only what the archive firmly asks for.
static_flags(flags ${work}/.local)
list(TRANSFORM flags REPLACE "^-lstdc\\+\\+$" "-l:libstdc++.a")
run(${CC} ${sanitize} ${examples}/invert.c ${flags} -o own_runtime)
expect_example(${launcher} ${work}/own_runtime)

# It can be a part of someone else's shared library.
run(${CC} -shared -Wl,-z,text,--undefined=gfjit_init ${archive} -o plugin.so)
