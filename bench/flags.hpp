// The flags of the benchmarks that race peers.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/flags.hpp"

namespace gfjit::bench {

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
