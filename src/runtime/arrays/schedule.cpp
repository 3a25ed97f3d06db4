#include "runtime/arrays/schedule.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <string>
#include <utility>

#include "field/formula/scratch_places.hpp"

namespace gfjit::runtime {
namespace {

using field::ArrayFormula;

// A value also takes an entry of the table, so it counts as at least this many bytes.
constexpr std::size_t least_value_bytes = 16;
// Where steps share no temporary, they still share their inputs, which should stay in cache.
constexpr std::size_t most_block_bytes = 4096;
constexpr std::size_t most_group_rows = 64;
constexpr unsigned most_barriers_in_section = 8;

class StepCutter {
 public:
  StepCutter(const ArrayFormula& formula, const Schedule::Cuts& cuts, Schedule& schedule)
      : formula_(formula),
        nodes_(formula.nodes),
        cuts_(cuts),
        schedule_(schedule),
        facts_(nodes_.size()) {}

  void run() {
    find_stages();
    gather_steps();
    attach_outputs();
    for (std::size_t i = 0; i < steps_.size(); ++i) find_reads(i);
    for (std::size_t i = 0; i < steps_.size(); ++i) place_values(i);
    const auto first_by_row = steps_.begin() + static_cast<std::ptrdiff_t>(uniform_steps_);
    schedule_.once.assign(make_move_iterator(steps_.begin()), make_move_iterator(first_by_row));
    schedule_.steps.assign(make_move_iterator(first_by_row), make_move_iterator(steps_.end()));
  }

 private:
  using Kind = ArrayFormula::Kind;
  using Ref = ArrayFormula::Ref;
  static constexpr std::size_t never = SIZE_MAX;

  struct Facts {
    bool is_array = false;
    bool is_joined = false;      // to the sum that reads it
    std::size_t depth = 0;       // the first stage that follows the barriers that it waits for
    std::size_t latest = never;  // the last stage of its section
    std::size_t stage = never;   // the first that needs it
    std::size_t users = 0;
    std::size_t step = never;         // that makes it
    std::size_t last_reader = never;  // a later step
    std::uint32_t entry = ArrayPlace::no_entry;
  };

  [[nodiscard]] bool has_segments() const { return cuts_.stands_alone != nullptr; }
  // A barrier is a step of its own, which ends a stage.
  [[nodiscard]] bool is_barrier(Ref ref) const {
    return facts_[ref].is_array &&
           (has_segments() ? cuts_.stands_alone(nodes_[ref]) : nodes_[ref].kind == Kind::invert);
  }
  [[nodiscard]] bool is_input_array(Ref ref) const {
    return nodes_[ref].kind == Kind::input && facts_[ref].is_array;
  }
  [[nodiscard]] std::size_t stage_of(const ArrayFormula::Operand& output) const {
    if (formula_.is_matrix) return output.band;
    return output.is_array() ? last_stage_ : std::min(last_stage_, facts_[output.value].latest);
  }

  // Each barrier comes as early as it can, and all else as late as it can, so that few values wait
  // in memory. To bound their number, the nodes are cut into sections in the order of the text, and
  // a section is finished before the next begins.
  void find_stages() {
    std::size_t first_stage = 0;  // of the section
    std::size_t barriers = 0;
    std::size_t operations = 0;
    for (Ref ref = 0, first = 0; ref < nodes_.size(); ++ref) {
      Facts& own = facts_[ref];
      own.is_array =
          nodes_[ref].kind == Kind::input && formula_.inputs[nodes_[ref].number].is_array();
      nodes_[ref].for_each_operand([&](Ref operand) {
        own.is_array = own.is_array || facts_[operand].is_array;
        own.depth = std::max(own.depth, facts_[operand].depth);
      });
      if (!own.is_array || nodes_[ref].is_leaf()) continue;
      const bool is_full = operations == cuts_.most_nodes;
      if (is_full || (is_barrier(ref) && barriers == most_barriers_in_section)) {
        for (; first < ref; ++first) facts_[first].stage = facts_[first].latest = last_stage_;
        first_stage = is_full ? ++last_stage_ : last_stage_;
        barriers = 0;
        if (is_full) operations = 0;
      }
      ++operations;
      if (!is_barrier(ref)) continue;
      ++barriers;
      own.depth = std::max(own.depth, first_stage) + 1;
      last_stage_ = std::max(last_stage_, own.depth);
    }
    for (const ArrayFormula::Operand& output : formula_.outputs)
      last_stage_ = std::max<std::size_t>(last_stage_, output.band);
    const auto need = [&](Ref ref, std::size_t stage) {
      facts_[ref].stage = std::min(facts_[ref].stage, stage);
      ++facts_[ref].users;
    };
    for (const ArrayFormula::Operand& output : formula_.outputs)
      need(output.value, stage_of(output));
    for (auto ref = static_cast<Ref>(nodes_.size()); ref-- > 0;) {
      Facts& own = facts_[ref];
      if (own.users == 0) continue;
      if (is_barrier(ref)) own.stage = own.depth - 1;
      nodes_[ref].for_each_operand([&](Ref operand) { need(operand, own.stage); });
    }
  }

