#include "emulator/decoder.hpp"

#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <vector>

#include "emulator/emulator.hpp"

namespace gfjit::test::emulator {
namespace {

using Kind = Operand::Kind;
constexpr ZydisMachineMode long_mode = ZYDIS_MACHINE_MODE_LONG_64;

// What jit::Target promises. endbr64, of CET, does nothing on older CPUs.
bool has_extension(const jit::Target& target, std::string_view name) {
  const auto is_among = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
  };
  if (is_among({"I86", "I186", "I386", "CMOV", "LONGMODE", "FAT_NOP", "CET", "SSE", "SSE2", "SSE3",
                "SSSE3", "SSE4", "PCLMULQDQ"})) {
    return true;
  }
  if (target.isa < jit::Isa::avx2) return false;
  if (is_among({"AVX", "AVX2", "BMI2"})) return true;
  if (name == "VPCLMULQDQ") return target.wide_clmul;
  if (name == "AVX_GFNI") return target.gfni;
  if (target.isa < jit::Isa::avx512) return false;
  name = name.substr(0, name.rfind('_'));  // without the vector length
  if (name == "AVX512_GFNI") return target.gfni;
  return is_among(
      {"AVX512F", "AVX512BW", "AVX512DQ", "AVX512_VBMI", "AVX512_IFMA", "AVX512_VPCLMULQDQ"});
}

Meaning meaning_of(std::string_view mnemonic, const Instruction& instruction) {
  static const auto rows_by_mnemonic = [] {
    std::map<std::string, std::vector<Row>, std::less<>> rows;
    for (const std::span<const Row> table : {integer_instructions(), vector_instructions()}) {
      for (const Row& row : table) {
        std::istringstream names{std::string(row.mnemonics)};
        for (std::string name; names >> name;) rows[name].push_back(row);
      }
    }
    return rows;
  }();
  const auto named = rows_by_mnemonic.find(mnemonic);
  if (named == rows_by_mnemonic.end()) throw Fault("unknown instruction");
  for (const Row& row : named->second) {
    if (row.accepts(instruction)) return row.meaning;
  }
  throw Fault("unknown form");
}

Operand register_operand(ZydisRegister name) {
  Operand operand{.bytes = static_cast<std::uint8_t>(ZydisRegisterGetWidth(long_mode, name) / 8),
                  .number = static_cast<std::uint8_t>(ZydisRegisterGetId(name))};
  if (name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH)
    throw Fault("unknown kind of register");
  switch (ZydisRegisterGetClass(name)) {
    case ZYDIS_REGCLASS_GPR8:
    case ZYDIS_REGCLASS_GPR16:
      operand.number = static_cast<std::uint8_t>(
          ZydisRegisterGetId(ZydisRegisterGetLargestEnclosing(long_mode, name)));
      [[fallthrough]];
    case ZYDIS_REGCLASS_GPR32:
    case ZYDIS_REGCLASS_GPR64:
      operand.kind = Kind::integer;
      return operand;
    case ZYDIS_REGCLASS_XMM:
    case ZYDIS_REGCLASS_YMM:
    case ZYDIS_REGCLASS_ZMM:
      operand.kind = Kind::vector;
      return operand;
    case ZYDIS_REGCLASS_MASK:
      operand.kind = Kind::mask;
      return operand;
    default:
      throw Fault("unknown kind of register");
  }
}

// Legacy SSE wants every whole vector aligned, except in the moves that say otherwise. VEX and EVEX
// want it only in the moves that ask for it, which make up exception class 1.
bool needs_alignment(const ZydisDecodedInstruction& raw, std::size_t bytes) {
  if (raw.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY) {
    return bytes == 16 && raw.mnemonic != ZYDIS_MNEMONIC_MOVUPS &&
           raw.mnemonic != ZYDIS_MNEMONIC_MOVDQU;
  }
  return raw.meta.exception_class == ZYDIS_EXCEPTION_CLASS_AVX1 ||
         raw.meta.exception_class == ZYDIS_EXCEPTION_CLASS_E1;
}

Operand memory_operand(const ZydisDecodedInstruction& raw, const ZydisDecodedOperand& given,
                       std::uint64_t next) {
  if (given.mem.type != ZYDIS_MEMOP_TYPE_MEM && given.mem.type != ZYDIS_MEMOP_TYPE_AGEN)
    throw Fault("unknown kind of address");
  Operand operand{.kind = Kind::memory,
                  .bytes = static_cast<std::uint8_t>(given.size / 8),
                  .scale = given.mem.scale,
                  .is_broadcast = raw.avx.broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID,
                  .value = static_cast<std::uint64_t>(given.mem.disp.value)};
  if (given.mem.base == ZYDIS_REGISTER_RIP) {
    operand.value += next;
  } else if (given.mem.base != ZYDIS_REGISTER_NONE) {
    operand.number = register_operand(given.mem.base).number;
  }
  if (given.mem.index != ZYDIS_REGISTER_NONE)
    operand.index = register_operand(given.mem.index).number;
  if (needs_alignment(raw, operand.bytes)) operand.alignment = operand.bytes;
  return operand;
}

// `next` is the address of the next instruction.
Operand operand_of(const ZydisDecodedInstruction& raw, const ZydisDecodedOperand& given,
                   std::uint64_t next) {
  switch (given.type) {
    case ZYDIS_OPERAND_TYPE_REGISTER:
      return register_operand(given.reg.value);
    case ZYDIS_OPERAND_TYPE_MEMORY:
      return memory_operand(raw, given, next);
    case ZYDIS_OPERAND_TYPE_IMMEDIATE:
      return {.bytes = 8, .value = given.imm.value.u + (given.imm.is_relative != 0 ? next : 0)};
    default:
      throw Fault("unknown kind of operand");
  }
}

bool has_unknown_modifier(const ZydisDecodedInstruction& raw) {
  constexpr ZydisInstructionAttributes prefixes = ZYDIS_ATTRIB_HAS_LOCK | ZYDIS_ATTRIB_HAS_SEGMENT |
                                                  ZYDIS_ATTRIB_HAS_ADDRESSSIZE |
                                                  ZYDIS_ATTRIB_HAS_REP;
  return (raw.attributes & prefixes) != 0 ||
         (raw.operand_width == 16 && raw.mnemonic != ZYDIS_MNEMONIC_MOV) ||
         raw.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR || raw.avx.has_sae != 0;
}

}  // namespace

