// C++17 values over the C API: elements with operators, spans of them, and linear maps. Each knows
// its field, which must outlive it. They throw gfjit::Error, as they do for a mix of two fields.
#ifndef GFJIT_ELEMENT_HPP
#define GFJIT_ELEMENT_HPP

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <gfjit/gfjit.hpp>
#include <iterator>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace gfjit {

namespace detail {

inline void require(bool holds, const char* fault) {
  if (!holds) throw Error(GFJIT_ERROR_ARGUMENT, fault);
}

}  // namespace detail

// Refers to a field. A temporary gives none, and the Field may be moved meanwhile.
class FieldView {
 public:
  FieldView(const Field& field) : FieldView(field.get()) {}
  FieldView(const Field&&) = delete;
  explicit FieldView(const gfjit_field* field) : field_(field), words_(gfjit_words(field)) {
    detail::require(field != nullptr, "the field is null");
  }

  [[nodiscard]] const gfjit_field* get() const noexcept { return field_; }
  [[nodiscard]] std::size_t words() const noexcept { return words_; }

  // Two handles with one modulus are the same field.
  void require_same(FieldView other) const {
    detail::require(field_ == other.field_ || gfjit_same_field(field_, other.field_),
                    "the operands are of different fields");
  }

 private:
  const gfjit_field* field_;
  std::size_t words_;
};

// Always reduced. Up to nine words it uses no heap.
class Element {
 public:
  // Zero.
  explicit Element(FieldView field) : field_(field) {
    if (field.words() > local_.size()) heap_.resize(field.words());
  }
  // Bit i stands for x^i. In GF(p^m) it is the constant coefficient.
  Element(FieldView field, std::uint64_t bits) : Element(field) {
    *raw() = bits;
    require_reduced();
  }
  // An assignment takes the field too. There is no move, so that none is ever left without its
  // words.
  Element(const Element&) = default;
  Element& operator=(const Element& other) {
    heap_ = other.heap_;  // first, since it may throw
    local_ = other.local_;
    field_ = other.field_;
    return *this;
  }
  ~Element() = default;

  static Element from_words(FieldView field, const std::uint64_t* words) {
    Element element(field);
    std::copy_n(words, field.words(), element.raw());
    element.require_reduced();
    return element;
  }
  static Element from_bytes(FieldView field, const void* bytes, std::size_t size,
                            gfjit_order order) {
    Element element(field);
    detail::check(gfjit_from_bytes(field.get(), element.raw(), bytes, size, order));
    return element;
  }
  static Element from_hex(FieldView field, std::string_view text) {
    Element element(field);
    detail::check(gfjit_from_hex(field.get(), element.raw(), text.data(), text.size()));
    return element;
  }

  static Element from_decimal(FieldView field, std::string_view text) {
    Element element(field);
    detail::check(gfjit_from_decimal(field.get(), element.raw(), text.data(), text.size()));
    return element;
  }

  [[nodiscard]] std::string to_decimal() const {
    std::string text(GFJIT_DECIMAL_BYTES * field_.words(), '\0');
    detail::check(gfjit_to_decimal(handle(), text.data(), text.size(), data()));
    text.resize(text.find('\0'));
    return text;
  }
  [[nodiscard]] std::vector<std::uint8_t> to_bytes(gfjit_order order) const {
    std::vector<std::uint8_t> bytes(gfjit_bytes(handle()));
    detail::check(gfjit_to_bytes(handle(), bytes.data(), bytes.size(), data(), order));
    return bytes;
  }
  // At the field's full width.
  [[nodiscard]] std::string to_hex() const {
    std::string text(2 * gfjit_bytes(handle()) + 1, '\0');
    detail::check(gfjit_to_hex(handle(), text.data(), text.size(), data()));
    text.pop_back();
    return text;
  }

  // As to_hex, or over an odd prime as to_decimal.
  friend std::ostream& operator<<(std::ostream& out, const Element& a) {
    return out << (gfjit_characteristic(a.handle()) == 2 ? a.to_hex() : a.to_decimal());
  }

  [[nodiscard]] FieldView field() const noexcept { return field_; }
  // Its field().words() words.
  [[nodiscard]] const std::uint64_t* data() const noexcept {
    return heap_.empty() ? local_.data() : heap_.data();
  }

