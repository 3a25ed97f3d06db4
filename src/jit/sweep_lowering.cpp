// A sweep is a kernel that reads what is uniform or carried, calls the loop, and writes what is
// carried or totalled.
#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include "jit/slicing.hpp"
#include "jit/sweep.hpp"

namespace gfjit::jit {
namespace {

using field::Formula;
using Access = Sweep::Access;
using MakeSlicing = std::function<std::unique_ptr<Slicing>(Builder&)>;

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

// One routine's view of memory.
class Port {
 public:
  Port(Program& program, const Target& target, const MakeSlicing& make, std::size_t operands)
      : code(program, target), slicing(make(code)), groups(code.parameter(0)), addresses(operands) {
    for (Value& address : addresses) address = code.parameter(0);
  }

  [[nodiscard]] std::size_t bytes(std::size_t vectors) const {
    return vectors * static_cast<std::size_t>(slicing->width);
  }

  std::vector<Parts> load_packed(Value address, std::size_t parts) {
    const int width = slicing->width;
    const std::size_t count = slicing->packed_vectors(parts);
    std::vector<Value> vectors;
    for (std::size_t i = 0; i < count; ++i) {
      if (!slicing->is_packed_by_lane(parts)) {
        vectors.push_back(code.load_unaligned(width, address, bytes(i)));
        continue;
      }
      Value vector = code.load_unaligned(lane_bytes, address, i * lane_bytes);
      for (std::size_t lane = 1; lane * lane_bytes < bytes(1); ++lane) {
        vector = code.emit(
            Op::insert_lane, width,
            {vector, code.load_unaligned(lane_bytes, address, (lane * count + i) * lane_bytes)},
            lane);
      }
      vectors.push_back(vector);
    }
    return slicing->unpack(vectors, parts);
  }

  // In rising order of address.
  void store(Value address, std::span<const Value> vectors, bool is_by_lane) {
    for (int lane = 0; lane < (is_by_lane ? slicing->width / lane_bytes : 1); ++lane) {
      for (std::size_t i = 0; i < vectors.size(); ++i) {
        const std::size_t piece = static_cast<std::size_t>(lane) * vectors.size() + i;
        if (is_by_lane) {
          code.store_lane(address, piece * lane_bytes, vectors[i], lane);
        } else {
          code.store(slicing->width, address, bytes(i), vectors[i]);
        }
      }
    }
  }

  Parts load_sliced(Value address, std::size_t parts) {
    std::vector<Value> vectors(slicing->digit_masks().size());
    Parts set;
    for (std::size_t i = 0; set.size() < parts; set.push_back(slicing->from_vectors(vectors))) {
      for (Value& vector : vectors) vector = code.load(slicing->width, address, bytes(i++));
    }
    return set;
  }

  Parts load_uniform(Value address, std::size_t parts) {
    std::vector<Value> words(static_cast<std::size_t>(slicing->field.words()));
    Parts set;
    for (std::size_t i = 0; set.size() < parts; set.push_back(slicing->prepare(words))) {
      for (Value& word : words) {
        word = code.load(word_bytes, address, i++ * word_bytes);
        word = code.target().isa == Isa::sse
                   ? code.emit(Op::select_words, lane_bytes, {word, word})
                   : code.emit(Op::broadcast_word, slicing->width, {word});
      }
    }
    return set;
  }

  void store_total(Value address, const Parts& total) {
    std::vector<Value> words;
    for (const Sliced& part : total) {
      for (const Value word : slicing->in_words(slicing->reduced(part)))
        words.push_back(across(word));
    }
    for (std::size_t i = 0; i < words.size(); ++i)
      code.store(word_bytes, address, i * word_bytes, words[i]);
  }

  Builder code;
  std::unique_ptr<Slicing> slicing;
  Value groups;
  std::vector<Value> addresses;

 private:
  // The sum of a vector's words, in its low one.
  Value across(Value vector) {
    for (int width = slicing->width; width > lane_bytes; width /= 2) {
      const auto other_half = [&](int i) {
        return i % word_bytes == 0 ? (i ^ width / 2) / word_bytes : 0;
      };
      const Value swapped =
          code.target().has_full_permutes()
              ? code.emit(Op::permute_words, width, {code.constant(width, other_half), vector})
              : code.emit(Op::swap_lanes, width, {vector});
      vector = code.sum(vector, swapped, width / 2);
    }
    return code.sum(vector, code.emit(Op::select_words, lane_bytes, {vector, vector}, 1),
                    lane_bytes);
  }
};

// The values of a formula on one set of elements. Each is reduced only when it must be.
class Evaluation {
 public:
  Evaluation(Slicing& slicing, const Formula& formula, std::vector<Sliced> inputs)
      : slicing_(slicing), values_(std::move(inputs)) {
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
        return slicing_.multiply(a, reduced(operation.b));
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
    write_after_loop(kernel_.code.call(routines.size() - 1, arguments_, 1));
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
      loop_.store(loop_.addresses[i], stored[i], is_by_lane(operands_[i]));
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
    const std::size_t parts = std::max(operand.reads.size(), operand.writes.size());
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