Instruction decode(std::span<const std::uint8_t> code, const jit::Target& target) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, long_mode, ZYDIS_STACK_WIDTH_64);
  ZydisDecodedInstruction raw;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;
  if (ZYAN_FAILED(
          ZydisDecoderDecodeFull(&decoder, code.data(), code.size(), &raw, operands.data())))
    throw Fault("invalid instruction");
  if (const char* name = ZydisISASetGetString(raw.meta.isa_set); !has_extension(target, name))
    throw Fault(std::string("the target lacks ") + name);
  if (has_unknown_modifier(raw)) throw Fault("unknown prefix");

  Instruction instruction;
  instruction.length = raw.length;
  const std::uint64_t next = address_of(code.data()) + raw.length;
  for (const ZydisDecodedOperand& given : std::span(operands).first(raw.operand_count_visible)) {
    if (given.encoding == ZYDIS_OPERAND_ENCODING_MASK) {
      instruction.write_mask = register_operand(given.reg.value).number;
    } else {
      instruction.operands.at(instruction.operand_count++) = operand_of(raw, given, next);
    }
  }
  instruction.keeps_upper_lanes = raw.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
  if (instruction.write_mask != 0) {
    if (instruction[0].kind == Kind::mask) throw Fault("unknown form");
    instruction.element_bytes = static_cast<std::uint8_t>(operands[0].element_size / 8);
    instruction.mask_zeroes = raw.avx.mask.mode == ZYDIS_MASK_MODE_ZEROING;
  }
  if (const ZydisAccessedFlags* flags = raw.cpu_flags; flags != nullptr) {
    instruction.flags_read = flags->tested;
    instruction.flags_written = flags->modified | flags->set_0 | flags->set_1;
    instruction.flags_undefined = flags->undefined;
  }
  instruction.meaning = meaning_of(ZydisMnemonicGetString(raw.mnemonic), instruction);
  return instruction;
}

std::string disassemble(std::span<const std::uint8_t> code) {
  ZydisDisassembledInstruction instruction;
  if (ZYAN_FAILED(ZydisDisassembleIntel(long_mode, 0, code.data(), code.size(), &instruction)))
    return "(bad)";
  return instruction.text;
}

}  // namespace gfjit::test::emulator