  Element& operator+=(const Element& other) { return combine(gfjit_add_fn(handle()), other); }
  Element& operator-=(const Element& other) { return combine(gfjit_subtract_fn(handle()), other); }
  Element& operator*=(const Element& other) { return combine(gfjit_multiply_fn(handle()), other); }
  // a / 0 = 0.
  Element& operator/=(const Element& other) { return *this *= other.inverse(); }
  friend Element operator+(const Element& a, const Element& b) {
    return a.combined(gfjit_add_fn(a.handle()), b);
  }
  friend Element operator-(const Element& a, const Element& b) {
    return a.combined(gfjit_subtract_fn(a.handle()), b);
  }
  friend Element operator-(const Element& a) { return a.mapped(gfjit_negate_fn(a.handle())); }
  friend Element operator*(const Element& a, const Element& b) {
    return a.combined(gfjit_multiply_fn(a.handle()), b);
  }
  friend Element operator/(const Element& a, const Element& b) { return a * b.inverse(); }
  // These read every word, whatever they find.
  friend bool operator==(const Element& a, const Element& b) { return (a - b).is_zero(); }
  friend bool operator!=(const Element& a, const Element& b) { return !(a == b); }
  [[nodiscard]] bool is_zero() const noexcept {
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < field_.words(); ++i) any |= data()[i];
    return any == 0;
  }

  // As the C functions of like names.
  [[nodiscard]] Element inverse() const { return mapped(gfjit_invert_fn(handle())); }
  [[nodiscard]] Element square() const { return mapped(gfjit_square_fn(handle())); }
  [[nodiscard]] Element sqrt() const {
    require_binary("sqrt is only for binary fields; checked_sqrt is for any");
    return mapped(gfjit_sqrt_fn(handle()));
  }
  // As gfjit_sqrt. Nothing if it is no square.
  [[nodiscard]] std::optional<Element> checked_sqrt() const {
    Element root(field_);
    if (gfjit_sqrt(handle(), root.raw(), data()) != GFJIT_OK) return std::nullopt;
    return root;
  }
  [[nodiscard]] Element half_trace() const {
    require_binary("the half-trace is only for binary fields");
    detail::require(gfjit_half_trace_fn(handle()) != nullptr,
                    "a field of even degree has no half-trace");
    return mapped(gfjit_half_trace_fn(handle()));
  }
  [[nodiscard]] Element power(const std::uint64_t* exponent, std::size_t words) const {
    Element result(field_);
    gfjit_power(handle(), result.raw(), data(), exponent, words);
    return result;
  }
  // A negative exponent raises the inverse.
  template <class Integer,
            class = std::enable_if_t<std::is_integral_v<Integer> && sizeof(Integer) <= 8>>
  [[nodiscard]] Element power(Integer exponent) const {
    const auto word = static_cast<std::uint64_t>(exponent);
    if constexpr (std::is_signed_v<Integer>) {
      if (exponent < 0) return inverse().power(0 - word);
    }
    return power(&word, 1);
  }
  [[nodiscard]] Element frobenius(std::int64_t k) const {
    Element result(field_);
    gfjit_frobenius(handle(), result.raw(), data(), k);
    return result;
  }
  [[nodiscard]] std::uint64_t norm() const noexcept { return gfjit_norm(handle(), data()); }
  [[nodiscard]] std::uint64_t trace_residue() const noexcept {
    return gfjit_trace_residue(handle(), data());
  }
  [[nodiscard]] int trace() const {
    require_binary("the trace to GF(2) is only for binary fields");
    return gfjit_trace(handle(), data());
  }
  // A root of x^2 + x = *this, if there is one.
  [[nodiscard]] std::optional<Element> solve_quadratic() const {
    require_binary("solving x^2 + x = c is only for binary fields");
    if (trace() != 0) return std::nullopt;
    Element root(field_);
    detail::check(gfjit_solve_quadratic(handle(), root.raw(), data()));
    return root;
  }

 private:
  friend class Map;

  [[nodiscard]] const gfjit_field* handle() const noexcept { return field_.get(); }
  std::uint64_t* raw() noexcept { return heap_.empty() ? local_.data() : heap_.data(); }
  void require_reduced() const {
    detail::require(gfjit_check_many(handle(), nullptr, data(), 1) == GFJIT_OK,
                    gfjit_characteristic(handle()) == 2
                        ? "the element is not reduced: its degree is too high"
                        : "the element is not reduced: a coefficient is not below p");
  }
  void require_binary(const char* fault) const {
    detail::require(gfjit_characteristic(handle()) == 2, fault);
  }
  Element& combine(gfjit_binary_fn kernel, const Element& other) {
    field_.require_same(other.field_);
    kernel(raw(), data(), other.data());
    return *this;
  }
  [[nodiscard]] Element combined(gfjit_binary_fn kernel, const Element& other) const {
    field_.require_same(other.field_);
    Element result(field_);
    kernel(result.raw(), data(), other.data());
    return result;
  }
  [[nodiscard]] Element mapped(gfjit_unary_fn kernel) const {
    Element result(field_);
    kernel(result.raw(), data());
    return result;
  }

  FieldView field_;
  std::array<std::uint64_t, 9> local_{};
  std::vector<std::uint64_t> heap_;
};

