// Seeded random formulas. Each draw has a statement of its own, since compilers differ in the order
// in which they evaluate arguments.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "formula/script.hpp"

namespace gfjit::test {

struct FormulaSize {
  unsigned statements = 6;  // at most
  unsigned depth = 3;       // of each, at most
  // Powers with exponents as long as the field's size, which are slow in a large field.
  unsigned long_powers = 2;
};

class FormulaDrawer {
 public:
  FormulaDrawer(const ReferenceField& field, std::mt19937_64& rng, const FormulaSize& size)
      : field_(field), rng_(rng), size_(size), script_(field) {}

  Script draw() && {
    const std::uint64_t inputs = one_in(20) ? 0 : 1 + below(6);
    for (std::uint64_t i = 0; i < inputs; ++i) add_input(std::to_string(i));
    const std::uint64_t statements = 1 + below(size_.statements);
    for (std::uint64_t i = 0; i < statements; ++i)
      add_statement(std::to_string(i), i + 1 == statements);
    return std::move(script_);
  }

 private:
  std::uint64_t below(std::uint64_t bound) { return rng_() % bound; }
  bool one_in(std::uint64_t odds) { return below(odds) == 0; }
  long between(long least, long most) {
    return least + static_cast<long>(below(static_cast<std::uint64_t>(most - least + 1)));
  }
  const Expression& any_of(const std::vector<Expression>& all) { return all[below(all.size())]; }

  void add_input(const std::string& number) {
    const bool is_base = !field_.is_binary() && one_in(4);
    if (one_in(3)) {
      uniforms_.push_back(script_.uniform("r" + number, is_base));
      names_.push_back(uniforms_.back());
    } else {
      names_.push_back(script_.in("a" + number, is_base));
    }
  }

  void add_statement(const std::string& number, bool is_last) {
    const Expression value = tree(one_in(8) ? 0 : 1 + below(size_.depth), false);
    const std::uint64_t kind = below(is_last ? 3 : 6);
    if (kind == 0) return script_.sum("s" + number, value);
    names_.push_back(kind < 3 ? script_.out("y" + number, value)
                              : script_.let("t" + number, value));
  }

  Expression leaf(bool is_uniform) {
    const std::vector<Expression>& names = is_uniform ? uniforms_ : names_;
    if (names.empty() || one_in(6)) return script_.constant(field_.awkward(rng_));
    return one_in(4) ? names.back() : any_of(names);
  }

  // Near a multiple of the group's order, a reduced exponent would mistake 0^e.
  NTL::ZZ exponent() {
    if (size_.long_powers == 0 || !one_in(3)) return NTL::ZZ(between(-4, one_in(4) ? 300 : 9));
    --size_.long_powers;
    const NTL::ZZ order = field_.size() - 1;
    NTL::ZZ magnitude;
    const std::uint64_t kind = below(4);
    if (kind == 0) {
      for (long bits = between(1, NTL::NumBits(order) + 100); bits > 0; --bits)
        magnitude = 2 * magnitude + between(0, 1);
    } else {
      magnitude = kind == 1 ? NTL::power(NTL::conv<NTL::ZZ>(field_.p), between(1, field_.degree))
                            : order * between(1, 3);
      magnitude += between(-2, 2);
    }
    return one_in(3) ? -magnitude : magnitude;
  }

  Expression mapped(const Expression& a) {
    const std::uint64_t kind = below(8);
    if (kind < 2) return -a;
    if (kind < 5) return raised(a, exponent());
    if (kind == 5 && field_.is_binary()) return square_root(a);
    return frob(a, one_in(2) ? between(-2, 3) : between(-2 * field_.degree, 2 * field_.degree));
  }

  Expression tree(std::uint64_t depth, bool is_uniform) {
    if (depth == 0) return leaf(is_uniform);
    if (!is_uniform && !subtrees_.empty() && one_in(10)) return any_of(subtrees_);
    is_uniform |= one_in(12);
    const Expression a = tree(depth - 1, is_uniform);
    if (one_in(4)) return subtrees_.emplace_back(mapped(a));
    const Expression b = one_in(16) ? a : tree(below(depth), is_uniform);
    const char sign = "++--****//"[below(10)];
    return subtrees_.emplace_back(one_in(2) ? joined(a, sign, b) : joined(b, sign, a));
  }

  const ReferenceField& field_;
  std::mt19937_64& rng_;
  FormulaSize size_;
  Script script_;
  std::vector<Expression> names_;
  std::vector<Expression> uniforms_;
  std::vector<Expression> subtrees_;  // to be written again, as common subexpressions
};

inline Script random_formula(const ReferenceField& field, std::mt19937_64& rng,
                             const FormulaSize& size = {}) {
  return FormulaDrawer(field, rng, size).draw();
}

}  // namespace gfjit::test
