#include "jit/binary/byte_index.hpp"

#include <algorithm>

namespace gfjit::jit {
namespace {

using Run = Positions::Run;

std::size_t index(int i) { return static_cast<std::size_t>(i); }

// A selection that is free to take a byte of the source. It prefers to continue a run, so that
// whole words stay together.
Selection* place_for(std::span<Selection> selections, Value source, int byte, int from) {
  Selection* place = nullptr;
  for (Selection& selection : selections) {
    if (selection.source != source || contains(selection.taken, byte)) continue;
    if (byte > 0 && selection.takes(byte - 1, from - 1)) return &selection;
    if (place == nullptr) place = &selection;
  }
  return place;
}

}  // namespace

ByteIndex::ByteIndex(const Builder& code, const LanePoly& poly) : code_(code) {
  struct HeldRun {
    Value value;
    Run run;
  };
  const int bytes = poly.terms.empty() ? 0 : poly.bytes();
  auto runs = scratch_.list<HeldRun>(4 * poly.terms.size());
  // At first, this marks the positions at which stretches start.
  stretch_at_.resize(index(bytes) + 1);
  for (const LanePoly::Term& term : poly.terms) {
    term.positions.for_each_run(~code.zeros(term.value), [&](Run run) {
      run.count = std::min(run.count, bytes - run.position);
      if (run.count <= 0) return;
      stretch_at_[index(run.position)] = stretch_at_[index(run.position + run.count)] = 1;
      runs.push_back({term.value, run});
    });
  }
  stretch_at_.back() = 1;
  stretches_.reserve(std::min(2 * runs.size(), index(bytes)) + 1);
  for (auto start = stretch_at_.begin(); start != stretch_at_.end() - 1;) {
    const auto end = std::find(start + 1, stretch_at_.end(), 1);
    std::fill(start, end, static_cast<int>(stretches_.size()));
    stretches_.push_back({static_cast<int>(end - stretch_at_.begin())});
    start = end;
  }
  stretch_at_.back() = static_cast<int>(stretches_.size());

  holders_.reserve(2 * runs.size());
  for (; !runs.empty(); runs.pop_back()) {
    const auto& [value, run] = runs.back();
    const int end = stretch_at_[index(run.position + run.count)];
    for (int stretch = stretch_at_[index(run.position)]; stretch < end; ++stretch) {
      int& first = stretches_[index(stretch)].first_holder;
      holders_.push_back({value, run.byte - run.position, first});
      first = static_cast<int>(holders_.size()) - 1;
    }
  }
}

int ByteIndex::depth() const {
  int most = 0;
  for (const Stretch& stretch : stretches_) {
    int count = 0;
    for (int at = stretch.first_holder; at != no_holder; at = holders_[index(at)].next) ++count;
    most = std::max(most, count);
  }
  return most;
}

template <class Visit>
bool ByteIndex::all_pieces(const Positions& request, Visit visit) const {
  const int bytes = static_cast<int>(stretch_at_.size()) - 1;
  bool goes_on = true;
  request.for_each_run(request.used(), [&](Run run) {
    for (const int end = std::min(run.position + run.count, bytes); goes_on && run.position < end;
         run.byte += run.count, run.position += run.count) {
      const Stretch& stretch = stretches_[index(stretch_at_[index(run.position)])];
      run.count = std::min(stretch.end, end) - run.position;
      if (stretch.first_holder != no_holder) goes_on = visit(run, stretch.first_holder);
    }
  });
  return goes_on;
}

void ByteIndex::select(const Positions& request, std::vector<Selection>& selections) const {
  const std::size_t first = selections.size();
  all_pieces(request, [&](Run run, int next) {
    while (next != no_holder) {
      const Holder& holder = holders_[index(next)];
      next = holder.next;
      const int from = run.position + holder.offset;
      Selection* place =
          place_for(std::span(selections).subspan(first), holder.value, run.byte, from);
      if (place == nullptr) {
        place = &selections.emplace_back();
        place->source = holder.value;
        place->required = request.required();
      }
      place->take(run.byte, from, run.count);
    }
    return true;
  });
}

Value ByteIndex::find_in_place(const Positions& request) const {
  Value found = no_value;
  ByteMask missing = request.required();
  const bool is_in_place = all_pieces(request, [&](Run run, int first) {
    const Holder& holder = holders_[index(first)];
    if (found == no_value) found = holder.value;
    missing &= ~byte_range(run.byte, run.count);
    return holder.value == found && holder.next == no_holder &&
           run.position + holder.offset == run.byte;
  });
  return is_in_place && found != no_value && (missing & ~code_.zeros(found)) == 0 ? found
                                                                                  : no_value;
}

}  // namespace gfjit::jit
