#include "jit/lanes/lane_lookup.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "field/words.hpp"
#include "jit/binary/bit_logic.hpp"
#include "jit/ir/builder.hpp"

namespace gfjit::jit {
namespace {

// One permute then reads a whole group of entries.
bool permutes(const LaneLookup& lookup, const Target& target, std::size_t lanes) {
  return lookup.is_shared && target.has_full_permutes() && lanes > 2;
}

// A choice is an entry, or with permutes a group. Each is read, and all but one are masked out.
class LookupLowering {
 public:
  LookupLowering(Program& program, const LaneLookup& lookup, const Target& target, int width)
      : code_(program, target),
        lookup_(lookup),
        width_(width),
        lanes_(static_cast<std::size_t>(width / word_bytes)),
        words_(lookup.parts * lookup.part_words),
        permutes_(permutes(lookup, target, lanes_)),
        choices_(permutes_ ? (lookup.entries + lanes_ - 1) / lanes_ : lookup.entries) {}

  Routine run() {
    const auto [out, table, selectors] = code_.integer_parameters<3>();
    const Value selector = code_.load(width_, selectors, 0);
    entry_ = code_.shift_right(selector, 1);
    std::vector<Value> words;
    // So many sums at a time stay in registers.
    const auto at_once = static_cast<std::size_t>(code_.target().vector_registers() - 6);
    while (words.size() < words_) {
      std::vector<std::vector<Value>> terms(std::min(at_once, words_ - words.size()));
      for (std::size_t choice = 0; choice < choices_; ++choice) {
        for (std::size_t word = words.size(); std::vector<Value> & sum : terms) {
          sum.push_back(only_for(choice, read(table, choice, word++)));
          code_.shorten_sum(sum, width_, 1);
        }
      }
      for (std::vector<Value>& sum : terms) words.push_back(code_.sum(sum, width_));
    }
    const Value is_negative = negated_words(code_, both(selector, constant(1)), width_);
    for (std::size_t i = 0; i < lookup_.part_words; ++i)
      words[i] = code_.sum(words[i], both(words[lookup_.part_words + i], is_negative), width_);
    for (std::size_t i = 0; i < words_; ++i) code_.store(width_, out, offset(0, i), words[i]);
    return code_.finish("lookup", {}, Routine::Kind::kernel);
  }

 private:
  Value constant(std::uint64_t word) { return code_.in_every_word(word, width_); }
  Value both(Value a, Value b) { return code_.emit(Op::bit_and, width_, {a, b}); }
  [[nodiscard]] std::size_t offset(std::size_t group, std::size_t word) const {
    return (group * words_ + word) * static_cast<std::size_t>(width_);
  }

  Value read(Value table, std::size_t choice, std::size_t word) {
    if (!lookup_.is_shared || permutes_) {
      const Value vector = code_.load(width_, table, offset(choice, word));
      return permutes_ ? code_.emit(Op::permute_words, width_, {entry_, vector}) : vector;
    }
    return code_.load_to_every_word(width_, table,
                                    offset(choice / lanes_, word) + choice % lanes_ * word_bytes);
  }

  Value only_for(std::size_t choice, Value value) {
    if (choices_ == 1) return value;
    const Value wanted = permutes_ ? code_.shift_right(entry_, std::countr_zero(lanes_)) : entry_;
    // Only a difference of 0 has its top bit set once 1 is subtracted.
    const Value less_one = code_.emit(Op::subtract, width_,
                                      {code_.sum(wanted, constant(choice), width_), constant(1)});
    return both(value, negated_words(code_, code_.shift_right(less_one, 63), width_));
  }

  Builder code_;
  LaneLookup lookup_;
  int width_;
  std::size_t lanes_;
  std::size_t words_;
  bool permutes_;
  std::size_t choices_;
  Value entry_ = no_value;
};

}  // namespace

Program lower(const LaneLookup& lookup, const Target& target, int vector_bytes) {
  Program program;
  program.title = "table of " + std::to_string(lookup.entries);
  program.routines.push_back(LookupLowering(program, lookup, target, vector_bytes).run());
  return program;
}

void look_up(const LaneLookup& lookup, std::uint64_t* out, const std::uint64_t* table,
             std::uint64_t selector) noexcept {
  const std::size_t words = lookup.parts * lookup.part_words;
  std::fill_n(out, words, 0);
  for (std::size_t entry = 0; entry < lookup.entries; ++entry) {
    const std::uint64_t is_wanted = ~field::mask_unless_zero(field::opaque(selector >> 1) ^ entry);
    for (std::size_t i = 0; i < words; ++i) out[i] |= *table++ & is_wanted;
  }
  const std::uint64_t is_negative = field::mask_unless_zero(selector & 1);
  for (std::size_t i = 0; i < lookup.part_words; ++i)
    out[i] ^= out[lookup.part_words + i] & is_negative;
}

double rough_lookup_cycles(const LaneLookup& lookup, const Target& target, std::size_t lanes) {
  const std::size_t choices =
      permutes(lookup, target, lanes) ? (lookup.entries + lanes - 1) / lanes : lookup.entries;
  return static_cast<double>(choices * (lookup.parts * lookup.part_words + 2));
}

}  // namespace gfjit::jit
