#include "jit/encoding/source_file.hpp"

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>
#include <vector>

#include "field/source_text.hpp"
#include "field/word_bytes.hpp"
#include "jit/encoding/cpu_check.hpp"
#include "jit/encoding/gnu_syntax.hpp"

namespace gfjit::jit {
namespace {

constexpr std::string_view arm_macros = R"(
.macro sign_return_address
#ifdef __ARM_FEATURE_PAC_DEFAULT
  hint 25 /* paciasp */
  .cfi_negate_ra_state
#endif
.endm
.macro check_return_address
#ifdef __ARM_FEATURE_PAC_DEFAULT
  hint 29 /* autiasp */
  .cfi_negate_ra_state
#endif
.endm
)";

// A linker keeps a protection only if every object has its note, so an empty one needs them too.
constexpr std::string_view elf_notes = R"(
#ifdef __ELF__
/* The stack need not be executable. */
.section .note.GNU-stack, "", %progbits

#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__)
/* The code suits branch protection. */
.section .note.gnu.property, "a", %note
.balign __SIZEOF_POINTER__
.long 4, 8 + __SIZEOF_POINTER__, 5 /* NT_GNU_PROPERTY_TYPE_0 */
.asciz "GNU"
#ifndef __aarch64__
.long 0xc0000002, 4, 3 /* IBT and SHSTK */
#elif defined(__ARM_FEATURE_PAC_DEFAULT)
.long 0xc0000000, 4, 7 /* BTI, PAC and GCS */
#else
.long 0xc0000000, 4, 5 /* BTI and GCS */
#endif
.balign __SIZEOF_POINTER__
#endif
#endif
)";

std::string data_at(const std::string& symbol, std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) return "";
  std::vector<std::uint64_t> words;
  for (std::size_t at = 0; at < bytes.size(); at += word_bytes) {
    const std::size_t length = std::min<std::size_t>(word_bytes, bytes.size() - at);
    words.push_back(field::read_word(bytes.subspan(at, length), std::endian::little));
  }
  return "\n.balign 64\n.type " + symbol + ", %object\n" + symbol + ":\n  .quad " +
         field::hex_rows(words, 16, 4, "\n  .quad ") + "\n.size " + symbol + ", . - " + symbol +
         "\n";
}

std::string function_at(const std::string& symbol, bool is_global, const std::string& body) {
  return "\n.balign 64\n" + (is_global ? ".globl " + symbol + "\n.hidden " + symbol + "\n" : "") +
         ".type " + symbol + ", %function\n" + symbol + ":\n  .cfi_startproc\n" + body +
         "  .cfi_endproc\n.size " + symbol + ", . - " + symbol + "\n";
}

class RoutinePrinter {
 public:
  RoutinePrinter(const EncodedProgram& encoded, std::string_view listing, Isa isa,
                 const LinkedNames& names)
      : encoded_(encoded), isa_(isa), names_(names) {
    for (std::size_t at = 0, end = 0; at < listing.size(); at = end + 1)
      lines_.push_back(listing.substr(at, (end = listing.find('\n', at)) - at));
  }

  [[nodiscard]] std::string symbol(const EncodedRoutine& routine) const {
    const std::string_view label = lines_.at(routine.first_line);
    return names_.routines + std::string(label.substr(0, label.find(':')));
  }

  [[nodiscard]] std::string body(const EncodedRoutine& routine, bool is_kernel) const {
    const bool is_arm = isa_ == Isa::neon;
    const bool signs = is_arm && std::ranges::count(routine.unwinding, dwarf::arm_return_address,
                                                    &UnwindRule::reg) != 0;
    std::string text = is_arm && is_kernel ? "  hint 34 /* bti c */\n" : "";
    if (signs) text += "  sign_return_address\n";
    auto rule = routine.unwinding.begin();
    const std::size_t end = routine.first_line + routine.lines;
    for (std::size_t i = routine.first_line + 1; i < end; ++i) {
      const std::size_t offset = encoded_.line_offsets[i];
      for (; rule != routine.unwinding.end() && routine.offset + rule->offset <= offset; ++rule)
        text += directive(*rule);
      // The last is the return.
      if (is_arm && i + 1 == end)
        text += restored(routine) + (signs ? "  check_return_address\n" : "");
      text +=
          line(i, std::span(encoded_.bytes).subspan(offset, encoded_.line_offsets[i + 1] - offset));
    }
    return text;
  }

