// gfjit oef: finds and counts optimal extension fields.
#include <gfjit/oef.h>
#include <spdlog/fmt/fmt.h>

#include <exception>
#include <nlohmann/json.hpp>
#include <numeric>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/status_line.hpp"

namespace gfjit::cli {
namespace {

struct OefListing {
  static int add(const gfjit_oef* field, void* context) noexcept {
    OefListing& listing = *static_cast<OefListing*>(context);
    try {
      const nlohmann::ordered_json json{{"name", field->name},
                                        {"p", std::to_string(field->p)},
                                        {"m", field->m},
                                        {"w", std::to_string(field->w)}};
      listing.status.erase();
      write_output((listing.request.format == GFJIT_FORMAT_JSON ? json.dump() : field->name) +
                   "\n");
    } catch (...) {
      listing.fault = std::current_exception();
    }
    return listing.fault || ++listing.count == listing.request.limit ? 1 : 0;
  }
  static int report(const char* stage, std::size_t done, std::size_t total,
                    void* context) noexcept {
    return StatusLine::report(stage, done, total, &static_cast<OefListing*>(context)->status);
  }

  const OefRequest& request;
  StatusLine status{"searching", StatusLine::Reach::logs_too};
  std::uint64_t count = 0;
  std::exception_ptr fault = {};
};

std::uint64_t type_2_total(const gfjit_oef_counts& counts) {
  return std::accumulate(std::begin(counts.type_2), std::end(counts.type_2), std::uint64_t{0});
}

nlohmann::ordered_json counts_json(const gfjit_oef_counts& counts) {
  nlohmann::ordered_json by_degree = nlohmann::ordered_json::object();
  for (std::size_t m = 0; m < std::size(counts.type_2); ++m) {
    if (counts.type_2[m] != 0) by_degree[std::to_string(m)] = counts.type_2[m];
  }
  return {
      {"primes", counts.primes}, {"type_2", type_2_total(counts)}, {"type_2_by_degree", by_degree}};
}

}  // namespace

void run_oef_find(const OefRequest& request) {
  OefListing listing{request};
  detail::check(gfjit_oef_find(request.bits, request.least(), request.most(), request.types,
                               OefListing::add, OefListing::report, &listing));
  if (listing.fault) std::rethrow_exception(listing.fault);
  listing.status.erase();
  if (listing.count == 0)
    write_error(fmt::format("gfjit: there is no such field of {} to {} bits\n", request.least(),
                            request.most()));
}

void run_oef_count(const OefRequest& request) {
  gfjit_oef_counts below;
  gfjit_oef_counts above;
  {
    StatusLine status("counting", StatusLine::Reach::logs_too);
    detail::check(gfjit_oef_count(&below, &above, request.bits, request.least(), request.most(),
                                  StatusLine::report, &status));
  }
  if (request.format == GFJIT_FORMAT_JSON) {
    const nlohmann::ordered_json json{
        {"bits", request.bits}, {"below", counts_json(below)}, {"above", counts_json(above)}};
    return write_output(json.dump(2) + "\n");
  }
  const auto row = [](const std::string& label, const auto& first, const auto& second,
                      const auto& both) {
    write_output(fmt::format("{:<36}{:>12}{:>12}{:>12}\n", label, first, second, both));
  };
  const auto counts_row = [&](const std::string& label, std::uint64_t first, std::uint64_t second) {
    row(label, first, second, first + second);
  };
  row("", fmt::format("2^{} - c", request.bits), fmt::format("2^{} + c", request.bits), "both");
  counts_row("pseudo-Mersenne primes", below.primes, above.primes);
  counts_row(fmt::format("Type II fields of {} to {} bits", request.least(), request.most()),
             type_2_total(below), type_2_total(above));
  for (std::size_t m = 0; m < std::size(below.type_2); ++m) {
    if (below.type_2[m] + above.type_2[m] != 0)
      counts_row(fmt::format("  m = {}", m), below.type_2[m], above.type_2[m]);
  }
}

}  // namespace gfjit::cli
