// The C ABI of exports.
#include <gfjit/export.h>

#include <cstring>
#include <filesystem>

#include "export/export.hpp"
#include "field/excerpt.hpp"
#include "field/names/modulus.hpp"
#include "profile/stored/files.hpp"
#include "runtime/api/c_boundary.hpp"

using namespace gfjit;
using namespace gfjit::runtime;

namespace {

std::string name_at(const char* name, const char* argument) {
  require(name, argument);
  return {name, strnlen(name, GFJIT_EXPORT_MAX_NAME_BYTES + 1)};
}

std::unique_ptr<UserFormula> compile_named(const gfjit_field& field,
                                           const gfjit_named_formula& formula) {
  const std::string where = "in the formula " + field::quote_excerpt(formula.name, 32) + ", ";
  try {
    return compile_formula(&field, formula.text, formula.bits);
  } catch (const field::ModulusError& fault) {
    throw field::ModulusError(fault.kind(), where + fault.what());
  } catch (const std::invalid_argument& fault) {
    throw std::invalid_argument(where + fault.what());
  }
}

// An earlier export's assembly would no longer belong to the other files. Any other file stays.
void remove_stale_assembly(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return;
  if (profile::read_file(path, SIZE_MAX).find(exporting::terms_of_use) != std::string::npos)
    std::filesystem::remove(path, ignored);
}

}  // namespace

gfjit_status gfjit_export(const char* folder, const char* name, const gfjit_field* field,
                          const gfjit_named_formula* formulas, size_t count, const char* command) {
  return guarded([&] {
    require(folder, "folder");
    require(field, "field");
    if (count > 0) require(formulas, "formulas");
    if (count > GFJIT_EXPORT_MAX_FORMULAS)
      throw std::invalid_argument("an export has at most " +
                                  std::to_string(GFJIT_EXPORT_MAX_FORMULAS) + " formulas, not " +
                                  std::to_string(count));
    const CompiledField& compiled = *field->compiled;
    exporting::ExportRequest request{.name = name_at(name, "name"),
                                     .command = command == nullptr ? "" : command,
                                     .target = compiled.request.export_target()};
    for (const gfjit_named_formula& formula : std::span(formulas, count))
      request.formulas.push_back({name_at(formula.name, "a formula's name"), {}, {}});
    check_names(compiled, request);
    for (std::size_t i = 0; i < count; ++i) {
      request.formulas[i].compiled = compile_named(*field, formulas[i]);
      request.formulas[i].text = formulas[i].text;
    }

    const std::filesystem::path within(folder);
    const std::vector<exporting::ExportedFile> files = export_files(compiled, request);
    std::vector<profile::FileContents> contents;
    contents.reserve(files.size());
    for (const auto& [file, text] : files) contents.push_back({within / file, text});
    std::error_code fault;
    if (std::filesystem::create_directories(within, fault); fault)
      throw profile::FileError(fault, "cannot make the folder '" + within.string() + "'");
    profile::replace_files(contents);
    if (request.target.isa == jit::Isa::portable)
      remove_stale_assembly(within / exporting::tuned_file_name(request.name));
  });
}
