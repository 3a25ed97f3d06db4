#include "constant_time/x86_instruction.hpp"

#include <array>
#include <iterator>
#include <set>
#include <sstream>

namespace gfjit::test {
namespace {

// docs/constant-time.md states this list as an assumption; change both together. A vector
// instruction stands for its VEX and EVEX forms too.
constexpr const char* listed_mnemonics =
    // control and the stack
    "call ret jmp jz jnz push pop leave endbr64 nop vzeroupper "
    // integers
    "mov movzx lea add sub inc dec cmp test and or xor shl shr ror rorx imul "
    "mul mulx adc sbb cmovb cmovs shlx shrx tzcnt bsf "
    // vector moves
    "kmovq vmovdqu8 movd movq movups movdqu movdqa vmovdqu64 vmovdqa64 pextrq pinsrq "
    "vpbroadcastq vbroadcasti128 vbroadcasti32x4 "
    "vinserti128 vinserti32x4 vextracti128 vextracti32x4 "
    // logic, shifts, sums and differences
    "pxor pand por vpxorq vpandq vporq vpternlogq psllq psrlq pslld psrld vprord vprorq "
    "paddb paddd paddq psubd psubq pminub pminud vpminuq vpsraq "
    // shuffles within registers
    "pshufb pshufd shufpd palignr punpcklqdq punpckhqdq punpcklbw punpckhbw "
    "punpckldq punpckhdq vpermb vpermq vpermi2b vpermi2d vpermi2q "
    // products
    "pmuludq vpmadd52luq vpmadd52huq pclmulqdq gf2p8affineqb gf2p8affineinvqb gf2p8mulb";

bool is_listed(ZydisMnemonic mnemonic) {
  static const auto by_mnemonic = [] {
    std::istringstream text(listed_mnemonics);
    const std::set<std::string> names(std::istream_iterator<std::string>(text), {});
    std::array<bool, ZYDIS_MNEMONIC_MAX_VALUE + 1> listed{};
    for (std::size_t i = 0; i < listed.size(); ++i) {
      const std::string name = ZydisMnemonicGetString(static_cast<ZydisMnemonic>(i));
      listed[i] = names.contains(name) || (name[0] == 'v' && names.contains(name.substr(1)));
    }
    return listed;
  }();
  return by_mnemonic[mnemonic];
}

// A write mask decides which bytes are touched, and the analysis follows it only in a move of
// bytes. A segment moves an address out of sight. The stack is taken to move by one word at a time.
bool is_plain(const ZydisDecodedInstruction& decoded) {
  const bool moves_stack_oddly =
      decoded.mnemonic == ZYDIS_MNEMONIC_RET && decoded.operand_count_visible > 0;
  if (moves_stack_oddly || decoded.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR) return false;
  ZydisInstructionAttributes prefixes =
      ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS | ZYDIS_ATTRIB_HAS_ADDRESSSIZE;
  if (decoded.mnemonic != ZYDIS_MNEMONIC_MOV) prefixes |= ZYDIS_ATTRIB_HAS_OPERANDSIZE;
  const ZydisRegister mask = decoded.avx.mask.reg;
  return (decoded.attributes & prefixes) == 0 &&
         (mask == ZYDIS_REGISTER_NONE || mask == ZYDIS_REGISTER_K0 ||
          (mask == ZYDIS_REGISTER_K1 && decoded.mnemonic == ZYDIS_MNEMONIC_VMOVDQU8));
}

}  // namespace

Instruction decode(const std::uint8_t* bytes) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisDecodedInstruction decoded;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes, ZYDIS_MAX_INSTRUCTION_LENGTH, &decoded,
                                         operands.data())))
    return {};
  const ZydisAccessedFlags* flags = decoded.cpu_flags;
  return {
      decoded.mnemonic,
      decoded.length,
      is_listed(decoded.mnemonic) && is_plain(decoded),
      flags != nullptr && (flags->modified | flags->set_0 | flags->set_1 | flags->undefined) != 0,
      {operands.begin(), operands.begin() + decoded.operand_count}};
}

std::string disassemble(const std::uint8_t* bytes) {
  ZydisDisassembledInstruction instruction;
  const ZyanStatus status = ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, 0, bytes,
                                                  ZYDIS_MAX_INSTRUCTION_LENGTH, &instruction);
  return ZYAN_SUCCESS(status) ? instruction.text : "(undecodable)";
}

}  // namespace gfjit::test