namespace detail {

// The C calls for each kind of digit, as if all were for words and could fail.
template <class Digit>
struct ArrayCalls;

template <>
struct ArrayCalls<std::uint64_t> {
  using Word = std::uint64_t;
  static constexpr auto check = gfjit_check_many;
  static gfjit_status invert(const gfjit_field* field, Word* out, const Word* a,
                             std::size_t count) {
    gfjit_invert_many(field, out, a, count);
    return GFJIT_OK;
  }
  static gfjit_status multiply(const gfjit_field* field, Word* out, const Word* a, const Word* b,
                               std::size_t count) {
    gfjit_multiply_many(field, out, a, b, count);
    return GFJIT_OK;
  }
  static gfjit_status multiply_add(const gfjit_field* field, Word* out, const Word* a,
                                   const Word* c, const Word* b, std::size_t count) {
    gfjit_multiply_add_many(field, out, a, c, b, count);
    return GFJIT_OK;
  }
  static gfjit_status dot(const gfjit_field* field, Word* out, const Word* a, const Word* b,
                          std::size_t count) {
    gfjit_dot(field, out, a, b, count);
    return GFJIT_OK;
  }
};

inline gfjit_status multiply_add_u32(const gfjit_field* field, void* out, const void* a,
                                     const std::uint64_t* c, const void* b, std::size_t count) {
  using Digit = std::uint32_t;
  std::array<Digit, 64> factor;  // the coefficients of the highest degree
  std::transform(c, c + gfjit_words(field), factor.begin(),
                 [](std::uint64_t word) { return static_cast<Digit>(word); });
  return gfjit_multiply_add_element_many_u32(field, static_cast<Digit*>(out),
                                             static_cast<const Digit*>(a), factor.data(),
                                             static_cast<const Digit*>(b), count);
}

// GCC 16 refuses a lambda that only calls through a constexpr pointer, so these are not constexpr.
#define GFJIT_NARROW_CALLS(bits)                                                                  \
  template <>                                                                                     \
  struct ArrayCalls<std::uint##bits##_t> {                                                        \
    using Digit = std::uint##bits##_t;                                                            \
    static inline const auto check = gfjit_check_many_u##bits;                                    \
    static inline const auto invert = gfjit_invert_many_u##bits;                                  \
    static inline const auto multiply = gfjit_multiply_many_u##bits;                              \
    static inline const auto dot = gfjit_dot_u##bits;                                             \
    static gfjit_status multiply_add(const gfjit_field* field, Digit* out, const Digit* a,        \
                                     const std::uint64_t* c, const Digit* b, std::size_t count) { \
      if constexpr ((bits) == 32) return multiply_add_u32(field, out, a, c, b, count);            \
      return gfjit_multiply_add_many_u##bits(field, out, a, static_cast<Digit>(*c), b, count);    \
    }                                                                                             \
  }
GFJIT_NARROW_CALLS(8);
GFJIT_NARROW_CALLS(16);
GFJIT_NARROW_CALLS(32);
#undef GFJIT_NARROW_CALLS

}  // namespace detail

template <class Digit>
class Span;

namespace detail {

// Whether a span may be made from it: a container that stays, or a view such as std::span. A Span
// is neither, since its field must not change on the way.
template <class Digits, class = void>
inline constexpr bool lends_digits = std::is_lvalue_reference_v<Digits>;
template <class View>
inline constexpr bool lends_digits<View, std::void_t<typename View::element_type>> = true;
template <class Digit>
inline constexpr bool lends_digits<Span<Digit>&> = false;
template <class Digit>
inline constexpr bool lends_digits<const Span<Digit>&> = false;

}  // namespace detail

