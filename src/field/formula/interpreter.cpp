#include "field/formula/interpreter.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "field/formula/scratch_places.hpp"
#include "field/words.hpp"

namespace gfjit::field {
namespace {

std::uint64_t bit_field(const std::uint64_t* words, int first, int bits) {
  const int shift = first % 64;
  std::uint64_t value = words[first / 64] >> shift;
  if (shift + bits > 64) value |= words[first / 64 + 1] << (64 - shift);
  return value & ((std::uint64_t{1} << bits) - 1);
}

struct StoredMap {
  const MapLayout& layout;
  const std::byte* table;
};

const std::uint64_t* words_at(const StoredMap& map, std::size_t offset) {
  return reinterpret_cast<const std::uint64_t*>(map.table + offset);
}

// These add the image of the chunk that starts at bit `first` to `sum`.

void add_lookups(std::span<std::uint64_t> sum, const std::uint64_t* in, int first,
                 const StoredMap& map) {
  const MapLayout& layout = map.layout;
  const auto entry_bytes = static_cast<std::size_t>(layout.entry_bytes());
  const int bits = std::min(layout.chunk_bits, layout.input_bits - first);
  const std::size_t block_bytes = layout.block_offset(1);
  std::size_t offset = 0;
  for (int bit = 0; bit < bits; bit += layout.block_bits, offset += block_bytes) {
    const std::uint64_t index = bit_field(in, first + bit, std::min(layout.block_bits, bits - bit));
    const std::uint64_t* entry = words_at(map, offset + index * entry_bytes);
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] ^= entry[i];
  }
}

void add_masked(std::span<std::uint64_t> sum, const std::uint64_t* in, int first,
                const StoredMap& map) {
  const int bits = std::min(map.layout.chunk_bits, map.layout.input_bits - first);
  const std::size_t stride = map.layout.column_offset(1) / sizeof *in;
  const std::uint64_t* columns = words_at(map, 0);
  // The table has whole bytes of columns, and the input whole words.
  for (int bit = 0; bit < bits; bit += 8, columns += 8 * stride) {
    const std::uint64_t byte = bit_field(in, first + bit, 8);
    std::array<std::uint64_t, 8> masks{};
    for (std::size_t k = 0; k < masks.size(); ++k) masks[k] = opaque(0 - (byte >> k & 1));
    for (std::size_t i = 0; i < sum.size(); ++i) {
      std::uint64_t word = sum[i];
      for (std::size_t k = 0; k < masks.size(); ++k) word ^= columns[k * stride + i] & masks[k];
      sum[i] = word;
    }
  }
}

void apply(std::span<std::uint64_t> out, const std::uint64_t* in, const StoredMap& map,
           const PortableArithmetic& arithmetic) {
  const MapLayout& layout = map.layout;
  const auto add_chunk = layout.method == MapMethod::lookups ? add_lookups : add_masked;
  std::ranges::fill(out, 0);
  add_chunk(out.first(static_cast<std::size_t>(layout.output_words())), in, 0, map);
  for (int chunk = 1; chunk < layout.chunks(); ++chunk) {
    std::array<std::uint64_t, max_degree / 64> part;
    std::fill_n(part.begin(), out.size(), 0);
    add_chunk(std::span(part).first(out.size()), in, chunk * layout.chunk_bits, map);
    arithmetic.multiply(part.data(), part.data(), words_at(map, layout.join_offset(chunk - 1, 0)));
    for (std::size_t i = 0; i < out.size(); ++i) out[i] ^= part[i];
  }
}

void reverse(std::span<std::uint64_t> out, const std::uint64_t* in, int bits) {
  std::ranges::fill(out, 0);
  for (int bit = 0; bit < bits; ++bit)
    out[static_cast<std::size_t>(bit / 64)] |= bit_field(in, bits - 1 - bit, 1) << bit % 64;
}

std::uint64_t even_bits(std::uint64_t word) {
  word &= 0x5555555555555555;
  word = (word | word >> 1) & 0x3333333333333333;
  word = (word | word >> 2) & 0x0f0f0f0f0f0f0f0f;
  word = (word | word >> 4) & 0x00ff00ff00ff00ff;
  word = (word | word >> 8) & 0x0000ffff0000ffff;
  return (word | word >> 16) & 0xffffffff;
}

void take_alternate_bits(std::span<std::uint64_t> out, const std::uint64_t* in, int first) {
  std::ranges::fill(out, 0);
  for (std::size_t i = 0; i < out.size(); ++i)
    out[i / 2] |= even_bits(in[i] >> first) << i % 2 * 32;
}

bool can_interpret(const Formula& formula, const BinaryField& field) {
  const auto is_plain = [&](const MapLayout& layout) {
    return layout.method != MapMethod::bit_matrix && layout.join_lanes == 0 &&
           layout.input_bits <= 64 * field.words() && layout.output_words() <= field.words();
  };
  const auto needs_gfni = [](Formula::Kind kind) {
    return kind >= Formula::Kind::invert_bytes && kind <= Formula::Kind::mix_bytes;
  };
  return std::ranges::all_of(formula.tables(), is_plain, &Formula::Table::layout) &&
         std::ranges::none_of(formula.operations(), needs_gfni, &Formula::Operation::kind);
}

}  // namespace

