#include "runtime/calls/batch_inversion.hpp"

#include <algorithm>
#include <type_traits>

namespace gfjit::runtime {
namespace {

using Word = std::uint64_t;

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

// The kernels take words, so narrower digits are widened. `scratch` has room for twice their
// number.
template <class Digit>
void invert_digits_in_turn(const Arithmetic& field, Digit* out, const Digit* a, std::size_t count,
                           Word* scratch) {
  if constexpr (std::is_same_v<Digit, Word>) {
    invert_in_turn(field, out, a, count, scratch);
  } else {
    scratch[0] = 0;  // GCC cannot tell that an element has digits
    Word* const end = std::copy_n(a, count * field.shape.words(), scratch);
    invert_in_turn(field, scratch, scratch, count, end);
    std::transform(scratch, end, out, [](Word word) { return static_cast<Digit>(word); });
  }
}

// None is 0, and their number is a power of two. They are the leaves of a tree, in which node i is
// the product of nodes 2i and 2i + 1, so the products of a level do not wait for each other. A
// node's inverse takes the place of its sibling.
template <class Digit>
void invert_streams(const Arithmetic& field, Group<Digit>& streams, std::size_t count) {
  const std::size_t words = field.shape.words();
  std::array<Word, 2 * std::tuple_size_v<Group<Digit>>> tree;
  const auto node = [&](std::size_t i) { return &tree[i * words]; };
  std::copy_n(streams.begin(), count * words, node(count));
  for (std::size_t i = count - 1; i > 0; --i) field.multiply(node(i), node(2 * i), node(2 * i + 1));
  field.invert(node(0), node(1));
  for (std::size_t i = 2; i < 2 * count; ++i) field.multiply(node(i), node(i), node(i / 2 ^ 1));
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < words; ++k)
      streams[i * words + k] = static_cast<Digit>(field::opaque(node((count + i) ^ 1)[k]));
  }
}

// With streams in each lane, of at least one whole group.
template <class Digit>
void invert_in_lanes(const Arithmetic& field, const BatchSweeps& sweeps, Digit* out, const Digit* a,
                     std::size_t count, Digit* prefixes) {
  const std::size_t digits = field.shape.words();
  const std::size_t group_digits = sweeps.group * digits;
  const std::size_t prefix_digits = sweeps.group * sweeps.prefix_digits;
  const std::size_t groups = count / sweeps.group;
  const std::size_t whole = groups * group_digits;
  const std::size_t rest = count * digits - whole;
  Digit* const rest_prefixes = prefixes + groups * prefix_digits;
  Group<Digit> streams;
  Group<Digit> last;
  std::fill_n(streams.begin(), group_digits, 0);
  for (std::size_t at = 0; at < group_digits; at += digits) streams[at] = 1;

  sweeps.gather(groups, prefixes, a, nullptr, streams.data());
  if (rest > 0) {
    std::fill_n(last.begin(), group_digits, 0);
    std::copy_n(a + whole, rest, last.begin());
    sweeps.gather(1, rest_prefixes, last.data(), nullptr, streams.data());
  }
  invert_streams<Digit>(field, streams, sweeps.group);
  if (rest > 0) {
    sweeps.scatter(1, last.data(), last.data(), rest_prefixes, streams.data());
    std::copy_n(last.begin(), rest, out + whole);
  }
  sweeps.scatter(groups, out + whole - group_digits, a + whole - group_digits,
                 rest_prefixes - prefix_digits, streams.data());
}

template <class Digit>
void invert_digits(const Arithmetic& field, Digit* out, const Digit* a, std::size_t count) {
  alignas(jit::max_vector_bytes) std::array<Word, batch_scratch_words> scratch;
  const BatchSweeps& sweeps = field.batch_sweeps[std::is_same_v<Digit, Word> ? 1 : 0];
  const std::size_t digits = field.shape.words();
  constexpr std::size_t in_word = std::is_same_v<Digit, Word> ? 1 : 2;
  // The streams' products are inverted outside the lanes, so fewer elements gain nothing from
  // lanes.
  const std::size_t least_in_lanes = sweeps.group + 3;
  if (count < least_in_lanes) {
    if (count > 0) invert_digits_in_turn(field, out, a, count, scratch.data());
    return;
  }
  const std::size_t most =
      sweeps.group == 0
          ? batch_scratch_words / in_word / digits
          : batch_scratch_words * in_word / sweeps.prefix_digits & ~(sweeps.group - 1);
  for (std::size_t done = 0; done < count; done += most) {
    const std::size_t length = std::min(most, count - done);
    if (sweeps.group == 0 || length < least_in_lanes) {
      invert_digits_in_turn(field, out + done * digits, a + done * digits, length, scratch.data());
    } else {
      invert_in_lanes(field, sweeps, out + done * digits, a + done * digits, length,
                      reinterpret_cast<Digit*>(scratch.data()));
    }
  }
}

}  // namespace

BatchKernels::BatchKernels(const Arithmetic& field, const jit::Backend& backend,
                           jit::Module& code) {
  for (const int bytes : {4, 8}) {
    if (!field.allows_digits(static_cast<std::size_t>(bytes)) || backend.lanes(bytes) == 0)
      continue;
    const auto index = static_cast<std::size_t>(bytes / jit::word_bytes);
    const std::size_t part_digits = field.shape.words() / field.parts();
    // A product modulo p is a long chain. With few coefficients, one stream leaves the core idle.
    const std::size_t streams = field.is_binary() || part_digits > 2              ? 1
                                : part_digits == 1 && field.prime_field.bits > 32 ? 4
                                                                                  : 2;
    const field::FormulaWriter writer(3 * streams, field.parts(), field.step);
    sweeps_[index] = {.group = streams * backend.lanes(bytes), .prefix_digits = part_digits};
    kernels_[index] =
        code.add(backend, "batch", batch_sweeps(writer, field.is_binary(), bytes), bytes);
  }
}

void BatchKernels::bind(Arithmetic& field) const {
  field.batch_sweeps = sweeps_;
  for (std::size_t i = 0; i < kernels_.size(); ++i) {
    if (kernels_[i].empty()) continue;
    field.batch_sweeps[i].gather = kernels_[i][0]->as<jit::SweepFunction>();
    field.batch_sweeps[i].scatter = kernels_[i][1]->as<jit::SweepFunction>();
  }
}

void invert_batch(const Arithmetic& field, Word* out, const Word* a, std::size_t count) noexcept {
  invert_digits(field, out, a, count);
}

void invert_batch(const Arithmetic& field, std::uint32_t* out, const std::uint32_t* a,
                  std::size_t count) noexcept {
  invert_digits(field, out, a, count);
}

}  // namespace gfjit::runtime
