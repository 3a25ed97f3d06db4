# gfjit as outside programs meet it. Most tests are a script in steps/.
# By this name, which the manual uses. A system may have only pkgconf.
find_program(PKG_CONFIG_COMMAND pkg-config)
find_package(Git QUIET)
find_program(DPKG_DEB dpkg-deb)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
find_program(FILE_COMMAND file)

set(settings ${CMAKE_CURRENT_BINARY_DIR}/settings$<CONFIG>.cmake)
configure_file(settings.cmake.in settings.cmake.in @ONLY)
file(GENERATE OUTPUT ${settings} INPUT ${CMAKE_CURRENT_BINARY_DIR}/settings.cmake.in)

# add_step(NAME STEP [DEFINE -DX=Y...] [AFTER FIXTURE] [SETS_UP FIXTURE] [NEEDS PROGRAM_VARIABLE...])
function(add_step name step)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "AFTER;SETS_UP" "DEFINE;NEEDS")
  string(MAKE_C_IDENTIFIER "${name}" folder)
  set(command -DSETTINGS=${settings} -DSTEP=${step} -DFOLDER=${folder} ${arg_DEFINE}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/run_step.cmake)
  foreach(program IN LISTS arg_NEEDS)
    if(NOT ${program})
      set(command -E echo "SKIPPED: ${program} was not found")
    endif()
  endforeach()
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} ${command})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:"
    FIXTURES_REQUIRED "${arg_AFTER}" FIXTURES_SETUP "${arg_SETS_UP}")
endfunction()

add_step("examples: C" example DEFINE -DPROGRAM=$<TARGET_FILE:invert_c>)
add_step("examples: C++" example DEFINE -DPROGRAM=$<TARGET_FILE:invert_cpp>)

add_step("abi: the library exports the listed symbols alone" exports
  DEFINE -DLIBRARY=$<TARGET_FILE:gfjit>)
add_step("abi: each public constant and struct member is pinned" pinned)
add_executable(abi_layout abi/layout.c)
gfjit_configure_target(abi_layout)
target_include_directories(abi_layout PRIVATE ${PROJECT_SOURCE_DIR}/include)
add_test(NAME "abi: structs and constants keep their layout and values" COMMAND abi_layout)

# A plain program cannot load a sanitized library, and an absolute folder would escape the prefix.
if(GFJIT_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT GFJIT_INSTALL)
  return()
endif()
foreach(folder BINDIR LIBDIR INCLUDEDIR DOCDIR)
  if(IS_ABSOLUTE "${CMAKE_INSTALL_${folder}}")
    return()
  endif()
endforeach()

add_step("install: install" install SETS_UP installed)
add_step("install: command" command AFTER installed)
add_step("install: find_package" find_package AFTER installed)
add_step("install: an export becomes a target" export AFTER installed)
add_step("install: pkg_config" pkg_config AFTER installed NEEDS PKG_CONFIG_COMMAND)
add_step("install: the manual's commands" manual AFTER installed NEEDS PKG_CONFIG_COMMAND)
if(PROJECT_IS_TOP_LEVEL)
  add_step("install: a Debian package" debian_package
    NEEDS DPKG_DEB DPKG_SHLIBDEPS FILE_COMMAND PKG_CONFIG_COMMAND)
endif()

add_step("configure: an old asmjit is passed over" old_asmjit)
if(GFJIT_CURVES)
  add_step("configure: an OpenSSL without its deprecated calls is named" lean_openssl)
endif()

# One more build of the library serves all of these: static, a subproject, under ThreadSanitizer.
set(name "subproject: FetchContent builds it for a C project")
add_step(${name} subproject SETS_UP subproject NEEDS GIT_EXECUTABLE)
set_tests_properties(${name} PROPERTIES COST 1000 LABELS slow TIMEOUT 1800)
add_step("subproject: ThreadSanitizer finds no race" threads AFTER subproject NEEDS GIT_EXECUTABLE)
add_step("subproject: the static library installs and links" static_library AFTER subproject
  NEEDS GIT_EXECUTABLE PKG_CONFIG_COMMAND)
set_tests_properties("subproject: ThreadSanitizer finds no race"
  "subproject: the static library installs and links"
  PROPERTIES COST 100 LABELS slow)
