// An export has two sets of kernels: the portable target's, in plain C, and a tuned target's, in
// assembly. A set has a planner's kernels, and writes each when it is first asked for.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "export/c/arithmetic.hpp"
#include "jit/encoding/source_file.hpp"
#include "runtime/init/field_planner.hpp"

namespace gfjit::exporting {

class Kernels {
 public:
  virtual ~Kernels() = default;

  // These give a function's symbol. A name is a planner's, as "square root".
  virtual std::string kernel(const std::string& name);
  // a^(p^count), for a count from 1 to below the degree.
  std::string frobenius(std::size_t count);
  // For CSource::define: as plain_name or tuned_name.
  [[nodiscard]] std::string key(std::string name) const;

  CSource& source;
  const runtime::FieldPlanner& planner;
  const runtime::Arithmetic field = planner.arithmetic();  // its facts alone
  bool is_constant_time = true;                            // of those so far

 protected:
  // Both outlive it.
  Kernels(CSource& given, const runtime::FieldPlanner& decided, std::string prefix);

  // Its formula's name is now fit for a symbol.
  virtual std::string write(const runtime::PlannedKernel& planned) = 0;

 private:
  std::string prefix_;
  std::map<std::string, runtime::PlannedKernel> planned_;
  std::map<std::string, std::string> symbols_;
};

class PlainKernels final : public Kernels {
 public:
  PlainKernels(CSource& given, const runtime::FieldPlanner& decided)
      : Kernels(given, decided, "plain_") {}

 private:
  std::string write(const runtime::PlannedKernel& planned) override;
};

// The C gets a declaration of each.
class TunedKernels final : public Kernels {
 public:
  TunedKernels(Kernels& plain, const runtime::FieldPlanner& decided);

  // Sums are the plain ones, which a compiler can put in line.
  std::string kernel(const std::string& name) override;
  // For the kernels of one program, which `first` begins. It gives their symbols.
  std::vector<std::string> link(const jit::Kernel& first, const std::vector<std::string>& names,
                                const std::string& parameters,
                                std::span<const std::byte> tables = {});

  jit::Module code;  // it is never sealed, so the target need not be the host's
  jit::SourceFile file;
  std::size_t table_bytes = 0;

 private:
  std::string write(const runtime::PlannedKernel& planned) override;

  Kernels& plain_;
};

}  // namespace gfjit::exporting
