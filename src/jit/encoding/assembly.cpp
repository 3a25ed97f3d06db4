#include "jit/encoding/assembly.hpp"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <new>
#include <stdexcept>
#include <utility>

namespace gfjit::jit {

void Assembly::FirstError::GFJIT_ASMJIT_NAME(handleError, handle_error)(asmjit::Error error,
                                                                        const char* message,
                                                                        asmjit::BaseEmitter*) {
  if (first != asmjit::kErrorOk) return;
  first = error;
  std::snprintf(text.data(), text.size(), "asmjit: %s", message);
}

asmjit::Error Assembly::Lines::_log(const char* text, std::size_t size) noexcept {
  const std::size_t before = GFJIT_ASMJIT_NAME(dataSize, data_size)();
  const asmjit::Error error = StringLogger::_log(text, size);
  if (error != asmjit::kErrorOk) is_whole = false;
  const auto ended =
      std::count(data() + before, data() + GFJIT_ASMJIT_NAME(dataSize, data_size)(), '\n');
  try {
    offsets.insert(offsets.end(), static_cast<std::size_t>(ended), out->offset());
  } catch (const std::bad_alloc&) {
    is_whole = false;
  }
  return error;
}

Assembly::Assembly(asmjit::Arch architecture, asmjit::BaseAssembler& assembler,
                   std::string* listing)
    : out_(assembler), listing_(listing) {
  if (code_.init(asmjit::Environment(architecture)) != asmjit::kErrorOk) throw std::bad_alloc();
  code_.GFJIT_ASMJIT_NAME(setErrorHandler, set_error_handler)(&error_);
  if (code_.attach(&out_) != asmjit::kErrorOk) throw std::bad_alloc();
  lines_.GFJIT_ASMJIT_NAME(setIndentation, set_indentation)(asmjit::FormatIndentationGroup::kCode,
                                                            2);
  lines_.GFJIT_ASMJIT_NAME(addFlags, add_flags)(asmjit::FormatFlags::kHexImms);
  lines_.out = &out_;
  set_logging(is_listed());
}

void Assembly::set_logging(bool is_on) {
  out_.GFJIT_ASMJIT_NAME(setLogger, set_logger)(is_on ? &lines_ : nullptr);
}

asmjit::Label Assembly::new_label(std::string stem) {
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  if (std::isdigit(stem[0]) != 0) stem.insert(0, "_");
  std::string name = stem;
  for (int n = 2; !label_names_.insert(name).second; ++n) name = stem + "_" + std::to_string(n);
  return out_.GFJIT_ASMJIT_NAME(newNamedLabel, new_named_label)(name.c_str());
}

void Assembly::comment(const std::string& text) {
  if (is_listed()) out_.comment(("; " + text).c_str());
}

void Assembly::list(const std::string& instruction) { out_.comment(("  " + instruction).c_str()); }

void Assembly::embed(std::span<const std::uint8_t> bytes) {
  comment(std::to_string(bytes.size()) + " bytes");
  set_logging(false);
  out_.embed(bytes.data(), bytes.size());
  set_logging(is_listed());
}

void Assembly::frame_address_is(std::uint8_t reg, int bytes) {
  unwinding_.push_back({out_.offset(), UnwindRule::Kind::frame_address, reg, bytes});
}

void Assembly::register_is_saved(std::uint8_t reg, int bytes) {
  unwinding_.push_back({out_.offset(), UnwindRule::Kind::saved, reg, bytes});
}

std::vector<UnwindRule> Assembly::take_unwinding(std::size_t start) {
  for (UnwindRule& rule : unwinding_) rule.offset -= start;
  return std::exchange(unwinding_, {});
}

std::vector<std::uint8_t> Assembly::finish() {
  if (error_.first == asmjit::GFJIT_ASMJIT_NAME(kErrorOutOfMemory, Error::kOutOfMemory) ||
      !lines_.is_whole)
    throw std::bad_alloc();
  if (error_.first != asmjit::kErrorOk) throw std::logic_error(error_.text.data());
  if (is_listed()) listing_->assign(lines_.data(), lines_.GFJIT_ASMJIT_NAME(dataSize, data_size)());
  const asmjit::CodeBuffer& buffer = code_.GFJIT_ASMJIT_NAME(textSection, text_section)()->buffer();
  return {buffer.begin(), buffer.end()};
}

}  // namespace gfjit::jit
