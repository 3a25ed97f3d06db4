// Emits kernels into a bundle, and gives them their addresses once that is sealed.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "jit/module.hpp"

namespace gfjit::runtime {

class Linker {
 public:
  explicit Linker(std::shared_ptr<jit::CodeBundle> bundle) : bundle_(std::move(bundle)) {}

  // The program has one kernel. `function` stays in its place until `link` has set it.
  void emit(const jit::Program& program, const jit::Target& target, jit::AnyFunction& function) {
    waiting_.emplace_back(&function, bundle_->add(program, target).front());
  }

  void link() {
    bundle_->seal();
    for (const auto& [function, offset] : std::exchange(waiting_, {}))
      *function = bundle_->at(offset);
  }

  [[nodiscard]] const jit::CodeBundle& bundle() const { return *bundle_; }

 private:
  std::shared_ptr<jit::CodeBundle> bundle_;
  std::vector<std::pair<jit::AnyFunction*, std::size_t>> waiting_;  // with their offsets
};

}  // namespace gfjit::runtime
