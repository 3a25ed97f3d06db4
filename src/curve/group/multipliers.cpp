#include "curve/group/multipliers.hpp"

namespace gfjit::curve {
namespace {

// With the generator's term too, if it is given. In line, its table would add to its caller's
// frame.
[[gnu::noinline]] void interleave(Point& product, const Interleaving& naf, const Integer& k,
                                  const Word* point, const Interleaving::Term* other) noexcept {
  std::array<Word, Interleaving::most_points_on_stack * 2 * most_coordinate_words> table;
  naf.make_table(table.data(), point);
  const Interleaving::Term term = naf.term(k, table.data());
  if (other == nullptr) return Interleaving::sum(product, {&term});
  Interleaving::sum(product, {other, &term});
}

}  // namespace
// The inversion may take a third of the space, the powers of tau half of the rest, and the
// generator what they leave.
Multipliers::Multipliers(const Parts& parts, runtime::Secrecy secrecy, const ForcedMethods& forced,
                         const Multipliers* lender)
    : invert(parts.extras.inversion(secrecy, parts.extras.tables.left() / 3)),
      code_(parts.code),
      generator_(parts.generator),
      powers_(code_, parts.extras, secrecy, lender == nullptr ? nullptr : &lender->powers_) {
  const MethodModel& model = parts.model;
  any_point_.finalists = model.for_any_point(powers_, secrecy);
  any_point_.method = forced.any_point ? forced.any_point : model.winner(any_point_.finalists);
  const Method& method = any_point_.method.value();
  if (method.kind == Method::Kind::comb) {
    point_comb_.emplace(code_, parts.scalars, powers_, parts.extras, method.width);
  } else {
    point_naf_.emplace(code_, parts.scalars, powers_, method.width, method.streams);
    if (method.streams > 1) powers_.prepare(code_.base.degree / method.streams);
  }
  parts.extras.code.seal();

  double to_beat = method.ns;
  if (lender != nullptr && lender->generator_comb_ != nullptr) {
    generator_comb_ = lender->generator_comb_;
    generator_choice_.method = lender->generator_choice_.method;
    generator_choice_.method.value().table_bytes = 0;
    to_beat = generator_choice_.method.value().ns;
  }
  generator_choice_.finalists = model.for_fixed_point(secrecy, parts.extras.tables.left());
  if (forced.generator) {
    build_for_generator(parts, secrecy, *forced.generator);
  } else if (const auto own = model.winner(generator_choice_.finalists);
             own && model.score(*own) < to_beat) {
    build_for_generator(parts, secrecy, *own);
  }
  parts.extras.code.seal();
}

void Multipliers::build_for_generator(const Parts& parts, runtime::Secrecy secrecy,
                                      const Method& method) {
  generator_choice_.method = method;
  if (method.kind == Method::Kind::comb) {
    generator_comb_ = &own_generator_comb_.emplace(code_, parts.scalars, powers_, parts.extras,
                                                   method.width, secrecy, generator_.data());
    return;
  }
  const Interleaving& naf =
      generator_naf_.emplace(code_, parts.scalars, powers_, method.width, method.streams);
  auto* const table =
      reinterpret_cast<Word*>(parts.extras.tables.take(naf.table_words() * sizeof(Word)).data());
  naf.make_table(table, generator_.data());
  generator_table_ = table;
}

void Multipliers::times_point(Point& product, const Integer& k, const Word* point) const noexcept {
  if (point_comb_) point_comb_->multiply(product, k, point);
  if (point_naf_) interleave(product, *point_naf_, k, point, nullptr);
}

void Multipliers::times_generator(Point& product, const Integer& k) const noexcept {
  if (generator_naf_) {
    const Interleaving::Term term = generator_naf_->term(k, generator_table_);
    return Interleaving::sum(product, {&term});
  }
  if (generator_comb_ != nullptr) return generator_comb_->multiply(product, k);
  times_point(product, k, generator_.data());
}

void Multipliers::times_both(Point& product, const Integer& k, const Integer& l,
                             const Word* q) const noexcept {
  if (generator_naf_ && point_naf_) {
    const Interleaving::Term term = generator_naf_->term(k, generator_table_);
    return interleave(product, *point_naf_, l, q, &term);
  }
  Point other;
  times_generator(other, k);
  times_point(product, l, q);
  code_.add(product.data(), product.data(), other.data());
}

void Multipliers::to_affine(Point& point) const noexcept {
  Point inverse;
  invert(inverse.data(), &point[3 * code_.words]);
  code_.normalise(point.data(), point.data(), inverse.data());
  code_.normalised_to_affine(point.data(), point.data());
}

}  // namespace gfjit::curve
