// What the taint analysis knows on its way through the code, on any architecture.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "constant_time/taint.hpp"

namespace gfjit::test::taint {

// A result is of the latest kind among its operands.
enum class Kind { constant, pointer, secret };

struct Value {
  Kind kind = Kind::secret;
  std::uint64_t bits = 0;  // meaningless in a secret
};

inline Value constant(std::uint64_t bits) { return {Kind::constant, bits}; }

template <class Operation>
Value combine(Value a, Value b, Operation operation) {
  return {std::max(a.kind, b.kind), operation(a.bits, b.bits)};
}

inline Value operator+(Value a, Value b) { return combine(a, b, std::plus()); }

// The imagined caller's addresses. They are not canonical, so no real table or code is there.
inline constexpr std::uint64_t region = std::uint64_t{1} << 60;
inline constexpr std::uint64_t array_spacing = std::uint64_t{1} << 40;  // after their table
inline constexpr std::uint64_t stack_top = 7 * region;
inline constexpr std::uint64_t caller_address = 8 * region;

// An architecture adds its registers and instructions.
class Walk {
 public:
  Walk(const void* entry, const std::vector<Argument>& arguments)
      : next(reinterpret_cast<std::uintptr_t>(entry)),
        entry_(static_cast<const std::uint8_t*>(entry)),
        arguments_(arguments) {}
  Walk(const Walk&) = delete;
  Walk& operator=(const Walk&) = delete;
  virtual ~Walk() = default;

  Verdict run();

 protected:
  // Moves `next` past the instruction, and then executes it.
  virtual void step(const std::uint8_t* instruction) = 0;
  [[nodiscard]] virtual std::string show(const std::uint8_t* instruction) const = 0;

  [[nodiscard]] Value argument(std::size_t position) const;
  void report(Finding finding);
  Value load(Value address, int bits);
  void store(Value address, int bits, Value value);
  void jump(Value target);

  std::uint64_t next;  // the instruction pointer

 private:
  struct Slot {
    Value value;
    int bits;
  };

  // The one in whose region it lies, or null.
  [[nodiscard]] const Argument* argument_at(Value address) const;

  const std::uint8_t* entry_;
  std::vector<Argument> arguments_;
  std::map<std::uint64_t, Slot> stack_;  // by address; the bytes of no slot are secret
  Finding finding_ = Finding::none;
};

Verdict analyse_x86(const void* entry, const std::vector<Argument>& arguments);
Verdict analyse_arm(const void* entry, const std::vector<Argument>& arguments);

}  // namespace gfjit::test::taint
