#include "jit/encoding/gnu_syntax.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "field/source_text.hpp"
#include "field/word_bytes.hpp"

namespace gfjit::jit {
namespace {

struct ListedInstruction {
  explicit ListedInstruction(std::string_view text) {
    // These only say which encoding asmjit took.
    for (const std::string_view prefix : {"short ", "rex "}) {
      if (text.starts_with(prefix)) text.remove_prefix(prefix.size());
    }
    mnemonic = text.substr(0, text.find(' '));
    for (std::size_t at = mnemonic.size() + 1, end = 0; at < text.size(); at = end + 2) {
      end = std::min(text.find(", ", text[at] == '[' ? text.find(']', at) : at), text.size());
      operands.emplace_back(text.substr(at, end - at));
    }
  }

  [[nodiscard]] std::string text() const {
    std::string joined = mnemonic;
    for (const std::string& operand : operands)
      joined += (&operand == operands.data() ? " " : ", ") + operand;
    return joined;
  }

  void replace(std::string_view word, const std::string& by) {
    for (std::string& operand : operands) {
      if (const std::size_t at = operand.find(word); at != std::string::npos)
        operand.replace(at, word.size(), by);
    }
  }

  std::string mnemonic;
  std::vector<std::string> operands;
};

// asmjit lists the operands that an instruction only implies.
void respell_x86(ListedInstruction& instruction, const LinkedNames& names) {
  std::vector<std::string>& operands = instruction.operands;
  if (instruction.mnemonic == "mulx") operands.resize(3);
  if (instruction.mnemonic == "mul") operands = {operands.back()};
  instruction.replace("[constants", "[rip+" + names.constants);
  instruction.replace("[tables", "[rip+" + names.tables);
}

// An assembler's `mov` is one instruction, where asmjit's is up to four of these.
std::string wide_moves(std::span<const std::uint8_t> bytes) {
  constexpr std::array mnemonics{"movn", "", "movz", "movk"};
  std::string text;
  for (; !bytes.empty(); bytes = bytes.subspan(4)) {
    const std::uint64_t code = field::read_word(bytes.first(4), std::endian::little);
    const std::uint64_t shift = 16 * (code >> 21 & 3);
    text += std::string(text.empty() ? "" : "\n  ") + mnemonics.at(code >> 29 & 3) +
            (code >> 31 != 0 ? " x" : " w") + std::to_string(code & 31) + ", " +
            field::hex_literal(code >> 5 & 0xffff) +
            (shift == 0 ? "" : ", lsl " + std::to_string(shift));
  }
  return text;
}

// asmjit lists conditions and shifts as numbers of its own, so those are read from the code.
void respell_arm(ListedInstruction& instruction, std::uint64_t code, const LinkedNames& names) {
  constexpr std::array conditions{"eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc",
                                  "hi", "ls", "ge", "lt", "gt", "le", "al", "nv"};
  const std::string& mnemonic = instruction.mnemonic;
  std::vector<std::string>& operands = instruction.operands;
  const auto vector = [&](int first_bit) { return "v" + std::to_string(code >> first_bit & 31); };
  if (mnemonic == "csel") operands.back() = conditions.at(code >> 12 & 15);
  if (mnemonic == "cinc") operands.back() = conditions.at((code >> 12 & 15) ^ 1);
  if (mnemonic == "add" && operands.size() == 4)
    operands.back() = "lsl " + std::to_string(code >> 10 & 63);
  // Later versions list one lane as v0.2d[1], which LLVM takes only as v0.d[1].
  for (std::string& operand : operands) {
    if (!operand.starts_with('v') || !operand.ends_with(']')) continue;
    const std::size_t count = operand.find('.') + 1;
    operand.erase(count, operand.find_first_not_of("0123456789", count) - count);
  }
  if (mnemonic == "tbl") operands[1] = "{" + operands[1] + "}";
  if (mnemonic.starts_with("pmull")) {
    const char* const factors = mnemonic == "pmull" ? ".1d" : ".2d";
    operands = {vector(0) + ".1q", vector(5) + factors, vector(16) + factors};
  }
  if (!operands.empty() && operands.back().starts_with("[constants")) {
    instruction.replace(", ", "+");
    operands.back() = operands.back().substr(1, operands.back().size() - 2);
  }
  if (operands.empty() || operands.back().find("tables+") == std::string::npos) {
    instruction.replace("constants", names.constants);
  } else {
    instruction.replace("tables", names.tables);
  }
}

}  // namespace

std::string in_gnu_syntax(std::string_view listed, std::span<const std::uint8_t> bytes, Isa isa,
                          const LinkedNames& names) {
  constexpr std::array<std::string_view, 4> jumps{"jnz", "b", "cbz", "cbnz"};
  ListedInstruction instruction(listed);
  if (instruction.mnemonic == "call" || instruction.mnemonic == "bl") {
    instruction.operands.back().insert(0, names.routines);
  } else if (std::ranges::count(jumps, instruction.mnemonic) != 0) {
    instruction.operands.back().insert(0, names.labels);
  } else if (isa != Isa::neon) {
    respell_x86(instruction, names);
  } else {
    const std::uint64_t code =
        bytes.empty() ? 0 : field::read_word(bytes.first(4), std::endian::little);
    if ((code >> 23 & 0x3f) == 0x25) return wide_moves(bytes);
    respell_arm(instruction, code, names);
  }
  return instruction.text();
}

}  // namespace gfjit::jit
