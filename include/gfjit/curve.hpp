// C++17 owners over curve.h, whose rules hold here too. They throw gfjit::Error.
#ifndef GFJIT_CURVE_HPP
#define GFJIT_CURVE_HPP

#include <gfjit/curve.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <gfjit/element.hpp>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace gfjit {

namespace detail {

// Whether the bytes of a range's elements stay where they are while it moves on.
template <class Range, class = void>
inline constexpr bool holds_text = false;
template <class Range>
inline constexpr bool holds_text<Range, std::void_t<decltype(std::data(std::declval<Range&>()))>> =
    true;

template <>
struct Owned<gfjit_curve> {
  void operator()(gfjit_curve* curve) const noexcept { gfjit_curve_free(curve); }
};
template <>
struct Owned<gfjit_multiset> {
  void operator()(gfjit_multiset* set) const noexcept { gfjit_multiset_free(set); }
};
template <>
struct Owned<gfjit_oef_curve> {
  void operator()(gfjit_oef_curve* curve) const noexcept { gfjit_oef_curve_free(curve); }
};

}  // namespace detail

// Move-only. A move keeps its multisets valid, and leaves the source a null curve.
class Curve {
 public:
  // Points, numbers, keys and signatures. The caller wipes those that are secret.
  using Bytes = std::vector<std::uint8_t>;

  // Refers to bytes or characters that outlive it.
  struct ByteView : gfjit_slice {
    ByteView(const void* first, std::size_t count) noexcept : gfjit_slice{first, count} {}
    // A vector, array, span, string or view.
    template <class All, class = std::enable_if_t<sizeof *std::declval<const All&>().data() == 1>>
    ByteView(const All& all) noexcept : ByteView(all.data(), all.size()) {}
    ByteView(gfjit_slice slice) noexcept : gfjit_slice(slice) {}
    // Not of char, which might be text or might hold zeros: pass a string_view to say which.
    template <std::size_t count>
    ByteView(const unsigned char (&all)[count]) noexcept
        : ByteView(all, count) {}  // NOLINT(modernize-avoid-c-arrays)
  };

  explicit Curve(const std::string& name, std::size_t budget_bytes = GFJIT_DEFAULT_BUDGET)
      : curve_(detail::own(gfjit_curve_init, whole_name(name), budget_bytes)) {}
  Curve(const std::string& name, const gfjit_options& options)
      : curve_(detail::own(gfjit_curve_init_with, whole_name(name), &options)) {}

  static Curve from_profile(const std::string& name, std::string_view text,
                            const gfjit_options& options = GFJIT_OPTIONS_INIT) {
    return Curve(detail::own(gfjit_curve_init_from_profile, whole_name(name), &options, text.data(),
                             text.size()));
  }
  static Curve from_profile_file(const std::string& name, const std::string& path,
                                 const gfjit_options& options = GFJIT_OPTIONS_INIT) {
    return Curve(detail::own(gfjit_curve_init_from_profile_file, whole_name(name), &options,
                             detail::whole_path(path)));
  }
  [[nodiscard]] std::string save_profile() const {
    return detail::own(gfjit_save_profile, gfjit_curve_field(get())).get();
  }

  [[nodiscard]] std::string name() const { return curve_ ? gfjit_curve_name(get()) : ""; }
  // Describes what init chose, for its field and for multiples of points.
  [[nodiscard]] std::string dump(gfjit_format format = GFJIT_FORMAT_TEXT) const {
    return detail::own(gfjit_dump, gfjit_curve_field(get()), format).get();
  }

  // The field dies with the curve, so a temporary gives neither it nor its elements.
  [[nodiscard]] FieldView field() const& { return FieldView(gfjit_curve_field(get())); }
  // As gfjit_curve_map: x and y.
  [[nodiscard]] std::pair<Element, Element> map(const Element& w) const& {
    field().require_same(w.field());
    std::vector<std::uint64_t> x(field().words());
    std::vector<std::uint64_t> y(field().words());
    detail::check(gfjit_curve_map(get(), x.data(), y.data(), w.data()));
    return {Element::from_words(field(), x.data()), Element::from_words(field(), y.data())};
  }
  void field() const&& = delete;
  void map(const Element&) const&& = delete;

