// The C ABI of operations on single elements, and of conversions.
#include <gfjit/gfjit.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "field/conversions.hpp"
#include "field/oef/coefficients.hpp"
#include "runtime/api/c_boundary.hpp"
#include "runtime/calls/blinding.hpp"
#include "runtime/calls/element_calls.hpp"
#include "runtime/calls/square_root.hpp"

using namespace gfjit;
using namespace gfjit::runtime;

namespace {

template <class Function>
Function kernel_of(const gfjit_field* field, Function Arithmetic::*kernel) {
  return field == nullptr ? nullptr : field->arithmetic().*kernel;
}

// It negates in a binary field, and takes no entry point from the portable path's pool.
template <std::size_t words>
void copy_element(std::uint64_t* out, const std::uint64_t* a) {
  std::memmove(out, a, words * sizeof *a);
}

template <std::size_t... fewer>
gfjit_unary_fn copier_of(std::size_t words, std::index_sequence<fewer...>) {
  static constexpr std::array copiers{copy_element<fewer + 1>...};
  return copiers[words - 1];
}

bool has_no_coefficients(const gfjit_field& field) {
  if (!field.arithmetic().is_binary()) return false;
  fail(GFJIT_ERROR_ARGUMENT, "decimal coefficients are only for fields over an odd prime");
  return true;
}

gfjit_status fail_as_decimal(const field::CoefficientFault& fault, const Arithmetic& field) {
  using Kind = field::CoefficientFault::Kind;
  if (fault.kind == Kind::wrong_count)
    return fail_with(GFJIT_ERROR_ARGUMENT,
                     "an element has %zu coefficients, joined by commas, but this one has %zu",
                     field.shape.words(), fault.number);
  if (fault.kind == Kind::unclosed)
    return fail(GFJIT_ERROR_SYNTAX,
                "the list of coefficients does not end with its closing bracket");
  if (fault.kind == Kind::no_number)
    return fail_with(GFJIT_ERROR_SYNTAX,
                     "the coefficient of x^%zu is not a decimal number from 0 to p - 1",
                     fault.number);
  return fail_with(GFJIT_ERROR_ARGUMENT, "the coefficient of x^%zu is not below p = %llu",
                   fault.number, static_cast<unsigned long long>(field.characteristic));
}

gfjit_status fail_as_unreduced_in(const Arithmetic& field, const char* name) {
  return fail_with(GFJIT_ERROR_ARGUMENT, "the argument '%s' is not reduced: %s", name,
                   field.unreduced_cause());
}

gfjit_status check_bytes(const Arithmetic& field, std::size_t size, std::uint32_t order) {
  const field::ElementShape shape = field.byte_shape();
  if (order > GFJIT_ORDER_GHASH)
    return fail_with(GFJIT_ERROR_ARGUMENT, "there is no byte order %u", order);
  if (order == GFJIT_ORDER_GHASH && !field.is_binary())
    return fail(GFJIT_ERROR_ARGUMENT, "GHASH's order is only for binary fields");
  if (size == shape.bytes()) return GFJIT_OK;
  return fail_with(
      GFJIT_ERROR_ARGUMENT, "the size is %zu, and that of an element of GF(%llu^%zu) is %zu", size,
      static_cast<unsigned long long>(field.characteristic), field.shape.degree(), shape.bytes());
}

gfjit_status fail_as_hex(const field::HexFault& fault, const char* text,
                         const field::ElementShape& shape) {
  using Kind = field::HexFault::Kind;
  const std::size_t at = fault.position;
  if (fault.kind == Kind::no_digits) return fail(GFJIT_ERROR_SYNTAX, "there are no hex digits");
  if (fault.kind == Kind::bad_digit) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (byte >= ' ' && byte <= '~')
      return fail_with(GFJIT_ERROR_SYNTAX, "'%c' at position %zu is not a hex digit", byte, at + 1);
    return fail_with(GFJIT_ERROR_SYNTAX, "'\\x%02x' at position %zu is not a hex digit", byte,
                     at + 1);
  }
  if (shape.parts > 1 && at >= 8 * shape.bytes())
    return fail_with(GFJIT_ERROR_ARGUMENT,
                     "the operand has %zu bits, but an element's two parts take %zu", at + 1,
                     8 * shape.bytes());
  if (shape.parts > 1) {
    return fail_with(GFJIT_ERROR_ARGUMENT,
                     "bit %zu is set, but each of the two parts has %d bits, padded to %zu", at,
                     shape.part_degree, 8 * shape.part_bytes());
  }
  return fail_with(GFJIT_ERROR_ARGUMENT,
                   "the operand has degree %zu, but an element of GF(2^%zu) has degree below %zu",
                   at, shape.degree(), shape.degree());
}

}  // namespace

