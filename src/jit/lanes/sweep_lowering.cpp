// A sweep is a kernel that reads what is uniform or carried, calls the loop, and writes what is
// carried or totalled. For a partial group there is no loop, and the kernel makes the one pass.
#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "jit/ir/loop_registers.hpp"
#include "jit/ir/scheduler.hpp"
#include "jit/ir/sum_fusion.hpp"
#include "jit/lanes/sweep.hpp"
#include "jit/lanes/sweep_evaluation.hpp"
#include "jit/lanes/sweep_port.hpp"

namespace gfjit::jit {
namespace {

using field::Formula;
using Access = Sweep::Access;
using Refs = std::vector<Formula::Ref>;

bool is_array(const Sweep::Operand& operand) {
  return operand.access == Access::packed || operand.access == Access::sliced;
}

// What a pass computes for an operand that is written, and what is then left to do.
struct Written {
  Refs parts;                           // none, if the summands are all
  std::vector<std::size_t> summands{};  // packed operands, which are added as they lie in memory
  int squarings = 0;                    // of a total, since a sum of squares is the sum's square
};

class SweepLowering {
 public:
  SweepLowering(Program& program, const Target& target, const MakeSlicing& make, int digit_bytes,
                const Sweep& sweep)
      : sweep_(sweep),
        operands_(sweep.operands),
        operations_(sweep.formula.operations()),
        kernel_(program, target, make, digit_bytes),
        loop_(program, target, make, digit_bytes),
        pass_(has_loop() ? loop_ : kernel_),
        slicing_(*pass_.slicing),
        sources_(operations_.size()),
        users_(operations_.size()),
        read_(operands_.size()),
        kept_(operands_.size()) {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      for (std::size_t part = 0; const Formula::Ref ref : operands_[i].reads)
        sources_[ref] = {i, part++};
      for (const Formula::Ref ref : operands_[i].writes) ++users_[ref];
    }
    for (const Formula::Operation& operation : operations_)
      operation.for_each_operand([&](Formula::Ref operand) { ++users_[operand]; });
    for (const Sweep::Operand& operand : operands_) written_.push_back(plan_writing(operand));
  }

  void run() {
    declare_parameters();
    write_pass();
    if (has_loop()) call_loop();
    for (std::size_t i = 0; i < operands_.size(); ++i) write_after_loop(i);
    kernel_.code.program().routines.push_back(
        kernel_.code.finish(sweep_.name, {}, Routine::Kind::kernel));
  }

 private:
  // Where an input comes from.
  struct Source {
    std::size_t operand = SIZE_MAX;
    std::size_t part = 0;
  };
  // Of one class of register: what the kernel passes to the loop, and a pass to the next.
  struct Passed {
    std::vector<Value> arguments;
    std::vector<Value> results;
  };

  [[nodiscard]] bool has_loop() const { return sweep_.form != Sweep::Form::partial; }

  [[nodiscard]] std::optional<std::size_t> packed_operand(const Refs& parts) const {
    const std::size_t operand = sources_[parts[0]].operand;
    const bool is_one = operand != SIZE_MAX && operands_[operand].access == Access::packed &&
                        operands_[operand].reads == parts;
    return is_one ? std::optional(operand) : std::nullopt;
  }

  // One operand of each part's operation, if all are of this kind.
  [[nodiscard]] Refs operands_of(Refs parts, Formula::Kind kind,
                                 Formula::Ref Formula::Operation::*side) const {
    for (Formula::Ref& part : parts) {
      if (operations_[part].kind != kind) return {};
      part = operations_[part].*side;
    }
    return parts;
  }

