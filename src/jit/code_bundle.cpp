#include "jit/code_bundle.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "jit/encoding/encoder.hpp"
#include "jit/host/debug_object.hpp"

namespace gfjit::jit {

std::vector<std::size_t> CodeBundle::add(const Program& program, const Target& target) {
  EncodedProgram encoded = encode(program, target, nullptr);
  if (encoded.stack_bytes > most_stack_bytes_) throw StackTooDeep(encoded.stack_bytes);
  // A caller built with Clang's -fsanitize=function reads the bytes before a function.
  if (unsealed_.empty()) unsealed_.resize(max_vector_bytes);
  for (EncodedRoutine& routine : encoded.routines) {
    std::string name = "gfjit " + program.title + ": " + program.routines[routine.routine].name;
    unsealed_symbols_.push_back({std::move(name), unsealed_.size() + routine.offset, routine.bytes,
                                 std::move(routine.unwinding)});
  }
  // A program's length is a multiple of its alignment.
  for (std::size_t& entry : encoded.entries) entry += sealed_bytes_ + unsealed_.size();
  unsealed_.insert(unsealed_.end(), encoded.bytes.begin(), encoded.bytes.end());
  size_.instructions += encoded.bytes.size() - encoded.constant_bytes;
  size_.constants += encoded.constant_bytes;
  stack_bytes_ = std::max(stack_bytes_, encoded.stack_bytes);
  return std::move(encoded.entries);
}

std::size_t CodeBundle::reserve_data(std::size_t bytes) {
  const std::size_t offset = next_offset();
  unsealed_.resize(unsealed_.size() + field::round_up(bytes, max_vector_bytes));
  return offset;
}

void CodeBundle::write_data(std::size_t offset, std::span<const std::byte> data) {
  std::ranges::copy(
      data, std::as_writable_bytes(std::span(unsealed_)).subspan(offset - sealed_bytes_).begin());
}

void CodeBundle::seal() {
  if (unsealed_.empty()) return;
  Piece& piece = sealed_.try_emplace(sealed_bytes_, unsealed_).first->second;
  if (is_for_debugger_)
    piece.for_debugger.emplace(
        debug_object(piece.memory.address(), unsealed_.size(), unsealed_symbols_));
  names_.publish(piece.memory.address(), unsealed_.size(), std::exchange(unsealed_symbols_, {}));
  sealed_bytes_ += std::exchange(unsealed_, {}).size();
}

AnyFunction CodeBundle::at(std::size_t offset) const {
  if (offset >= sealed_bytes_) throw std::logic_error("a kernel is not yet sealed");
  const auto& [first, piece] = *std::prev(sealed_.upper_bound(offset));
  return reinterpret_cast<AnyFunction>(static_cast<std::byte*>(piece.memory.address()) + offset -
                                       first);
}

std::string listing(const Program& program, const Target& target) {
  std::string text;
  encode(program, target, &text);
  return text;
}

}  // namespace gfjit::jit
