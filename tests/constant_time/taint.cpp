#include "constant_time/taint.hpp"

#include "constant_time/taint_walk.hpp"

namespace gfjit::test {
namespace taint {

Verdict Walk::run() {
  constexpr std::size_t most_steps = 200'000'000;
  for (std::size_t steps = 0;; ++steps) {
    if (next == caller_address) return {Finding::none, "", steps};
    const auto offset =
        static_cast<std::ptrdiff_t>(next - reinterpret_cast<std::uintptr_t>(entry_));
    step(entry_ + offset);
    if (steps == most_steps) report(Finding::endless);
    if (finding_ != Finding::none)
      return {finding_, show(entry_ + offset) + " at " + std::to_string(offset), steps};
  }
}

Value Walk::argument(std::size_t position) const {
  const auto& [kind, value, before] = arguments_[position];
  if (kind == Argument::Kind::secret) return {};
  if (kind == Argument::Kind::count) return constant(value);
  return {Kind::pointer, (position + 1) * region + before};
}

const Argument* Walk::argument_at(Value address) const {
  const std::uint64_t position = address.bits / region - 1;
  return address.kind == Kind::pointer && position < arguments_.size() ? &arguments_[position]
                                                                       : nullptr;
}

void Walk::report(Finding finding) {
  if (finding_ == Finding::none) finding_ = finding;
}

Value Walk::load(Value address, int bits) {
  if (address.kind == Kind::secret) report(Finding::secret_address);
  if (const Argument* given = argument_at(address); given != nullptr && bits == 64) {
    const std::uint64_t offset = address.bits % region;
    if (given->kind == Argument::Kind::counts) return constant(given->value);
    if (given->kind == Argument::Kind::table && offset < array_spacing)
      return {Kind::pointer, address.bits - offset + (offset / 8 + 1) * array_spacing};
  }
  const auto slot = stack_.find(address.bits);
  return slot != stack_.end() && slot->second.bits == bits ? slot->second.value : Value{};
}

void Walk::store(Value address, int bits, Value value) {
  constexpr std::uint64_t stack_bytes = 8 << 20;
  if (address.kind == Kind::secret) return report(Finding::secret_address);
  const std::uint64_t end = address.bits + static_cast<std::uint64_t>(bits / 8);
  const auto is_within = [&](std::uint64_t first, std::uint64_t bytes) {
    return address.kind == Kind::pointer && address.bits - first < bytes && end - first <= bytes;
  };
  if (const Argument* given = argument_at(address)) {
    const std::uint64_t offset = address.bits % region;
    if (given->kind == Argument::Kind::address && is_within(address.bits - offset, given->value))
      return;
    if (given->kind == Argument::Kind::table && offset >= array_spacing &&
        is_within(address.bits - offset % array_spacing, given->value))
      return;
  }
  if (!is_within(stack_top - stack_bytes, stack_bytes)) return report(Finding::stray_store);
  for (auto slot = stack_.lower_bound(address.bits - 7);
       slot != stack_.end() && slot->first < end;) {
    const bool overlaps =
        slot->first + static_cast<std::uint64_t>(slot->second.bits / 8) > address.bits;
    slot = overlaps ? stack_.erase(slot) : std::next(slot);
  }
  if (value.kind != Kind::secret) stack_[address.bits] = {value, bits};
}

void Walk::jump(Value target) {
  if (target.kind != Kind::constant) report(Finding::secret_branch);
  next = target.bits;
}

}  // namespace taint

Verdict analyse(const void* entry, const std::vector<Argument>& arguments, jit::Isa isa) {
  return isa == jit::Isa::neon ? taint::analyse_arm(entry, arguments)
                               : taint::analyse_x86(entry, arguments);
}

Verdict analyse(const void* entry, int words, jit::Isa isa) {
  return analyse(entry, {{.value = 8 * static_cast<std::size_t>(words)}, {}, {}}, isa);
}

}  // namespace gfjit::test
