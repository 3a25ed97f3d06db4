// The body of ghash_by_hand.cpp, for vectors of GFJIT_BITS with an element in each 128-bit lane.
// It is included once for each GFJIT_TARGET.

#define GFJIT_KERNEL __attribute__((target(GFJIT_TARGET)))
#define GFJIT_INLINE __attribute__((target(GFJIT_TARGET), always_inline)) inline

#if GFJIT_BITS == 512
using Vector = __m512i;
#define GFJIT_MM(name) _mm512_##name
#define GFJIT_CLMUL _mm512_clmulepi64_epi128
#define GFJIT_BYTES_UP _mm512_bslli_epi128
#define GFJIT_BYTES_DOWN _mm512_bsrli_epi128
#elif GFJIT_BITS == 256
using Vector = __m256i;
#define GFJIT_MM(name) _mm256_##name
#define GFJIT_CLMUL _mm256_clmulepi64_epi128
#define GFJIT_BYTES_UP _mm256_bslli_epi128
#define GFJIT_BYTES_DOWN _mm256_bsrli_epi128
#else
using Vector = __m128i;
#define GFJIT_MM(name) _mm_##name
#define GFJIT_CLMUL _mm_clmulepi64_si128
#define GFJIT_BYTES_UP _mm_slli_si128
#define GFJIT_BYTES_DOWN _mm_srli_si128
#endif

constexpr std::size_t element_bytes = 16;

GFJIT_INLINE Vector load(const void* array, std::size_t offset) {
  Vector value;
  std::memcpy(&value, static_cast<const char*>(array) + offset, sizeof value);
  // Otherwise the compiler loads it again for each use.
  asm("" : "+v"(value));
  return value;
}

GFJIT_INLINE void store(void* array, std::size_t offset, Vector value) {
  std::memcpy(static_cast<char*>(array) + offset, &value, sizeof value);
}

GFJIT_INLINE Vector each_word(long long word) { return Vector{} + word; }

GFJIT_INLINE Vector broadcast(const void* element) {
  const auto* const lane = static_cast<const __m128i*>(element);
#if GFJIT_BITS == 512
  return _mm512_broadcast_i32x4(_mm_loadu_si128(lane));
#elif GFJIT_BITS == 256
  return _mm256_broadcastsi128_si256(_mm_loadu_si128(lane));
#else
  return _mm_loadu_si128(lane);
#endif
}

GFJIT_INLINE Vector xor3(Vector a, Vector b, Vector c) {
#if GFJIT_BITS == 512
  return _mm512_ternarylogic_epi64(a, b, c, 0x96);
#else
  return a ^ b ^ c;
#endif
}

// Each word times x^128 = 0x87: the low 64 bits, and the 7 above them.
GFJIT_INLINE Vector tail_low(Vector a, Vector addend) {
  return xor3(xor3(addend, a, GFJIT_MM(add_epi64)(a, a)), GFJIT_MM(slli_epi64)(a, 2),
              GFJIT_MM(slli_epi64)(a, 7));
}
GFJIT_INLINE Vector tail_high(Vector a) {
  return xor3(GFJIT_MM(srli_epi64)(a, 63), GFJIT_MM(srli_epi64)(a, 62),
              GFJIT_MM(srli_epi64)(a, 57));
}

// The same for each byte.
template <unsigned byte>
GFJIT_INLINE Vector tail_bytes(Vector a) {
  constexpr long long matrix = tail_matrix(byte);
  return GFJIT_MM(gf2p8affine_epi64_epi8)(a, each_word(matrix), 0);
}

// Of low + middle x^64.
template <Reduction reduction>
GFJIT_INLINE Vector reduce(Vector low, Vector middle) {
  if constexpr (reduction == Reduction::folds) {
    return xor3(low, GFJIT_BYTES_UP(middle, 8), GFJIT_CLMUL(middle, each_word(0x87), 0x01));
  } else if constexpr (reduction == Reduction::shifts) {
    const Vector top = GFJIT_BYTES_DOWN(middle, 8);
    return tail_low(top, low) ^ GFJIT_BYTES_UP(middle ^ tail_high(top), 8);
  } else {
    const Vector top = GFJIT_BYTES_DOWN(middle, 8);
    return xor3(low ^ GFJIT_BYTES_UP(middle, 8), tail_bytes<0>(top),
                GFJIT_BYTES_UP(tail_bytes<1>(top), 1));
  }
}

