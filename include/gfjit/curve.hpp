// C++17 owners over curve.h, whose rules hold here too. They throw gfjit::Error.
#ifndef GFJIT_CURVE_HPP
#define GFJIT_CURVE_HPP

#include <gfjit/curve.h>

#include <cstddef>
#include <cstdint>
#include <gfjit/element.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gfjit {

namespace detail {

template <>
struct Owned<gfjit_curve> {
  void operator()(gfjit_curve* curve) const noexcept { gfjit_curve_free(curve); }
};
template <>
struct Owned<gfjit_multiset> {
  void operator()(gfjit_multiset* set) const noexcept { gfjit_multiset_free(set); }
};

}  // namespace detail

// Move-only. A move keeps its multisets valid, and leaves the source a null curve.
class Curve {
 public:
  explicit Curve(const std::string& name, std::size_t budget_bytes = GFJIT_DEFAULT_BUDGET)
      : curve_(detail::own(gfjit_curve_init, whole_name(name), budget_bytes)) {}
  Curve(const std::string& name, const gfjit_options& options)
      : curve_(detail::own(gfjit_curve_init_with, whole_name(name), &options)) {}

  [[nodiscard]] std::string name() const { return curve_ ? gfjit_curve_name(get()) : ""; }
  // Describes what init chose for its field.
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

  [[nodiscard]] const gfjit_curve* get() const noexcept { return curve_.get(); }

 private:
  static const char* whole_name(const std::string& name) {
    return detail::whole(name, GFJIT_ERROR_SYNTAX, "the curve's name holds a null character");
  }

  detail::Owner<gfjit_curve> curve_;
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
    for (const auto& element : elements) add(element);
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
