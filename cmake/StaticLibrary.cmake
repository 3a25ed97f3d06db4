# libgfjit.a: one object that holds the modules and the static libraries under them. Only the C API
# stays global, so a program may have its own asmjit, spdlog or nlohmann/json, of any version.
set(archives gfjit_export gfjit_runtime gfjit_profile gfjit_jit gfjit_field gfjit_search
  ${GFJIT_ASMJIT_ARCHIVE})

# What remains for the program to link. A C compiler does not add the C++ runtime by itself.
set(system_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER system_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|c\\+\\+abi|m)$")
list(APPEND system_libraries ${CMAKE_DL_LIBS} pthread)
list(REMOVE_DUPLICATES system_libraries)
set(libraries "")
set(cmake_packages "")
set(pkgconfig_packages "")
set(pkgconfig_flags ${system_libraries})

if(NOT GFJIT_ASMJIT_ARCHIVE)
  list(APPEND libraries asmjit::asmjit)
  list(APPEND cmake_packages asmjit)
  list(PREPEND pkgconfig_flags asmjit)
endif()
if(GFJIT_CURVES)
  list(APPEND archives gfjit_curve)
  list(APPEND libraries OpenSSL::Crypto)
  list(APPEND cmake_packages OpenSSL)
  # As a package it would bring its compression libraries, which the hashes do not need and which
  # Debian 13 does not install with it.
  list(PREPEND pkgconfig_flags crypto)
  if(LIBB2_ARCHIVE_IS_SHAREABLE)
    list(APPEND archives gfjit::libb2)
  else()
    list(APPEND libraries ${LIBB2_LIBRARY})
    list(APPEND pkgconfig_packages libb2)
  endif()
endif()
list(TRANSFORM pkgconfig_flags PREPEND -l)
get_filename_component(crypto_folder "${OPENSSL_CRYPTO_LIBRARY}" DIRECTORY)
if(GFJIT_CURVES AND NOT crypto_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  list(PREPEND pkgconfig_flags -L${crypto_folder})
endif()

set(object ${CMAKE_CURRENT_BINARY_DIR}/gfjit$<CONFIG>.o)
set(objects $<TARGET_OBJECTS:gfjit_api> ${GFJIT_ASMJIT_OBJECTS})
list(TRANSFORM archives REPLACE ".+" "$<TARGET_FILE:\\0>")
# The groups go, or the final link would drop our copy of an inline function for the program's. So
# does any bytecode for link-time optimisation, which has a symbol table of its own.
add_custom_command(OUTPUT ${object}
  COMMAND ${CMAKE_LINKER} -r -o ${object} ${objects} --start-group ${archives} --end-group
  COMMAND ${CMAKE_OBJCOPY} --wildcard --remove-section=.group --remove-section=.gnu.lto_* ${object}
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -DOBJECT=${object}
    -P ${CMAKE_CURRENT_LIST_DIR}/WeakenUnique.cmake
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=gfjit_* ${object}
  DEPENDS gfjit_api ${objects} ${archives}
  COMMENT "Merging gfjit into one object" COMMAND_EXPAND_LISTS VERBATIM)

add_library(gfjit STATIC ${object})
target_link_libraries(gfjit PRIVATE ${libraries} ${system_libraries})
# Linking it as C++ would fail in a project that has enabled only C.
set_target_properties(gfjit PROPERTIES LINKER_LANGUAGE C
  GFJIT_CMAKE_PACKAGES "${cmake_packages}" GFJIT_PKGCONFIG_PACKAGES "${pkgconfig_packages}"
  GFJIT_PKGCONFIG_FLAGS "${pkgconfig_flags}")
