// The C ABI of arrays.
#include <gfjit/gfjit.h>

#include <limits>

#include "runtime/api/c_boundary.hpp"
#include "runtime/calls/array_calls.hpp"

using namespace gfjit::runtime;

namespace {

// The element whose first digit is `c`, and whose others are 0.
template <class Digit>
void multiply_add_constant(const gfjit_field* field, Digit* out, const Digit* a, Digit c,
                           const Digit* b, size_t count) {
  if (field->arithmetic().is_binary())
    return Arrays<Digit>::multiply_add(field->arithmetic(), out, a, &c, b, count);
  const std::array<Digit, gfjit::field::most_oef_degree> element{c};
  Arrays<Digit>::multiply_add(field->arithmetic(), out, a, element.data(), b, count);
}

template <class Digit>
bool fits(const gfjit_field* field) {
  if (has_null({{field, "field"}})) return false;
  if (sizeof(Digit) < sizeof(uint32_t) &&
      is_not_binary(*field, "an array of 8- or 16-bit integers"))
    return false;
  if (!field->arithmetic().is_binary()) {
    const bool holds_all = field->arithmetic().characteristic <= std::numeric_limits<Digit>::max();
    if (!holds_all)
      fail(GFJIT_ERROR_ARGUMENT, "p is above 2^32, so a coefficient is no 32-bit integer");
    return holds_all;
  }
  const gfjit::field::ElementShape& shape = field->arithmetic().shape;
  if (shape.allows_digits(sizeof(Digit))) return true;
  fail_with(GFJIT_ERROR_ARGUMENT, "an element of %sGF(2^%zu) is no %zu-bit integer",
            shape.parts == 1 ? "" : "the quadratic extension ", shape.degree(), 8 * sizeof(Digit));
  return false;
}

template <class Digit>
gfjit_status check_array(const gfjit_field* field, size_t* index, const Digit* a, size_t count) {
  if (index != nullptr) *index = count;
  if (!fits<Digit>(field) || (count > 0 && has_null({{a, "a"}}))) return GFJIT_ERROR_ARGUMENT;
  const size_t first = Arrays<Digit>::find_unreduced(field->arithmetic(), a, count);
  if (first == count) return GFJIT_OK;
  if (index != nullptr) *index = first;
  return fail_with(
      GFJIT_ERROR_ARGUMENT, "element %zu is not reduced: %s", first,
      field->arithmetic().is_binary() ? "its degree is too high" : "a coefficient is not below p");
}

}  // namespace

void gfjit_invert_many(const gfjit_field* field, uint64_t* out, const uint64_t* a, size_t count) {
  Arrays<uint64_t>::invert(field->arithmetic(), out, a, count);
}

void gfjit_multiply_many(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                         const uint64_t* b, size_t count) {
  Arrays<uint64_t>::multiply(field->arithmetic(), out, a, b, count);
}

void gfjit_multiply_add_many(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                             const uint64_t* c, const uint64_t* b, size_t count) {
  Arrays<uint64_t>::multiply_add(field->arithmetic(), out, a, c, b, count);
}

void gfjit_dot(const gfjit_field* field, uint64_t* out, const uint64_t* a, const uint64_t* b,
               size_t count) {
  Arrays<uint64_t>::dot(field->arithmetic(), out, a, b, count);
}

gfjit_status gfjit_check_many(const gfjit_field* field, size_t* index, const uint64_t* a,
                              size_t count) {
  return check_array(field, index, a, count);
}

// NOLINTBEGIN(bugprone-macro-parentheses): `Digit` is a type
#define GFJIT_DEFINE_NARROW(suffix, Digit)                                                        \
  gfjit_status gfjit_invert_many_##suffix(const gfjit_field* field, Digit* out, const Digit* a,   \
                                          size_t count) {                                         \
    if (!fits<Digit>(field)) return GFJIT_ERROR_ARGUMENT;                                         \
    Arrays<Digit>::invert(field->arithmetic(), out, a, count);                                    \
    return GFJIT_OK;                                                                              \
  }                                                                                               \
  gfjit_status gfjit_multiply_many_##suffix(const gfjit_field* field, Digit* out, const Digit* a, \
                                            const Digit* b, size_t count) {                       \
    if (!fits<Digit>(field)) return GFJIT_ERROR_ARGUMENT;                                         \
    Arrays<Digit>::multiply(field->arithmetic(), out, a, b, count);                               \
    return GFJIT_OK;                                                                              \
  }                                                                                               \
  gfjit_status gfjit_multiply_add_many_##suffix(const gfjit_field* field, Digit* out,             \
                                                const Digit* a, Digit c, const Digit* b,          \
                                                size_t count) {                                   \
    if (!fits<Digit>(field)) return GFJIT_ERROR_ARGUMENT;                                         \
    multiply_add_constant(field, out, a, c, b, count);                                            \
    return GFJIT_OK;                                                                              \
  }                                                                                               \
  gfjit_status gfjit_dot_##suffix(const gfjit_field* field, Digit* out, const Digit* a,           \
                                  const Digit* b, size_t count) {                                 \
    if (!fits<Digit>(field)) return GFJIT_ERROR_ARGUMENT;                                         \
    Arrays<Digit>::dot(field->arithmetic(), out, a, b, count);                                    \
    return GFJIT_OK;                                                                              \
  }                                                                                               \
  gfjit_status gfjit_check_many_##suffix(const gfjit_field* field, size_t* index, const Digit* a, \
                                         size_t count) {                                          \
    return check_array(field, index, a, count);                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

GFJIT_DEFINE_NARROW(u8, uint8_t)
GFJIT_DEFINE_NARROW(u16, uint16_t)
GFJIT_DEFINE_NARROW(u32, uint32_t)

gfjit_status gfjit_multiply_add_element_many_u32(const gfjit_field* field, uint32_t* out,
                                                 const uint32_t* a, const uint32_t* c,
                                                 const uint32_t* b, size_t count) {
  if (!fits<uint32_t>(field)) return GFJIT_ERROR_ARGUMENT;
  Arrays<uint32_t>::multiply_add(field->arithmetic(), out, a, c, b, count);
  return GFJIT_OK;
}
