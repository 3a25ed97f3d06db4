# What `cmake --install` puts in place. Files refer to each other by relative paths, so the prefix
# can be chosen at install time and the tree moved afterwards.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gfjit)
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(commands gfjit_command)
if(TARGET ecc_hash)
  list(APPEND commands ecc_hash)
endif()
set_property(TARGET ${commands} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

install(TARGETS gfjit EXPORT gfjit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${commands})
if(GFJIT_CURVES)
  install(DIRECTORY include/gfjit TYPE INCLUDE)
else()
  install(DIRECTORY include/gfjit TYPE INCLUDE PATTERN "curve.*" EXCLUDE)
endif()
install(FILES LICENSE TYPE DOC)

# The shared library shows none of its dependencies, so the exported target is the whole package.
install(EXPORT gfjit NAMESPACE gfjit:: FILE gfjit-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(gfjit-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/gfjit-config.cmake ${PROJECT_BINARY_DIR}/gfjit-config-version.cmake
  DESTINATION ${package_dir})

foreach(folder PREFIX FULL_LIBDIR FULL_INCLUDEDIR)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_${folder}
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE PKGCONFIG_TO_${folder})
endforeach()
configure_file(cmake/gfjit.pc.in gfjit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gfjit.pc DESTINATION ${pkgconfig_dir})
