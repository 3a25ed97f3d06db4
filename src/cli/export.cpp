// gfjit export: writes a field's kernels as source.
#include <gfjit/export.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "field/excerpt.hpp"
#include "field/source_text.hpp"

namespace gfjit::cli {
namespace {

// As a shell would read it back from the comment. The library writes \xNN for a byte that a comment
// cannot hold, which is how $'...' spells one too.
std::string shell_word(const std::string& word) {
  constexpr const char* plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=,./:";
  if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) return word;
  if (field::comment_text(word) == word && word.find('\'') == std::string::npos)
    return "'" + word + "'";
  std::string quoted = "$'";
  for (const char letter : word) {
    if (letter == '\\' || letter == '\'' || letter == '\n') quoted += '\\';
    quoted += letter == '\n' ? 'n' : letter;
  }
  return quoted + "'";
}

// The folder is left out, so that the files are the same wherever they are made.
std::string command_line(const std::vector<std::string>& words) {
  std::string line = "gfjit";
  if (const char* const cap = std::getenv("GFJIT_ISA"); cap != nullptr && *cap != '\0') {
    line.insert(0, "GFJIT_ISA=" + shell_word(cap) + " ");
    write_error("gfjit: note: GFJIT_ISA is set, and caps the export too\n");
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "--output") {
      ++i;
    } else if (!words[i].starts_with("--output=")) {
      line += " " + shell_word(words[i]);
    }
  }
  return line;
}

std::string without_blanks(const std::string& text) {
  const std::size_t first = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  return text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

}  // namespace

void run_export(const ExportRequest& request) {
  std::vector<std::string> names;
  std::vector<gfjit_named_formula> formulas;
  names.reserve(request.formulas.size());
  for (const std::string& given : request.formulas) {
    const std::size_t equals = given.find('=');
    // A formula has an = of its own, but only after its declarations.
    if (equals == std::string::npos ||
        without_blanks(given.substr(0, equals)).find_first_of(";\n") != std::string::npos)
      throw UsageError("--formula: " + field::quote_excerpt(given) +
                       " has no name; write NAME=TEXT, as 'scale=in a; uniform r; out y; y = r*a'");
    names.push_back(without_blanks(given.substr(0, equals)));
    formulas.push_back({names.back().c_str(), given.c_str() + equals + 1, request.bits});
  }
  const Field field = make_field(request.field);
  if (const gfjit_isa isa = gfjit_isa_in_use(field.get());
      isa != GFJIT_ISA_PORTABLE && isa < request.field.options.max_isa)
    write_error(
        "gfjit: note: --max-isa is a cap, and the code is for a lower target, which this CPU "
        "runs; " +
        request.name + ".h names its needs\n");
  detail::check(gfjit_export(request.folder.c_str(), request.name.c_str(), field.get(),
                             formulas.data(), formulas.size(),
                             command_line(request.words).c_str()));
}

}  // namespace gfjit::cli
