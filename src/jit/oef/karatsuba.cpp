#include "jit/oef/karatsuba.hpp"

#include <algorithm>

namespace gfjit::jit {
namespace {

using Wides = std::vector<Wide>;

class Karatsuba {
 public:
  Karatsuba(WideWriter& out, ResidueReduction& reduction, std::size_t length,
            std::size_t schoolbook_length)
      : out_(out), reduction_(reduction), schoolbook_length_(schoolbook_length) {
    Bound sum = reduction.residue(no_value).most;
    for (; length > schoolbook_length; length = (length + 1) / 2) sum = sum * 2;
    is_exact_ = sum.fits_word();
  }

  // With blocks A_i and B_i, A_i B_j + A_j B_i = (A_i + A_j)(B_i + B_j) - A_i B_i - A_j B_j.
  Wides multiply(std::span<const Wide> a, std::span<const Wide> b) {
    if (a.size() <= schoolbook_length_) return schoolbook(a, b);
    const std::size_t length = block_length(a.size());
    const auto block = [&](std::span<const Wide> all, std::size_t i) {
      return all.subspan(i * length, std::min(length, all.size() - i * length));
    };
    Wides product(2 * a.size() - 1);
    const auto add_at = [&](std::size_t first, const Wides& terms) {
      for (std::size_t k = 0; k < terms.size() && first + k < product.size(); ++k) {
        Wide& sum = product[first + k] = out_.add(product[first + k], terms[k]);
        if (is_exact_) sum = sum.at_most(bound_of(a, b, first + k));
      }
    };
    std::vector<Wides> squares;
    for (std::size_t j = 0; j * length < a.size(); ++j) {
      squares.push_back(multiply(block(a, j), block(b, j)));
      for (std::size_t i = 0; i < j; ++i) {
        const Wides a_sum = sum_of(block(a, i), block(a, j));
        const Wides b_sum = sum_of(block(b, i), block(b, j));
        add_at((i + j) * length, without(multiply(a_sum, b_sum), squares[i], squares[j]));
      }
      add_at(2 * j * length, squares[j]);
    }
    return product;
  }

 private:
  static std::size_t block_length(std::size_t length) {
    return length % 6 == 3 ? length / 3 : (length + 1) / 2;
  }

  template <class Visit>
  static void for_each_pair(std::size_t length, std::size_t k, Visit visit) {
    for (std::size_t i = k < length ? 0 : k - length + 1; i <= std::min(k, length - 1); ++i)
      visit(i, k - i);
  }

  static Bound bound_of(std::span<const Wide> a, std::span<const Wide> b, std::size_t k) {
    Bound bound;
    for_each_pair(a.size(), k, [&](std::size_t i, std::size_t j) {
      bound = bound + a[i].most * b[j].most.word(0);
    });
    return bound;
  }

  Wides schoolbook(std::span<const Wide> a, std::span<const Wide> b) {
    Wides product(2 * a.size() - 1);
    for (std::size_t k = 0; k < product.size(); ++k) {
      WideSum sum(out_);
      for_each_pair(a.size(), k,
                    [&](std::size_t i, std::size_t j) { sum.add(out_.multiply(a[i], b[j])); });
      product[k] = sum.finish();
    }
    return product;
  }

  // The second may be shorter.
  Wides sum_of(std::span<const Wide> a, std::span<const Wide> b) {
    Wides sum(a.begin(), a.end());
    for (std::size_t i = 0; i < b.size(); ++i) {
      sum[i] = out_.add(a[i], b[i]);
      if (!is_exact_) sum[i] = reduction_.residue(reduction_.reduce(sum[i]));
    }
    return sum;
  }

  Wides without(Wides product, const Wides& first, const Wides& second) {
    for (std::size_t k = 0; k < product.size(); ++k) {
      const Wide both = k < second.size() ? out_.add(first[k], second[k]) : first[k];
      product[k] = is_exact_ ? out_.subtract(product[k], both)
                             : out_.add(product[k], reduction_.negate(both));
    }
    return product;
  }

  WideWriter& out_;
  ResidueReduction& reduction_;
  std::size_t schoolbook_length_;
  // The sums of operands fit their words. Then no difference is negative, and the result is the
  // schoolbook's own. Otherwise those sums are reduced, and a multiple of p covers each difference.
  bool is_exact_ = false;
};

}  // namespace

std::vector<Wide> karatsuba_product(WideWriter& out, ResidueReduction& reduction,
                                    std::span<const Value> a, std::span<const Value> b,
                                    std::size_t schoolbook_length) {
  const auto residues = [&](std::span<const Value> values) {
    Wides all;
    for (const Value value : values) all.push_back(reduction.residue(value));
    return all;
  };
  return Karatsuba(out, reduction, a.size(), schoolbook_length).multiply(residues(a), residues(b));
}

}  // namespace gfjit::jit
