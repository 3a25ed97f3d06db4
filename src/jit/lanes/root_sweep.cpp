// A root of e^2 + rest is e plus a root of e + rest. So the even bits are folded down, byte by
// byte, and only the odd ones go through the matrix (Fong, Hankerson, Lopez and Menezes, "Field
// inversion and point halving revisited"). The matrix takes a digit at a time: eight bits by GFNI,
// or else four by a shuffle within a register. Its first digits are the low byte, which is not
// folded.
#include "jit/lanes/root_sweep.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <vector>

#include "field/field_constants.hpp"
#include "jit/binary/bytewise.hpp"

namespace gfjit::jit {
namespace {

using Block = std::array<Value, groups_in_block>;  // one word of each group, or its eight bytes

constexpr std::size_t digits_in_pass = 2;

std::size_t table_entry_bytes(const Target& target) {
  return target.gfni ? word_bytes : lane_bytes;
}

// The digit that a byte's odd bits go to, for any byte but the first.
std::size_t digit_of(const Target& target, std::size_t byte) {
  return 1 + (target.gfni ? byte / 2 : byte);
}

// A step moves one bit of the vector's number to the bottom of the byte's place in its lane, and
// the top bit of that place to the vector's number.
void interleave(Builder& code, Block& block, std::initializer_list<std::size_t> bits, int width) {
  for (const std::size_t bit : bits) {
    for (std::size_t low = 0; low < block.size(); ++low) {
      if ((low & bit) != 0) continue;
      const Value a = block[low];
      const Value b = block[low | bit];
      block[low] = code.emit(Op::interleave_low_8, width, {a, b});
      block[low | bit] = code.emit(Op::interleave_high_8, width, {a, b});
    }
  }
}

// (passes, digits, table, sums): adds the images of all digits to some bytes of the roots.
Routine matrix_loop(Program& program, const Target& target, int width, std::size_t bytes) {
  Builder code(program, target);
  const auto [passes, digits, table] = code.integer_parameters<3>();
  std::vector<Value> sums(bytes);
  for (Value& sum : sums) sum = code.parameter(width);
  const std::size_t entry = table_entry_bytes(target);
  const auto vector = static_cast<std::size_t>(width);
  for (std::size_t byte = 0; byte < bytes; ++byte) {
    std::vector<Value> terms{sums[byte]};
    for (std::size_t i = 0; i < digits_in_pass; ++i) {
      const Value digit = code.load(width, digits, i * vector);
      Value images = code.load(static_cast<int>(entry), table, (i * bytes + byte) * entry);
      if (entry < vector)
        images = code.emit(target.gfni ? Op::broadcast_word : Op::broadcast_lane, width, {images});
      terms.push_back(target.gfni ? code.emit(Op::affine, width, {digit, images})
                                  : code.emit(Op::shuffle_bytes, width, {images, digit}));
    }
    sums[byte] = code.sum(terms, width);
  }
  sums.insert(sums.end(), {passes, code.emit(Op::advance, 0, {digits}, digits_in_pass * vector),
                           code.emit(Op::advance, 0, {table}, digits_in_pass * bytes * entry)});
  return code.finish("root matrix", std::move(sums), Routine::Kind::loop);
}

// Folds the bytes down, and stores the digits. Gives what the folds add to the root's bytes.
std::vector<Value> fold_to_digits(Builder& code, std::vector<Value> bytes, Value scratch,
                                  std::size_t digit_count) {
  const Target& target = code.target();
  const int width = code.width(bytes[0]);
  const Value zero = code.constant({.width = width});
  const auto add = [&](Value& sum, Value term) { sum = code.sum(sum, term, width); };
  std::vector<Value> root(bytes.size(), zero);
  std::vector<Value> digits(digit_count, zero);
  std::size_t stored = digit_count;
  const auto store_down_to = [&](std::size_t first) {
    for (; stored > first; --stored)
      code.store(width, scratch, (stored - 1) * static_cast<std::size_t>(width),
                 digits[stored - 1]);
  };
  for (std::size_t i = bytes.size() - 1; i > 0; --i) {
    store_down_to(digit_of(target, i) + 1);
    const Value even = map_bytes(code, bytes[i], to_nibble(0, i % 2), width);
    add(digits[digit_of(target, i)],
        map_bytes(code, bytes[i], to_nibble(1, target.gfni ? i % 2 : 0), width));
    add(bytes[i / 2], even);
    add(root[i / 2], even);
  }
  digits[0] = target.gfni ? bytes[0] : nibbles_of(code, bytes[0], 0, width);
  if (!target.gfni) digits[1] = nibbles_of(code, bytes[0], 1, width);
  store_down_to(0);
  return root;
}

}  // namespace

RootSweep::RootSweep(const field::BinaryField& field, const Target& target)
    : field_(field), target_(target), bytes_(static_cast<std::size_t>(field.degree() + 7) / 8) {}

std::size_t RootSweep::digits() const {
  return (digit_of(target_, bytes_ - 1) + digits_in_pass) / digits_in_pass * digits_in_pass;
}

std::size_t RootSweep::table_bytes() const {
  return (digits() * bytes_ * table_entry_bytes(target_) + 63) / 64 * 64;
}

// By the word of the root, then the digit, then the byte.
void RootSweep::write_table(std::span<std::byte> table) const {
  std::vector<field::Polynomial> roots = field::quadratic_root_map(field_).columns;
  roots.resize(8 * bytes_);
  const std::size_t digit_bits = target_.gfni ? 8 : 4;
  std::vector<field::Polynomial> columns(digits() * digit_bits);
  std::copy_n(roots.begin(), 8, columns.begin());
  for (std::size_t bit = 9; bit < roots.size(); bit += 2)
    columns[digit_bits + bit / 2] = roots[bit];

  std::byte* entry = table.data();
  for (std::size_t first = 0; first < bytes_; first += word_bytes) {
    const std::size_t bytes = std::min<std::size_t>(word_bytes, bytes_ - first);
    const auto word = static_cast<int>(first / word_bytes);
    for (std::size_t digit = 0; digit < digits(); ++digit) {
      const std::span own = std::span(columns).subspan(digit * digit_bits, digit_bits);
      if (target_.gfni) {
        std::memcpy(entry, field::tiles_of(own, word).data(), bytes * word_bytes);
      } else {
        std::array<std::uint64_t, lane_bytes> images{};
        for (std::size_t value = 1; value < images.size(); ++value) {
          images[value] = images[value & (value - 1)] ^
                          own[static_cast<std::size_t>(std::countr_zero(value))].word(word);
        }
        for (std::size_t i = 0; i < bytes * lane_bytes; ++i)
          entry[i] = static_cast<std::byte>(images[i % lane_bytes] >> 8 * (i / lane_bytes));
      }
      entry += bytes * table_entry_bytes(target_);
    }
  }
}

Program RootSweep::lower(int width, std::size_t stride) const {
  Program program;
  program.title = field_.name() + " in lanes";
  const auto add_routine = [&](Routine routine) {
    program.routines.push_back(std::move(routine));
    return program.routines.size() - 1;
  };
  const auto offset_of = [&](std::size_t group, std::size_t byte) {
    return group * stride + byte / word_bytes * static_cast<std::size_t>(width);
  };
  Builder code(program, target_);
  const auto [blocks, elements, table, scratch] = code.integer_parameters<4>();

  std::vector<Value> bytes;
  while (bytes.size() < bytes_) {
    Block block{};
    for (std::size_t group = 0; group < block.size(); ++group)
      block[group] = code.load(width, elements, offset_of(group, bytes.size()));
    interleave(code, block, {1, 4, 2, 1}, width);
    bytes.insert(bytes.end(), block.begin(), block.end());
  }
  bytes.resize(bytes_);
  const std::vector<Value> folded = fold_to_digits(code, std::move(bytes), scratch, digits());

  std::map<std::size_t, std::size_t> loops;  // by the bytes that they make
  for (std::size_t first = 0; first < bytes_; first += word_bytes) {
    const std::size_t count = std::min<std::size_t>(word_bytes, bytes_ - first);
    if (!loops.contains(count))
      loops[count] = add_routine(matrix_loop(program, target_, width, count));
    std::vector arguments{
        code.emit(Op::integer, 0, {}, digits() / digits_in_pass), scratch,
        code.emit(Op::advance, 0, {table}, first * digits() * table_entry_bytes(target_))};
    std::ranges::copy(std::span(folded).subspan(first, count), back_inserter(arguments));
    Block block{};
    block.fill(code.constant({.width = width}));
    std::ranges::copy(code.call(loops[count], std::move(arguments), 1).vectors, block.begin());
    // Three steps restore the words, and leave the vectors' numbers rotated by a bit.
    interleave(code, block, {4, 2, 1}, width);
    for (std::size_t i = 0; i < block.size(); ++i)
      code.store(width, elements, offset_of((i << 1 | i >> 2) % block.size(), first), block[i]);
  }
  const Value next = code.emit(Op::advance, 0, {elements}, groups_in_block * stride);
  const std::size_t loop =
      add_routine(code.finish("roots loop", {blocks, next, table, scratch}, Routine::Kind::loop));

  Builder kernel(program, target_);
  const std::array arguments = kernel.integer_parameters<4>();
  kernel.call(loop, {arguments.begin(), arguments.end()}, 1);
  add_routine(kernel.finish("roots", {}, Routine::Kind::kernel));
  return program;
}

}  // namespace gfjit::jit