  [[nodiscard]] Written plan_writing(const Sweep::Operand& operand) const {
    Written plan{operand.writes};
    if (!slicing_.has_bitwise_sums()) return plan;
    if (operand.access == Access::total && plan.parts.size() == 1) {
      if (const Formula::Operation& last = operations_[plan.parts[0]];
          last.kind == Formula::Kind::square)
        return {{last.a}, {}, last.count};
    }
    // What something else needs too would otherwise be reduced twice.
    const auto is_private = [&](Formula::Ref ref) {
      return users_[ref] == 1 || sources_[ref].operand != SIZE_MAX;
    };
    while (operand.access == Access::packed && !plan.parts.empty() &&
           std::ranges::all_of(plan.parts, is_private)) {
      Refs rest = operands_of(plan.parts, Formula::Kind::add, &Formula::Operation::a);
      Refs summand = operands_of(plan.parts, Formula::Kind::add, &Formula::Operation::b);
      if (rest.empty()) summand = plan.parts;
      if (!rest.empty() && !packed_operand(summand)) std::swap(rest, summand);
      const std::optional<std::size_t> packed = packed_operand(summand);
      if (!packed) break;
      plan.summands.push_back(*packed);
      plan.parts = std::move(rest);
    }
    return plan;
  }

  // Passes a value of the kernel to the loop, and gives its name there.
  Value pass_in(Value argument) {
    if (!has_loop()) return argument;
    const int width = kernel_.code.width(argument) == 0 ? 0 : slicing_.width;
    Passed& passed = width == 0 ? integers_ : vectors_;
    passed.arguments.push_back(argument);
    passed.results.push_back(loop_.code.parameter(width));
    return passed.results.back();
  }

  // The same for what no pass changes, each vector once.
  Sliced shared_with_loop(Sliced value) {
    value.for_each_vector([&](Value& vector) {
      const auto [known, is_new] = shared_.try_emplace(vector);
      if (is_new) known->second = pass_in(vector);
      vector = known->second;
    });
    return value;
  }

  // As pass_in, for an integer that grows by the stride from pass to pass.
  Value advancing(Value first, std::size_t stride) {
    strides_.emplace(integers_.results.size(), sweep_.runs_backward ? 0 - stride : stride);
    return pass_in(first);
  }

  [[nodiscard]] std::size_t stride_of(const Sweep::Operand& operand) const {
    const std::size_t parts =
        std::max({operand.reads.size(), operand.writes.size(), operand.record_parts});
    if (parts == 0 || !is_array(operand)) return 0;
    return operand.is_residue ? pass_.bytes_of_residues()
                              : pass_.bytes(slicing_.packed_vectors(parts));
  }

  // Arrays with the same stride share an offset. A few have their starts in registers, and more
  // stay in their tables. Where an address cannot have an index, the few advance themselves.
  void declare_parameters() {
    Builder& code = kernel_.code;
    const bool has_tables = sweep_.form != Sweep::Form::addresses;
    if (has_tables) tables_ = code.integer_parameters<2>();
    const Value extent = code.parameter(0);
    for (std::size_t i = 0; !has_tables && i < operands_.size(); ++i)
      given_.push_back(code.parameter(0));
    pass_tables_ = tables_;
    if (!has_loop()) {
      for (const Sweep::Operand& operand : operands_)
        offsets_[stride_of(operand)] = code.load(0, extent, offsetof(PartialGroup, offset));
      for (std::size_t i = 0; i < PartialGroup().masks.size(); ++i)
        kernel_.masks.push_back(
            code.load(0, extent, offsetof(PartialGroup, masks) + i * word_bytes));
      return;
    }
    pass_in(extent);
    std::size_t arrays = 0;
    for (const Sweep::Operand& operand : operands_) {
      if (stride_of(operand) == 0) continue;
      offsets_[stride_of(operand)] = no_value;
      ++arrays;
    }
    const bool are_few = !has_tables || arrays + offsets_.size() < integers_passed_in_registers;
    const bool has_offsets =
        !are_few || (code.target().has_long_addresses() && arrays > offsets_.size() &&
                     arrays + offsets_.size() < integers_passed_in_registers);
    for (auto& [stride, offset] : offsets_) {
      if (has_offsets) offset = advancing(code.emit(Op::integer, 0, {}, 0), stride);
    }
    for (Value& table : pass_tables_) table = are_few ? no_value : pass_in(table);
    for (std::size_t i = 0; are_few && i < operands_.size(); ++i) {
      const std::size_t stride = stride_of(operands_[i]);
      starts_.push_back(stride == 0   ? no_value
                        : has_offsets ? pass_in(start_of(i))
                                      : advancing(start_of(i), stride));
    }
  }

