#include "jit/host/debug_object.hpp"

#include <elf.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace gfjit::jit {
namespace {

using namespace std::string_view_literals;

#ifdef __aarch64__
constexpr bool host_is_arm = true;
#else
constexpr bool host_is_arm = false;
#endif

// From section 6.4 of the DWARF 4 standard.
enum class FrameOp : std::uint8_t { advance = 0x04, saved = 0x05, frame_address = 0x0c };
constexpr std::uint32_t common_entry_id = 0xffffffff;
constexpr int saved_unit_bytes = 8;
constexpr char saved_unit_as_leb128 = 0x78;  // -8

template <class Plain>
void append_bytes_of(std::string& out, const Plain& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void append_leb128(std::string& out, unsigned value) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

void append_rule(std::string& out, const UnwindRule& rule) {
  const bool is_saved = rule.kind == UnwindRule::Kind::saved;
  append_bytes_of(out, is_saved ? FrameOp::saved : FrameOp::frame_address);
  append_leb128(out, rule.reg);
  append_leb128(out, static_cast<unsigned>(is_saved ? rule.bytes / saved_unit_bytes : rule.bytes));
}

// With its length, a multiple of 8 bytes. A zero byte does nothing.
void append_frame_entry(std::string& out, std::string entry) {
  entry.resize((entry.size() + 11) / 8 * 8 - 4);
  append_bytes_of(out, static_cast<std::uint32_t>(entry.size()));
  out += entry;
}

// The rules that hold as a routine starts, and then those of each routine.
std::string debug_frame(std::uint64_t address, std::span<const CodeSymbol> symbols) {
  std::string entry;
  append_bytes_of(entry, common_entry_id);
  entry += "\1\0\1"sv;  // the version, no augmentation, and offsets in bytes
  entry += saved_unit_as_leb128;
  if (host_is_arm) {
    append_bytes_of(entry, dwarf::arm_return_address);
    append_rule(entry, {.reg = dwarf::arm_sp});
  } else {
    append_bytes_of(entry, dwarf::x86_return_address);
    append_rule(entry, {.reg = dwarf::x86_rsp, .bytes = 8});
    append_rule(entry,
                {.kind = UnwindRule::Kind::saved, .reg = dwarf::x86_return_address, .bytes = 8});
  }
  std::string section;
  append_frame_entry(section, entry);
  for (const CodeSymbol& symbol : symbols) {
    entry.clear();
    append_bytes_of(entry, std::uint32_t{0});  // where the common entry is
    append_bytes_of(entry, std::array<std::uint64_t, 2>{address + symbol.offset, symbol.bytes});
    for (std::size_t offset = 0; const UnwindRule& rule : symbol.unwinding) {
      append_bytes_of(entry, FrameOp::advance);
      append_bytes_of(entry, static_cast<std::uint32_t>(rule.offset - offset));
      append_rule(entry, rule);
      offset = rule.offset;
    }
    append_frame_entry(section, entry);
  }
  return section;
}

}  // namespace

std::string debug_object(const void* piece, std::size_t bytes,
                         std::span<const CodeSymbol> symbols) {
  enum Section : std::uint16_t { none, text, frames, table, strings, count };
  const auto address = reinterpret_cast<std::uint64_t>(piece);
  std::string names(1, '\0');
  const auto add_name = [&](std::string_view name) {
    const auto place = static_cast<std::uint32_t>(names.size());
    (names += name) += '\0';
    return place;
  };
  std::string entries(sizeof(Elf64_Sym), '\0');
  for (const CodeSymbol& symbol : symbols) {
    append_bytes_of(entries, Elf64_Sym{add_name(symbol.name), ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                                       STV_DEFAULT, text, address + symbol.offset, symbol.bytes});
  }

  std::array<Elf64_Shdr, count> sections{};
  std::string object(sizeof(Elf64_Ehdr) + sizeof sections, '\0');
  const auto add_section = [&](Section index, std::uint32_t name, std::uint32_t type,
                               const std::string& contents) -> Elf64_Shdr& {
    sections[index] = {name, type, 0, 0, object.size(), contents.size(), 0, 0, 1, 0};
    object += contents;
    return sections[index];
  };
  Elf64_Shdr& code = add_section(text, add_name(".text"), SHT_NOBITS, {});
  code.sh_flags = SHF_ALLOC | SHF_EXECINSTR;
  code.sh_addr = address;
  code.sh_size = bytes;
  add_section(frames, add_name(".debug_frame"), SHT_PROGBITS, debug_frame(address, symbols));
  Elf64_Shdr& symbol_table = add_section(table, add_name(".symtab"), SHT_SYMTAB, entries);
  symbol_table.sh_link = strings;
  symbol_table.sh_info = 1;  // the first that is global
  symbol_table.sh_entsize = sizeof(Elf64_Sym);
  add_section(strings, add_name(".strtab"), SHT_STRTAB, names);

  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_ident[EI_VERSION] = EV_CURRENT;
  header.e_type = ET_EXEC;
  header.e_machine = host_is_arm ? EM_AARCH64 : EM_X86_64;
  header.e_version = EV_CURRENT;
  header.e_shoff = header.e_ehsize = sizeof header;
  header.e_shentsize = sizeof(Elf64_Shdr);
  header.e_shnum = count;
  header.e_shstrndx = strings;
  std::memcpy(object.data(), &header, sizeof header);
  std::memcpy(object.data() + sizeof header, sections.data(), sizeof sections);
  return object;
}

}  // namespace gfjit::jit
