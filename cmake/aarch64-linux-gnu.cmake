# Cross-builds for AArch64 with Debian's compiler, and runs what it builds under QEMU.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# The arm64 packages, as scripts/test unpacks them. The C and C++ runtimes are the compiler's own.
set(GFJIT_ARM_PACKAGES "${CMAKE_CURRENT_LIST_DIR}/../build-arm/packages" CACHE PATH
  "Folder into which the arm64 packages are unpacked")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES GFJIT_ARM_PACKAGES)
get_filename_component(packages "${GFJIT_ARM_PACKAGES}" ABSOLUTE)
set(libraries ${packages}/usr/lib/aarch64-linux-gnu)

set(CMAKE_FIND_ROOT_PATH ${packages})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${packages})
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES
  ${packages}/usr/include ${packages}/usr/include/aarch64-linux-gnu)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES})
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${libraries})

set(CMAKE_CROSSCOMPILING_EMULATOR
  qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=${libraries})
