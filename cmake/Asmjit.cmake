# The target gfjit::asmjit: a parent project's asmjit, else the system's, else a pinned copy. Also sets
#   GFJIT_ASMJIT_ARCHIVE  the target of its static library, if it is one
#   GFJIT_ASMJIT_OBJECTS  objects that take the place of members of that archive
set(GFJIT_ASMJIT_ARCHIVE "")
set(GFJIT_ASMJIT_OBJECTS "")
# Unlike an alias, an imported target is not seen by a parent.
add_library(gfjit::asmjit INTERFACE IMPORTED)

if(NOT TARGET asmjit::asmjit)
  find_package(asmjit QUIET)
endif()

set(reason_for_pinned "")
if(NOT TARGET asmjit::asmjit)
  set(reason_for_pinned "asmjit not found")
else()
  get_target_property(asmjit_is_imported asmjit::asmjit IMPORTED)
  # Its package file has no version, so the header decides. One that a parent builds cannot be tried
  # yet, and meets the same assertion when gfjit is compiled.
  if(asmjit_is_imported)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/asmjit_version/check.cpp
      CONTENT "#include \"${PROJECT_SOURCE_DIR}/src/jit/host/asmjit.hpp\"\nint main() {}\n")
    try_compile(GFJIT_ASMJIT_IS_RECENT ${PROJECT_BINARY_DIR}/asmjit_version
      ${PROJECT_BINARY_DIR}/asmjit_version/check.cpp LINK_LIBRARIES asmjit::asmjit CXX_STANDARD 20)
    if(NOT GFJIT_ASMJIT_IS_RECENT)
      set(reason_for_pinned "The asmjit in ${asmjit_DIR} is older than 1.9, or does not compile")
    endif()
  endif()
endif()

if(reason_for_pinned)
  if(CMAKE_REQUIRE_FIND_PACKAGE_asmjit)
    message(FATAL_ERROR "${reason_for_pinned}, and CMAKE_REQUIRE_FIND_PACKAGE_asmjit is set")
  endif()
  message(STATUS "${reason_for_pinned}: building a pinned copy")
  include(${CMAKE_CURRENT_LIST_DIR}/AsmjitPinned.cmake)
  target_link_libraries(gfjit::asmjit INTERFACE gfjit_asmjit)
  set(GFJIT_ASMJIT_ARCHIVE gfjit_asmjit)
  return()
endif()

target_link_libraries(gfjit::asmjit INTERFACE asmjit::asmjit)
get_target_property(asmjit_type asmjit::asmjit TYPE)
if(asmjit_type STREQUAL "STATIC_LIBRARY")
  set(GFJIT_ASMJIT_ARCHIVE asmjit::asmjit)
  if(asmjit_is_imported AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    include(${CMAKE_CURRENT_LIST_DIR}/AsmjitStderr.cmake)
  endif()
endif()
