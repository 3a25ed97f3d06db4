// The results as tables of text. A ratio is a contender's cycles over the first contender's.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gfjit::bench {

struct Result {
  std::string contender;
  double cycles = 0;
  double ns = 0;
  std::uint64_t table_bytes = 0;
  double init_ms = 0;
  std::string note;
  std::uint64_t code_bytes = 0;
};

// One for each contender that took part.
using Results = std::vector<Result>;

double geometric_mean(const std::vector<double>& values);

std::string fixed(double value, int decimals);
// A name, right-aligned cells and a note.
std::string row(const std::string& name, const std::vector<std::string>& cells,
                const std::string& note = "");

std::string format_results(const std::string& title, const Results& results);
// Each contender's geometric means over the cases in which it took part.
std::string format_means(const std::vector<Results>& cases);
// One line for each case, headed by its degree: the first contender in full, then each ratio.
std::string format_scaling(const std::vector<int>& degrees, const std::vector<Results>& cases);

}  // namespace gfjit::bench
