// A field of odd order in FLINT, with elements as gfjit lays them out.
#pragma once

#include <flint/fq_nmod.h>
// After those that they need.
#include <flint/fmpz.h>
#include <flint/nmod_mat.h>
#include <flint/nmod_poly.h>
#include <flint/nmod_poly_factor.h>
#include <flint/ulong_extras.h>

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

namespace gfjit::test {

class FlintField {
 public:
  using Words = std::vector<std::uint64_t>;

  class Value {
   public:
    explicit Value(const FlintField& field, const Words& coefficients = {}) : field_(field) {
      fq_nmod_init(&value_, field.get());
      for (long i = 0;
           const std::uint64_t coefficient : field.changed(field.into_flint_, coefficients))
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
      return field_.changed(field_.from_flint_, all);
    }

   private:
    const FlintField& field_;
    fq_nmod_struct value_{};
  };

  // The modulus has its constant first. Unless n is empty, that field is extended by u^2 = n.
  FlintField(std::uint64_t p, const Words& monic, const Words& n = {}) : p_(p) {
    const Words coefficients = n.empty() ? monic : flatten(FlintField(p, monic), n);
    nmod_poly_struct modulus;
    nmod_poly_init(&modulus, p);
    for (long i = 0; const std::uint64_t coefficient : coefficients)
      nmod_poly_set_coeff_ui(&modulus, i++, coefficient);
    fq_nmod_ctx_init_modulus(&context_, &modulus, "x");
    nmod_poly_clear(&modulus);
  }
  FlintField(std::uint64_t p, long m, std::uint64_t w) : FlintField(p, binomial(p, m, w)) {}
  FlintField(const FlintField&) = delete;
  FlintField& operator=(const FlintField&) = delete;
  ~FlintField() { fq_nmod_ctx_clear(&context_); }

  // x^m - w
  static Words binomial(std::uint64_t p, long m, std::uint64_t w) {
    Words modulus(static_cast<std::size_t>(m) + 1);
    modulus.front() = (p - w) % p;
    modulus.back() = 1;
    return modulus;
  }

  [[nodiscard]] const fq_nmod_ctx_struct* get() const { return &context_; }

  // With one of FLINT's calls on elements.
  template <class Call, class... Operands>
  Words operator()(Call call, const Operands&... operands) const {
    Value result(*this);
    call(result.get(), Value(*this, operands).get()..., get());
    return result.words();
  }

 private:
  using Columns = std::vector<Words>;

  // By no matrix, it stays as it is.
  [[nodiscard]] Words changed(const Columns& matrix, const Words& a) const {
    if (matrix.empty()) return a;
    Words image(matrix.size());
    for (std::size_t j = 0; j < a.size(); ++j) {
      for (std::size_t i = 0; i < image.size(); ++i)
        image[i] = n_addmod(image[i], n_mulmod2(matrix[j][i], a[j], p_), p_);
    }
    return image;
  }

  // FLINT has no towers. So the powers of a random generator become its basis, and this gives that
  // generator's minimal polynomial.
  Words flatten(const FlintField& base, const Words& n) {
    const std::size_t size = 2 * n.size();
    std::mt19937_64 rng(size);
    for (Words c(n.size());; from_flint_.clear()) {
      // The generator is c + u.
      std::ranges::generate(c, [&] { return rng() % p_; });
      Words a(n.size());
      Words b(n.size());
      for (a[0] = 1; from_flint_.size() <= size;) {
        std::ranges::copy(b, back_inserter(from_flint_.emplace_back(a)));
        const Words low = base(fq_nmod_add, base(fq_nmod_mul, a, c), base(fq_nmod_mul, b, n));
        b = base(fq_nmod_add, a, base(fq_nmod_mul, b, c));
        a = low;
      }
      const Words top = from_flint_.back();
      from_flint_.pop_back();
      if (!invert_basis()) continue;
      Words modulus = changed(into_flint_, top);
      for (std::uint64_t& coefficient : modulus) coefficient = n_negmod(coefficient, p_);
      modulus.push_back(1);
      return modulus;
    }
  }

  bool invert_basis() {
    const long size = std::ssize(from_flint_);
    nmod_mat_struct matrix;
    nmod_mat_init(&matrix, size, size, p_);
    for (long j = 0; const Words& column : from_flint_)
      std::ranges::copy(column, nmod_mat_entry_ptr(&matrix, j++, 0));
    const bool has_inverse = nmod_mat_inv(&matrix, &matrix) != 0;
    for (long j = 0; has_inverse && j < size; ++j)
      into_flint_.emplace_back(nmod_mat_entry_ptr(&matrix, j, 0),
                               nmod_mat_entry_ptr(&matrix, j, 0) + size);
    nmod_mat_clear(&matrix);
    return has_inverse;
  }

  std::uint64_t p_;
  Columns from_flint_;
  Columns into_flint_;
  fq_nmod_ctx_struct context_{};
};

}  // namespace gfjit::test