// low + middle x^64 + high x^128. With Karatsuba's method, middle still includes the other two.
struct Unreduced {
  Vector low;
  Vector middle;
  Vector high;
};

template <bool karatsuba>
GFJIT_INLINE Unreduced multiply(Vector a, Vector b) {
  const Vector low = GFJIT_CLMUL(a, b, 0x00);
  const Vector high = GFJIT_CLMUL(a, b, 0x11);
  if constexpr (karatsuba) {
    // One shuffle serves both operands, since shuffles compete with the products for pipes.
#if GFJIT_BITS == 512
    const Vector others = _mm512_mask_blend_epi64(0xaa, b, a);
#else
    const Vector others = GFJIT_MM(blend_epi16)(b, a, 0xf0);
#endif
    const Vector sums = GFJIT_MM(alignr_epi8)(a, b, 8) ^ others;
    return {low, GFJIT_CLMUL(sums, sums, 0x01), high};
  } else {
    return {low, GFJIT_CLMUL(a, b, 0x01) ^ GFJIT_CLMUL(a, b, 0x10), high};
  }
}

template <bool karatsuba, Reduction reduction>
GFJIT_INLINE Vector reduce(const Unreduced& a) {
  const Vector middle = karatsuba ? xor3(a.low, a.middle, a.high) : a.middle;
  if constexpr (reduction == Reduction::folds) {
    return reduce<reduction>(
        a.low, xor3(middle, GFJIT_BYTES_UP(a.high, 8), GFJIT_CLMUL(a.high, each_word(0x87), 0x01)));
  } else if constexpr (reduction == Reduction::shifts) {
    // What spills past x^128 is short, so it joins the high half before that is multiplied.
    const Vector high = a.high ^ GFJIT_BYTES_DOWN(middle, 8);
    const Vector carries = tail_high(high);
    return tail_low(high ^ GFJIT_BYTES_DOWN(carries, 8),
                    a.low ^ GFJIT_BYTES_UP(middle ^ carries, 8));
  } else {
    const Vector high =
        xor3(a.high, GFJIT_BYTES_DOWN(middle, 8), GFJIT_BYTES_DOWN(tail_bytes<1>(a.high), 15));
    return xor3(a.low ^ GFJIT_BYTES_UP(middle, 8), tail_bytes<0>(high),
                GFJIT_BYTES_UP(tail_bytes<1>(high), 1));
  }
}

// Multiplies two vectors ahead of the reductions, which gains up to a tenth over a plain loop.
template <class Rows>
GFJIT_INLINE void run_pipelined(Rows& rows, std::size_t count) {
  constexpr std::size_t step = sizeof(Vector);
  Unreduced even = rows.start(0);
  Unreduced odd = rows.start(step);
  std::size_t i = 0;
  for (; i < count * element_bytes - 2 * step; i += 2 * step) {
    rows.finish(i, even);
    even = rows.start(i + 2 * step);
    rows.finish(i + step, odd);
    odd = rows.start(i + 3 * step);
  }
  rows.finish(i, even);
  rows.finish(i + step, odd);
}

template <bool karatsuba, Reduction reduction, std::size_t terms>
struct ProductRows {
  void* y;
  std::array<const void*, 2 * terms> factors;

  GFJIT_INLINE Unreduced start(std::size_t i) const {
    const Unreduced ab = multiply<karatsuba>(load(factors[0], i), load(factors[1], i));
    if constexpr (terms == 1) {
      return ab;
    } else {
      const Unreduced cd = multiply<karatsuba>(load(factors[2], i), load(factors[3], i));
      return {ab.low ^ cd.low, ab.middle ^ cd.middle, ab.high ^ cd.high};
    }
  }
  GFJIT_INLINE void finish(std::size_t i, const Unreduced& row) const {
    store(y, i, reduce<karatsuba, reduction>(row));
  }
};

template <bool karatsuba, Reduction reduction, std::size_t terms>
GFJIT_KERNEL void products(void* const* outputs, const void* const* inputs, std::size_t count) {
  ProductRows<karatsuba, reduction, terms> rows{outputs[0], {}};
  for (std::size_t i = 0; i < 2 * terms; ++i) rows.factors[i] = inputs[i];
  run_pipelined(rows, count);
}