gfjit_binary_fn gfjit_add_fn(const gfjit_field* field) {
  return kernel_of(field, &Arithmetic::add);
}
gfjit_binary_fn gfjit_subtract_fn(const gfjit_field* field) {
  return kernel_of(field,
                   gfjit_characteristic(field) == 2 ? &Arithmetic::add : &Arithmetic::subtract);
}
gfjit_unary_fn gfjit_negate_fn(const gfjit_field* field) {
  if (gfjit_characteristic(field) != 2) return kernel_of(field, &Arithmetic::negate);
  return copier_of(gfjit_words(field), std::make_index_sequence<field::max_element_words>());
}
gfjit_binary_fn gfjit_multiply_fn(const gfjit_field* field) {
  return kernel_of(field, &Arithmetic::multiply);
}
gfjit_unary_fn gfjit_square_fn(const gfjit_field* field) {
  return kernel_of(field, &Arithmetic::square);
}
gfjit_unary_fn gfjit_invert_fn(const gfjit_field* field) {
  return kernel_of(field, &Arithmetic::invert);
}
gfjit_unary_fn gfjit_sqrt_fn(const gfjit_field* field) {
  return kernel_of(field, &Arithmetic::square_root);
}
gfjit_unary_fn gfjit_half_trace_fn(const gfjit_field* field) {
  return gfjit_degree(field) % 2 == 0 ? nullptr : field->arithmetic().quadratic_root;
}
gfjit_binary_u64_fn gfjit_multiply_u64_fn(const gfjit_field* field) {
  return kernel_of(field, &Arithmetic::multiply_words);
}
gfjit_unary_u64_fn gfjit_invert_u64_fn(const gfjit_field* field) {
  return kernel_of(field, &Arithmetic::invert_word);
}

void gfjit_divide(const gfjit_field* field, uint64_t* out, const uint64_t* a, const uint64_t* b) {
  divide(field->arithmetic(), out, a, b);
}

void gfjit_power(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                 const uint64_t* exponent, size_t exponent_words) {
  power(field->arithmetic(), out, a, {exponent, exponent_words});
}

void gfjit_frobenius(const gfjit_field* field, uint64_t* out, const uint64_t* a, int64_t k) {
  frobenius(field->arithmetic(), out, a, k);
}

int gfjit_trace(const gfjit_field* field, const uint64_t* a) {
  return is_not_binary(*field, "the trace to GF(2)")
             ? -1
             : static_cast<int>(trace(field->arithmetic(), a));
}

uint64_t gfjit_trace_residue(const gfjit_field* field, const uint64_t* a) {
  return trace(field->arithmetic(), a);
}

uint64_t gfjit_norm(const gfjit_field* field, const uint64_t* a) {
  return norm(field->arithmetic(), a);
}

// These are not `guarded`: nothing in them throws, and success must not touch the heap.

gfjit_status gfjit_sqrt(const gfjit_field* field, uint64_t* out, const uint64_t* a) {
  if (has_null({{field, "field"}, {out, "out"}, {a, "a"}})) return GFJIT_ERROR_ARGUMENT;
  const Arithmetic& arithmetic = field->arithmetic();
  if (!is_reduced(arithmetic, a)) return fail_as_unreduced_in(arithmetic, "a");
  ElementWords root;
  if (!square_root(arithmetic, root.data(), a))
    return fail(GFJIT_ERROR_NO_ROOT, "the element is not a square");
  std::copy_n(root.begin(), arithmetic.shape.words(), out);
  return GFJIT_OK;
}

gfjit_status gfjit_solve_quadratic(const gfjit_field* field, uint64_t* out, const uint64_t* c) {
  if (has_null({{field, "field"}, {out, "out"}, {c, "c"}}) ||
      is_not_binary(*field, "solving x^2 + x = c"))
    return GFJIT_ERROR_ARGUMENT;
  const Arithmetic& arithmetic = field->arithmetic();
  if (!arithmetic.shape.is_reduced(c)) return fail_as_unreduced("c");
  if (trace(arithmetic, c) != 0)
    return fail(GFJIT_ERROR_NO_ROOT, "x^2 + x = c has no root, since c has trace 1");
  solve_quadratic(arithmetic, out, c);
  return GFJIT_OK;
}

gfjit_status gfjit_invert_blinded(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                                  gfjit_random_fn random, void* context) {
  if (has_null({{field, "field"}, {out, "out"}, {a, "a"}}) || is_not_binary(*field, "blinding"))
    return GFJIT_ERROR_ARGUMENT;
  const DeferredCancellation deferred;
  const BlindingResult result = invert_blinded(field->arithmetic(), out, a, random, context);
  if (result == BlindingResult::done) return GFJIT_OK;
  if (result == BlindingResult::unreduced_input) return fail_as_unreduced("a");
  return fail(GFJIT_ERROR_RANDOM,
              result == BlindingResult::random_stuck ? " gave only zeros" : " failed",
              random == nullptr ? "getrandom" : "the callback 'random'");
}

