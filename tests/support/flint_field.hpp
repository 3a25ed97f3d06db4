// GF(p)[x] / (x^m - w) in FLINT.
#pragma once

#include <flint/fq_nmod.h>
// After those that they need.
#include <flint/fmpz.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>
#include <flint/ulong_extras.h>

#include <cstdint>
#include <vector>

namespace gfjit::test {

class FlintField {
 public:
  using Words = std::vector<std::uint64_t>;

  class Value {
   public:
    explicit Value(const FlintField& field, const Words& coefficients = {}) : field_(field) {
      fq_nmod_init(&value_, field.get());
      for (long i = 0; const std::uint64_t coefficient : coefficients)
        nmod_poly_set_coeff_ui(&value_, i++, coefficient);
    }
    Value(const Value&) = delete;
    Value& operator=(const Value&) = delete;
    ~Value() { fq_nmod_clear(&value_, field_.get()); }

    fq_nmod_struct* get() { return &value_; }
    [[nodiscard]] Words words() const {
      Words all(static_cast<std::size_t>(fq_nmod_ctx_degree(field_.get())));
      for (long i = 0; std::uint64_t & coefficient : all)
        coefficient = nmod_poly_get_coeff_ui(&value_, i++);
      return all;
    }

   private:
    const FlintField& field_;
    fq_nmod_struct value_{};
  };

  FlintField(std::uint64_t p, long m, std::uint64_t w) {
    nmod_poly_struct modulus;
    nmod_poly_init(&modulus, p);
    nmod_poly_set_coeff_ui(&modulus, m, 1);
    nmod_poly_set_coeff_ui(&modulus, 0, p - w);
    fq_nmod_ctx_init_modulus(&context_, &modulus, "x");
    nmod_poly_clear(&modulus);
  }
  FlintField(const FlintField&) = delete;
  FlintField& operator=(const FlintField&) = delete;
  ~FlintField() { fq_nmod_ctx_clear(&context_); }

  [[nodiscard]] const fq_nmod_ctx_struct* get() const { return &context_; }

  // With one of FLINT's calls on elements.
  template <class Call, class... Operands>
  Words operator()(Call call, const Operands&... operands) const {
    Value result(*this);
    call(result.get(), Value(*this, operands).get()..., get());
    return result.words();
  }

 private:
  fq_nmod_ctx_struct context_{};
};

}  // namespace gfjit::test
