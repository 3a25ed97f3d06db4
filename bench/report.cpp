#include "bench/report.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <span>
#include <sstream>

namespace gfjit::bench {
namespace {

std::string kibibytes(std::uint64_t bytes) { return fixed(static_cast<double>(bytes) / 1024, 0); }

struct Series {
  std::string contender;
  std::vector<double> cycles;
  std::vector<double> ratios;
};

}  // namespace

double geometric_mean(const std::vector<double>& values) {
  double log_sum = 0;
  for (const double value : values) log_sum += std::log(value);
  return std::exp(log_sum / static_cast<double>(values.size()));
}

std::string fixed(double value, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  return text.str();
}

std::string row(const std::string& name, const std::vector<std::string>& cells,
                const std::string& note) {
  std::ostringstream text;
  text << "  " << std::left << std::setw(28) << name << std::right;
  for (const std::string& cell : cells) text << ' ' << std::setw(10) << cell;
  text << (note.empty() ? "" : "  ") << note << '\n';
  return text.str();
}

std::string format_results(const std::string& title, const Results& results) {
  std::string text = title + "\n" + row("", {"cycles", "ns", "ratio", "table KiB", "init ms"});
  for (const Result& result : results) {
    text += row(result.contender,
                {fixed(result.cycles, 0), fixed(result.ns, 1),
                 fixed(result.cycles / results.front().cycles, 2), kibibytes(result.table_bytes),
                 fixed(result.init_ms, 1)},
                result.note);
  }
  return text;
}

std::string format_means(const std::vector<Results>& cases) {
  std::vector<Series> all;
  for (const Results& results : cases) {
    for (const Result& result : results) {
      auto series = std::ranges::find(all, result.contender, &Series::contender);
      if (series == all.end()) series = all.insert(series, {result.contender, {}, {}});
      series->cycles.push_back(result.cycles);
      series->ratios.push_back(result.cycles / results.front().cycles);
    }
  }
  std::string text = "Geometric means\n" + row("", {"fields", "cycles", "ratio", "min ratio"});
  for (const Series& series : all) {
    text +=
        row(series.contender,
            {std::to_string(series.cycles.size()), fixed(geometric_mean(series.cycles), 0),
             fixed(geometric_mean(series.ratios), 2), fixed(std::ranges::min(series.ratios), 2)});
  }
  return text;
}

std::string format_scaling(const std::vector<int>& degrees, const std::vector<Results>& cases) {
  std::vector<std::string> peers;
  for (const Results& results : cases) {
    for (const Result& result : std::span(results).subspan(1)) {
      if (std::ranges::count(peers, result.contender) == 0) peers.push_back(result.contender);
    }
  }
  std::vector<std::string> heads{"cycles", "ns", "table KiB", "code KiB", "init ms"};
  heads.insert(heads.end(), peers.begin(), peers.end());
  std::string text = "Scaling, with the ratio of each peer\n" + row("", heads);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Result& own = cases[i].front();
    std::vector cells{fixed(own.cycles, 0), fixed(own.ns, 1), kibibytes(own.table_bytes),
                      kibibytes(own.code_bytes), fixed(own.init_ms, 1)};
    for (const std::string& name : peers) {
      const auto peer = std::ranges::find(cases[i], name, &Result::contender);
      cells.push_back(peer == cases[i].end() ? "-" : fixed(peer->cycles / own.cycles, 2));
    }
    text += row("m = " + std::to_string(degrees[i]), cells, own.note);
  }
  return text;
}

}  // namespace gfjit::bench
