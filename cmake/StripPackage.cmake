# Run by cpack. It strips the binaries of all but the two symbols by which gdb finds emitted code.
file(GLOB_RECURSE files ${CPACK_TEMPORARY_DIRECTORY}/*)
list(FILTER files INCLUDE REGEX "/usr/(bin/[^/]+|lib.*/libgfjit\\.so[.0-9]*)$")
if(files AND CPACK_GENERATOR STREQUAL "DEB")
  execute_process(COMMAND ${CPACK_GFJIT_STRIP} --keep-symbol=__jit_debug_descriptor
    --keep-symbol=__jit_debug_register_code ${files} COMMAND_ERROR_IS_FATAL ANY)
endif()
