#include <algorithm>
#include <utility>

#include "jit/lanes/byte_products.hpp"
#include "jit/lanes/slicing.hpp"

namespace gfjit::jit {
namespace {

Sliced sliced(ByteTerms terms) { return {.digits = {}, .terms = std::move(terms)}; }

field::Small small_of(const field::Polynomial& element) {
  return static_cast<field::Small>(element.word(0));
}

class ByteSlicing : public Slicing {
 public:
  ByteSlicing(Builder& builder, const field::BinaryField& binary_field, int bytes,
              SharedSlicing& shared)
      : Slicing(builder, builder.target().vector_bytes(), 1),
        bytes_(static_cast<std::size_t>(bytes)),
        out_(builder, binary_field),
        products_(out_, binary_field, shared) {}

  // A lane of each plane has the elements of that lane in the first vector, and then in the second.
  std::vector<Parts> unpack(std::span<const Value> vectors, std::size_t) override {
    std::vector<Value> planes(vectors.begin(), vectors.end());
    if (bytes_ == 2) {
      const Value order = code.constant(width, [](int i) { return i % 8 * 2 + i / 8 % 2; });
      const Value first = code.emit(Op::shuffle_bytes, width, {vectors[0], order});
      const Value second = code.emit(Op::shuffle_bytes, width, {vectors[1], order});
      planes = {code.select_words(width, {first, 0}, {second, 0}),
                code.select_words(width, {first, 1}, {second, 1})};
    }
    return {{sliced(out_.from_planes(planes))}};
  }

  std::vector<Value> pack(std::span<const Parts> sets) override {
    std::vector<Value> planes = out_.planes_of(sets[0][0].terms);
    if (bytes_ == 1) return planes;
    planes.resize(2, repeated(0));
    return {code.emit(Op::interleave_low_8, width, {planes[0], planes[1]}),
            code.emit(Op::interleave_high_8, width, {planes[0], planes[1]})};
  }

  [[nodiscard]] std::size_t packed_vectors(std::size_t) const override { return bytes_; }
  [[nodiscard]] bool is_packed_by_lane(std::size_t) const override { return false; }

  Sliced in_every_lane(std::span<const Value> words) override {
    std::vector<Value> planes(out_.planes);
    for (unsigned plane = 0; plane < out_.planes; ++plane)
      planes[plane] = code.emit(Op::shuffle_bytes, width, {words[0], out_.repeated(plane)});
    return sliced(out_.from_planes(planes));
  }

  Sliced prepare(const Sliced& factor) override {
    Sliced prepared{.digits = {}, .is_prepared = true};
    for (const Value vector : products_.prepare(factor.terms)) prepared.digits.push_back({vector});
    return prepared;
  }

  Sliced constant(const field::Polynomial& value) override {
    return sliced({{.kind = ByteTerm::Kind::constant, .images = {{small_of(value)}}}});
  }

  // A constant cancels, since the lanes are even in number.
  Sliced summable(const Sliced& a) override {
    const auto is_linear = [](const ByteTerm& term) { return term.kind == ByteTerm::Kind::linear; };
    ByteTerms terms = a.terms;
    std::erase_if(terms, [](const ByteTerm& term) { return term.value == no_value; });
    return sliced(std::ranges::all_of(terms, is_linear) ? terms
                                                        : out_.from_planes(out_.planes_of(terms)));
  }

  std::vector<Value> in_words(const Sliced& a) override {
    const Parts set{a};
    Value word = or_zero(sum(pack({&set, 1})));
    for (int shift = 32; shift >= 8 * static_cast<int>(bytes_); shift /= 2)
      word = code.sum(word, code.shift_right(word, shift), width);
    return {word};
  }

  Sliced add(const Sliced& a, const Sliced& b) override {
    return sliced(out_.add(a.terms, b.terms));
  }
  Sliced multiply(const Sliced& a, const Sliced& b) override {
    return sliced(b.is_prepared ? products_.by_prepared(a.terms, vectors_of(b))
                                : products_.multiply(a.terms, b.terms));
  }
  Sliced times(const Sliced& a, const field::Polynomial& factor) override {
    return sliced(mapped(a.terms, out_.field.scaling(small_of(factor))));
  }
  Sliced square(const Sliced& a, int count) override {
    return sliced(mapped(a.terms, out_.field.frobenius(count)));
  }
  Sliced invert(const Sliced& a) override { return sliced(products_.invert(a.terms)); }

  Sliced reduced(const Sliced& a) override { return a; }
  [[nodiscard]] std::vector<std::uint64_t> digit_masks() const override {
    return std::vector<std::uint64_t>(bytes_, 0xff);
  }

 private:
  std::size_t bytes_;
  ByteWriter out_;
  ByteProducts products_;
};

}  // namespace

std::unique_ptr<Slicing> byte_slicing(Builder& code, const field::BinaryField& field, int bytes,
                                      SharedSlicing& shared) {
  return std::make_unique<ByteSlicing>(code, field, bytes, shared);
}

}  // namespace gfjit::jit
