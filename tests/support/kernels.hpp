// Running kernels from tests, on every target that this host has.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "field/binary_field.hpp"
#include "field/memory/pages.hpp"
#include "jit/module.hpp"
#include "support/random.hpp"

namespace gfjit::test {

// A kernel with its tables. Tests force variants that no planner would keep, so the bound on the
// stack is lifted.
class CompiledFormula {
 public:
  CompiledFormula(const field::Formula& formula, const field::BinaryField& field,
                  const jit::Target& target, const jit::Variant& variant)
      : pages_(formula.table_bytes(), SIZE_MAX, field::PagePolicy::small_only) {
    field::TableSpace space(pages_.bytes());
    kernel_ = &code_.add(jit::BinaryBackend(field, target, variant), formula, space);
    code_.seal();
  }

  [[nodiscard]] jit::UnaryFunction unary() const { return kernel_->pointer<jit::UnaryFunction>(); }
  [[nodiscard]] jit::BinaryFunction binary() const {
    return kernel_->pointer<jit::BinaryFunction>();
  }
  [[nodiscard]] const jit::Kernel& kernel() const { return *kernel_; }

 private:
  field::TablePages pages_;
  jit::Module code_{std::make_shared<jit::CodeBundle>(SIZE_MAX)};
  jit::Kernel* kernel_ = nullptr;
};

inline field::Polynomial run(jit::UnaryFunction kernel, const field::BinaryField& field,
                             const field::Polynomial& input) {
  std::vector<std::uint64_t> words = input.to_words(field.words());
  kernel(words.data(), words.data());
  return field::Polynomial(words);
}

// The edge cases, then random elements.
inline std::vector<field::Polynomial> sample_elements(std::mt19937_64& rng, int degree,
                                                      int randoms) {
  using field::Polynomial;
  const std::vector<std::uint64_t> ones(static_cast<std::size_t>(degree / 64 + 1),
                                        ~std::uint64_t{0});
  std::vector<Polynomial> elements{
      {}, Polynomial::monomial(0), Polynomial::monomial(degree - 1), Polynomial(ones).low(degree)};
  for (int i = 0; i < randoms; ++i) elements.push_back(random_polynomial(rng, degree));
  return elements;
}

template <class T>
T any_of(const std::vector<T>& choices, std::mt19937_64& rng) {
  return choices[rng() % choices.size()];
}

inline jit::Variant any_variant(const jit::VariantSpace& space, std::mt19937_64& rng) {
  jit::Variant variant = space.first();
  variant.prepares = !space.prepared_bits.empty() && rng() % 2 == 0;
  variant.working_bits = any_of(variant.prepares ? space.prepared_bits : space.working_bits, rng);
  variant.vector_bytes = any_of(space.vector_bytes, rng);
  variant.schoolbook_words = any_of(space.schoolbook_words, rng);
  variant.after_product = any_of(space.reductions, rng);
  variant.after_square = any_of(space.reductions, rng);
  variant.squares_by_gfni = space.can_square_by_gfni && rng() % 2 == 0;
  if (variant.squares_by_gfni)
    variant.squarings_at_once = 1 + static_cast<int>(rng() % jit::most_squarings_at_once);
  variant.reorders = rng() % 2 == 0;
  if (rng() % 2 == 0) variant.inline_limit = 0;
  return variant;
}

inline constexpr std::array<jit::Target, 10> all_targets{{{jit::Isa::portable},
                                                          {jit::Isa::sse},
                                                          {jit::Isa::avx2, false, false},
                                                          {jit::Isa::avx2, true, false},
                                                          {jit::Isa::avx2, false, true},
                                                          {jit::Isa::avx2, true, true},
                                                          {jit::Isa::avx512, true, false},
                                                          {jit::Isa::avx512, true, true},
                                                          {jit::Isa::neon},
                                                          {.isa = jit::Isa::neon, .eor3 = true}}};

// The lowest target of this build's architecture that emits code.
inline constexpr jit::Target plainest_target{jit::highest_isa == jit::Isa::neon ? jit::Isa::neon
                                                                                : jit::Isa::sse};

inline std::vector<jit::Target> host_targets() {
  std::vector<jit::Target> targets;
  for (const jit::Target& allowed : all_targets) {
    const jit::Target target = jit::choose_target(allowed).target;
    if (std::ranges::find(targets, target) == targets.end()) targets.push_back(target);
  }
  return targets;
}

inline std::string describe(const jit::Target& target) {
  return std::string(jit::name_of(target.isa)) + (target.wide_clmul ? " +vpclmulqdq" : "") +
         (target.gfni ? " +gfni" : "") + (target.eor3 ? " +eor3" : "");
}

}  // namespace gfjit::test
