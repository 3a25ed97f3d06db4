#include "jit/binary/lowering.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

#include "jit/binary/bit_logic.hpp"
#include "jit/binary/bytewise.hpp"
#include "jit/binary/context.hpp"
#include "jit/binary/division_steps.hpp"
#include "jit/binary/maps.hpp"
#include "jit/binary/multiply.hpp"
#include "jit/binary/products.hpp"
#include "jit/binary/reduction.hpp"
#include "jit/binary/rough_costs.hpp"
#include "jit/ir/scheduler.hpp"

namespace gfjit::jit {
namespace {

using field::Formula;

// A word at a time: a wider load would stall on a caller's recent stores of single words.
LanePoly load_element(Context& context, Value address, std::size_t part) {
  Builder& code = context.code;
  std::vector<Value> vectors;
  const auto words = static_cast<std::size_t>(context.field.words());
  for (std::size_t i = 0; i < words; i += 2) {
    const std::size_t offset = (part * words + i) * word_bytes;
    const Value low = code.load(word_bytes, address, offset);
    vectors.push_back(i + 1 == words
                          ? low
                          : code.emit(Op::select_words, lane_bytes,
                                      {low, code.load(word_bytes, address, offset + word_bytes)}));
  }
  const LanePoly element = from_vectors(code, vectors, context.field.degree());
  // One permute reads two vectors, so packing two would only add a step.
  return vectors.size() <= 2 ? element : packed(code, element, context.variant.vector_bytes);
}

LanePoly from_integer(Context& context, Value integer) {
  const Value word = context.code.emit(Op::from_integer, word_bytes, {integer});
  return from_vectors(context.code, {&word, 1}, context.field.degree());
}

Value to_integer(Builder& code, const LanePoly& element) {
  Positions low_word(lane_bytes);
  low_word.set({0, word_bytes, 0});
  return code.emit(Op::extract_word, 0, {gather(code, element, {&low_word, 1})[0]});
}

// All are gathered before any is stored, since a result may overwrite an operand.
void store_elements(Context& context, KernelPort& port, std::span<const LanePoly> parts) {
  const int total = context.field.words() * word_bytes;
  std::vector<Positions> requests;
  std::vector<int> lengths;
  for (int first = 0; first < total; first += lengths.back()) {
    const int bytes =
        std::min(context.variant.vector_bytes,
                 static_cast<int>(std::bit_floor(static_cast<unsigned>(total - first))));
    lengths.push_back(bytes);
    requests.emplace_back(std::max(bytes, lane_bytes)).set({0, bytes, first});
  }
  std::vector<Value> vectors;
  for (const LanePoly& part : parts)
    std::ranges::copy(gather(context.code, part, requests), back_inserter(vectors));
  for (std::size_t part = 0, i = 0; part < parts.size(); ++part) {
    auto [address, offset] = port.result(part, static_cast<std::size_t>(total));
    for (const int bytes : lengths) {
      context.code.store(bytes, address, offset, vectors[i++]);
      offset += static_cast<std::size_t>(bytes);
    }
  }
}

// Gives what the kernel returns.
std::vector<Value> hand_over(Context& context, KernelPort& port, std::span<const LanePoly> parts) {
  if (port.takes_words) return {to_integer(context.code, parts[0])};
  if (port.digit_bytes == word_bytes) {
    store_elements(context, port, parts);
    return {};
  }
  std::vector<Value> digits;
  for (const LanePoly& part : parts) digits.push_back(to_integer(context.code, part));
  for (std::size_t i = 0; i < digits.size(); ++i)
    context.code.store_digit(port.digit_bytes, port.result(i, 0).first, 0, digits[i]);
  return {};
}

LanePoly lower_squarings(Context& context, const LanePoly& a, int count) {
  LanePoly value = to_working_bits(context, a);
  const auto repeat = [&](int at_once, int passes) {
    if (at_once == 0 || passes == 0) return;
    value =
        context.repeat(at_once == 1 ? "square" : "square " + std::to_string(at_once) + " times",
                       at_once * rough_square_cycles(context.field, context.code.target()), value,
                       passes, [=](Context& inner, std::span<const LanePoly> input, Value) {
                         return field_square(inner, input[0], at_once);
                       });
  };
  const int at_once = context.variant.squares_by_gfni ? context.variant.squarings_at_once : 1;
  repeat(at_once, count / at_once);
  repeat(count % at_once, 1);
  return value;
}

LanePoly lower_multiply(Context& context, const LanePoly& a, const LanePoly& early) {
  return context.apply("multiply", rough_multiply_cycles(context.field, context.code.target()),
                       list_of(a, early),
                       [](Context& inner, std::span<const LanePoly> factors, Value) {
                         return field_multiply(inner, factors[0], factors[1]);
                       });
}

LanePoly lower_map(Context& context, const LanePoly& a, const Formula::Table& map) {
  const field::MapLayout& layout = map.layout;
  const Value table = context.code.emit(Op::table, 0, {}, map.offset);
  // Given columns speak of the reduced value, while Frobenius takes any that is congruent.
  const int bits = map.map.columns.empty() ? layout.input_bits : context.field.degree();
  const LanePoly reduced = reduce(context, a, bits, context.variant.after_product);
  return context.apply(
      subroutine_name(layout), rough_map_cycles(layout, context.field, context.code.target()),
      {bounded(reduced, layout.input_bits)},
      [&](Context& inner, std::span<const LanePoly> input, Value address) {
        return apply_map(inner, input[0], layout, address);
      },
      table);
}

LanePoly fully_reduced(Context& context, const LanePoly& a) {
  return reduce(context, a, context.field.degree(), context.variant.after_product);
}

// In vectors, so that a product treats it like any other value.
LanePoly lower_constant(Context& context, const field::Polynomial& constant) {
  return packed(context.code, from_constant(constant), context.variant.vector_bytes);
}

// The values that are only ever added to others. Their reduction can wait for the sum's.
std::vector<bool> find_summands(const Formula& formula) {
  std::vector<bool> is_summand(formula.operations().size(), true);
  for (const Formula::Operation& operation : formula.operations()) {
    if (operation.kind != Formula::Kind::add)
      operation.for_each_operand([&](Formula::Ref operand) { is_summand[operand] = false; });
  }
  for (const Formula::Ref result : formula.results()) is_summand[result] = false;
  return is_summand;
}

LanePoly lower_operation(Context& context, const Formula& formula, std::span<const LanePoly> values,
                         bool is_summand) {
  const Formula::Operation& operation = formula.operations()[values.size()];
  if (operation.kind == Formula::Kind::constant) return lower_constant(context, operation.constant);
  const LanePoly& a = values[operation.a];
  const LanePoly& b = values[operation.b];
  // A subroutine holds its reduction once, where each sum would need a copy.
  const bool defers_reduction = is_summand && context.inlines(rough_product_cycles(
                                                  context.field.words(), context.code.target()));
  switch (operation.kind) {
    case Formula::Kind::add:
      return is_summand ? a + b : to_working_bits(context, a + b);
    case Formula::Kind::multiply:
      if (!defers_reduction) return lower_multiply(context, a, b);
      return product(context, to_working_bits(context, a), to_working_bits(context, b));
    case Formula::Kind::square:
      if (!defers_reduction || operation.count > 1)
        return lower_squarings(context, a, operation.count);
      return square(context, to_working_bits(context, a));
    case Formula::Kind::invert_bytes:
      return invert_bytes(context.code, a);
    case Formula::Kind::multiply_bytes:
      return multiply_bytes(context.code, a, b);
    case Formula::Kind::mix_bytes:
      return mix_bytes(context.code, a, operation.constant, operation.count);
    case Formula::Kind::invert_modulo:
      return invert_by_division_steps(
          context.code, bounded(fully_reduced(context, a), operation.constant.degree()),
          operation.constant, context.variant.vector_bytes);
    case Formula::Kind::reverse:
      return reverse_bits(context, fully_reduced(context, a));
    case Formula::Kind::alternate_bits:
      return alternate_bits(context, fully_reduced(context, a), operation.count);
    case Formula::Kind::map:
      return lower_map(context, a, formula.tables()[operation.table]);
    case Formula::Kind::shifts:
      return to_working_bits(context, sum_of_shifts(context, fully_reduced(context, a),
                                                    operation.constant.exponents()));
    case Formula::Kind::parity:
      return parity(context.code, fully_reduced(context, a), operation.constant);
    case Formula::Kind::either: {
      const LanePoly first = fully_reduced(context, a);
      return either(context.code, first, fully_reduced(context, b));
    }
    case Formula::Kind::unless_zero: {
      const LanePoly test = fully_reduced(context, b);
      return unless_zero(context.code, a, test);
    }
    default:
      throw std::logic_error("a formula has an input among its operations");
  }
}

}  // namespace

Lowering::Lowering(field::BinaryField field, const Target& target, const Variant& variant)
    : field_(std::move(field)), target_(target), variant_(variant) {
  program_.routines.emplace_back();
}

bool Lowering::serves(Variant variant) const {
  variant.squarings_at_once = variant_.squarings_at_once;
  return variant == variant_;
}

Program& Lowering::lower(const Formula& formula, const Variant& variant,
                         const Signature& signature) {
  const std::size_t earlier_routines = program_.routines.size();
  program_.title = field_.name() + " " + formula.name;
  Builder code(program_, target_);
  Context context(code, field_, variant, shared_);
  KernelPort port(code, formula, signature);

  std::vector<LanePoly> values;
  for (std::size_t operand = 0; operand < formula.operands(); ++operand) {
    for (std::size_t part = 0; part < formula.parts(); ++part) {
      code.annotate(formula.describe(values.size()));
      const Value given = port.operand(operand);
      values.push_back(
          merged(code, port.takes_words ? from_integer(context, given)
                       : port.digit_bytes == word_bytes
                           ? load_element(context, given, part)
                           : from_integer(context, code.load_digit(port.digit_bytes, given))));
    }
  }
  const std::vector<bool> is_summand = find_summands(formula);
  while (values.size() < formula.operations().size()) {
    code.annotate(formula.describe(values.size()));
    values.push_back(
        merged(code, lower_operation(context, formula, values, is_summand[values.size()])));
  }

  code.annotate("reduce fully and store");
  std::vector<LanePoly> parts;
  for (const Formula::Ref result : formula.results())
    parts.push_back(fully_reduced(context, values[result]));
  std::vector<Value> returned = hand_over(context, port, parts);
  std::vector<Routine>& routines = program_.routines;
  routines.front() = code.finish("kernel", std::move(returned), Routine::Kind::kernel);
  if (variant.reorders) {
    schedule(routines.front(), target_);
    for (Routine& routine : std::span(routines).subspan(earlier_routines))
      schedule(routine, target_);
  }
  return program_;
}

Program lower(const Formula& formula, const field::BinaryField& field, const Target& target,
              const Variant& variant, const std::byte* tables, const Signature& signature) {
  Program program = std::move(Lowering(field, target, variant).lower(formula, variant, signature));
  program.tables = tables;
  return program;
}

}  // namespace gfjit::jit