  // As the calls on points and keys.
  [[nodiscard]] std::size_t scalar_bytes() const noexcept { return gfjit_scalar_bytes(get()); }
  [[nodiscard]] std::uint32_t cofactor() const noexcept { return gfjit_curve_cofactor(get()); }
  [[nodiscard]] Bytes order() const { return result_of(gfjit_curve_order); }
  [[nodiscard]] Bytes convert(ByteView p, gfjit_point_form form) const {
    return result_of(gfjit_point_convert, p, form);
  }
  [[nodiscard]] Bytes add(ByteView p, ByteView q) const { return result_of(gfjit_point_add, p, q); }
  [[nodiscard]] Bytes multiply(ByteView k, ByteView p) const {
    return result_of(gfjit_point_multiply, k, p);
  }
  [[nodiscard]] Bytes multiply_base(ByteView k) const {
    return result_of(gfjit_point_multiply_base, k);
  }
  [[nodiscard]] Bytes multiply_var(ByteView k, ByteView p) const {
    return result_of(gfjit_point_multiply_var, k, p);
  }
  [[nodiscard]] Bytes multiply_base_var(ByteView k) const {
    return result_of(gfjit_point_multiply_base_var, k);
  }
  [[nodiscard]] Bytes multiply_both_var(ByteView k, ByteView l, ByteView q) const {
    return result_of(gfjit_point_multiply_both_var, k, l, q);
  }
  [[nodiscard]] Bytes generate_key(gfjit_random_fn random = nullptr,
                                   void* context = nullptr) const {
    return result_of(gfjit_key_generate, random, context);
  }
  [[nodiscard]] Bytes public_key(ByteView private_key) const {
    return result_of(gfjit_key_public, private_key);
  }
  [[nodiscard]] Bytes ecdh(ByteView private_key, ByteView public_key) const {
    return result_of(gfjit_ecdh, private_key, public_key);
  }
  [[nodiscard]] Bytes ecdh_plain(ByteView private_key, ByteView public_key) const {
    return result_of(gfjit_ecdh_plain, private_key, public_key);
  }
  [[nodiscard]] Bytes sign(ByteView private_key, gfjit_sha hash, ByteView message,
                           std::uint32_t flags = 0) const {
    return result_of(gfjit_ecdsa_sign, private_key, hash, message, flags);
  }
  // These give false for a bad key or signature, and gfjit_error_message() then says why.
  [[nodiscard]] bool is_valid_key(ByteView public_key) const {
    return is_valid(gfjit_key_check(get(), public_key));
  }
  [[nodiscard]] bool verify(ByteView signature, ByteView public_key, gfjit_sha hash,
                            ByteView message, std::uint32_t flags = 0) const {
    return is_valid(gfjit_ecdsa_verify(get(), signature, public_key, hash, message, flags));
  }

  [[nodiscard]] const gfjit_curve* get() const noexcept { return curve_.get(); }

 private:
  explicit Curve(detail::Owner<gfjit_curve> curve) : curve_(std::move(curve)) {}

  template <class Call, class... Arguments>
  [[nodiscard]] Bytes result_of(Call call, Arguments... arguments) const {
    Bytes result(GFJIT_CURVE_MAX_BYTES);
    std::size_t size = result.size();
    detail::check(call(get(), result.data(), &size, arguments...));
    result.resize(size);
    return result;
  }
  static bool is_valid(gfjit_status status) {
    if (status != GFJIT_ERROR_POINT && status != GFJIT_ERROR_SIGNATURE) detail::check(status);
    return status == GFJIT_OK;
  }
  static const char* whole_name(const std::string& name) {
    return detail::whole(name, GFJIT_ERROR_SYNTAX, "the curve's name holds a null character");
  }

  detail::Owner<gfjit_curve> curve_;
};

// As gfjit_oef_curve. Move-only. The field of its coefficients must outlive it.
class OefCurve {
 public:
  using Point = std::vector<std::uint64_t>;

  OefCurve(const Element& a, const Element& b,
           gfjit_coordinates coordinates = GFJIT_COORDINATES_BEST)
      : field_(a.field()) {
    field_.require_same(b.field());
    curve_ = detail::own(gfjit_oef_curve_init, field_.get(), a.data(), b.data(), coordinates);
  }

