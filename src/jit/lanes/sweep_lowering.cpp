// A sweep is a kernel that reads what is uniform or carried, calls the loop, and writes what is
// carried or totalled.
#include <algorithm>
#include <stdexcept>
#include <utility>

#include "jit/lanes/sweep.hpp"
#include "jit/lanes/sweep_port.hpp"

namespace gfjit::jit {
namespace {

using field::Formula;
using Access = Sweep::Access;

// Calls visit(value) on each of its vectors, always in the same order.
template <class Visit>
void for_each_vector(Parts& parts, Visit visit) {
  for (Sliced& part : parts) {
    for (Digit& digit : part.digits) {
      if (digit.value != no_value) visit(digit.value);
    }
    for (Column& column : part.columns) {
      for (Value& half : column.halves) {
        if (half != no_value) visit(half);
      }
    }
  }
}

// The values of a formula on one set of elements. Each is reduced only when it must be.
class Evaluation {
 public:
  Evaluation(Slicing& slicing, const Formula& formula, std::vector<Sliced> inputs)
      : slicing_(slicing), formula_(formula), values_(std::move(inputs)) {
    while (values_.size() < formula.operations().size()) {
      slicing.code.annotate(formula.describe(values_.size()));
      Sliced value = evaluate(formula.operations()[values_.size()]);
      values_.push_back(std::move(value));
    }
  }

  const Sliced& operator[](Formula::Ref ref) const { return values_[ref]; }
  Sliced reduced(Formula::Ref ref) { return values_[ref] = slicing_.reduced(values_[ref]); }

 private:
  Sliced evaluate(const Formula::Operation& operation) {
    if (operation.kind == Formula::Kind::constant) return slicing_.constant(operation.constant);
    if (operation.kind == Formula::Kind::add)
      return slicing_.add(values_[operation.a], values_[operation.b]);
    Sliced a = reduced(operation.a);
    switch (operation.kind) {
      case Formula::Kind::multiply:
        if (const Formula::Operation& other = formula_.operations()[operation.b];
            other.kind == Formula::Kind::constant)
          return slicing_.times(a, other.constant);
        return slicing_.multiply(a, reduced(operation.b));
      case Formula::Kind::shifts:
        return slicing_.shifts(a, operation.constant);
      case Formula::Kind::parity:
        return slicing_.parity(a, operation.constant);
      case Formula::Kind::either:
        return slicing_.either(a, reduced(operation.b));
      case Formula::Kind::unless_zero:
        return slicing_.unless_zero(a, reduced(operation.b));
      case Formula::Kind::square:
        for (int i = 0; i < operation.count; ++i) a = slicing_.square(slicing_.reduced(a));
        return a;
      default:
        throw std::logic_error("a sweep cannot apply this operation");
    }
  }

  Slicing& slicing_;
  const Formula& formula_;
  std::vector<Sliced> values_;
};

class SweepLowering {
 public:
  SweepLowering(Program& program, const Target& target, const MakeSlicing& make, const Sweep& sweep)
      : sweep_(sweep),
        operands_(sweep.operands),
        kernel_(program, target, make, operands_.size()),
        loop_(program, target, make, operands_.size()),
        held_(operands_.size()),
        arguments_{kernel_.groups} {
    std::ranges::copy(kernel_.addresses, back_inserter(arguments_));
  }

  void run() {
    read_before_loop();
    std::vector<Routine>& routines = loop_.code.program().routines;
    Routine loop = loop_.code.finish(sweep_.name + " loop", write_pass(), Routine::Kind::loop);
    routines.push_back(std::move(loop));
    write_after_loop(kernel_.code.call(routines.size() - 1, arguments_, 1).vectors);
    routines.push_back(kernel_.code.finish(sweep_.name, {}, Routine::Kind::kernel));
  }

 private:
  // Passes a vector of the kernel to the loop, and gives its name there.
  Value pass_in(Value argument) {
    arguments_.push_back(argument);
    return loop_.code.parameter(loop_.slicing->width);
  }

  void read_before_loop() {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      const std::size_t parts = operands_[i].reads.size();
      if (operands_[i].access == Access::uniform) {
        held_[i] = kernel_.load_uniform(kernel_.addresses[i], parts);
      } else if (operands_[i].access == Access::carried) {
        held_[i] = kernel_.load_packed(kernel_.addresses[i], parts).front();
      }
      for_each_vector(held_[i], [&](Value& vector) { vector = pass_in(vector); });
    }
  }

  std::vector<Evaluation> evaluate() {
    std::vector<std::vector<Parts>> read;
    std::size_t sets = 1;
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      const std::size_t parts = operands_[i].reads.size();
      if (parts > 0 && operands_[i].access == Access::packed) {
        read.push_back(loop_.load_packed(loop_.addresses[i], parts));
      } else {
        const bool is_sliced = operands_[i].access == Access::sliced;
        read.push_back({is_sliced ? loop_.load_sliced(loop_.addresses[i], parts) : held_[i]});
      }
      sets = std::max(sets, read.back().size());
    }
    std::vector<Evaluation> evaluations;
    for (std::size_t set = 0; set < sets; ++set) {
      std::vector<Sliced> inputs(sweep_.formula.operands() * sweep_.formula.parts());
      for (std::size_t i = 0; i < operands_.size(); ++i) {
        for (auto part = read[i][set % read[i].size()].begin();
             const Formula::Ref ref : operands_[i].reads)
          inputs[ref] = *part++;
      }
      evaluations.emplace_back(*loop_.slicing, sweep_.formula, std::move(inputs));
    }
    return evaluations;
  }