  Value entry_of(Builder& code, std::span<const Value, 2> tables, std::size_t i) const {
    return code.load(0, tables[operands_[i].writes.empty() ? 1 : 0],
                     operands_[i].entry * sizeof(void*));
  }
  // In the kernel.
  Value start_of(std::size_t i) {
    return given_.empty() ? entry_of(kernel_.code, tables_, i) : given_[i];
  }
  // Of an array's group, in the pass.
  GroupAddress address_of(std::size_t i) {
    const Value start = starts_.empty() ? entry_of(pass_.code, pass_tables_, i) : starts_[i];
    const Value offset = offsets_.at(stride_of(operands_[i]));
    if (offset == no_value || (has_loop() && pass_.code.target().has_long_addresses()))
      return {start, offset};
    return {pass_.code.emit(Op::word_add, 0, {offset, start})};
  }

  Sliced uniform(const Source& source) {
    const std::size_t parts = operands_[source.operand].reads.size();
    return kernel_.load_uniform(start_of(source.operand), parts,
                                operands_[source.operand].is_residue)[source.part];
  }

  Sliced read(const Source& source, std::size_t set) {
    const std::size_t i = source.operand;
    const std::size_t parts = operands_[i].reads.size();
    if (operands_[i].access == Access::uniform) return shared_with_loop(uniform(source));
    if (read_[i].empty() && operands_[i].is_residue)
      read_[i] = pass_.load_residues(address_of(i), parts);
    if (read_[i].empty() && operands_[i].access == Access::packed)
      read_[i] = slicing_.unpack(pass_.load_packed(address_of(i), parts), parts);
    if (read_[i].empty()) read_[i] = {pass_.load_sliced(address_of(i), parts)};
    return read_[i][set][source.part];
  }

  std::optional<Sliced> prepared(const Source& source) {
    if (source.operand == SIZE_MAX || operands_[source.operand].access != Access::uniform)
      return std::nullopt;
    return shared_with_loop(kernel_.slicing->prepare(uniform(source)));
  }

  // These are the loop's first vectors.
  void read_carried() {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (operands_[i].access != Access::carried) continue;
      const std::size_t parts = operands_[i].reads.size();
      read_[i] = kernel_.slicing->unpack(kernel_.load_packed({start_of(i)}, parts), parts);
      for (Parts& set : read_[i]) {
        for (Sliced& part : set) {
          std::vector<Value> vectors = kernel_.slicing->vectors_of(part);
          for (Value& vector : vectors) vector = pass_in(vector);
          part = slicing_.from_vectors(vectors);
        }
      }
    }
  }

  std::vector<Evaluation> evaluate() {
    std::vector<bool> is_needed(operations_.size());
    for (const Written& written : written_) {
      for (const Formula::Ref ref : written.parts) is_needed[ref] = true;
    }
    for (Formula::Ref ref = operations_.size(); ref-- > 0;) {
      if (is_needed[ref])
        operations_[ref].for_each_operand([&](Formula::Ref operand) { is_needed[operand] = true; });
    }
    std::vector<Evaluation> evaluations;
    for (std::size_t set = 0; set < slicing_.sets(); ++set) {
      evaluations.emplace_back(
          slicing_, sweep_.formula, is_needed,
          Evaluation::Inputs{[this, set](Formula::Ref ref) { return read(sources_[ref], set); },
                             [this](Formula::Ref ref) { return prepared(sources_[ref]); }});
      // To finish a set before the next begins mixes the kinds of work in the core.
      for (std::size_t i = 0; slicing_.sets() > 1 && i < operands_.size(); ++i) {
        if (operands_[i].access == Access::total) continue;
        for (const Formula::Ref ref : written_[i].parts) evaluations.back().reduced(ref);
      }
    }
    return evaluations;
  }