// Packed elements in the caller's memory. A digit is a std::uint64_t, or an unsigned integer of 8,
// 16 or 32 bits that holds a whole element, or in GF(p^m) of 32 bits for a coefficient; it may be
// const. Like the C calls, the operations do not check that the elements are reduced.
template <class Digit>
class Span {
  using Plain = std::remove_const_t<Digit>;
  using Calls = detail::ArrayCalls<Plain>;

 public:
  using Input = Span<const Plain>;

  // An element as it was read. Only `span[i] = a` and the like write to the span. A named copy
  // cannot be assigned to, since its reader could not tell which of the two would change.
  class Reference : public Element {
   public:
    Reference(const Reference&) = default;
    ~Reference() = default;
    // NOLINTBEGIN(bugprone-derived-method-shadowing-*, bugprone-unhandled-self-assignment)
    const Element& operator=(const Reference& other) && { return assign(other); }
    const Element& operator=(const Element& value) && { return assign(value); }
    const Element& operator+=(const Element& other) && { return assign(*this + other); }
    const Element& operator-=(const Element& other) && { return assign(*this - other); }
    const Element& operator*=(const Element& other) && { return assign(*this * other); }
    const Element& operator/=(const Element& other) && { return assign(*this / other); }
    // NOLINTEND(bugprone-derived-method-shadowing-*, bugprone-unhandled-self-assignment)

   private:
    friend class Span;
    explicit Reference(const Span& place) : Element(place.get(0)), place_(place) {}
    const Element& assign(const Element& value) {
      place_.set(0, value);
      return Element::operator=(value);
    }

    Span place_;
  };

  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Element;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Reference;

    Iterator() = default;
    Reference operator*() const { return Span(FieldView(field_), digits_, 1)[0]; }
    Iterator& operator++() {
      digits_ += gfjit_words(field_);
      return *this;
    }
    Iterator operator++(int) { return std::exchange(*this, std::next(*this)); }
    friend bool operator==(const Iterator& a, const Iterator& b) { return a.digits_ == b.digits_; }
    friend bool operator!=(const Iterator& a, const Iterator& b) { return !(a == b); }

   private:
    friend class Span;
    Iterator(const gfjit_field* field, Digit* digits) : field_(field), digits_(digits) {}

