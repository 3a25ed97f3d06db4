# gfjit_add_export(<target> FIELD <field> [NAME <name>] [FLAGS <flag>...] [FORMULAS <name=text>...])
#
# A static library of what `gfjit export` writes when the target is built. NAME is by default the
# target's. The library needs nothing of gfjit, and gives its users the folder of its header.
cmake_policy(VERSION 3.21)

function(gfjit_add_export target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FIELD;NAME" "FLAGS;FORMULAS")
  if(NOT DEFINED arg_FIELD OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gfjit_add_export takes a target and FIELD, and then NAME, FLAGS or FORMULAS")
  endif()
  if(NOT DEFINED arg_NAME)
    set(arg_NAME ${target})
  endif()

  if(GFJIT_COMMAND)
    set(command ${GFJIT_COMMAND})
  elseif(TARGET gfjit_command AND NOT CMAKE_CROSSCOMPILING)
    set(command $<TARGET_FILE:gfjit_command>)
  else()
    get_property(hint GLOBAL PROPERTY GFJIT_COMMAND_FOLDER)
    find_program(GFJIT_COMMAND gfjit HINTS ${hint} NO_CMAKE_FIND_ROOT_PATH
      DOC "The gfjit command that runs on this machine")
    if(NOT GFJIT_COMMAND)
      message(FATAL_ERROR "gfjit_add_export needs the gfjit command. Set GFJIT_COMMAND to its path, "
        "or GFJIT_BUILD_COMMAND to ON where gfjit is a subproject.")
    endif()
    set(command ${GFJIT_COMMAND})
  endif()

  set(flags ${arg_FLAGS})
  # A build tool's command has one line, and a CMake list would end at a semicolon.
  foreach(formula IN LISTS arg_FORMULAS)
    string(REGEX REPLACE "#[^\n]*" "" formula "${formula}")
    string(STRIP "${formula}" formula)
    string(REGEX REPLACE "[ \t\r]*[;\n][ \t\r]*" "$<SEMICOLON> " formula "${formula}")
    list(APPEND flags --formula "${formula}")
  endforeach()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_export)
  set(files ${folder}/${arg_NAME})
  set(inputs ${command})
  if(arg_FLAGS MATCHES "(^|;)--profile[;=]([^;]+)")
    cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 OUTPUT_VARIABLE profile)
    list(APPEND inputs ${profile})
  endif()
  set(assembly ${files}_tuned.S)
  string(TOLOWER "${arg_FLAGS}" lower_case)
  if(lower_case MATCHES "(^|;)--max-isa[;=]portable(;|$)")
    set(assembly "")
  endif()
  add_custom_command(OUTPUT ${files}.h ${files}.c ${files}_test.c ${assembly}
    COMMAND ${CMAKE_COMMAND} -E env --unset=GFJIT_ISA
      ${command} export "${arg_FIELD}" --name ${arg_NAME} --output ${folder} ${flags}
    DEPENDS ${inputs} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Exporting ${arg_NAME}" VERBATIM)

  # The C is also C++, and either compiler assembles, so the project need enable no other language.
  set(language CXX)
  if(CMAKE_C_COMPILER_LOADED)
    set(language C)
  endif()
  add_library(${target} STATIC ${files}.c ${files}.h)
  set_source_files_properties(${files}.c ${files}_test.c ${assembly} PROPERTIES LANGUAGE ${language}
    SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
  if(assembly AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_sources(${target} PRIVATE ${assembly})
    set_source_files_properties(${assembly} PROPERTIES COMPILE_OPTIONS "-x;assembler-with-cpp;-w")
  endif()
  target_compile_features(${target} PRIVATE $<IF:$<STREQUAL:${language},C>,c_std_99,cxx_std_11>)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${folder}>)
endfunction()