  void add_step(ArrayStep::Kind kind, std::vector<Ref> nodes) {
    for (const Ref ref : nodes) facts_[ref].step = steps_.size();
    steps_.push_back({kind, std::move(nodes)});
  }

  // A product that only one sum reads is part of that sum's step.
  void add_calls(std::span<const Ref> nodes) {
    const auto is_private = [&](Ref ref, Ref sum) {
      return nodes_[ref].kind == Kind::multiply && facts_[ref].users == 1 &&
             facts_[ref].is_array == facts_[sum].is_array;
    };
    for (const Ref ref : nodes) {
      const auto [kind, a, b, number] = nodes_[ref];
      if (kind != Kind::add) continue;
      if (is_private(a, ref) || is_private(b, ref))
        facts_[is_private(a, ref) && (a > b || !is_private(b, ref)) ? a : b].is_joined = true;
    }
    for (const Ref ref : nodes) {
      const auto [kind, a, b, number] = nodes_[ref];
      if (kind == Kind::add && (facts_[a].is_joined || facts_[b].is_joined)) {
        add_step(ArrayStep::Kind::multiply, {facts_[a].is_joined ? a : b, ref});
      } else if (!facts_[ref].is_joined) {
        add_step(kind == Kind::multiply ? ArrayStep::Kind::multiply : ArrayStep::Kind::other,
                 {ref});
      }
    }
  }

  void gather_steps() {
    std::vector<Ref> uniform;
    std::vector<std::array<std::vector<Ref>, 2>> stages(last_stage_ + 1);  // the rest, the barriers
    for (Ref ref = 0; ref < nodes_.size(); ++ref) {
      if (facts_[ref].users == 0 || nodes_[ref].is_leaf()) continue;
      (facts_[ref].is_array ? stages[facts_[ref].stage][is_barrier(ref) ? 1 : 0] : uniform)
          .push_back(ref);
    }
    add_calls(uniform);
    uniform_steps_ = steps_.size();
    for (auto& [rest, barriers] : stages) {
      segments_.push_back(steps_.size());
      if (has_segments()) {
        add_step(ArrayStep::Kind::segment, std::move(rest));
      } else {
        add_calls(rest);
      }
      for (const Ref ref : barriers)
        add_step(
            nodes_[ref].kind == Kind::invert ? ArrayStep::Kind::invert : ArrayStep::Kind::other,
            {ref});
    }
  }

  [[nodiscard]] ArrayPlace output_place(std::size_t index) const {
    const ArrayFormula::Operand& output = formula_.outputs[index];
    return {output.value, static_cast<std::uint32_t>(index),
            static_cast<std::uint32_t>(formula_.words), output.is_array()};
  }

  // An output may be an input, so none is stored before the last step that reads an input array.
  [[nodiscard]] std::size_t first_storing_step() const {
    std::size_t first = 0;
    if (formula_.is_matrix) return first;
    for (const ArrayFormula::Operand& output : formula_.outputs) {
      if (is_input_array(output.value)) return never;
    }
    for (Ref ref = 0; ref < nodes_.size(); ++ref) {
      if (facts_[ref].users == 0) continue;
      nodes_[ref].for_each_operand([&](Ref operand) {
        if (is_input_array(operand)) first = std::max(first, facts_[ref].step);
      });
    }
    return first;
  }

