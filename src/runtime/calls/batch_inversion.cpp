#include "runtime/calls/batch_inversion.hpp"

#include <algorithm>
#include <span>

namespace gfjit::runtime {
namespace {

using Word = std::uint64_t;

// It bounds a batch, which then stays in the nearest caches however long the array is.
constexpr std::size_t scratch_words = 4096;

// Copies the element, or 1 for 0. Gives all ones unless it is 0.
Word copy_nonzero(Word* out, const Word* a, std::size_t words) {
  Word any = 0;
  for (std::size_t i = 0; i < words; ++i) any |= out[i] = field::opaque(a[i]);
  const Word is_nonzero = field::mask_unless_zero(any);
  out[0] |= ~is_nonzero & 1;
  return is_nonzero;
}

// In one stream, of at least one element. `prefixes` has room for all.
void invert_in_turn(const Arithmetic& field, Word* out, const Word* a, std::size_t count,
                    Word* prefixes) {
  const std::size_t words = field.shape.words();
  const std::size_t last = (count - 1) * words;
  ElementWords factor;
  ElementWords inverse;
  copy_nonzero(prefixes, a, words);
  for (std::size_t at = words; at <= last; at += words) {
    copy_nonzero(factor.data(), a + at, words);
    field.multiply(prefixes + at, prefixes + at - words, factor.data());
  }
  field.invert(inverse.data(), prefixes + last);
  for (std::size_t at = last + words; at > 0;) {
    at -= words;
    const Word is_nonzero = copy_nonzero(factor.data(), a + at, words);
    Word* result = inverse.data();
    if (at > 0) {
      result = prefixes + at;
      field.multiply(result, inverse.data(), prefixes + at - words);
      field.multiply(inverse.data(), inverse.data(), factor.data());
    }
    for (std::size_t i = 0; i < words; ++i) out[at + i] = result[i] & is_nonzero;
  }
}

// With a stream in each lane, of at least one whole group.
void invert_in_lanes(const Arithmetic& field, const BatchSweeps& sweeps, Word* out, const Word* a,
                     std::size_t count, Word* prefixes) {
  const std::size_t words = field.shape.words();
  const std::size_t group_words = sweeps.group * words;
  const std::size_t prefix_words = sweeps.group * field.shape.part_words();
  const std::size_t groups = count / sweeps.group;
  const std::size_t whole = groups * group_words;
  const std::size_t rest = count * words - whole;
  Word* const rest_prefixes = prefixes + groups * prefix_words;
  Group<Word> streams;
  Group<Word> last;
  Group<Word> stream_prefixes;
  std::fill_n(streams.begin(), group_words, 0);
  for (std::size_t at = 0; at < group_words; at += words) streams[at] = 1;

  sweeps.gather(groups, prefixes, a, nullptr, streams.data());
  if (rest > 0) {
    std::fill_n(last.begin(), group_words, 0);
    std::copy_n(a + whole, rest, last.begin());
    sweeps.gather(1, rest_prefixes, last.data(), nullptr, streams.data());
  }
  invert_in_turn(field, streams.data(), streams.data(), sweeps.group, stream_prefixes.data());
  if (rest > 0) {
    sweeps.scatter(1, last.data(), last.data(), rest_prefixes, streams.data());
    std::copy_n(last.begin(), rest, out + whole);
  }
  sweeps.scatter(groups, out + whole - group_words, a + whole - group_words,
                 rest_prefixes - prefix_words, streams.data());
}

}  // namespace

void invert_batch(const Arithmetic& field, Word* out, const Word* a, std::size_t count) noexcept {
  alignas(jit::max_vector_bytes) std::array<Word, scratch_words> scratch;
  const BatchSweeps& sweeps = field.batch_sweeps;
  const std::size_t words = field.shape.words();
  const std::size_t most =
      sweeps.group == 0 ? scratch_words / words
                        : scratch_words / field.shape.part_words() / sweeps.group * sweeps.group;
  for (std::size_t done = 0; done < count; done += most) {
    const std::size_t length = std::min(most, count - done);
    // The streams' products go in one stream themselves, so fewer elements gain nothing from lanes.
    if (sweeps.group == 0 || length < sweeps.group + 3) {
      invert_in_turn(field, out + done * words, a + done * words, length, scratch.data());
    } else {
      invert_in_lanes(field, sweeps, out + done * words, a + done * words, length, scratch.data());
    }
  }
}

}  // namespace gfjit::runtime
