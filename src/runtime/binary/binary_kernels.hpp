// From the decisions to the compiled arithmetic: every operation's formula, tables and code.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "field/memory/pages.hpp"
#include "jit/module.hpp"
#include "runtime/binary/inversion_tuning.hpp"
#include "runtime/calls/arithmetic.hpp"
#include "runtime/request/request.hpp"

namespace gfjit::runtime {

// One kernel, and the account of it that a dump gives.
struct PlannedKernel {
  // Puts the kernel's pointer in its place.
  using Bind = std::function<void(Arithmetic&, const jit::Kernel&)>;

  std::string name;
  Bind bind;
  field::Formula formula;
  field::BinaryField field;  // the one that it works in
  jit::Variant variant;
  std::optional<profile::Operation> tuned_by = {};  // the name that buys it tables and timing
  std::size_t table_offset = 0;
  Bind bind_on_words = {};  // if it is also compiled to take and return words
};

// The inversion is first, and its tables too. Throws std::invalid_argument if they break the budget
// or constant time.
std::vector<PlannedKernel> plan_kernels(const Request& request, const Decision& decision);

// A table of something that is built on a field, which shares the field's budget and pages.
struct GuestTable {
  std::size_t bytes = 0;
  std::function<void(std::span<std::byte>)> write = {};
  std::size_t room = 0;  // after it, for tables that take the field's kernels to compute

  [[nodiscard]] std::size_t all_bytes() const { return bytes + room; }
};

class Operations {
 public:
  // Builds the tables and the code, and checks them.
  Operations(const Request& request, const Decision& decision, const GuestTable& guest = {});

  [[nodiscard]] const Arithmetic& arithmetic() const { return arithmetic_; }
  [[nodiscard]] const std::vector<PlannedKernel>& planned() const { return planned_; }
  [[nodiscard]] const field::TablePages& pages() const { return pages_; }
  [[nodiscard]] std::span<const std::byte> guest_table() const;
  // With room for a guest, the pages stay writable until it is closed.
  [[nodiscard]] std::span<std::byte> guest_room() { return pages_.bytes().last(unused_bytes_); }
  void close_guest_room(std::size_t unused_bytes);
  [[nodiscard]] std::size_t table_bytes() const { return pages_.bytes().size() - unused_bytes_; }
  [[nodiscard]] const jit::Kernel& inverter() const { return kernels_.front(); }
  [[nodiscard]] const jit::CodeBundle& code() const { return *code_; }
  [[nodiscard]] bool is_constant_time() const;

 private:
  std::vector<PlannedKernel> planned_;
  field::TablePages pages_;
  std::size_t guest_bytes_;
  std::size_t unused_bytes_;
  std::shared_ptr<jit::CodeBundle> code_ = std::make_shared<jit::CodeBundle>();
  std::vector<jit::Kernel> kernels_;
  Arithmetic arithmetic_;
};

}  // namespace gfjit::runtime
