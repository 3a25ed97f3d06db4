// The flags of the benchmarks that race peers.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/flags.hpp"

namespace gfjit::bench {

// The moduli of Maitin-Shepard's experiments.
inline std::vector<std::string> eight_fields() {
  return {"127,63",  "163,7,6,3",  "193,15", "233,74",
          "239,158", "283,12,7,5", "409,87", "571,10,5,2"};
}

inline void add_baseline_flag(CLI::App& app, std::string& path) {
  app.add_option("--baseline", path, "Another build of gfjit, to time in the same run")
      ->type_name("LIBRARY.so")
      ->check(CLI::Validator(CLI::ExistingFile).description(""));
}

inline void add_peer_flag(CLI::App& app, std::vector<std::string>& plugins) {
  app.add_option("--peer", plugins, "A plug-in, as peer_plugin.h describes; repeatable")
      ->type_name("NAME=LIBRARY")
      ->allow_extra_args(false);
}

inline void add_contest_flags(CLI::App& app, std::vector<std::string>& fields,
                              std::vector<std::string>& plugins) {
  // With extra arguments allowed, CLI11 would split "[233,74]" into two fields.
  app.add_option("--field", fields, "A field, in any spelling; repeatable (default: eight fields)")
      ->type_name("FIELD")
      ->allow_extra_args(false);
  add_peer_flag(app, plugins);
}

inline std::pair<std::string, std::string> name_and_library(const std::string& plugin) {
  const std::size_t equals = plugin.find('=');
  if (equals == std::string::npos || equals == 0 || equals + 1 == plugin.size())
    throw CLI::ValidationError("--peer", "'" + plugin + "' is not NAME=LIBRARY");
  return {plugin.substr(0, equals), plugin.substr(equals + 1)};
}

}  // namespace gfjit::bench
