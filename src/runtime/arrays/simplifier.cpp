#include "runtime/arrays/simplifier.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "jit/ir/hash_index.hpp"
#include "runtime/arrays/node_values.hpp"
#include "search/power_chain.hpp"

namespace gfjit::runtime {
namespace {

using field::ArrayFormula;

class Simplifier {
 public:
  Simplifier(const ArrayFormula& given, const Arithmetic& field)
      : given_(given),
        field_(field),
        made_{.words = given.words, .inputs = given.inputs, .outputs = given.outputs} {
    ElementWords element{};
    zero_ = constant(element.data());
    element[0] = 1;
    one_ = constant(element.data());
  }

  ArrayFormula run() {
    std::vector<Ref> copies;
    copies.reserve(given_.nodes.size());
    for (Node node : given_.nodes) {
      if (!node.is_leaf()) node.a = copies[node.a];
      if (node.has_two_operands()) node.b = copies[node.b];
      copies.push_back(node.kind == Kind::constant
                           ? constant(given_.constant(static_cast<Ref>(copies.size())).data())
                           : make(node));
    }
    for (auto* operands : {&made_.inputs, &made_.outputs}) {
      for (ArrayFormula::Operand& operand : *operands) operand.value = copies[operand.value];
    }
    return std::move(made_);
  }

 private:
  using Kind = ArrayFormula::Kind;
  using Node = ArrayFormula::Node;
  using Ref = ArrayFormula::Ref;
  enum class Varies : std::uint8_t { never, by_call, by_row };

  // In a batch, with the test for zero.
  static constexpr double inversion_cost = 4;

  [[nodiscard]] bool is_constant(Ref ref) const { return varies_[ref] == Varies::never; }

  Ref constant(const std::uint64_t* element) {
    const std::span words(element, made_.words);
    const Ref ref = constants_.find_or_add(
        jit::hash_words(std::as_bytes(words)), made_.nodes.size(),
        [&](Ref known) { return std::ranges::equal(made_.constant(known), words); });
    if (ref < made_.nodes.size()) return ref;
    // Beside those that the text has, there are 0 and 1.
    if (made_.constants.size() * sizeof *element >=
        GFJIT_FORMULA_MAX_CONSTANT_BYTES + 2 * words.size_bytes())
      throw std::invalid_argument(std::string("once they are folded, ") +
                                  field::too_many_constants);
    varies_.push_back(Varies::never);
    return made_.append_constant(element);
  }

  Ref shared(const Node& node) {
    const std::uint64_t hash = jit::mix_hash(jit::mix_hash(node.a, std::uint64_t{node.b} << 32),
                                             node.number * 8ULL + static_cast<unsigned>(node.kind));
    const Ref ref = nodes_.find_or_add(hash, made_.nodes.size(),
                                       [&](Ref known) { return made_.nodes[known] == node; });
    if (ref < made_.nodes.size()) return ref;
    Varies varies = Varies::never;
    node.for_each_operand([&](Ref operand) { varies = std::max(varies, varies_[operand]); });
    if (node.kind == Kind::input)
      varies = made_.inputs[node.number].is_array() ? Varies::by_row : Varies::by_call;
    varies_.push_back(varies);
    return made_.append(node);
  }

  Ref make(const Node& node) {
    if (node.kind == Kind::input) return shared(node);
    const Ref b = node.has_two_operands() ? node.b : node.a;
    if (is_constant(node.a) && is_constant(b)) {
      ElementWords value;
      apply_node(field_, given_, node, value.data(), made_.constant(node.a).data(),
                 made_.constant(b).data());
      return constant(value.data());
    }
    const Node inner = made_.nodes[node.a];
    switch (node.kind) {
      case Kind::invert:
        return inner.kind == Kind::invert ? inner.a : shared(node);
      case Kind::frobenius:
        if (inner.kind == Kind::frobenius) return frobenius_of(inner.a, inner.number + node.number);
        return node.number == 0 ? node.a : shared(node);
      case Kind::power:
        return power_of(node.a, given_.exponents[node.number]);
      case Kind::subtract:
        if (field_.is_binary()) return make({Kind::add, node.a, b});
        if (is_constant(b)) return make({Kind::add, node.a, make({Kind::subtract, zero_, b})});
        return node.a == b ? zero_ : shared(node);
      default:
        return commuting(node.kind, node.a, b);
    }
  }

