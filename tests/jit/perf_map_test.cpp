// GFJIT_PERF=map, by the file that perf would read.
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "field/names/modulus.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/kernels.hpp"
#include "support/scoped_variable.hpp"

namespace gfjit::test {
namespace {

struct PerfMapFile {
  PerfMapFile() { std::filesystem::remove(path); }
  PerfMapFile(const PerfMapFile&) = delete;
  PerfMapFile& operator=(const PerfMapFile&) = delete;
  ~PerfMapFile() { unlink(path.c_str()); }

  std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
};

// Gives its address, and frees it.
std::uintptr_t compile_named(const char* name) {
  const field::BinaryField field(field::parse_modulus("B-233"));
  field::Formula formula;
  formula.square(field::Formula::input, 100);
  formula.name = name;
  const CompiledFormula kernel(formula, field, plainest_target,
                               jit::VariantSpace(field, plainest_target).first());
  return reinterpret_cast<std::uintptr_t>(kernel.unary());
}

TEST_CASE("code is named for perf only on request, and no address gets two names") {
  const PerfMapFile file;
  compile_named("unasked");
  CHECK_FALSE(std::filesystem::exists(file.path));

  const ScopedVariable request("GFJIT_PERF", "map");
  const std::uintptr_t first = compile_named("first");
  const std::uintptr_t second = compile_named("second");
  std::map<std::uintptr_t, std::string> names;
  std::ifstream lines(file.path);
  std::uintptr_t address = 0;
  std::size_t bytes = 0;
  for (std::string name; std::getline(lines >> std::hex >> address >> bytes >> std::ws, name);) {
    CHECK(bytes > 0);
    CHECK(names.emplace(address, name).second);
  }
  CHECK(names.size() == 4);  // each kernel calls a loop
  CHECK(names[first] == "gfjit GF(2^233) first: kernel");
  CHECK(names[second] == "gfjit GF(2^233) second: kernel");
}

TEST_CASE("names for perf are not written through a link") {
  const PerfMapFile file;
  const Folder folder;
  const std::string other = folder.file("other", "");
  std::filesystem::create_symlink(other, file.path);
  const ScopedVariable request("GFJIT_PERF", "map");
  compile_named("linked");
  CHECK(std::filesystem::file_size(other) == 0);
}

}  // namespace
}  // namespace gfjit::test