  // A step of one operation stores its own output where it may. Otherwise a segment does, or
  // without those a step of its own.
  void attach_outputs() {
    const std::size_t first = first_storing_step();
    std::vector<std::size_t> left;
    for (std::size_t i = 0; i < formula_.outputs.size(); ++i) {
      const ArrayFormula::Operand& output = formula_.outputs[i];
      const Facts& own = facts_[output.value];
      if (output.is_array() && own.is_array && own.step != never && own.step >= first &&
          own.users == 1 && steps_[own.step].kind != ArrayStep::Kind::segment) {
        steps_[own.step].writes.push_back(output_place(i));
      } else if (has_segments()) {
        steps_[segments_[stage_of(output)]].writes.push_back(output_place(i));
      } else if (!output.is_array() && own.is_array && own.users == 1 &&
                 nodes_[output.value].kind == Kind::multiply) {
        steps_[own.step].kind = ArrayStep::Kind::total;
        steps_[own.step].writes = {output_place(i)};
      } else if (!output.is_array()) {
        steps_.push_back({.kind = ArrayStep::Kind::total, .writes = {output_place(i)}});
      } else {
        left.push_back(i);
      }
    }
    for (const std::size_t i : left) {
      const Ref value = formula_.outputs[i].value;
      if (!formula_.is_matrix && is_input_array(value) && facts_[value].step == never)
        add_step(ArrayStep::Kind::copy, {value});
    }
    for (const std::size_t i : left)
      steps_.push_back({.kind = ArrayStep::Kind::copy, .writes = {output_place(i)}});
  }

  void find_reads(std::size_t index) {
    ArrayStep& step = steps_[index];
    const bool is_segment = step.kind == ArrayStep::Kind::segment;
    const auto read = [&](Ref ref) {
      Facts& own = facts_[ref];
      if (own.step == index && !nodes_[ref].is_leaf()) return;
      if (is_segment && (own.last_reader == index || nodes_[ref].kind == Kind::constant)) return;
      own.last_reader = index;
      step.reads.push_back({ref});
    };
    for (const Ref ref : step.nodes) {
      if (nodes_[ref].is_leaf()) read(ref);
      nodes_[ref].for_each_operand(read);
    }
    for (const ArrayPlace& output : step.writes) {
      if (is_segment || step.nodes.empty()) read(output.value);
    }
  }

  [[nodiscard]] std::uint32_t first_temporary() const {
    return static_cast<std::uint32_t>(formula_.outputs.size() + formula_.inputs.size());
  }

  // A step reads a row before it writes that, so it may write where it reads a value for the last
  // time.
  void place_values(std::size_t index) {
    ArrayStep& step = steps_[index];
    const auto words = static_cast<std::uint32_t>(formula_.words);
    for (ArrayPlace& place : step.reads) {
      const ArrayFormula::Node& node = nodes_[place.value];
      const Facts& own = facts_[place.value];
      place = {place.value, own.entry, words, own.is_array};
      if (node.kind != Kind::input || own.entry != ArrayPlace::no_entry) continue;
      place.entry = static_cast<std::uint32_t>(formula_.outputs.size()) + node.number;
      if (formula_.inputs[node.number].is_base) place.digits = 1;
    }
    for (const ArrayPlace& place : step.reads) {
      Facts& own = facts_[place.value];
      // Every block needs what is uniform.
      const bool dies = own.last_reader == index && (own.is_array || index < uniform_steps_);
      if (dies && own.entry != ArrayPlace::no_entry)
        vacant_[own.is_array ? 1 : 0].push_back(std::exchange(own.entry, ArrayPlace::no_entry));
    }
    for (const Ref ref : step.nodes) {
      Facts& own = facts_[ref];
      if (own.last_reader == never) continue;
      std::vector<std::uint32_t>& vacant = vacant_[own.is_array ? 1 : 0];
      if (vacant.empty()) {
        vacant.push_back(first_temporary() +
                         static_cast<std::uint32_t>(schedule_.temporaries.size()));
        schedule_.temporaries.push_back(own.is_array);
      }
      own.entry = vacant.back();
      vacant.pop_back();
      step.writes.push_back({ref, own.entry, words, own.is_array});
    }
  }