void check_live_values(const Formula& formula, const BinaryField& field) {
  place_results(formula, static_cast<std::size_t>(field.words()));
}

Interpreter::Interpreter(const BinaryField& field, Formula formula, const std::byte* tables)
    : arithmetic_(field.modulus()),
      formula_(std::move(formula)),
      tables_(tables),
      degree_(field.degree()),
      words_(static_cast<std::size_t>(field.words())),
      offsets_(place_results(formula_, words_)),
      results_(formula_.results()) {
  if (!can_interpret(formula_, field)) throw std::logic_error("a formula needs emitted code");
  for (Formula::Ref ref = 0; const Formula::Operation& operation : formula_.operations()) {
    if (operation.kind == Formula::Kind::invert_modulo)
      divisions_.try_emplace(ref, operation.constant);
    ++ref;
  }
}

void Interpreter::run(std::uint64_t* out, const std::uint64_t* first,
                      const std::uint64_t* second) const noexcept {
  std::array<std::uint64_t, scratch_words> scratch;
  const auto& operations = formula_.operations();
  const std::size_t parts = formula_.parts();
  for (Formula::Ref ref = 0; ref < operations.size(); ++ref) {
    const Formula::Operation& operation = operations[ref];
    std::uint64_t* result = &scratch[offsets_[ref]];
    const std::uint64_t* a = &scratch[offsets_[operation.a]];
    const std::uint64_t* b = &scratch[offsets_[operation.b]];
    switch (operation.kind) {
      case Formula::Kind::input:
        std::copy_n(ref < parts ? first + ref * words_ : second + (ref - parts) * words_, words_,
                    result);
        break;
      case Formula::Kind::add:
        std::transform(a, a + words_, b, result, std::bit_xor());
        break;
      case Formula::Kind::alternate_bits:
        take_alternate_bits({result, words_}, a, operation.count);
        break;
      case Formula::Kind::constant:
      case Formula::Kind::shifts:
        for (std::size_t i = 0; i < words_; ++i)
          result[i] = operation.constant.word(static_cast<int>(i));
        if (operation.kind == Formula::Kind::shifts) arithmetic_.multiply(result, result, a);
        break;
      case Formula::Kind::parity:
        std::fill_n(result, words_, 0);
        result[0] = parity_under(a, operation.constant.words());
        break;
      case Formula::Kind::either:
        std::transform(a, a + words_, b, result, std::bit_or());
        break;
      case Formula::Kind::unless_zero:
        std::transform(
            a, a + words_, result,
            [mask = mask_unless_zero(b, words_)](std::uint64_t word) { return word & mask; });
        break;
      case Formula::Kind::reverse:
        reverse({result, words_}, a, degree_);
        break;
      case Formula::Kind::multiply:
        arithmetic_.multiply(result, a, b);
        break;
      case Formula::Kind::square:
        arithmetic_.square(result, a);
        for (int i = 1; i < operation.count; ++i) arithmetic_.square(result, result);
        break;
      case Formula::Kind::map: {
        const Formula::Table& table = formula_.tables()[operation.table];
        apply({result, words_}, a, {table.layout, tables_ + table.offset}, arithmetic_);
        break;
      }
      case Formula::Kind::invert_modulo:
        std::fill_n(result, words_, 0);
        divisions_.find(ref)->second.invert(result, a);
        break;
      case Formula::Kind::invert_bytes:
      case Formula::Kind::multiply_bytes:
      case Formula::Kind::mix_bytes:
      case Formula::Kind::invert:
      case Formula::Kind::subtract:
      case Formula::Kind::conjugate:
      case Formula::Kind::invert_residue:
        break;
    }
  }
  for (const Formula::Ref ref : results_) out = std::copy_n(&scratch[offsets_[ref]], words_, out);
}

}  // namespace gfjit::field