gfjit_status gfjit_from_bytes(const gfjit_field* field, uint64_t* out, const void* bytes,
                              size_t size, uint32_t order) {
  if (has_null({{field, "field"}, {out, "out"}, {bytes, "bytes"}})) return GFJIT_ERROR_ARGUMENT;
  const Arithmetic& arithmetic = field->arithmetic();
  if (const gfjit_status status = check_bytes(arithmetic, size, order); status != GFJIT_OK)
    return status;
  ElementWords element;
  if (!field::from_bytes(element.data(), {static_cast<const std::uint8_t*>(bytes), size},
                         static_cast<field::ByteOrder>(order), arithmetic.byte_shape()) ||
      !is_reduced(arithmetic, element.data()))
    return fail_as_unreduced_in(arithmetic, "bytes");
  std::copy_n(element.begin(), arithmetic.shape.words(), out);
  return GFJIT_OK;
}

gfjit_status gfjit_to_bytes(const gfjit_field* field, void* bytes, size_t size, const uint64_t* a,
                            uint32_t order) {
  if (has_null({{field, "field"}, {bytes, "bytes"}, {a, "a"}})) return GFJIT_ERROR_ARGUMENT;
  const Arithmetic& arithmetic = field->arithmetic();
  if (const gfjit_status status = check_bytes(arithmetic, size, order); status != GFJIT_OK)
    return status;
  if (!is_reduced(arithmetic, a)) return fail_as_unreduced_in(arithmetic, "a");
  field::to_bytes({static_cast<std::uint8_t*>(bytes), size}, a,
                  static_cast<field::ByteOrder>(order), arithmetic.byte_shape());
  return GFJIT_OK;
}

gfjit_status gfjit_from_hex(const gfjit_field* field, uint64_t* out, const char* text,
                            size_t size) {
  if (has_null({{field, "field"}, {out, "out"}, {size == 0 ? "" : text, "text"}}) ||
      is_not_binary(*field, "hex"))
    return GFJIT_ERROR_ARGUMENT;
  const field::ElementShape& shape = field->arithmetic().shape;
  const std::optional<field::HexFault> fault = field::from_hex(out, {text, size}, shape);
  return fault ? fail_as_hex(*fault, text, shape) : GFJIT_OK;
}

gfjit_status gfjit_to_hex(const gfjit_field* field, char* text, size_t size, const uint64_t* a) {
  if (has_null({{field, "field"}, {text, "text"}, {a, "a"}}) || is_not_binary(*field, "hex"))
    return GFJIT_ERROR_ARGUMENT;
  const field::ElementShape& shape = field->arithmetic().shape;
  const std::size_t digits = 2 * shape.bytes();
  if (size <= digits) {
    return fail_with(GFJIT_ERROR_ARGUMENT,
                     "the size is %zu, and the digits with their terminator take %zu", size,
                     digits + 1);
  }
  if (!shape.is_reduced(a)) return fail_as_unreduced("a");
  field::to_hex({text, digits}, a, shape);
  text[digits] = '\0';
  return GFJIT_OK;
}

gfjit_status gfjit_from_decimal(const gfjit_field* field, uint64_t* out, const char* text,
                                size_t size) {
  if (has_null({{field, "field"}, {out, "out"}, {size == 0 ? "" : text, "text"}}) ||
      has_no_coefficients(*field))
    return GFJIT_ERROR_ARGUMENT;
  const Arithmetic& arithmetic = field->arithmetic();
  const std::optional<field::CoefficientFault> fault = field::read_coefficients(
      out, {text, size}, arithmetic.characteristic, arithmetic.shape.words());
  return fault ? fail_as_decimal(*fault, arithmetic) : GFJIT_OK;
}

gfjit_status gfjit_to_decimal(const gfjit_field* field, char* text, size_t size,
                              const uint64_t* a) {
  if (has_null({{field, "field"}, {text, "text"}, {a, "a"}}) || has_no_coefficients(*field))
    return GFJIT_ERROR_ARGUMENT;
  static_assert(GFJIT_DECIMAL_BYTES == field::most_coefficient_bytes);
  const std::size_t words = gfjit_words(field);
  if (size < GFJIT_DECIMAL_BYTES * words)
    return fail_with(GFJIT_ERROR_ARGUMENT, "the size is %zu, and the text may take %zu", size,
                     GFJIT_DECIMAL_BYTES * words);
  if (const gfjit_status status = gfjit_check_many(field, nullptr, a, 1); status != GFJIT_OK)
    return status;
  field::write_coefficients(text, {a, words});
  return GFJIT_OK;
}
