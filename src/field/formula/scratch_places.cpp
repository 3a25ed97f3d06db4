#include "field/formula/scratch_places.hpp"

#include <algorithm>
#include <string>

namespace gfjit::field {

// A result never shares its place with a value that is still needed, its own operands included.
std::vector<std::size_t> place_results(const Formula& formula, std::size_t words) {
  const auto& operations = formula.operations();
  std::vector<Formula::Ref> last_use(operations.size(), 0);
  for (Formula::Ref ref = 1; ref < operations.size(); ++ref)
    operations[ref].for_each_operand([&](Formula::Ref operand) { last_use[operand] = ref; });
  for (const Formula::Ref result : formula.results()) last_use[result] = operations.size();
  std::vector<Formula::Ref> needed_until;
  std::vector<std::size_t> offsets;
  for (Formula::Ref ref = 0; ref < operations.size(); ++ref) {
    auto place = std::ranges::find_if(needed_until, [&](Formula::Ref use) { return use < ref; });
    if (place == needed_until.end()) place = needed_until.insert(place, 0);
    *place = last_use[ref];
    offsets.push_back(static_cast<std::size_t>(place - needed_until.begin()) * words);
  }
  if (needed_until.size() * words > scratch_words) {
    throw FormulaTooLarge("the plan keeps " + std::to_string(needed_until.size()) +
                          " values alive at once, and this field allows " +
                          std::to_string(scratch_words / words));
  }
  return offsets;
}

}  // namespace gfjit::field