  Ref frobenius_of(Ref a, std::size_t count) {
    return make({Kind::frobenius, a, 0, static_cast<std::uint32_t>(count % field_.shape.degree())});
  }

  Ref commuting(Kind kind, Ref a, Ref b) {
    if (std::pair(varies_[a], a) < std::pair(varies_[b], b)) std::swap(a, b);
    const bool adds = kind == Kind::add;
    if (b == (adds ? zero_ : one_)) return a;
    if (b == zero_) return zero_;
    if (a == b && field_.is_binary()) return adds ? zero_ : frobenius_of(a, 1);
    // (x * r) * s is x * (r * s), whose second factor varies less than x does.
    const Node inner = made_.nodes[a];
    if (inner.kind == kind && varies_[inner.b] < varies_[a] && varies_[b] < varies_[a])
      return make({kind, inner.a, make({kind, inner.b, b})});
    return shared({kind, a, b});
  }

  [[nodiscard]] double square_cost() const { return field_.is_binary() ? 0.3 : 0.8; }

  const search::PowerChain& chain_for(const field::Natural& exponent) {
    const auto [chain, is_new] = chains_.try_emplace(exponent.words);
    if (is_new) chain->second = search::power_chain(exponent.words, square_cost());
    return chain->second;
  }

  Ref follow(const search::PowerChain& chain, Ref base) {
    std::vector<Ref> values{base};
    for (const auto& [from, squarings, factor] : chain.steps) {
      Ref value = values[from];
      if (field_.is_binary()) value = frobenius_of(value, static_cast<std::size_t>(squarings));
      for (int i = 0; !field_.is_binary() && i < squarings; ++i)
        value = make({Kind::multiply, value, value});
      values.push_back(factor ? make({Kind::multiply, value, values[factor.value()]}) : value);
      expanded_ += field_.is_binary() ? 2 : static_cast<std::size_t>(squarings) + 1;
    }
    if (expanded_ > GFJIT_FORMULA_MAX_OPERATIONS)
      throw std::invalid_argument(
          "once its powers are expanded, the formula has more than the limit of " +
          std::to_string(GFJIT_FORMULA_MAX_OPERATIONS) + " operations");
    return values.back();
  }

  // Unless it is 0, an exponent counts modulo the order of the group, even where the base is 0.
  Ref power_of(Ref base, const ArrayFormula::Exponent& exponent) {
    if (exponent.size.is_zero()) return one_;
    if (order_.is_zero()) {
      order_.words = {1};
      for (std::size_t i = 0; i < field_.shape.degree(); ++i)
        order_.multiply_add(field_.characteristic, 0);
      order_ -= {{1}};
    }
    field::Natural up = exponent.size % order_;
    if (up.is_zero()) return make({Kind::multiply, base, make({Kind::invert, base})});
    field::Natural down = order_;
    down -= up;
    if (exponent.is_negative) std::swap(up, down);
    // A chain has at least a squaring for each bit, so the longer exponent seldom needs its search.
    const auto least_cost = [&](const field::Natural& size) {
      return static_cast<double>(size.bits() - 1) * square_cost();
    };
    const auto cost = [&](const field::Natural& size) {
      return chain_for(size).cost(square_cost());
    };
    const bool inverts = down < up ? cost(down) + inversion_cost < least_cost(up) ||
                                         cost(down) + inversion_cost < cost(up)
                                   : least_cost(down) + inversion_cost < cost(up) &&
                                         cost(down) + inversion_cost < cost(up);
    return inverts ? make({Kind::invert, follow(chain_for(down), base)})
                   : follow(chain_for(up), base);
  }

  const ArrayFormula& given_;
  const Arithmetic& field_;
  ArrayFormula made_;
  std::vector<Varies> varies_;  // by node
  jit::HashIndex nodes_;
  jit::HashIndex constants_;
  Ref zero_ = 0;
  Ref one_ = 0;
  field::Natural order_;
  std::map<std::vector<std::uint64_t>, search::PowerChain> chains_;
  std::size_t expanded_ = 0;  // operations
};

}  // namespace

ArrayFormula simplified(const ArrayFormula& formula, const Arithmetic& field) {
  return Simplifier(formula, field).run();
}

}  // namespace gfjit::runtime