  // As they are to lie in memory, or in the registers that carry them.
  std::vector<Value> vectors_to_write(std::span<Evaluation> evaluations, std::size_t i) {
    std::vector<Parts> sets;
    for (Evaluation& values : evaluations) {
      Parts& set = sets.emplace_back();
      for (const Formula::Ref ref : written_[i].parts) set.push_back(values.reduced(ref));
    }
    std::vector<Value> vectors;
    if (operands_[i].access != Access::packed) {
      for (const Parts& set : sets) {
        for (const Sliced& part : set)
          std::ranges::copy(slicing_.vectors_of(part), back_inserter(vectors));
      }
      return vectors;
    }
    const std::size_t parts = operands_[i].writes.size();
    std::vector<std::vector<Value>> terms;
    if (!written_[i].parts.empty()) terms.push_back(slicing_.pack(sets));
    for (const std::size_t summand : written_[i].summands)
      terms.push_back(pass_.load_packed(address_of(summand), parts));
    while (vectors.size() < terms[0].size()) {
      std::vector<Value> column(terms.size());
      for (std::size_t k = 0; k < terms.size(); ++k) column[k] = terms[k][vectors.size()];
      vectors.push_back(slicing_.or_zero(slicing_.sum(std::move(column))));
    }
    return vectors;
  }

  // A total is reduced once, after the loop. It needs no lanes kept apart, so its columns have one
  // half. In place of each vector it keeps the position of the loop's result.
  void add_to_total(std::span<Evaluation> evaluations, std::size_t i) {
    const auto accumulate = [&](Value vector, Value other = no_value) {
      if (!has_loop() || (vector == no_value && other == no_value))
        return slicing_.accumulate({vector, other});
      const Value before = pass_in(kernel_.slicing->repeated(0));
      vectors_.results.back() = slicing_.accumulate({vector, other, before});
      return static_cast<Value>(vectors_.results.size() - 1);
    };
    for (const Formula::Ref ref : written_[i].parts) {
      Sliced part;
      for (Evaluation& values : evaluations) part = slicing_.add(part, values[ref]);
      part = slicing_.summable(part);
      std::vector<Column> columns = std::exchange(part.columns, {});
      part.for_each_vector([&](Value& vector) { vector = accumulate(vector); });
      for (const auto& [halves, bits] : columns)
        part.columns.push_back({{accumulate(halves[0], halves[1]), no_value}, bits});
      kept_[i].push_back(std::move(part));
    }
  }

