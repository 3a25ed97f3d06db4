// The builds of gfjit that a benchmark times: the one that it is linked to, and a baseline.
#pragma once

#include <gfjit/gfjit.hpp>
#include <memory>
#include <string>
#include <vector>

// That function of the C API, in a build. Both builds are called through such a pointer.
#define GFJIT_IN(build, function) (build).find(#function, &(function))

namespace gfjit::bench {

class Build {
 public:
  // The one that is linked.
  Build() = default;
  // A shared library. Throws if it cannot be loaded, or is not gfjit. It stays until exit.
  explicit Build(const std::string& path);

  [[nodiscard]] const char* name() const { return library_ == nullptr ? "gfjit" : "baseline"; }

  template <class Function>
  [[nodiscard]] Function* find(const char* symbol, Function* linked) const {
    return library_ == nullptr ? linked : reinterpret_cast<Function*>(address_of(symbol));
  }

  // Throws the build's own message.
  void check(gfjit_status status) const;

 private:
  [[nodiscard]] void* address_of(const char* symbol) const;

  void* library_ = nullptr;
};

// The linked build, and after it the baseline unless its path is empty.
std::vector<Build> builds_with(const std::string& baseline);

// A handle, with the build that made it. Copies share the handle.
template <class Object>
struct Built {
  template <class... Parameters, class... Arguments>
  Built(const Build& maker, gfjit_status (*init)(Object**, Parameters...), void (*free)(Object*),
        Arguments... arguments)
      : build(maker) {
    Object* made = nullptr;
    build.check(init(&made, arguments...));
    handle.reset(made, free);
  }

  [[nodiscard]] Object* get() const { return handle.get(); }

  Build build;
  std::shared_ptr<Object> handle;
};

struct BuiltField : Built<gfjit_field> {
  BuiltField(const Build& maker, const std::string& name, const gfjit_options& options);
  // From a saved profile.
  BuiltField(const Build& maker, const std::string& name, const gfjit_options& options,
             const std::string& profile);

  [[nodiscard]] std::size_t words() const;
  [[nodiscard]] std::string plan_as_json() const;
  [[nodiscard]] std::string saved_profile() const;
};

}  // namespace gfjit::bench
