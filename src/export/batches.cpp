#include "export/batches.hpp"

#include <algorithm>

#include "runtime/calls/batch_inversion.hpp"

namespace gfjit::exporting {

std::size_t plain_block_rows(std::size_t words) { return std::max<std::size_t>(512 / words, 16); }

std::string batch_inversion(Kernels& kernels, const Digits& digits, std::size_t block_rows) {
  CSource& source = kernels.source;
  const std::string load =
      source.define("plain_load_nonzero_" + digits.bits(), [&](const std::string& self) {
        return source.fill(R"(
/* Copies the element, or 1 for 0. It returns all ones unless the element is 0. */
static inline uint64_t $self(uint64_t *out, const $digit *a) {
  uint64_t any = 0;
  for (size_t i = 0; i < @WORDS; ++i) any |= out[i] = a[i];
  any = $mask_unless_zero(any);
  out[0] |= ~any & 1;
  return any;
}
)",
                           {{"self", self}, {"digit", digits.type()}});
      });
  return source.define(kernels.key("invert_rows_" + digits.bits()), [&](const std::string& self) {
    return source.fill(R"(
/* Montgomery's trick: up to $rows inverses for one inversion, and three products each. */
static void $self($digit *out, const $digit *a, size_t count) {
  uint64_t products[$rows][@WORDS], factor[@WORDS], inverse[@WORDS];
  for (size_t rows; count > 0; count -= rows, a += @WORDS * rows, out += @WORDS * rows) {
    rows = count < $rows ? count : $rows;
    $load(products[0], a);
    for (size_t row = 1; row < rows; ++row) {
      $load(factor, a + @WORDS * row);
      $multiply(products[row], products[row - 1], factor);
    }
    $invert(inverse, products[rows - 1]);
    for (size_t row = rows; row-- > 0;) {
      const uint64_t mask = $load(factor, a + @WORDS * row);
      const uint64_t *result = row > 0 ? products[row] : inverse;
      if (row > 0) {
        $multiply(products[row], inverse, products[row - 1]);
        $multiply(inverse, inverse, factor);
      }
      for (size_t i = 0; i < @WORDS; ++i) out[@WORDS * row + i] = ($digit)(result[i] & mask);
    }
  }
}
)",
                       {{"self", self},
                        {"digit", digits.type()},
                        {"rows", block_rows},
                        {"load", load},
                        {"multiply", kernels.kernel("multiply")},
                        {"invert", kernels.kernel("invert")}});
  });
}

std::string tuned_batch_inversion(TunedKernels& kernels, const Digits& digits) {
  CSource& source = kernels.source;
  const std::size_t words = kernels.field.shape.words();
  const std::shared_ptr<const jit::Backend> backend = kernels.planner.backend();
  const auto bytes = static_cast<int>(digits.bytes);
  if (jit::has_byte_lanes(bytes) || backend->lanes(bytes) == 0)
    return batch_inversion(kernels, digits, runtime::batch_scratch_words / words);
  return source.define(
      kernels.key("invert_in_lanes_" + digits.bits()), [&](const std::string& self) {
        const runtime::BatchKernels batch(kernels.field, *backend, kernels.code);
        const auto [sweeps, first] = batch.of_digits(bytes);
        const std::vector<std::string> symbols = kernels.link(
            first, {"gather_" + digits.bits(), "scatter_" + digits.bits()},
            "size_t groups, void *out, const void *a, const void *prefixes, void *streams");
        const std::size_t group_digits = sweeps.group * sweeps.prefix_digits;
        return source.fill(R"(
/* The same trick, with $group streams in the lanes of vectors. A prefix is the product of its stream
 * before an element. The last, short group is padded with zeros. */
static void $self($digit *out, const $digit *a, size_t count) {
  enum { SIZE = $group * @WORDS, PREFIXES = $prefixes };
  __attribute__((aligned(64))) $digit prefixes[$groups * PREFIXES], streams[SIZE], last[SIZE];
  for (size_t rows; count >= $group + 3; count -= rows, a += @WORDS * rows, out += @WORDS * rows) {
    rows = count < $groups * $group ? count : $groups * $group;
    const size_t groups = rows / $group, rest = rows % $group * @WORDS * sizeof *a;
    memset(streams, 0, sizeof streams);
    for (size_t i = 0; i < $group; ++i) streams[@WORDS * i] = 1;
    $gather(groups, prefixes, a, NULL, streams);
    if (rest > 0) {
      memset(last, 0, sizeof last);
      memcpy(last, a + groups * SIZE, rest);
      $gather(1, prefixes + groups * PREFIXES, last, NULL, streams);
    }
    $in_turn(streams, streams, $group);
    if (rest > 0) {
      $scatter(1, last, last, prefixes + groups * PREFIXES, streams);
      memcpy(out + groups * SIZE, last, rest);
    }
    $scatter(groups, out + (groups - 1) * SIZE, a + (groups - 1) * SIZE,
        prefixes + (groups - 1) * PREFIXES, streams);
  }
  $in_turn(out, a, count);
}
)",
                           {{"self", self},
                            {"digit", digits.type()},
                            {"group", sweeps.group},
                            {"prefixes", group_digits},
                            {"groups", runtime::batch_scratch_words * sizeof(std::uint64_t) /
                                           digits.bytes / group_digits},
                            {"gather", symbols[0]},
                            {"scatter", symbols[1]},
                            {"in_turn", batch_inversion(kernels, digits, sweeps.group + 2)}});
      });
}

}  // namespace gfjit::exporting
