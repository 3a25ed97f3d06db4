#include "field/formula/staged_formula.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace gfjit::field {
namespace {

using Ref = Formula::Ref;

// By value, the last stage that reads it.
std::vector<std::size_t> last_readers(const Formula& formula, std::span<const Cut> cuts) {
  std::vector<std::size_t> last(formula.operations().size(), 0);
  for (std::size_t stage = 0, ref = 0; stage < cuts.size(); ++stage) {
    for (; ref < cuts[stage].end; ++ref)
      formula.operations()[ref].for_each_operand([&](Ref operand) { last[operand] = stage; });
    for (const Ref operand : cuts[stage].operands) last[operand] = stage;
  }
  return last;
}

// By value, whether it can only be 0 or 1.
std::vector<bool> find_bits(const Formula& formula) {
  std::vector<bool> is_bit;
  for (const Formula::Operation& operation : formula.operations()) {
    const Formula::Kind kind = operation.kind;
    is_bit.push_back(kind == Formula::Kind::parity ||
                     (kind == Formula::Kind::constant && operation.constant.degree() < 1) ||
                     (kind == Formula::Kind::unless_zero && is_bit[operation.a]) ||
                     ((kind == Formula::Kind::add || kind == Formula::Kind::either) &&
                      is_bit[operation.a] && is_bit[operation.b]));
  }
  return is_bit;
}

struct Placement {
  std::map<Ref, std::size_t> slot_of;
  std::vector<std::vector<Ref>> results;  // by stage
  std::vector<std::size_t> first_results;
  std::size_t slots = 0;
};

// A stage reads all before it writes, so its results may take the slots of what it reads last.
Placement place_values(const Formula& formula, std::span<const Cut> cuts, std::size_t first_input) {
  const std::vector<std::size_t> last = last_readers(formula, cuts);
  Placement placed;
  std::vector<std::size_t> needed_until(first_input, cuts.size());  // by slot
  const auto hold = [&](Ref ref, std::size_t slot) {
    needed_until.resize(std::max(needed_until.size(), slot + 1));
    needed_until[slot] = last[ref];
    placed.slot_of[ref] = slot;
  };
  Ref ref = 0;
  for (; ref < formula.operands() * formula.parts(); ++ref) hold(ref, first_input + ref);
  for (std::size_t stage = 0; stage < cuts.size(); ++stage) {
    const Cut& cut = cuts[stage];
    std::vector<Ref>& results = placed.results.emplace_back(cut.operands);
    for (; ref < cut.end; ++ref) {
      if (last[ref] > stage && !placed.slot_of.contains(ref) &&
          formula.operations()[ref].kind != Formula::Kind::constant)
        results.push_back(ref);
    }
    std::size_t first = cut.barrier == Barrier::none ? first_input : 0;
    for (std::size_t slot = 0; cut.barrier != Barrier::none && slot < needed_until.size() &&
                               slot < first + results.size();
         ++slot) {
      if (needed_until[slot] > stage) first = slot + 1;
    }
    placed.first_results.push_back(first);
    placed.slots = std::max({placed.slots, needed_until.size(), first + results.size()});
    for (std::size_t i = 0; i < results.size() && cut.barrier != Barrier::none; ++i)
      hold(i < cut.operands.size() ? cut.end + i : results[i], first + i);
  }
  return placed;
}

}  // namespace

StagedFormula cut_into_stages(const Formula& formula, std::span<const Cut> cuts,
                              std::size_t first_input) {
  const Placement placed = place_values(formula, cuts, first_input);
  const std::vector<bool> is_bit = find_bits(formula);
  StagedFormula staged{{}, placed.slots};
  for (Ref ref = 0; const Cut& cut : cuts) {
    const std::size_t index = staged.stages.size();
    Formula own(1, placed.slots + (cut.carried_in ? 1 : 0));
    std::map<Ref, Ref> copies;
    if (cut.carried_in) copies[*cut.carried_in] = placed.slots;
    const auto copy_of = [&](Ref value) {
      const auto [copy, is_new] = copies.try_emplace(value);
      const Formula::Operation& operation = formula.operations()[value];
      if (!is_new) return copy->second;
      if (operation.kind == Formula::Kind::constant)
        return copy->second = own.constant(operation.constant);
      // Its own low bit tells the lowering that the rest of the slot is not worth reading.
      const Ref slot = placed.slot_of.at(value);
      return copy->second = is_bit[value] ? own.parity(slot, Polynomial::monomial(0)) : slot;
    };
    for (; ref < cut.end; ++ref) {
      Formula::Operation operation = formula.operations()[ref];
      if (operation.kind == Formula::Kind::input || operation.kind == Formula::Kind::constant)
        continue;
      std::vector<Ref> operands;
      operation.for_each_operand([&](Ref operand) { operands.push_back(copy_of(operand)); });
      operation.a = operands.front();
      operation.b = operands.back();
      copies[ref] = own.append(std::move(operation));
    }
    std::vector<Ref> results = placed.results[index];
    for (Ref& result : results) result = copy_of(result);
    own.set_results(std::move(results));
    std::optional<Ref> carried = cut.carried_out;
    if (carried) carried = copy_of(carried.value());
    staged.stages.push_back(
        {std::move(own), placed.first_results[index], carried, cut.barrier, cut.numerator});
  }
  return staged;
}

}  // namespace gfjit::field
