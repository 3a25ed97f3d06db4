// asmjit's core, in any of its versions.
#pragma once

#include <asmjit/core.h>

// cmake/Asmjit.cmake compiles this header to learn whether the system's version will do.
#if ASMJIT_LIBRARY_VERSION < 0x010900 || !__has_include(<asmjit/arm/a64assembler.h>)
#error "gfjit needs asmjit 1.9 or later"
#endif

// Version 1.18 renamed its methods. The mnemonics and operands that the encoders use are the same.
#if ASMJIT_LIBRARY_VERSION >= 0x011200
#define GFJIT_ASMJIT_NAME(old_name, new_name) new_name
#else
#define GFJIT_ASMJIT_NAME(old_name, new_name) old_name
#endif
