#include "fuzz/targets.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

namespace gfjit::fuzz {

Target chosen_target(const Texts& arguments) {
  const std::map<std::string, Target (*)()> targets{
      {"arithmetic", arithmetic_target},
      {"chain", chain_target},
      {"decimal", decimal_target},
      {"element", element_target},
      {"eval_line", eval_line_target},
      {"field_name", field_name_target},
      {"formula", formula_target},
      {"hex", hex_target},
      {"json", json_target},
      {"lines", lines_target},
      {"profile", profile_target},
      {"size", size_target},
#ifdef GFJIT_HAVE_CURVES
      {"curve_line", curve_line_target},
      {"digest", digest_target},
      {"state", state_target},
#endif
#ifdef GFJIT_HAVE_OPENSSL_CURVES
      {"curve_name", curve_name_target},
      {"der", der_target},
      {"point", point_target},
#endif
  };
  for (const auto& [name, make] : targets) {
    if (std::ranges::count(arguments, "--target=" + name) == 0) continue;
    Target target = make();
    EXPECT(target.check(target.seeds.at(0)));
    return target;
  }
  const bool wants_list = arguments == Texts{"--list"};
  if (!wants_list) std::fputs("Give --target=NAME, with one of these names:\n", stderr);
  for (const auto& target : targets)
    std::fprintf(wants_list ? stdout : stderr, "%s\n", target.first.c_str());
  std::exit(wants_list ? 0 : 2);
}

}  // namespace gfjit::fuzz
