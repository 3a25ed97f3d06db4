#include "curve/blake2_lanes.hpp"

#include "curve/blake2_rounds.hpp"

namespace gfjit::curve {
namespace {

template <class Word>
void hash_in_baseline(std::uint64_t* digests, const Messages& messages) {
  Blake2Lanes<Word, 16>::hash(digests, messages);
}

#if defined(__x86_64__)
template <class Word>
[[gnu::target("avx2")]] void hash_in_avx2(std::uint64_t* digests, const Messages& messages) {
  Blake2Lanes<Word, 32>::hash(digests, messages);
}

template <class Word>
[[gnu::target("avx512f,avx512bw,avx512dq,avx512vl")]] void hash_in_avx512(
    std::uint64_t* digests, const Messages& messages) {
  Blake2Lanes<Word, 64>::hash(digests, messages);
}
#endif

template <class Word>
LaneHash widest_hash([[maybe_unused]] jit::Isa isa) {
#if defined(__x86_64__)
  if (isa == jit::Isa::avx512) return hash_in_avx512<Word>;
  if (isa == jit::Isa::avx2) return hash_in_avx2<Word>;
#endif
  return hash_in_baseline<Word>;
}

}  // namespace

LaneHash lane_hash(Hash hash, const jit::Target& target) {
  return hash == Hash::blake2s ? widest_hash<std::uint32_t>(target.isa)
                               : widest_hash<std::uint64_t>(target.isa);
}

}  // namespace gfjit::curve
