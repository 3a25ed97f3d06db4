// The multiset hash as its paper states it, in affine coordinates, on NTL and libb2.
#pragma once

#include <blake2.h>

#include <optional>
#include <string>

#include "curve/processor_curve.hpp"
#include "support/ntl_field.hpp"

namespace gfjit::test {

// As NtlField, only the newest may be used.
class ReferenceCurve {
 public:
  struct Affine {
    Words x;
    Words y;

    friend bool operator==(const Affine&, const Affine&) = default;
  };
  using Point = std::optional<Affine>;  // none: the identity

  explicit ReferenceCurve(const std::string& name) : ReferenceCurve(curve::parse_curve(name)) {}

  [[nodiscard]] Point order_2() const { return Affine{zero_, f.frobenius(b_, -1)}; }
  [[nodiscard]] Point negated(const Point& p) const {
    return p ? Point({p->x, f.add(p->x, p->y)}) : p;
  }
  [[nodiscard]] bool holds(const Affine& p) const {
    return f.multiply(p.y, f.add(p.y, p.x)) == f.add(f.multiply(square(p.x), f.add(p.x, a_)), b_);
  }

  [[nodiscard]] Point add(const Point& p, const Point& q) const {
    if (!p || !q) return p ? p : q;
    if (p == negated(q)) return std::nullopt;
    const Words slope =
        p == q ? f.add(p->x, divide(p->y, p->x)) : divide(f.add(p->y, q->y), f.add(p->x, q->x));
    const Words x = f.add(f.add(square(slope), slope), f.add(f.add(p->x, q->x), a_));
    return Affine{x, f.add(f.multiply(slope, f.add(p->x, x)), f.add(x, p->y))};
  }

  [[nodiscard]] Point map(const Words& w, bool has_sign = true) const {
    const Words c = f.add(f.add(square(w), w), a_);
    if (c == zero_) return order_2();
    for (const std::uint64_t numerator : {2U, 3U, 6U}) {
      const Words x = f.multiply(divide(f.constant(numerator), f.constant(7)), c);
      const Words h = f.add(f.add(divide(b_, square(x)), x), a_);
      if (f.trace(h) == 0)
        return Affine{x, f.multiply(x, f.add(root(h), f.constant(has_sign ? w[0] & 1 : 0)))};
    }
    throw std::logic_error("no candidate is on the curve");
  }

  [[nodiscard]] Point image_of(const std::string& element, const curve::Scheme& scheme) const {
    const auto hash = [&](const std::string& message) {
      std::string digest(scheme.digest_bytes(), '\0');
      (scheme.hash == curve::Hash::blake2s ? blake2s : blake2b)(
          reinterpret_cast<std::uint8_t*>(digest.data()), message.data(), nullptr, digest.size(),
          message.size(), 0);
      return digest;
    };
    const bool is_long = element.size() >= scheme.block_bytes() - 1;
    std::string stream = f.shape.bytes() <= scheme.digest_bytes() ? hash(element) : "";
    for (char i = 0; stream.size() < f.shape.bytes(); ++i)
      stream += hash(std::string{is_long ? '\1' : '\0', i} + (is_long ? hash(element) : element));
    Words w = zero_;
    std::memcpy(w.data(), stream.data(), f.shape.bytes());
    f.shape.clear_excess(w.data());
    return map(w, !scheme.is_compatible);
  }

  [[nodiscard]] std::vector<std::uint8_t> digest_bytes(const Point& p) const {
    std::vector<std::uint8_t> bytes(f.shape.bytes());
    if (!p) return bytes;
    std::memcpy(bytes.data(), p->x.data(), bytes.size());
    if (p->x == zero_ || (lambda(*p)[0] & 1) != 0) bytes.back() |= 0x80;
    return bytes;
  }
  [[nodiscard]] std::string digest(const Point& p) const { return hex_of(digest_bytes(p)); }
  [[nodiscard]] Words lambda(const Affine& p) const { return f.add(p.x, divide(p.y, p.x)); }

  const NtlField f;

 private:
  explicit ReferenceCurve(const curve::Parameters& curve)
      : f(curve.modulus, curve.a.size() == 2),
        zero_(f.constant(0)),
        b_(curve.b.to_words(static_cast<int>(f.shape.words()))) {
    for (const field::Polynomial& part : curve.a)
      std::ranges::copy(part.to_words(static_cast<int>(f.shape.part_words())), back_inserter(a_));
  }

  [[nodiscard]] Words square(const Words& a) const { return f.multiply(a, a); }
  [[nodiscard]] Words divide(const Words& a, const Words& b) const {
    return f.multiply(a, f.invert(b));
  }

  [[nodiscard]] Words root(const Words& h) const {
    if (f.shape.parts == 1) return f.half_trace(h);
    const Words u{0, 0, 1, 0};
    const Words high{h[2], h[3], 0, 0};
    const Words p = f.half_trace(high);
    const Words q = f.add(f.add(p, high), {h[0], h[1], 0, 0});
    return f.add(f.half_trace(q), f.multiply(f.add(p, f.constant(q[0] & 1)), u));
  }

  Words zero_;
  Words a_;
  Words b_;
};

}  // namespace gfjit::test
