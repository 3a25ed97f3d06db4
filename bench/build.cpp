#include "bench/build.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

namespace gfjit::bench {
namespace {

void* in_baseline(void* result) {
  if (result == nullptr)
    throw std::runtime_error(std::string("cannot load the baseline: ") + dlerror());
  return result;
}

std::string take_text(const Build& build, char* text) {
  return std::unique_ptr<char, void (*)(char*)>(text, GFJIT_IN(build, gfjit_free_text)).get();
}

}  // namespace

// Without RTLD_DEEPBIND, its calls of its own public functions would reach the linked build's.
Build::Build(const std::string& path)
    : library_(in_baseline(
          dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND))) {
  in_baseline(dlsym(library_, "gfjit_init_with"));
}

void* Build::address_of(const char* symbol) const { return in_baseline(dlsym(library_, symbol)); }

void Build::check(gfjit_status status) const {
  if (status == GFJIT_OK) return;
  throw std::runtime_error((library_ == nullptr ? "" : "in the baseline, ") +
                           std::string(GFJIT_IN(*this, gfjit_error_message)()));
}

std::vector<Build> builds_with(const std::string& baseline) {
  std::vector<Build> builds(1);
  if (!baseline.empty()) builds.emplace_back(baseline);
  return builds;
}

BuiltField::BuiltField(const Build& maker, const std::string& name, const gfjit_options& options)
    : Built(maker, GFJIT_IN(maker, gfjit_init_with), GFJIT_IN(maker, gfjit_free), name.c_str(),
            &options) {}

BuiltField::BuiltField(const Build& maker, const std::string& name, const gfjit_options& options,
                       const std::string& profile)
    : Built(maker, GFJIT_IN(maker, gfjit_init_from_profile), GFJIT_IN(maker, gfjit_free),
            name.c_str(), &options, profile.data(), profile.size()) {}

std::size_t BuiltField::words() const { return GFJIT_IN(build, gfjit_words)(get()); }

std::string BuiltField::plan_as_json() const {
  char* text = nullptr;
  build.check(GFJIT_IN(build, gfjit_dump)(&text, get(), GFJIT_FORMAT_JSON));
  return take_text(build, text);
}

std::string BuiltField::saved_profile() const {
  char* text = nullptr;
  build.check(GFJIT_IN(build, gfjit_save_profile)(&text, get()));
  return take_text(build, text);
}

}  // namespace gfjit::bench
