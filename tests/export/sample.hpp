// A seeded sample of exports in one folder, with the answers of NTL and FLINT. They are linked into
// one program, which another process runs.
#pragma once

#include <gfjit/gfjit.h>

#include <optional>
#include <random>
#include <string>
#include <vector>

#include "export/shell.hpp"
#include "formula/answers.hpp"

namespace gfjit::test {

class ReferenceField;

class Sample {
 public:
  // Each export takes the next of these caps and sets of disabled features in turn.
  struct Cap {
    gfjit_isa isa;
    std::uint32_t disabled = 0;
  };

  // `share` keeps only one field in so many.
  Sample(unsigned seed, const std::vector<Cap>& caps, bool is_constant_time = false,
         unsigned share = 1);

  // The program is ./runner.
  void build(const std::string& compiler, const std::string& language = "c") const;
  // `launcher` may be empty. It gives the number of exports whose tuned code ran.
  std::size_t check(const std::string& launcher);

  Folder folder;
  std::vector<std::string> names;

 private:
  struct Function {
    std::size_t of_export;
    std::string description;
    Answers answers;
    std::uint32_t bits = 64;
    bool takes_arrays = false;
  };

  void add(const ReferenceField& reference, const gfjit_options& options,
           const std::vector<gfjit_step>& chain);

  std::mt19937_64 rng_;
  std::vector<Function> functions_;
  std::string includes_;
  std::string table_;
  std::string assembly_;
};

}  // namespace gfjit::test