    const gfjit_field* field_ = nullptr;
    Digit* digits_ = nullptr;
  };

  // `count` is of elements.
  Span(FieldView field, Digit* data, std::size_t count) : field_(field), data_(data), size_(count) {
    if constexpr (sizeof(Digit) < sizeof(std::uint64_t))
      detail::check(Calls::check(field.get(), nullptr, data, 0));
    detail::require(data != nullptr || count == 0, "the array is null");
  }
  // All of a vector, an array, a std::span or the like.
  template <class Digits, class = std::enable_if_t<detail::lends_digits<Digits>>>
  Span(FieldView field, Digits&& digits)
      : Span(field, std::data(digits), std::size(digits) / field.words()) {
    detail::require(std::size(digits) % field.words() == 0, "the array ends inside an element");
  }
  template <class Other, class = std::enable_if_t<std::is_same_v<const Other, Digit>>>
  Span(const Span<Other>& other)
      : field_(other.field()), data_(other.data()), size_(other.size()) {}

  [[nodiscard]] FieldView field() const noexcept { return field_; }
  [[nodiscard]] Digit* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] Span subspan(std::size_t first, std::size_t count) const {
    detail::require(first <= size_ && count <= size_ - first, "the elements lie beyond the span");
    return {field_, data_ + first * field_.words(), count};
  }

  // It checks the index.
  Reference operator[](std::size_t index) const { return Reference(subspan(index, 1)); }
  [[nodiscard]] Iterator begin() const { return {field_.get(), data_}; }
  [[nodiscard]] Iterator end() const { return {field_.get(), data_ + size_ * field_.words()}; }

  // A copy; `set` changes an element.
  [[nodiscard]] Element get(std::size_t index) const {
    return element_at(subspan(index, 1).data());
  }
  void set(std::size_t index, const Element& value) const {
    field_.require_same(value.field());
    std::transform(value.data(), value.data() + field_.words(), subspan(index, 1).data(),
                   [](std::uint64_t word) { return static_cast<Plain>(word); });
  }
  [[nodiscard]] std::optional<std::size_t> find_unreduced() const {
    std::size_t index = 0;
    if (Calls::check(field_.get(), &index, data_, size_) == GFJIT_OK) return std::nullopt;
    return index;
  }

  // These write to this span. Each input is as long, and is this span or is apart from it.
  void invert(Input a) const {
    detail::check(Calls::invert(field_.get(), data_, operand(a), size_));
  }
  void multiply(Input a, Input b) const {
    detail::check(Calls::multiply(field_.get(), data_, operand(a), operand(b), size_));
  }
  void multiply(Input a, const Element& c) const { scale(operand(a), c, nullptr); }
  // a * c + b.
  void multiply_add(Input a, const Element& c, Input b) const { scale(operand(a), c, operand(b)); }

  [[nodiscard]] Element dot(Input other) const {
    require_like(other);
    std::array<Plain, 64> sum;  // the words of the highest degree
    detail::check(Calls::dot(field_.get(), sum.data(), data_, other.data(), size_));
    return element_at(sum.data());
  }

 private:
  Element element_at(const Plain* digits) const {
    if constexpr (sizeof(Digit) < sizeof(std::uint64_t)) {
      std::array<std::uint64_t, 64> words;
      std::copy_n(digits, field_.words(), words.begin());
      return Element::from_words(field_, words.data());
    } else {
      return Element::from_words(field_, digits);
    }
  }
  void require_like(Input other) const {
    field_.require_same(other.field());
    detail::require(other.size() == size_, "the spans differ in length");
  }
  const Plain* operand(Input input) const {
    require_like(input);
    const Plain* own = data_;
    const std::size_t digits = size_ * field_.words();
    detail::require(input.data() == own || !std::less<>()(input.data(), own + digits) ||
                        !std::less<>()(own, input.data() + digits),
                    "an input overlaps the output in part");
    return input.data();
  }
  void scale(const Plain* a, const Element& c, const Plain* b) const {
    field_.require_same(c.field());
    detail::check(Calls::multiply_add(field_.get(), data_, a, c.data(), b, size_));
  }

  FieldView field_;
  Digit* data_;
  std::size_t size_;
};

template <class Digits>
Span(FieldView, Digits&& digits) -> Span<std::remove_pointer_t<decltype(std::data(digits))>>;

// As gfjit_map. Move-only.
class Map {
 public:
  // Less than a huge page, since a program may hold many maps.
  static constexpr std::size_t default_budget = 1 << 20;

  explicit Map(Span<const std::uint64_t> images, std::size_t budget_bytes = default_budget)
      : Map(images.field(),
            detail::own(gfjit_map_init, images.field().get(), all_of(images), budget_bytes)) {}
  static Map inverse(Span<const std::uint64_t> images, std::size_t budget_bytes = default_budget) {
    return {images.field(), detail::own(gfjit_map_init_inverse, images.field().get(),
                                        all_of(images), budget_bytes)};
  }
  static Map frobenius(FieldView field, std::int64_t k, std::size_t budget_bytes = default_budget) {
    return {field, detail::own(gfjit_map_init_frobenius, field.get(), k, budget_bytes)};
  }

  Element operator()(const Element& a) const {
    detail::require(get() != nullptr, "the map is null");
    field_.require_same(a.field());
    return a.mapped(fn());
  }
  // The pointer dies with the map, so a temporary gives none.
  [[nodiscard]] gfjit_unary_fn fn() const& noexcept { return gfjit_map_fn(get()); }
  void fn() const&& = delete;

  [[nodiscard]] const gfjit_map* get() const noexcept { return map_.get(); }

 private:
  Map(FieldView field, detail::Owner<gfjit_map>&& map) : field_(field), map_(std::move(map)) {}

  static const std::uint64_t* all_of(Span<const std::uint64_t> images) {
    detail::require(images.size() == gfjit_degree(images.field().get()),
                    "a map needs as many images as the field's degree");
    return images.data();
  }

  FieldView field_;
  detail::Owner<gfjit_map> map_;
};

}  // namespace gfjit

#endif
