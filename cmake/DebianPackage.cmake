# What `cpack` makes: one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gfjit authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_VENDOR "The gfjit authors")
set(CPACK_PACKAGE_DESCRIPTION
  "A library with a C API that measures the host, plans a field's arithmetic
for it, and emits the machine code at run time. This package includes the
headers and the files for CMake and pkg-config.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_GFJIT_STRIP ${CMAKE_STRIP})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/StripPackage.cmake)
# Whatever the packager's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build" "^${PROJECT_BINARY_DIR}/")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# It is loaded by dlopen, if it is there.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libhugetlbfs0)

if(GFJIT_SHARED)
  # Lets packages that link gfjit work out their dependency on it, and has dpkg run ldconfig.
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
else()
  # dpkg-shlibdeps does not see what an archive needs.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS libstdc++-dev)
  if(GFJIT_CURVES)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libssl-dev")
  endif()
  if(GFJIT_CURVES AND NOT LIBB2_ARCHIVE_IS_SHAREABLE)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libb2-dev")
  endif()
endif()

# The binaries hold code of these packages, whose licences ask that their notices go with it.
file(READ ${PROJECT_SOURCE_DIR}/LICENSE notices)
foreach(package libasmjit-dev libb2-dev libcli11-dev libfmt-dev libspdlog-dev nlohmann-json3-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(READ /usr/share/doc/${package}/copyright notice)
    string(APPEND notices "\n==== ${package} ====\n\n${notice}")
  endif()
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/copyright "${notices}")
install(FILES ${PROJECT_BINARY_DIR}/copyright TYPE DOC)

include(CPack)
