#include "bench/ghash_by_hand.hpp"

#ifdef __x86_64__
// GCC 12 warns about the undefined vectors in its own AVX-512 intrinsics.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include <array>
#include <cstdint>
#include <cstring>

namespace gfjit::bench {
namespace {

enum class Reduction { folds, shifts, gfni };

// The GFNI matrix that gives byte 0 or 1 of a byte's carry-less product with 0x87.
constexpr long long tail_matrix(unsigned byte) {
  std::uint64_t matrix = 0;
  for (unsigned out = 0; out < 8; ++out) {
    for (unsigned in = 0; in < 8; ++in)
      matrix |= (std::uint64_t{0x87} << in >> (8 * byte + out) & 1) << (8 * (7 - out) + in);
  }
  return static_cast<long long>(matrix);
}

// A template cannot take a target attribute from its arguments, so the kernels are included once
// for each. GFNI is in every wide target, but only the methods that name it use it.
namespace sse {
#define GFJIT_TARGET "sse4.1,pclmul"
#define GFJIT_BITS 128
#include "bench/ghash_by_hand_kernels.hpp"
}  // namespace sse

namespace avx {
#define GFJIT_TARGET "avx2,pclmul"
#define GFJIT_BITS 128
#include "bench/ghash_by_hand_kernels.hpp"
}  // namespace avx

namespace avx2 {
#define GFJIT_TARGET "avx2,pclmul,vpclmulqdq,gfni"
#define GFJIT_BITS 256
#include "bench/ghash_by_hand_kernels.hpp"
}  // namespace avx2

namespace avx512 {
#define GFJIT_TARGET "avx512f,avx512bw,avx512dq,avx512vl,pclmul,vpclmulqdq,gfni"
#define GFJIT_BITS 512
#include "bench/ghash_by_hand_kernels.hpp"
}  // namespace avx512

}  // namespace

std::vector<HandKernels> ghash_by_hand(gfjit_isa isa, bool wide_clmul, bool gfni) {
  if (isa == GFJIT_ISA_AVX512) return avx512::methods(gfni);
  if (isa == GFJIT_ISA_AVX2) return wide_clmul ? avx2::methods(gfni) : avx::methods(gfni);
  if (isa == GFJIT_ISA_SSE) return sse::methods(gfni);
  return {};
}

}  // namespace gfjit::bench
#else
std::vector<gfjit::bench::HandKernels> gfjit::bench::ghash_by_hand(gfjit_isa, bool, bool) {
  return {};
}
#endif
