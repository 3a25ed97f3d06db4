#include "emulator/emulator.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <string>
#include <vector>

#include "emulator/decoder.hpp"
#include "emulator/machine.hpp"

namespace gfjit::test::emulator {
namespace {

// The System V calling convention.
constexpr std::array argument_registers{rdi, rsi, rdx, rcx, r8, r9};
constexpr std::array preserved_registers{rbx, rsp, rbp, r12, r13, r14, r15};
constexpr std::uint64_t red_zone_bytes = 128;

constexpr std::size_t stack_words = 1 << 16;
constexpr std::uint64_t return_address = 0;
constexpr int most_steps = 100'000'000;

}  // namespace

class Emulator::Process {
 public:
  Process(std::span<const std::uint8_t> code, const jit::Target& target)
      : target_(target), storage_(code.size() + sizeof(Vector)), by_offset_(code.size()) {
    code_ = std::span(storage_).subspan(-address_of(storage_.data()) % sizeof(Vector), code.size());
    std::ranges::copy(code, code_.begin());
  }

  std::uint64_t call(std::initializer_list<std::uint64_t> arguments, std::size_t entry) {
    Machine machine;
    for (Vector& vector : machine.vectors) scramble(vector.words);
    scramble(machine.masks);
    scramble(machine.integers);
    for (std::size_t i = 0; const std::uint64_t argument : arguments)
      machine.integers[argument_registers.at(i++)] = argument;
    // Each call meets another of the alignments that the ABI allows.
    machine.integers[rsp] = address_of(&stack_[stack_words - 8]) / 16 * 16 - garbage() % 4 * 16;
    const auto before = machine.integers;
    scrambled_from_ = stack_words;
    scramble_stack(before[rsp]);
    machine.push(return_address);
    machine.rip = address_of(code_.data()) + entry;

    for (int steps = 0; machine.rip != return_address; ++steps) {
      if (steps == most_steps) throw Fault("the code does not return");
      step(machine);
    }
    for (const Register saved : preserved_registers) {
      if (machine.integers[saved] != before[saved])
        throw Fault("the caller's register " + std::to_string(saved) + " was not preserved");
    }
    return machine.integers[rax];
  }

 private:
  void step(Machine& machine) {
    const std::size_t offset = machine.rip - address_of(code_.data());
    if (offset >= code_.size()) throw Fault("control left the code");
    try {
      const Instruction*& instruction = by_offset_[offset];
      if (instruction == nullptr)
        instruction = &decoded_.emplace_back(decode(code_.subspan(offset), target_));
      machine.execute(*instruction);
      scramble_stack(machine.integers[rsp]);
    } catch (const Fault& fault) {
      throw Fault(std::string(fault.what()) + ", at offset " + std::to_string(offset) + ": " +
                  disassemble(code_.subspan(offset)));
    }
  }

  // Marsaglia, "Xorshift RNGs".
  std::uint64_t garbage() {
    seed_ ^= seed_ << 13;
    seed_ ^= seed_ >> 7;
    return seed_ ^= seed_ << 17;
  }

  void scramble(std::span<std::uint64_t> words) {
    for (std::uint64_t& word : words) word = garbage();
  }

  // Only as it grows, since most kernels use little of it.
  void scramble_stack(std::uint64_t stack_pointer) {
    const std::size_t lowest = (stack_pointer - red_zone_bytes - address_of(stack_.get())) / 8;
    if (lowest >= stack_words) throw Fault("rsp left the stack");
    while (scrambled_from_ > lowest) stack_[--scrambled_from_] = garbage();
  }

  jit::Target target_;
  std::vector<std::uint8_t> storage_;
  std::span<std::uint8_t> code_;  // in storage_, aligned for vectors
  std::deque<Instruction> decoded_;
  std::vector<const Instruction*> by_offset_;
  std::unique_ptr<std::uint64_t[]> stack_ =
      std::make_unique_for_overwrite<std::uint64_t[]>(stack_words);
  std::size_t scrambled_from_ = stack_words;
  std::uint64_t seed_ = 0x9e3779b97f4a7c15;
};

bool is_available() { return true; }

Emulator::Emulator(std::span<const std::uint8_t> code, const jit::Target& target)
    : process_(std::make_unique<Process>(code, target)) {}

Emulator::~Emulator() = default;

std::uint64_t Emulator::call(std::initializer_list<std::uint64_t> arguments, std::size_t entry) {
  return process_->call(arguments, entry);
}

}  // namespace gfjit::test::emulator