  void write_pass() {
    read_carried();
    std::vector<Evaluation> evaluations = evaluate();
    pass_.code.annotate("reduce and store");
    // All that is loaded is used before the first store, which may overwrite it.
    std::vector<std::vector<Value>> stored(operands_.size());
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (!operands_[i].writes.empty() && operands_[i].access != Access::total)
        stored[i] = vectors_to_write(evaluations, i);
    }
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (operands_[i].access == Access::total) add_to_total(evaluations, i);
    }
    for (std::size_t i = 0, carried = 0; i < operands_.size(); ++i) {
      const Sweep::Operand& operand = operands_[i];
      if (stored[i].empty()) continue;
      if (operand.access == Access::packed)
        pass_.store_packed(address_of(i), operand.writes.size(), stored[i]);
      if (operand.access == Access::sliced)
        pass_.store_sliced(address_of(i), operand.first_written, stored[i]);
      if (operand.access != Access::carried) continue;
      for (const Parts& set : read_[i]) std::ranges::copy(set, back_inserter(kept_[i]));
      for (auto next = stored[i].begin(); Sliced & part : kept_[i]) {
        part.for_each_vector([&](Value& vector) {
          vectors_.results[carried] = *next++;
          vector = static_cast<Value>(carried++);
        });
      }
    }
  }

  void call_loop() {
    for (const auto& [position, stride] : strides_) {
      Value& pointer = integers_.results[position];
      pointer = loop_.code.emit(Op::advance, 0, {pointer}, stride);
    }
    std::ranges::copy(vectors_.results, back_inserter(integers_.results));
    Routine loop = loop_.code.finish(sweep_.name + " loop", integers_.results, Routine::Kind::loop);
    if (loop_.code.target().has_xor3()) fuse_sums(loop);
    // Reductions modulo p are long chains. In a binary field the order as written spills least,
    // and the passes overlap in the core.
    if (!slicing_.has_bitwise_sums()) schedule(loop, loop_.code.target());
    const std::vector<std::size_t> positions =
        keep_in_registers(loop, kernel_.code, vectors_.arguments);
    std::vector<Routine>& routines = kernel_.code.program().routines;
    routines.push_back(std::move(loop));
    std::ranges::copy(vectors_.arguments, back_inserter(integers_.arguments));
    const std::vector<Value> results =
        kernel_.code.call(routines.size() - 1, integers_.arguments, 1).vectors;
    for (Parts& parts : kept_) {
      for (Sliced& part : parts)
        part.for_each_vector([&](Value& vector) { vector = results[positions[vector]]; });
    }
  }

  void write_after_loop(std::size_t i) {
    Slicing& slicing = *kernel_.slicing;
    Parts& parts = kept_[i];
    if (written_[i].squarings > 0)
      parts[0] = slicing.square(slicing.reduced(parts[0]), written_[i].squarings);
    if (operands_[i].access == Access::total) kernel_.store_total(start_of(i), parts);
    if (operands_[i].access != Access::carried) return;
    std::vector<Parts> sets = read_[i];
    for (auto next = parts.begin(); Parts & set : sets) {
      for (Sliced& part : set) part = *next++;
    }
    kernel_.store_packed({start_of(i)}, sets[0].size(), slicing.pack(sets));
  }

  const Sweep& sweep_;
  const std::vector<Sweep::Operand>& operands_;
  const std::vector<Formula::Operation>& operations_;
  Port kernel_;
  Port loop_;
  Port& pass_;
  Slicing& slicing_;             // the pass's
  std::vector<Source> sources_;  // by value
  std::vector<int> users_;       // likewise
  // By operand:
  std::vector<Written> written_;
  std::vector<std::vector<Parts>> read_;
  std::vector<Parts> kept_;    // what the loop leaves for the kernel to write
  std::vector<Value> given_;   // its address, where there are no tables
  std::vector<Value> starts_;  // in the pass, unless they stay in the tables

  std::array<Value, 2> tables_{};  // outputs, inputs
  std::array<Value, 2> pass_tables_{};
  std::map<std::size_t, Value> offsets_;  // by stride
  Passed integers_;
  Passed vectors_;
  std::map<std::size_t, std::size_t> strides_;  // by the integer's position
  std::map<Value, Value> shared_;               // the kernel's vectors, as the loop knows them
};

}  // namespace

Program lower(std::span<const Sweep> sweeps, const field::BinaryField& field, const Target& target,
              const SweepVariant& variant, int digit_bytes) {
  Program program;
  program.title = field.name() + " in lanes";
  SharedSlicing shared;
  for (const Sweep& sweep : sweeps) {
    const bool stays = can_stay_in_lane(sweep, field, target, variant);
    const MakeSlicing make = [&](Builder& code) {
      if (has_byte_lanes(digit_bytes)) return byte_slicing(code, field, digit_bytes, shared);
      return stays ? lane_slicing(code, field, variant.vector_bytes)
                   : word_slicing(code, field, variant, digit_bytes < word_bytes, shared);
    };
    SweepLowering(program, target, make, digit_bytes, sweep).run();
  }
  return program;
}

Program lower(std::span<const Sweep> sweeps, const field::Oef& field, const Target& target,
              const ResidueVariant& variant, int digit_bytes) {
  Program program;
  program.title = field.name() + " in lanes";
  for (const Sweep& sweep : sweeps) {
    const MakeSlicing make = [&](Builder& code) {
      return residue_slicing(code, field, variant, digit_bytes, sweep);
    };
    SweepLowering(program, target, make, digit_bytes, sweep).run();
  }
  return program;
}

}  // namespace gfjit::jit
