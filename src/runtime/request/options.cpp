#include "runtime/request/options.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <locale>
#include <stdexcept>
#include <string>
#include <string_view>

#include "field/excerpt.hpp"
#include "profile/stopwatch.hpp"

namespace gfjit::runtime {
namespace {

// Later members are zero for a caller that lacks them.
constexpr std::size_t first_options_size = 32;
constexpr std::size_t largest_options_size = 4096;
// No cache rewards more, and offsets into tables must fit 32 bits.
constexpr std::uint64_t largest_budget = std::uint64_t{1} << 30;
constexpr std::uint64_t budget_when_unlimited = std::uint64_t{64} << 20;

constexpr double highest_price = 1e12;

struct IsaName {
  gfjit_isa id;
  std::string_view name;
  jit::Isa cap;
};

constexpr std::array<IsaName, 6> isa_names{{{GFJIT_ISA_PORTABLE, "portable", jit::Isa::portable},
                                            {GFJIT_ISA_SSE, "sse", jit::Isa::sse},
                                            {GFJIT_ISA_AVX2, "avx2", jit::Isa::avx2},
                                            {GFJIT_ISA_AVX512, "avx512", jit::Isa::avx512},
                                            {GFJIT_ISA_NEON, "neon", jit::Isa::neon},
                                            {GFJIT_ISA_BEST, "", jit::highest_isa}}};

[[noreturn]] void reject(std::string_view member, std::uint64_t value) {
  throw std::invalid_argument("options." + std::string(member) + " has the unknown value " +
                              std::to_string(value));
}

gfjit_options copy_options(const gfjit_options* given) {
  const std::size_t size = given->size;
  if (size < first_options_size || size > largest_options_size ||
      size % sizeof(std::uint64_t) != 0) {
    throw std::invalid_argument("options.size is " + std::to_string(size) +
                                "; start from GFJIT_OPTIONS_INIT");
  }
  gfjit_options options{};
  std::memcpy(&options, given, std::min(size, sizeof options));
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  if (size > sizeof options && std::any_of(bytes + sizeof options, bytes + size,
                                           [](unsigned char byte) { return byte != 0; })) {
    throw std::invalid_argument(
        "the options set a member that this release of gfjit does not have");
  }
  return options;
}

jit::Isa cap_from_option(std::uint32_t id) {
  const auto* known =
      std::ranges::find_if(isa_names, [&](const IsaName& isa) { return isa.id == id; });
  if (known == isa_names.end()) reject("max_isa", id);
  return known->cap;
}

jit::Isa cap_from_environment() {
  const std::string name = environment_word("GFJIT_ISA");
  const auto* known = std::ranges::find(isa_names, name, &IsaName::name);
  if (known == isa_names.end()) {
    throw std::invalid_argument("GFJIT_ISA is " + field::quote_excerpt(name) +
                                ", not portable, sse, avx2, avx512 or neon");
  }
  return known->cap;
}

profile::Effort effort_of(std::uint32_t effort) {
  using profile::Effort;
  constexpr std::array levels{Effort::measure, Effort::estimate, Effort::measure, Effort::thorough};
  if (effort >= levels.size()) reject("effort", effort);
  return levels[effort];
}

field::PagePolicy page_policy(std::uint32_t huge_pages) {
  switch (huge_pages) {
    case GFJIT_HUGE_PAGES_AUTO:
      return field::PagePolicy::any;
    case GFJIT_HUGE_PAGES_TRANSPARENT:
      return field::PagePolicy::transparent_only;
    case GFJIT_HUGE_PAGES_OFF:
      return field::PagePolicy::small_only;
    default:
      reject("huge_pages", huge_pages);
  }
}

}  // namespace

std::size_t usable_budget(std::uint64_t requested) {
  return static_cast<std::size_t>(requested >= SIZE_MAX ? budget_when_unlimited
                                                        : std::min(requested, largest_budget));
}

Options read_options(const gfjit_options* given) {
  const gfjit_options options = copy_options(given);
  if (const double price = options.price_ns_per_kib;
      std::isnan(price) || price < 0 || price > highest_price)
    throw std::invalid_argument("options.price_ns_per_kib is not a number from 0 to 1e12");
  const std::uint32_t disabled = options.disabled_features;
  if ((disabled & ~(GFJIT_FEATURE_VPCLMULQDQ | GFJIT_FEATURE_GFNI | GFJIT_FEATURE_EOR3)) != 0)
    reject("disabled_features", disabled);
  if (options.operations >> profile::operation_names.size() != 0)
    reject("operations", options.operations);
  const profile::Effort effort = effort_of(options.effort);
  Options read;
  read.requested_budget = options.budget_bytes;
  read.budget_bytes = usable_budget(options.budget_bytes);
  read.pages = page_policy(options.huge_pages);
  read.target = {jit::common_isa(cap_from_option(options.max_isa), cap_from_environment()),
                 (disabled & GFJIT_FEATURE_VPCLMULQDQ) == 0, (disabled & GFJIT_FEATURE_GFNI) == 0,
                 (disabled & GFJIT_FEATURE_EOR3) == 0};
  if (const jit::Isa cap = cap_from_option(options.max_isa);
      jit::common_isa(cap, jit::highest_isa) != cap) {
    read.spare_target =
        jit::usable({cap, read.target.wide_clmul, read.target.gfni, read.target.eor3});
  } else if (read.target.isa != jit::Isa::portable) {
    read.spare_target.isa = cap == jit::Isa::neon ? cap : jit::Isa::sse;
  }
  read.constant_time = options.constant_time != 0;
  read.price_ns_per_kib = options.price_ns_per_kib;
  read.lacks_clock = effort > profile::Effort::estimate && !profile::is_clock_fine();
  read.effort = read.lacks_clock ? profile::Effort::estimate : effort;
  read.time_limit = std::chrono::milliseconds(options.time_limit_ms);
  read.requires_profile = options.require_profile != 0;
  read.operations = {options.operations};
  read.is_quadratic = options.quadratic != 0;
  return read;
}

std::vector<search::DraftStep> read_chain(std::span<const gfjit_step> steps) {
  if (steps.size() > GFJIT_MAX_STEPS) {
    throw std::invalid_argument("the chain has " + std::to_string(steps.size()) +
                                " steps, and the limit is " + std::to_string(GFJIT_MAX_STEPS));
  }
  std::vector<search::DraftStep> draft;
  for (const gfjit_step& step : steps) {
    const std::string where = "step " + std::to_string(draft.size() + 1) + " of the chain: ";
    if (const std::uint32_t value = std::max(step.sum, step.shift); value >= field::max_degree)
      throw std::invalid_argument(where + std::to_string(value) + " is too high for any degree");
    if (step.method > GFJIT_METHOD_MAP)
      throw std::invalid_argument(where + "there is no method " + std::to_string(step.method));
    draft.push_back({static_cast<int>(step.sum), static_cast<int>(step.shift)});
    if (step.method != GFJIT_METHOD_ANY)
      draft.back().method =
          step.method == GFJIT_METHOD_MAP ? search::Method::table : search::Method::squarings;
  }
  return draft;
}

std::string environment_word(const char* variable) {
  const char* value = secure_getenv(variable);
  std::string word = value == nullptr ? "" : value;
  for (char& letter : word) letter = std::tolower(letter, std::locale::classic());
  return word;
}

gfjit_isa public_isa(jit::Isa isa) { return std::ranges::find(isa_names, isa, &IsaName::cap)->id; }

}  // namespace gfjit::runtime
