# libgfjit.so, which exports the C API alone. Its soname changes with the major version.
set(exports ${PROJECT_SOURCE_DIR}/src/runtime/api/exports.map)

add_library(gfjit SHARED ${GFJIT_ASMJIT_OBJECTS})
target_link_libraries(gfjit PRIVATE gfjit_api)
target_link_options(gfjit PRIVATE LINKER:--version-script=${exports})
set_target_properties(gfjit PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})
