#include "jit/binary/context.hpp"

#include <utility>

namespace gfjit::jit {
namespace {

// Up to here, latency decides, so each sum is shaped for the times at which its own terms come.
constexpr int most_words_without_replay = 1;

// A value crosses into and out of a subroutine as packed vectors.
std::vector<int> passing_widths(int bytes, int widest) {
  std::vector<int> widths;
  for (; bytes > 0; bytes -= widest) widths.push_back(vector_for(bytes, widest));
  return widths;
}

void pass(Builder& code, const LanePoly& poly, int widest, std::vector<Value>& values) {
  // The other side takes the bytes beyond the width for zeros, so the width must be exact.
  for (const LanePoly::Term& term : packed(code, poly, widest).terms)
    values.push_back(code.resized(term.value, term.positions.width()));
}

}  // namespace

const Context::Subroutine& Context::subroutine(std::string name, std::span<const LanePoly> inputs,
                                               const Body& body, bool takes_table, bool is_loop) {
  for (const LanePoly& input : inputs) name += ", " + std::to_string(input.bits) + " bits";
  if (const auto known = shared.subroutines.find(name); known != shared.subroutines.end())
    return known->second;

  Builder inner(code.program(), code.target());
  Context context(inner, field, variant, shared);
  const Value integer = takes_table || is_loop ? inner.parameter(0) : no_value;
  std::vector<std::vector<Value>> vectors;
  for (const LanePoly& input : inputs) {
    vectors.emplace_back();
    for (const int width : passing_widths(input.bytes(), variant.vector_bytes)) {
      vectors.back().push_back(inner.parameter(width));
    }
  }
  std::vector<LanePoly> parameters;
  for (const LanePoly& input : inputs) {
    parameters.push_back(from_vectors(inner, vectors[parameters.size()], input.bits));
  }
  LanePoly result = body(context, parameters, takes_table ? integer : no_value);
  std::vector<Value> results;
  if (is_loop) {
    result.bits = inputs[0].bits;
    results.push_back(integer);
  }
  pass(inner, result, variant.vector_bytes, results);

  const Subroutine made{code.program().routines.size(), result.bits};
  code.program().routines.push_back(inner.finish(
      name, std::move(results), is_loop ? Routine::Kind::loop : Routine::Kind::subroutine));
  return shared.subroutines.emplace(name, made).first->second;
}

LanePoly Context::call(const Subroutine& callee, std::span<const LanePoly> inputs, Value integer,
                       int passes) {
  std::vector<Value> arguments;
  if (integer != no_value) arguments.push_back(integer);
  for (const LanePoly& input : inputs) pass(code, input, variant.vector_bytes, arguments);
  return from_vectors(code, code.call(callee.index, std::move(arguments), passes).vectors,
                      callee.result_bits);
}

LanePoly Context::apply(const std::string& name, double cycles, std::vector<LanePoly> inputs,
                        const Body& body, Value table) {
  if (inlines(cycles)) return replay(name, std::move(inputs), body, table);
  return call(subroutine(name, inputs, body, table != no_value, false), inputs, table, 1);
}

LanePoly Context::replay(const std::string& name, std::vector<LanePoly> inputs, const Body& body,
                         Value table) {
  if (field.words() <= most_words_without_replay) return body(*this, inputs, table);
  return shared.patterns.apply(
      code, name, std::move(inputs),
      [&](Builder& inner, std::span<const LanePoly> parameters, Value address) {
        Context context(inner, field, variant, shared);
        return body(context, parameters, address);
      },
      table);
}

LanePoly Context::repeat(const std::string& name, double cycles, LanePoly input, int count,
                         const Body& body) {
  if (inlines(cycles * count)) {
    for (int i = 0; i < count; ++i) input = replay(name, list_of(std::move(input)), body);
    return input;
  }
  input.bits = variant.working_bits;
  const std::span value(&input, 1);
  const Value passes = code.emit(Op::integer, 0, {}, static_cast<std::uint64_t>(count));
  return call(subroutine(name, value, body, false, true), value, passes, count);
}

}  // namespace gfjit::jit
