// Formulas over arrays, with one element in each vector lane.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "field/formula/formula.hpp"
#include "jit/host/target.hpp"
#include "jit/ir/program.hpp"
#include "jit/lanes/residue_variant.hpp"

namespace gfjit::jit {

// A loop that applies a formula to one group of elements after another. The formula has no maps.
struct Sweep {
  enum class Access {
    packed,   // an array as the API has it
    sliced,   // an array of whole vectors, in a form that only sweeps read; aligned for them
    uniform,  // one element, for every lane
    carried,  // one packed group: read before the first pass, passed on, and written after the last
    total     // one element: the sum over all lanes and passes
  };

  // What lies at one address. Each list has a value for each part that it concerns.
  struct Operand {
    Access access = Access::packed;
    std::vector<field::Formula::Ref> reads = {};  // inputs
    std::vector<field::Formula::Ref> writes = {};
    // A sliced operand may be records of more parts than are read, and written from any on.
    std::size_t record_parts = 0;
    std::size_t first_written = 0;
    std::size_t entry = 0;  // in the table of outputs if it is written, and else in that of inputs
    bool is_residue = false;  // over an odd prime: an element has only its constant coefficient
  };

  // The type of its kernel.
  enum class Form {
    addresses,  // a SweepFunction
    tables,     // a GroupsFunction
    partial     // a PartialFunction
  };

  std::string name;
  field::Formula formula;
  std::vector<Operand> operands = {};
  bool runs_backward = false;  // the arrays' addresses are then those of their last groups
  Form form = Form::addresses;
};

// It makes at least one pass. An array that it writes is one that it reads, or is apart from all.
// Only the first and the last operand may be written.
using SweepFunction = void (*)(std::size_t groups, void*, const void*, const void*, void*);
// The same, with the addresses in two tables. A pass reads all its inputs before it writes.
using GroupsFunction = void (*)(void* const* outputs, const void* const* inputs,
                                std::size_t groups);

// The first bytes of one group, where the target has masked accesses. The others count as zeros.
struct PartialGroup {
  std::size_t offset;                  // in each array
  std::array<std::uint64_t, 2> masks;  // for each vector, a bit for each byte
};
using PartialFunction = void (*)(void* const* outputs, const void* const* inputs,
                                 const PartialGroup* group);

// The ways to lower a sweep. Every combination is correct.
struct SweepVariant {
  int vector_bytes = lane_bytes;
  int schoolbook_words = 1;  // longer factors are split by Karatsuba's method
  int shifted_terms = 0;     // a word of a reduction constant with more takes carry-less products
  // The high words are first multiplied by x^(64 words), reduced, which must be one word.
  bool folds = false;

  [[nodiscard]] std::string describe() const;

  friend bool operator==(const SweepVariant&, const SweepVariant&) = default;
};

// Beyond this, the code of a product outgrows the instruction caches.
inline constexpr int most_sliced_words = 16;

// The likeliest comes first. There are none on the portable target, nor where one element fills the
// vectors well enough by itself.
std::vector<SweepVariant> sweep_variants(const field::BinaryField& field, const Target& target);

// `digit_bytes` is 8 for elements of whole words, or else the size of a narrower integer that holds
// one. Elements of 1 or 2 bytes have the field's operations alone, and only they have inversion.
constexpr bool has_byte_lanes(int digit_bytes) { return digit_bytes <= 2; }
std::size_t group_size(const Target& target, const SweepVariant& variant, int digit_bytes);
Program lower(std::span<const Sweep> sweeps, const field::BinaryField& field, const Target& target,
              const SweepVariant& variant, int digit_bytes);

// Over an odd prime, where a digit is one coefficient. A word may hold those of two elements.
constexpr std::size_t residue_sets(const field::Oef& field, bool is_narrow) {
  return is_narrow && field.degree % 2 == 1 ? 2 : 1;
}
// A sweep that has a total makes at most so many passes, so that its sums do not overflow.
inline constexpr std::size_t most_summed_groups = 256;
Program lower(std::span<const Sweep> sweeps, const field::Oef& field, const Target& target,
              const ResidueVariant& variant, int digit_bytes);

}  // namespace gfjit::jit
