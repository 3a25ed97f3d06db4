#include "export/names.hpp"

#include <gfjit/export.h>

#include <algorithm>
#include <locale>
#include <stdexcept>

#include "field/excerpt.hpp"

namespace gfjit::exporting {
namespace {

// Each list has a space at both ends.
constexpr std::string_view c_keywords =
    " auto break case char const continue default do double else enum extern float for goto if "
    "inline int long register restrict return short signed sizeof static struct switch typedef "
    "union unsigned void volatile while ";
// With the export's folder among the include paths, its header would hide the system's.
constexpr std::string_view system_headers =
    " alloca assert complex ctype endian errno features fenv float inttypes limits locale math "
    "memory setjmp signal stdarg stdatomic stdbool stddef stdint stdio stdlib string strings "
    "threads time unistd wchar wctype ";
// Those with an underscore in C, C++ and the headers that an export includes. Types end in _t.
constexpr std::string_view words_of_language =
    " and_eq co_await co_return co_yield const_cast dynamic_cast not_eq or_eq reinterpret_cast "
    "static_assert static_cast thread_local typeof_unqual xor_eq explicit_bzero memset_explicit "
    "strcasecmp_l strncasecmp_l strcoll_l strerror_l strerror_r strtok_r strxfrm_l va_list "
    "SEEK_CUR SEEK_END SEEK_SET ";
// All the macros of an export, after its prefix.
constexpr std::string_view own_macros =
    " assume_cpu characteristic constant_time degree in_assembly included no_tuned out_of_line "
    "plain_table_bytes tuned_table_bytes unroll unroll_thrice wide_machine words ";

bool is_listed(std::string_view list, std::string_view word) {
  return list.find((" " + std::string(word)) + " ") != std::string_view::npos;
}

std::string in_lower_case(std::string_view name) {
  std::string lower(name);
  for (char& letter : lower) letter = std::tolower(letter, std::locale::classic());
  return lower;
}

[[noreturn]] void refuse(const char* whose, std::string_view name, const std::string& cause) {
  throw std::invalid_argument(whose + (" name " + field::quote_excerpt(name, 32)) + " " + cause);
}

void check_identifier(const char* whose, std::string_view name) {
  const auto is_allowed = [](char letter) {
    return letter == '_' || std::isalnum(letter, std::locale::classic());
  };
  if (name.size() > GFJIT_EXPORT_MAX_NAME_BYTES)
    refuse(whose, name, "is longer than " + std::to_string(GFJIT_EXPORT_MAX_NAME_BYTES) + " bytes");
  if (name.empty() || std::isdigit(name[0], std::locale::classic()) ||
      !std::ranges::all_of(name, is_allowed))
    refuse(
        whose, name,
        "is no C identifier: use ASCII letters, digits and underscores, and start with a letter");
  if (name[0] == '_') refuse(whose, name, "starts with an underscore, as C's reserved names do");
}

}  // namespace

void check_export_name(std::string_view name) {
  const char* const whose = "the export's";
  check_identifier(whose, name);
  if (is_listed(c_keywords, name)) refuse(whose, name, "is a keyword, and so no C identifier");
  const std::string lower = in_lower_case(name);
  if (is_listed(system_headers, lower))
    refuse(whose, name, "clashes with the header <" + lower + ".h>");
  if (lower == "gfjit") refuse(whose, name, "clashes with the library's own functions");
}

void check_formula_name(std::string_view name, const std::string& of_export,
                        std::span<const std::string> taken) {
  const char* const whose = "the formula's";
  check_identifier(whose, name);
  const std::string symbol = (of_export + "_").append(name);
  if (std::ranges::count(taken, name) != 0)
    refuse(whose, name, "clashes with another function, since both would be " + symbol);
  if (name.starts_with("plain_") || name.starts_with("tuned_"))
    refuse(whose, name,
           "clashes with the export's inner functions, which start with plain_ or tuned_");
  const bool is_upper_case = std::ranges::none_of(
      symbol, [](char letter) { return std::islower(letter, std::locale::classic()); });
  if (is_upper_case && is_listed(own_macros, in_lower_case(name)))
    refuse(whose, name, "clashes with the export's macro " + symbol);
  const bool is_limit = symbol.ends_with("_MAX") || symbol.ends_with("_MIN") ||
                        symbol.ends_with("_C") || symbol.ends_with("_WIDTH");
  if (symbol.ends_with("_t") || is_listed(words_of_language, symbol) || (is_upper_case && is_limit))
    refuse(whose, name, "gives the function " + symbol + ", which is a reserved name in C or C++");
}

}  // namespace gfjit::exporting
