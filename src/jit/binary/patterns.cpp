#include "jit/binary/patterns.hpp"

#include <algorithm>
#include <utility>

namespace gfjit::jit {
namespace {

// Replaces each term's value by its place among the distinct values, which it gives.
std::vector<Value> take_arguments(std::span<LanePoly> inputs) {
  std::vector<Value> arguments;
  for (LanePoly& input : inputs) {
    for (LanePoly::Term& term : input.terms) {
      const auto place = std::ranges::find(arguments, term.value) - arguments.begin();
      if (place == std::ssize(arguments)) arguments.push_back(term.value);
      term.value = static_cast<Value>(place);
    }
  }
  return arguments;
}

}  // namespace

LanePoly Patterns::apply(Builder& code, const std::string& name, std::vector<LanePoly> inputs,
                         const Body& body, Value table) {
  std::vector<Value> arguments = take_arguments(inputs);
  if (table != no_value) arguments.push_back(table);
  std::vector<Shape> shapes;
  shapes.reserve(arguments.size());
  for (const Value argument : arguments)
    shapes.push_back({code.width(argument), code.zeros(argument)});

  const auto [first, end] = entries_.equal_range(name);
  auto entry = std::find_if(first, end, [&](const auto& known) {
    return known.second.parameters == shapes && known.second.inputs == inputs;
  });
  if (entry == end) {
    Builder inner(code.program(), code.target());
    for (const Value argument : arguments) inner.parameter_like(code, argument);
    LanePoly result =
        body(inner, inputs, table == no_value ? table : static_cast<Value>(arguments.size() - 1));
    std::vector<Value> results(result.terms.size());
    std::ranges::transform(result.terms, results.begin(), &LanePoly::Term::value);
    entry =
        entries_.emplace(name, Entry{std::move(shapes), std::move(inputs),
                                     inner.finish_pattern(std::move(results)), std::move(result)});
  }

  const std::vector<Value> results = code.include(entry->second.pattern, arguments);
  LanePoly result = entry->second.result;
  for (std::size_t i = 0; i < results.size(); ++i) result.terms[i].value = results[i];
  return result;
}

}  // namespace gfjit::jit