 private:
  static std::string directive(const UnwindRule& rule) {
    const bool is_saved = rule.kind == UnwindRule::Kind::saved;
    return (is_saved ? "  .cfi_offset " : "  .cfi_def_cfa ") + std::to_string(rule.reg) + ", " +
           std::to_string(is_saved ? -rule.bytes : rule.bytes) + "\n";
  }

  // AArch64 has no red zone, so a signal may overwrite the registers' places once they are free.
  static std::string restored(const EncodedRoutine& routine) {
    std::string text;
    for (const UnwindRule& rule : routine.unwinding) {
      if (rule.kind == UnwindRule::Kind::saved)
        text += "  .cfi_restore " + std::to_string(rule.reg) + "\n";
    }
    return text;
  }

  [[nodiscard]] std::string line(std::size_t index, std::span<const std::uint8_t> bytes) const {
    const std::string_view listed = lines_[index];
    if (listed.starts_with("; ")) return "  /* " + field::comment_text(listed.substr(2)) + " */\n";
    if (!listed.starts_with("  ")) return names_.labels + std::string(listed) + "\n";
    return "  " + in_gnu_syntax(listed.substr(2), bytes, isa_, names_) + "\n";
  }

  const EncodedProgram& encoded_;
  Isa isa_;
  const LinkedNames& names_;
  std::vector<std::string_view> lines_;
};

}  // namespace

SourceFile::SourceFile(const Target& target, std::string prefix)
    : target_(target), prefix_(std::move(prefix)) {}

void SourceFile::add(Program program, std::span<const std::string> entries,
                     std::span<const std::byte> tables) {
  const std::string own = prefix_ + std::to_string(++programs_) + "_";
  const LinkedNames names{own + "tables", own + "constants", own, ".L" + own};
  program.is_for_linker = true;
  std::string listing;
  const EncodedProgram encoded = encode(program, target_, &listing);

  // A literal load on AArch64 reaches only 1 MiB, so there the constants stay beside the code.
  const std::span bytes(encoded.bytes);
  if (target_.isa == Isa::neon) {
    code_ += data_at(names.constants, bytes.first(encoded.constant_bytes));
  } else {
    data_ += data_at(names.constants, bytes.last(encoded.constant_bytes));
  }
  data_ +=
      data_at(names.tables, {reinterpret_cast<const std::uint8_t*>(tables.data()), tables.size()});

  const RoutinePrinter printer(encoded, listing, target_.isa, names);
  for (auto entry = entries.begin(); const EncodedRoutine& routine : encoded.routines) {
    const bool is_kernel = std::ranges::count(encoded.entries, routine.offset) != 0;
    code_ += function_at(is_kernel ? *entry++ : printer.symbol(routine), is_kernel,
                         printer.body(routine, is_kernel));
  }
}

void SourceFile::add_cpu_check(const std::string& entry) {
  code_ += function_at(entry, true, cpu_check(target_, ".L" + prefix_ + "0_end"));
}

std::string SourceFile::condition() const {
  return std::string(target_.isa == Isa::neon ? "defined(__AARCH64EL__)" : "defined(__x86_64__)") +
         " && defined(__LP64__) && defined(__ELF__)";
}

std::string SourceFile::text(const std::string& opt_out) const {
  std::string text = "#if " + condition() + " && !defined(" + opt_out + ")\n\n";
  if (target_.isa == Isa::neon) {
    text.append(target_.eor3 ? ".arch armv8.2-a+crypto+sha3\n" : ".arch armv8-a+crypto\n")
        .append(arm_macros);
  } else {
    text += ".intel_syntax noprefix\n";
  }
  text += "\n.text\n" + code_;
  if (!data_.empty()) text += "\n.section .rodata\n" + data_;
  if (target_.isa != Isa::neon) text += "\n.att_syntax\n";
  return (text += "\n#endif\n") += elf_notes;
}

}  // namespace gfjit::jit