// With q = r x^64 prepared, r d = r d0 + q d1 has only three words. Winograd's trick stands in for
// Karatsuba's: (d0 + qi)(d1 + ri) = ri d0 + qi d1 + d0 d1 + qi ri, and both i share d0 d1.
template <bool karatsuba, Reduction reduction, bool one_square>
struct FoldRows {
  void* y;
  const void* a;
  const void* b;
  Vector r;
  Vector q;
  Vector excess;  // q0 r0 + q1 r1 x^64
  Vector sum;
  Unreduced squares;

  GFJIT_INLINE Unreduced start(std::size_t i) const {
    const Vector first = load(a, i);
    const Vector d = first ^ load(b, i);
    if constexpr (karatsuba) {
      const Vector shared = GFJIT_CLMUL(d, d, 0x01);
      const Vector low = d ^ GFJIT_MM(unpacklo_epi64)(q, r);
      const Vector high = d ^ GFJIT_MM(unpackhi_epi64)(q, r);
      return {xor3(GFJIT_CLMUL(low, low, 0x01), shared, first ^ excess),
              GFJIT_CLMUL(high, high, 0x01) ^ shared, Vector{}};
    } else {
      return {xor3(GFJIT_CLMUL(d, r, 0x00), GFJIT_CLMUL(d, q, 0x01), first),
              GFJIT_CLMUL(d, r, 0x10) ^ GFJIT_CLMUL(d, q, 0x11), Vector{}};
    }
  }
  GFJIT_INLINE void finish(std::size_t i, const Unreduced& unreduced) {
    const Vector row = reduce<reduction>(unreduced.low, unreduced.middle);
    store(y, i, row);
    if constexpr (one_square) {
      sum ^= row;
    } else {
      squares.low ^= GFJIT_CLMUL(row, row, 0x00);
      squares.high ^= GFJIT_CLMUL(row, row, 0x11);
    }
  }
};

template <bool karatsuba, Reduction reduction, bool one_square>
GFJIT_KERNEL void fold(void* const* outputs, const void* const* inputs, std::size_t count) {
  const Vector r = broadcast(inputs[2]);
  const Vector q = reduce<Reduction::folds>(Vector{}, r);
  const Vector excess = reduce<Reduction::folds>(GFJIT_CLMUL(q, r, 0x00), GFJIT_CLMUL(q, r, 0x11));
  FoldRows<karatsuba, reduction, one_square> rows{outputs[0], inputs[0], inputs[1], r,
                                                  q,          excess,    Vector{},  {}};
  run_pipelined(rows, count);
  if constexpr (one_square) rows.squares = multiply<false>(rows.sum, rows.sum);
  const Vector lanes = reduce<false, Reduction::folds>(rows.squares);
  __m128i sum = _mm_setzero_si128();
  for (std::size_t i = 0; i < sizeof(Vector) / element_bytes; ++i)
    sum ^= _mm_set_epi64x(lanes[2 * i + 1], lanes[2 * i]);
  std::memcpy(outputs[1], &sum, sizeof sum);
}

template <Reduction reduction>
void add_methods(std::vector<HandKernels>& all, const std::string& name) {
  const std::string width = std::to_string(GFJIT_BITS) + " bits, ";
  all.push_back({width + "4 products, " + name, products<false, reduction, 1>,
                 products<false, reduction, 2>, fold<false, reduction, false>,
                 fold<false, reduction, true>});
  all.push_back({width + "3 products, " + name, products<true, reduction, 1>,
                 products<true, reduction, 2>, fold<true, reduction, false>,
                 fold<true, reduction, true>});
}

inline std::vector<HandKernels> methods([[maybe_unused]] bool gfni) {
  std::vector<HandKernels> all;
  add_methods<Reduction::folds>(all, "carry-less folds");
  add_methods<Reduction::shifts>(all, "shifts");
#if GFJIT_BITS > 128
  if (gfni) add_methods<Reduction::gfni>(all, "GFNI");
#endif
  return all;
}

#undef GFJIT_BYTES_DOWN
#undef GFJIT_BYTES_UP
#undef GFJIT_CLMUL
#undef GFJIT_MM
#undef GFJIT_INLINE
#undef GFJIT_KERNEL
#undef GFJIT_BITS
#undef GFJIT_TARGET