  const ArrayFormula& formula_;
  const std::vector<ArrayFormula::Node>& nodes_;
  const Schedule::Cuts& cuts_;
  Schedule& schedule_;
  std::vector<Facts> facts_;  // by node
  std::size_t last_stage_ = 0;
  std::vector<ArrayStep> steps_;
  std::size_t uniform_steps_ = 0;
  std::vector<std::size_t> segments_;                 // the first step of each stage
  std::array<std::vector<std::uint32_t>, 2> vacant_;  // entries: of uniforms, of arrays
};

// A temporary may be both read and written.
void list_arrays(ArrayStep& segment) {
  std::vector<ArrayPlace>& arrays = segment.arrays;
  const auto is_among = [](const std::vector<ArrayPlace>& places, const ArrayPlace& place) {
    return std::ranges::find(places, place.entry, &ArrayPlace::entry) != places.end();
  };
  std::ranges::copy_if(segment.reads, back_inserter(arrays), &ArrayPlace::is_array);
  const auto written = std::ranges::partition(
      arrays, [&](const ArrayPlace& place) { return !is_among(segment.writes, place); });
  segment.arrays_read = arrays.size();
  segment.first_array_written = arrays.size() - written.size();
  for (const ArrayPlace& place : segment.writes) {
    if (place.is_array && !is_among(segment.reads, place)) arrays.push_back(place);
  }
}

void finish_step(ArrayStep& step, std::uint32_t outputs) {
  const auto is_not_sum = [&](const ArrayPlace& place) {
    return place.is_array || place.entry >= outputs;
  };
  for (const ArrayPlace& sum : std::ranges::stable_partition(step.writes, is_not_sum))
    step.sums.push_back(sum.entry);
  if (step.kind == ArrayStep::Kind::segment) list_arrays(step);
  for (ArrayPlace& place : step.reads)
    place.entry -= place.entry == ArrayPlace::no_entry ? 0 : outputs;
}

}  // namespace

Schedule::Schedule(const ArrayFormula& formula, const Cuts& cuts, std::size_t digit_bytes) {
  StepCutter(formula, cuts, *this).run();
  std::erase_if(steps, [](const ArrayStep& step) { return step.writes.empty(); });
  for (auto* all : {&once, &steps}) {
    for (ArrayStep& step : *all)
      finish_step(step, static_cast<std::uint32_t>(formula.outputs.size()));
  }

  // The runner copies each uniform, and holds each sum twice.
  std::size_t values = temporaries.size();
  for (const ArrayFormula::Operand& input : formula.inputs) values += input.is_array() ? 0U : 1U;
  for (const ArrayFormula::Operand& output : formula.outputs) values += output.is_array() ? 0U : 2U;
  const std::size_t element_bytes = formula.words * digit_bytes;
  const std::size_t most =
      GFJIT_FORMULA_MAX_LIVE_BYTES / std::max(element_bytes, least_value_bytes);
  if (values > most)
    throw field::FormulaTooLarge("the formula needs " + std::to_string(values) +
                                 " values at once, and the limit in this field is " +
                                 std::to_string(most));

  held_bytes = (values - temporaries.size()) * element_bytes;
  scratch_bytes = temporaries.size() * element_bytes;
  row_bytes = static_cast<std::size_t>(std::ranges::count(temporaries, true)) * element_bytes;
  if (steps.size() == 1) return;
  if (!has(ArrayStep::Kind::invert))
    block_rows = std::max(most_block_bytes / element_bytes, most_group_rows);
  const std::size_t room =
      GFJIT_FORMULA_MAX_LIVE_BYTES - values * std::max(element_bytes, least_value_bytes);
  if (row_bytes > 0) block_rows = std::min(block_rows, 1 + room / row_bytes);
  if (block_rows == SIZE_MAX) return;
  block_rows = block_rows < most_group_rows ? std::bit_floor(block_rows)
                                            : block_rows / most_group_rows * most_group_rows;
}

}  // namespace gfjit::runtime