  // Gives the loop's results.
  std::vector<Value> write_pass() {
    std::vector<Evaluation> evaluations = evaluate();
    Slicing& slicing = *loop_.slicing;
    loop_.code.annotate("reduce and store");
    // All that is loaded is used before the first store, which may overwrite it.
    std::vector<std::vector<Value>> stored(operands_.size());
    std::vector<Value> results{loop_.groups};
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      const Access access = operands_[i].access;
      if (operands_[i].writes.empty() || access == Access::total) continue;
      std::vector<Parts> sets;
      for (Evaluation& values : evaluations) {
        Parts& set = sets.emplace_back();
        for (const Formula::Ref ref : operands_[i].writes)
          set.push_back(slicing.from_vectors(slicing.vectors_of(values.reduced(ref))));
      }
      if (access == Access::packed) stored[i] = slicing.pack(sets);
      if (access == Access::sliced)
        for_each_vector(sets[0], [&](Value vector) { stored[i].push_back(vector); });
      if (access == Access::carried) held_[i] = sets[0];
    }
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (operands_[i].access == Access::total) held_[i] = add_to_total(evaluations, operands_[i]);
      loop_.store(loop_.addresses[i], stored[i], is_by_lane(operands_[i]),
                  operands_[i].first_written * slicing.digit_masks().size());
      for_each_vector(held_[i], [&](Value vector) { results.push_back(vector); });
    }
    for (std::size_t i = 0; i < operands_.size(); ++i) results.push_back(advanced(i));
    return results;
  }

  // A total is reduced once, after the loop. It needs no lanes kept apart, so its columns have one
  // half.
  Parts add_to_total(std::span<const Evaluation> evaluations, const Sweep::Operand& operand) {
    Slicing& slicing = *loop_.slicing;
    Parts total;
    for (const Formula::Ref ref : operand.writes) {
      Sliced& part = total.emplace_back();
      for (const Evaluation& values : evaluations) part = slicing.add(part, values[ref]);
      for (Column& column : part.columns)
        column.halves = {slicing.sum({column.halves[0], column.halves[1]}), no_value};
    }
    for_each_vector(total, [&](Value& vector) {
      vector = slicing.sum({vector, pass_in(kernel_.slicing->repeated(0))});
    });
    return total;
  }

  [[nodiscard]] bool is_by_lane(const Sweep::Operand& operand) const {
    return operand.access != Access::sliced &&
           loop_.slicing->is_packed_by_lane(operand.writes.size());
  }

  Value advanced(std::size_t i) {
    const Sweep::Operand& operand = operands_[i];
    const std::size_t parts =
        std::max({operand.reads.size(), operand.writes.size(), operand.record_parts});
    if (parts == 0 || (operand.access != Access::packed && operand.access != Access::sliced))
      return loop_.addresses[i];
    const std::size_t stride = loop_.bytes(loop_.slicing->packed_vectors(parts));
    return loop_.code.emit(Op::advance, 0, {loop_.addresses[i]},
                           sweep_.runs_backward ? 0 - stride : stride);
  }

  void write_after_loop(std::span<const Value> results) {
    auto next = results.begin();
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      for_each_vector(held_[i], [&](Value& vector) { vector = *next++; });
      if (operands_[i].access == Access::total) kernel_.store_total(kernel_.addresses[i], held_[i]);
      if (operands_[i].access == Access::carried) {
        kernel_.store(kernel_.addresses[i], kernel_.slicing->pack({&held_[i], 1}),
                      is_by_lane(operands_[i]));
      }
    }
  }

  const Sweep& sweep_;
  const std::vector<Sweep::Operand>& operands_;
  Port kernel_;
  Port loop_;
  std::vector<Parts> held_;  // by operand: what stays in registers from pass to pass
  std::vector<Value> arguments_;
};

}  // namespace

Program lower(std::span<const Sweep> sweeps, const field::BinaryField& field, const Target& target,
              const SweepVariant& variant, int digit_bytes) {
  Program program;
  program.title = field.name() + " in lanes";
  SlicedSubroutines subroutines;
  const MakeSlicing make = [&](Builder& code) {
    return digit_bytes <= 2
               ? byte_slicing(code, field, digit_bytes)
               : word_slicing(code, field, variant, digit_bytes < word_bytes, subroutines);
  };
  for (const Sweep& sweep : sweeps) SweepLowering(program, target, make, sweep).run();
  // They are not scheduled: passes overlap in the core, and the order as written spills least.
  return program;
}

}  // namespace gfjit::jit
