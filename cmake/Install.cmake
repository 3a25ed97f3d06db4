# What `cmake --install` puts in place. Files refer to each other by relative paths, so the prefix
# can be chosen at install time and the tree moved afterwards.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gfjit)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(commands "")
if(TARGET gfjit_command)
  list(APPEND commands gfjit_command)
  if(GFJIT_CURVES)
    list(APPEND commands ecc_hash)
  endif()
endif()
if(GFJIT_SHARED)
  file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET ${commands} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
endif()

install(TARGETS gfjit EXPORT gfjit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${commands})
if(GFJIT_CURVES)
  install(DIRECTORY include/gfjit TYPE INCLUDE)
else()
  install(DIRECTORY include/gfjit TYPE INCLUDE PATTERN "curve.*" EXCLUDE)
endif()
# As a subproject, the folder for documents is the parent's.
if(PROJECT_IS_TOP_LEVEL)
  install(FILES LICENSE TYPE DOC)
else()
  install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/gfjit)
endif()

# Only the static library has dependencies that its users must link.
foreach(list CMAKE_PACKAGES PKGCONFIG_PACKAGES PKGCONFIG_FLAGS)
  get_property(GFJIT_${list} TARGET gfjit PROPERTY GFJIT_${list})
endforeach()
list(TRANSFORM GFJIT_CMAKE_PACKAGES REPLACE ".+" "find_dependency(\\0)")
list(JOIN GFJIT_CMAKE_PACKAGES "\n" GFJIT_FIND_DEPENDENCIES)
list(JOIN GFJIT_PKGCONFIG_PACKAGES " " GFJIT_PKGCONFIG_PACKAGES)
list(JOIN GFJIT_PKGCONFIG_FLAGS " " GFJIT_PKGCONFIG_FLAGS)

install(EXPORT gfjit NAMESPACE gfjit:: FILE gfjit-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(gfjit-config-version.cmake COMPATIBILITY SameMajorVersion)
set(export_dir ${CMAKE_INSTALL_FULL_DATAROOTDIR}/gfjit-export)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_BINDIR BASE_DIRECTORY ${export_dir}
  OUTPUT_VARIABLE GFJIT_EXPORT_TO_BINDIR)
cmake_path(RELATIVE_PATH export_dir BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/gfjit
  OUTPUT_VARIABLE GFJIT_PACKAGE_TO_EXPORT)
configure_file(cmake/gfjit-export-config.cmake.in package/gfjit-export-config.cmake @ONLY)
install(FILES cmake/Export.cmake ${PROJECT_BINARY_DIR}/package/gfjit-export-config.cmake
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/gfjit-export)
configure_file(cmake/gfjit-config.cmake.in package/gfjit-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/gfjit-config.cmake
  ${PROJECT_BINARY_DIR}/gfjit-config-version.cmake DESTINATION ${package_dir})

foreach(folder PREFIX FULL_LIBDIR FULL_INCLUDEDIR)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_${folder}
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE PKGCONFIG_TO_${folder})
endforeach()
configure_file(cmake/gfjit.pc.in gfjit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gfjit.pc DESTINATION ${pkgconfig_dir})
