#include "curve/curve.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "curve/formulas.hpp"

namespace gfjit::curve {
namespace {

// Two points and their sum, or a point and what the map needs.
constexpr std::size_t most_record_elements = 10;
using Record = std::array<Word, most_record_elements * field::max_element_words>;

std::vector<Word> words_of(const std::vector<field::Polynomial>& parts,
                           const field::ElementShape& shape) {
  std::vector<Word> words(shape.words());
  for (std::size_t i = 0; i < parts.size(); ++i)
    std::ranges::copy(parts[i].words(), &words[i * shape.part_words()]);
  return words;
}

}  // namespace

runtime::CompiledField plan_field_of(const Parameters& parameters, runtime::Settings settings) {
  if (settings.is_quadratic)
    throw std::invalid_argument("options.quadratic is set, but a curve decides its own field");
  settings.is_quadratic = parameters.a.size() == 2;
  for (const auto operation : {profile::Operation::quadratic_root, profile::Operation::multiply,
                               profile::Operation::arrays})
    settings.operations.bits |= 1U << static_cast<int>(operation);
  const runtime::Request request("0x" + parameters.modulus.to_hex(), settings);
  return plan_field(request, {}, root_table_for(request));
}

Curve::Curve(Parameters given, const runtime::Backend& backend, bool constant_time)
    : parameters(std::move(given)),
      arithmetic(*backend.arithmetic),
      words(arithmetic.shape.words()),
      target(backend.target),
      is_constant_time(constant_time),
      a(words_of(parameters.a, arithmetic.shape)),
      root_of_b(words_of({parameters.root_of_b()}, arithmetic.shape)) {
  const Formulas single(parameters, backend.field);
  for (const field::StagedFormula& formula : {single.map(), single.sum(), single.usual_sum()})
    pipelines_.emplace_back(formula, backend.without_lanes());
  if (single_map().layout().record_words() + point_words() > most_record_elements * words)
    throw std::logic_error("the map to a curve outgrows its record");

  const Formulas batch(parameters, backend.field, backend.abilities());
  const field::StagedFormula map = batch.affine_map();
  const field::StagedFormula sum = batch.affine_sum();
  pipelines_.emplace_back(map, backend, sum.slots);
  pipelines_.emplace_back(sum, backend, map.slots);

  backend.code->seal();
  for (runtime::Pipeline& pipeline : pipelines_) pipeline.link();
  check_curve(*this);
}

void Curve::map(Word* point, const Word* w) const noexcept {
  Record record;
  std::copy_n(w, words, record.begin());
  single_map().run(record.data());
  std::copy_n(record.begin(), point_words(), point);
}

void Curve::add(Word* sum, const Word* point) const noexcept {
  Record record;
  std::copy_n(point, point_words(), std::copy_n(sum, point_words(), record.begin()));
  any_sum().run(record.data());
  std::copy_n(record.begin(), point_words(), sum);
}

void Curve::add_image(Word* sum, const Word* w) const noexcept {
  Record record;
  Word* const image = std::copy_n(sum, point_words(), record.data());
  std::copy_n(w, words, image);
  single_map().run(image);
  if (!is_constant_time) {
    usual_sum().run(record.data());
    const Word* usual = image + point_words();
    if ((field::mask_unless_zero(usual, words) &
         field::mask_unless_zero(usual + 2 * words, words)) != 0) {
      std::copy_n(usual, point_words(), sum);
      return;
    }
  }
  any_sum().run(record.data());
  std::copy_n(record.begin(), point_words(), sum);
}

// Lambda grows by 1.
void Curve::negate(Word* point) const noexcept {
  for (std::size_t i = 0; i < words; ++i) point[words + i] ^= point[2 * words + i];
}

void Curve::multiply(Word* point, std::uint64_t factor) const noexcept {
  PointWords sum{};
  for (auto bit = static_cast<int>(std::bit_width(factor)); bit-- > 0;) {
    add(sum.data(), sum.data());
    if ((factor >> bit & 1) != 0) add(sum.data(), point);
  }
  std::copy_n(sum.begin(), point_words(), point);
}

// It is x^2, x^2 + y, x. Where x is 0, y tells T from O.
void Curve::from_affine(Word* point, const Word* affine) const noexcept {
  const Word* y = affine + words;
  const Word x_is_zero = ~field::mask_unless_zero(affine, words);
  arithmetic.square(point, affine);
  for (std::size_t i = 0; i < words; ++i) {
    point[words + i] = point[i] ^ y[i];
    point[2 * words + i] = affine[i] | (y[i] & x_is_zero);
  }
}

void Curve::y_of(Word* y, const Word* point) const noexcept {
  const Word x_is_zero = ~field::mask_unless_zero(point, words);
  arithmetic.add(y, point, point + words);
  arithmetic.multiply(y, y, point);
  for (std::size_t i = 0; i < words; ++i) y[i] |= root_of_b[i] & x_is_zero;
}

}  // namespace gfjit::curve
