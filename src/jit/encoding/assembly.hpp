// One piece of code in the making: its bytes, labels, listing and first error.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "jit/host/asmjit.hpp"
#include "jit/host/unwinding.hpp"

namespace gfjit::jit {

class Assembly {
 public:
  // The assembler outlives it. With a listing, `finish` fills that in.
  Assembly(asmjit::Arch architecture, asmjit::BaseAssembler& assembler, std::string* listing);

  // Spelt as an identifier, and numbered when the name is taken.
  asmjit::Label new_label(std::string stem);
  [[nodiscard]] bool is_listed() const { return listing_ != nullptr; }
  void comment(const std::string& text);
  // An instruction that only a linker can finish. It is listed, and has no bytes.
  void list(const std::string& instruction);
  // Where each line so far starts in the code.
  [[nodiscard]] const std::vector<std::size_t>& line_offsets() const { return lines_.offsets; }
  // A listing shows only their number.
  void embed(std::span<const std::uint8_t> bytes);
  // These describe the frame as the instructions so far leave it.
  void frame_address_is(std::uint8_t reg, int bytes);
  void register_is_saved(std::uint8_t reg, int bytes);
  // Those since the last call, with offsets from `start`.
  std::vector<UnwindRule> take_unwinding(std::size_t start);
  // Throws if anything failed on the way.
  std::vector<std::uint8_t> finish();

 private:
  // asmjit leaves a rejected instruction out and carries on.
  struct FirstError : asmjit::ErrorHandler {
    void GFJIT_ASMJIT_NAME(handleError, handle_error)(asmjit::Error error, const char* message,
                                                      asmjit::BaseEmitter*) override;

    asmjit::Error first = asmjit::kErrorOk;
    std::array<char, 200> text{};
  };

  // asmjit ignores what a logger returns, so a line lost for want of memory is remembered here.
  struct Lines : asmjit::StringLogger {
    asmjit::Error _log(const char* text, std::size_t size) noexcept override;

    const asmjit::BaseAssembler* out = nullptr;  // it lists an instruction before it moves on
    std::vector<std::size_t> offsets;
    bool is_whole = true;
  };

  void set_logging(bool is_on);

  FirstError error_;
  Lines lines_;
  asmjit::CodeHolder code_;
  asmjit::BaseAssembler& out_;
  std::string* listing_;
  std::set<std::string> label_names_;
  std::vector<UnwindRule> unwinding_;
};

}  // namespace gfjit::jit
