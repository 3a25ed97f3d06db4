#include "curve/multiset/curve.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <utility>

#include "curve/multiset/formulas.hpp"
#include "curve/multiset/self_check.hpp"

namespace gfjit::curve {
namespace {

std::vector<Word> words_of(const std::vector<field::Polynomial>& parts,
                           const field::ElementShape& shape) {
  std::vector<Word> words(shape.words());
  for (std::size_t i = 0; i < parts.size(); ++i)
    std::ranges::copy(parts[i].words(), &words[i * shape.part_words()]);
  return words;
}

}  // namespace

Curve::Curve(Parameters given, const runtime::StageTools& tools, bool constant_time,
             jit::Module module)
    : parameters(std::move(given)),
      arithmetic(tools.arithmetic),
      words(arithmetic.shape.words()),
      a(words_of(parameters.a, arithmetic.shape)),
      root_of_b(words_of({parameters.root_of_b()}, arithmetic.shape)),
      code(std::move(module)) {
  compile_formulas(tools, constant_time);
  for (const Hash hash : {Hash::blake2s, Hash::blake2b}) {
    if (!tools.backend.emits_code()) break;
    const std::size_t block_bytes = Scheme{hash}.block_bytes();
    for (const std::size_t pieces :
         {std::size_t{1}, block_bytes / runtime::MessageBlock::piece_bytes})
      lane_hashes_[static_cast<std::size_t>(hash)].emplace_back(
          runtime::MessageBlock{block_bytes / 16, pieces}, tools.backend.target, code);
  }

  code.seal();
  check_curve(*this);
}

// The usual sums are quicker, but need a branch for their exceptions.
void Curve::compile_formulas(const runtime::StageTools& tools, bool constant_time) {
  const Formulas single(parameters, tools.backend.field);
  runtime::StageTools without_lanes = tools;
  without_lanes.backend.sweep_variant.reset();
  const auto compile_single = [&](const field::StagedFormula& formula) {
    if (formula.slots > most_record_elements * arithmetic.shape.parts)
      throw std::logic_error("a curve's formula outgrows its record");
    return &staged_.emplace_back(formula, without_lanes, code);
  };
  map_ = compile_single(single.map());
  sum_ = compile_single(single.sum());
  if (!constant_time) usual_image_sum_ = compile_single(single.usual_image_sum());

  const Formulas batch(parameters, tools.backend.field, tools.abilities());
  const std::array formulas{batch.affine_map(), batch.affine_sum(), batch.usual_affine_sum()};
  const std::size_t slots = std::max({formulas[0].slots, formulas[1].slots, formulas[2].slots});
  affine_map_ = &staged_.emplace_back(formulas[0], tools, code, slots);
  affine_sum_ = &staged_.emplace_back(formulas[1], tools, code, slots);
  if (!constant_time && tools.has_lanes())
    usual_affine_sum_ = &staged_.emplace_back(formulas[2], tools, code, slots);
}

void Curve::map(Word* point, const Word* w) const noexcept {
  Record record;
  std::copy_n(w, words, record.begin());
  map_->run(record.data());
  std::copy_n(record.begin(), point_words(), point);
}

void Curve::add(Word* sum, const Word* point) const noexcept {
  Record record;
  std::copy_n(point, point_words(), std::copy_n(sum, point_words(), record.begin()));
  sum_->run(record.data());
  std::copy_n(record.begin(), point_words(), sum);
}

void Curve::add_image(Word* sum, const Word* w) const noexcept {
  Word* const after = sum + point_words();
  if (usual_image_sum_ != nullptr && field::mask_unless_zero(sum + 2 * words, words) != 0) {
    // A call of memcpy would load more at once than was just stored, and so wait.
    for (std::size_t i = 0; i < words; ++i) after[i] = field::opaque(w[i]);
    usual_image_sum_->run(sum);
    if (after[0] == 0) return;
  }
  map(after, w);
  sum_->run(sum);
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