  [[nodiscard]] gfjit_coordinates coordinates() const noexcept {
    return gfjit_oef_curve_coordinates(get());
  }
  [[nodiscard]] Point infinity() const { return Point(2 * field_.words() + 1); }
  [[nodiscard]] Point point(const Element& x, const Element& y) const {
    field_.require_same(x.field());
    field_.require_same(y.field());
    Point made = infinity();
    *std::copy_n(y.data(), field_.words(), std::copy_n(x.data(), field_.words(), made.begin())) = 1;
    detail::check(gfjit_oef_point_check(get(), made.data()));
    return made;
  }
  // Nothing if the curve has no such point.
  [[nodiscard]] std::optional<Point> point_from_x(const Element& x, bool sign = false) const {
    field_.require_same(x.field());
    Point made = infinity();
    if (gfjit_oef_point_from_x(get(), made.data(), x.data(), sign) != GFJIT_OK) return std::nullopt;
    return made;
  }
  [[nodiscard]] Point add_var(const Point& p, const Point& q) const {
    Point sum = infinity();
    detail::check(gfjit_oef_point_add_var(get(), sum.data(), words_of(p), words_of(q)));
    return sum;
  }
  [[nodiscard]] Point multiply_var(Curve::ByteView k, const Point& p) const {
    Point product = infinity();
    detail::check(gfjit_oef_point_multiply_var(get(), product.data(), k, words_of(p)));
    return product;
  }

  [[nodiscard]] const gfjit_oef_curve* get() const noexcept { return curve_.get(); }

 private:
  [[nodiscard]] const std::uint64_t* words_of(const Point& p) const {
    detail::require(p.size() == 2 * field_.words() + 1, "a point has 2m + 1 words");
    return p.data();
  }

  FieldView field_;
  detail::Owner<gfjit_oef_curve> curve_;
};

// Move-only. Its curve must outlive it.
class Multiset {
 public:
  using Digest = std::vector<std::uint8_t>;

  explicit Multiset(const Curve& curve, gfjit_multiset_hash hash = GFJIT_MULTISET_BLAKE2S,
                    std::uint32_t flags = 0)
      : set_(detail::own(gfjit_multiset_init, curve.get(), hash, flags)) {}
  explicit Multiset(const Curve&&, gfjit_multiset_hash = {}, std::uint32_t = 0) = delete;

  void add(std::string_view element) {
    detail::check(gfjit_multiset_add(get(), element.data(), element.size()));
  }
  void add_times(std::string_view element, std::int64_t count) {
    detail::check(gfjit_multiset_add_times(get(), element.data(), element.size(), count));
  }
  void remove(std::string_view element) {
    detail::check(gfjit_multiset_remove(get(), element.data(), element.size()));
  }
  // Any range of strings or their views.
  template <class Range>
  void add_many(const Range& elements) {
    if constexpr (detail::holds_text<Range>) {
      std::array<gfjit_slice, 64> slices{};
      std::size_t count = 0;
      for (const std::string_view element : elements) {
        slices[count++] = {element.data(), element.size()};
        if (count == slices.size())
          detail::check(gfjit_multiset_add_many(get(), slices.data(), std::exchange(count, 0)));
      }
      detail::check(gfjit_multiset_add_many(get(), slices.data(), count));
    } else {
      for (const auto& element : elements) add(element);
    }
  }
  // The start of the next element.
  void append(std::string_view start) {
    detail::check(gfjit_multiset_append(get(), start.data(), start.size()));
  }

  // Reading a multiset empties its buffers, so none of these takes a constant one.
  void merge(Multiset& other) { detail::check(gfjit_multiset_merge(get(), other.get())); }
  void subtract(Multiset& other) { detail::check(gfjit_multiset_subtract(get(), other.get())); }
  void merge(Multiset&& other) { merge(other); }
  void subtract(Multiset&& other) { subtract(other); }
  [[nodiscard]] bool equals(Multiset&& other) { return equals(other); }
  [[nodiscard]] bool equals(Multiset& other) {
    bool is_equal = false;
    detail::check(gfjit_multiset_equal(get(), &is_equal, other.get()));
    return is_equal;
  }
  [[nodiscard]] Digest digest() {
    Digest bytes(gfjit_multiset_digest_bytes(get()));
    detail::check(gfjit_multiset_digest(get(), bytes.data(), bytes.size()));
    return bytes;
  }
  [[nodiscard]] std::string save() { return detail::own(gfjit_multiset_save, get()).get(); }

  // These replace its elements, and drop what was appended.
  void clear() { detail::check(gfjit_multiset_clear(get())); }
  void load_digest(const Digest& bytes) {
    detail::check(gfjit_multiset_load_digest(get(), bytes.data(), bytes.size()));
  }
  void resume(std::string_view saved) {
    detail::check(gfjit_multiset_resume(get(), saved.data(), saved.size()));
  }

  // For the C API. The handle stays this object's.
  [[nodiscard]] gfjit_multiset* get() noexcept { return set_.get(); }

 private:
  detail::Owner<gfjit_multiset> set_;
};

}  // namespace gfjit

#endif
