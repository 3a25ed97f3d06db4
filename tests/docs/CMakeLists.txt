# The manual's code blocks and links. The script `snippets` says how each kind of block is checked.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/snippets)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)

foreach(language c cpp)
  set(program snippets_${language})
  add_custom_command(OUTPUT ${program}.${language} DEPENDS ${script} ${pages}
    COMMAND ${script} program ${language} ${program}.${language} ${pages} VERBATIM)
  add_executable(${program} ${CMAKE_CURRENT_BINARY_DIR}/${program}.${language})
  gfjit_configure_target(${program})
  # A snippet may end as soon as it has shown how to get a value.
  target_compile_options(${program} PRIVATE -O0 -Wno-unused -Wno-unused-parameter)
  set_target_properties(${program} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_link_libraries(${program} PRIVATE gfjit OpenSSL::Crypto)
  add_test(NAME "docs: the ${language} snippets run" COMMAND ${program})
endforeach()

foreach(page IN LISTS pages)
  get_filename_component(name ${page} NAME)
  set(name "docs: the commands and links of ${name} work")
  add_test(NAME "${name}" COMMAND ${script} check ${PROJECT_BINARY_DIR} ${page})
  set_tests_properties("${name}" PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
