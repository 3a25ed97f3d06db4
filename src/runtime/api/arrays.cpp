// The C ABI of arrays.
#include <gfjit/gfjit.h>

#include "runtime/api/c_boundary.hpp"
#include "runtime/calls/element_calls.hpp"

using namespace gfjit::runtime;

namespace {

// Over an odd prime, `c` lies in GF(p).
template <class Digit>
void multiply_add_constant(const gfjit_field* field, Digit* out, const Digit* a, Digit c,
                           const Digit* b, size_t count) {
  if constexpr (sizeof(Digit) == sizeof(uint32_t)) {
    if (!field->arithmetic().is_binary())
      return field->arrays().multiply_add_residue(out, a, c, b, count);
  }
  field->arrays().multiply_add(out, a, &c, b, count);
}

template <class Digit>
bool fits(const gfjit_field* field) {
  return !has_null({{field, "field"}}) && !lacks_digits(*field, sizeof(Digit));
}

template <class Digit>
gfjit_status check_array(const gfjit_field* field, size_t* index, const Digit* a, size_t count) {
  if (index != nullptr) *index = count;
  if (!fits<Digit>(field) || (count > 0 && has_null({{a, "a"}}))) return GFJIT_ERROR_ARGUMENT;
  const size_t first = find_unreduced(field->arithmetic(), a, count);
  if (first == count) return GFJIT_OK;
  if (index != nullptr) *index = first;
  return fail_with(GFJIT_ERROR_ARGUMENT, "element %zu is not reduced: %s", first,
                   field->arithmetic().unreduced_cause());
}

}  // namespace

void gfjit_invert_many(const gfjit_field* field, uint64_t* out, const uint64_t* a, size_t count) {
  field->arrays().invert(out, a, count);
}

void gfjit_multiply_many(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                         const uint64_t* b, size_t count) {
  field->arrays().multiply(out, a, b, count);
}

void gfjit_multiply_add_many(const gfjit_field* field, uint64_t* out, const uint64_t* a,
                             const uint64_t* c, const uint64_t* b, size_t count) {
  field->arrays().multiply_add(out, a, c, b, count);
}

void gfjit_dot(const gfjit_field* field, uint64_t* out, const uint64_t* a, const uint64_t* b,
               size_t count) {
  field->arrays().dot(out, a, b, count);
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
    field->arrays().invert(out, a, count);                                                        \
    return GFJIT_OK;                                                                              \
  }                                                                                               \
  gfjit_status gfjit_multiply_many_##suffix(const gfjit_field* field, Digit* out, const Digit* a, \
                                            const Digit* b, size_t count) {                       \
    if (!fits<Digit>(field)) return GFJIT_ERROR_ARGUMENT;                                         \
    field->arrays().multiply(out, a, b, count);                                                   \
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
    field->arrays().dot(out, a, b, count);                                                        \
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
  field->arrays().multiply_add(out, a, c, b, count);
  return GFJIT_OK;
}
