// Compares a compiled formula with the reference's answers.
#pragma once

#include "formula/formula_handle.hpp"
#include "formula/script.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {

using Counts = std::vector<std::size_t>;

// The shortest, and some around whole vectors and unrolled loops.
inline Counts short_counts(const ReferenceField& reference, std::mt19937_64& rng) {
  Counts counts{0, 1, 2, 3};
  const unsigned doublings = reference.words > 4 ? 3 : reference.degree > 16 ? 5 : 7;
  for (unsigned i = 0; i < doublings; ++i) counts.push_back((std::size_t{4} << i) - 1 + rng() % 3);
  counts.push_back(rng() % (std::size_t{4} << doublings));
  return counts;
}

inline Handle field_for(const ReferenceField& reference, gfjit_options options) {
  options.quadratic = reference.is_quadratic ? 1 : 0;
  return {reference.name, options};
}

inline std::string describe(const ReferenceField& reference, const gfjit_options& options) {
  return reference.name.substr(0, 80) + (reference.is_quadratic ? " extended" : "") + ", max_isa " +
         std::to_string(options.max_isa) + ", disabled_features " +
         std::to_string(options.disabled_features) + ", constant_time " +
         std::to_string(options.constant_time) + ", budget " + std::to_string(options.budget_bytes);
}

inline bool describes(const gfjit_operand* operand, const Column& column, std::uint32_t bits) {
  return operand != nullptr && operand->name == column.name && operand->kind == column.kind &&
         (operand->is_base != 0) == column.is_base && operand->bytes == column.digits * bits / 8;
}

inline bool has_operands_of(const Answers& answers, const gfjit_formula* formula,
                            std::uint32_t bits) {
  bool is_right = gfjit_formula_input_count(formula) == answers.inputs.size() &&
                  gfjit_formula_output_count(formula) == answers.outputs.size();
  for (std::size_t i = 0; i < answers.inputs.size(); ++i)
    is_right &= describes(gfjit_formula_input(formula, i), answers.inputs[i], bits);
  for (std::size_t i = 0; i < answers.outputs.size(); ++i)
    is_right &= describes(gfjit_formula_output(formula, i), answers.outputs[i], bits);
  return is_right;
}

// Each script in each width, on those of the targets that thinning leaves.
inline void check_scripts(const ReferenceField& reference, const std::vector<Script>& scripts,
                          const std::vector<gfjit_options>& targets, std::mt19937_64& rng,
                          const Counts& more_counts = {}) {
  if (targets.empty()) return;
  const std::size_t rows = reference.words > 9 ? 4 : reference.words > 1 ? 9 : 23;
  std::vector<Answers> answers;
  answers.reserve(scripts.size());
  for (const Script& script : scripts) answers.push_back(script.answers(rows, rng));
  std::deque<CallChecker> checkers;
  for (const Answers& each : answers) checkers.emplace_back(each, rng);

  for (const gfjit_options& options : targets) {
    INFO(describe(reference, options));
    const Handle field = field_for(reference, options);
    for (std::size_t i = 0; i < scripts.size(); ++i) {
      const std::string text = scripts[i].text();
      for (const std::uint32_t bits : reference.widths()) {
        INFO(bits << " bits:\n" << text.substr(0, 2000));
        const FormulaHandle formula(field, text, bits);
        const gfjit_array_fn kernel = formula.kernel();
        CHECK(has_operands_of(answers[i], formula.get(), bits));
        CHECK((options.constant_time == 0 || gfjit_formula_is_constant_time(formula.get())));
        Counts counts = short_counts(reference, rng);
        counts.insert(counts.end(), more_counts.begin(), more_counts.end());
        for (const std::size_t count : counts) {
          const Aliases aliases = rng() % 2 == 0 ? any_aliases(answers[i], rng) : Aliases();
          const std::string fault =
              checkers[i].fault_of(kernel, bits, answers[i].any_rows(count, rng), aliases);
          if (!fault.empty()) FAIL("with a count of " << count << ", " << fault);
        }
      }
    }
  }
}

// The host's targets, each with constant time and tables by chance. Thinning keeps one in `ratio`.
inline std::vector<gfjit_options> varied_targets(std::mt19937_64& rng, unsigned ratio) {
  std::vector<gfjit_options> kept;
  for (gfjit_options options : on_every_kind_of_lane(estimating())) {
    options.constant_time = rng() % 2;
    options.budget_bytes = rng() % 2 == 0 ? 0 : 64 << 10;
    if (!is_thinned_out(rng, ratio)) kept.push_back(options);
  }
  return kept;
}

// A field of each kind that has a lowering of its own.
inline void for_each_kind_of_field(const std::function<void(const ReferenceField&)>& visit) {
  const auto binary = [](std::initializer_list<int> exponents) {
    return field::Polynomial::from_exponents(std::vector(exponents));
  };
  visit(ReferenceField(binary({4, 1, 0})));
  visit(ReferenceField(binary({8, 4, 3, 1, 0})));
  visit(ReferenceField(binary({8, 4, 3, 2, 0})));
  visit(ReferenceField(binary({13, 4, 3, 1, 0})));
  visit(ReferenceField(binary({16, 12, 3, 1, 0})));
  visit(ReferenceField(binary({32, 7, 3, 2, 0})));
  visit(ReferenceField(binary({64, 4, 3, 1, 0})));
  visit(ReferenceField(binary({128, 7, 2, 1, 0})));
  visit(ReferenceField(binary({233, 74, 0})));
  visit(ReferenceField(binary({127, 63, 0}), true));
  visit(ReferenceField(2013265921, 4, 11));
  visit(ReferenceField(0xffffffff00000001, 2, 7));
  visit(ReferenceField(field::OddField{{field::PrimeField(0x7fffffff), 2, 0x7ffffffe}, {2, 1}}));
}

}  // namespace gfjit::test
