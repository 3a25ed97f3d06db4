// Times inversion and multiplication in optimal extension fields, beside FLINT, PARI and NTL.
#include <gfjit/gfjit.hpp>

#include "bench/build.hpp"
#include "bench/flags.hpp"
#include "bench/harness.hpp"
#include "bench/oef_contender.hpp"
#include "bench/plugin.hpp"
#include "bench/report.hpp"
#include "field/oef/oef_name.hpp"

namespace gfjit::bench {
namespace {

OefContender own_contender(const char* kind, const BuiltField& field) {
  return {field.build.name() + std::string(kind),
          [invert = GFJIT_IN(field.build, gfjit_invert_fn)(field.get()),
           add = GFJIT_IN(field.build, gfjit_add_fn)(field.get())](Element& x, const Element& c,
                                                                   std::uint64_t steps) {
            for (std::uint64_t* const words = x.data(); steps-- > 0; add(words, words, c.data()))
              invert(words, words);
          },
          [multiply = GFJIT_IN(field.build, gfjit_multiply_fn)(field.get())](
              Element& x, const Element& c, std::uint64_t steps) {
            for (std::uint64_t* const words = x.data(); steps-- > 0;)
              multiply(words, words, c.data());
          }};
}

struct OefContest {
  std::vector<Build> builds;
  gfjit_options options = GFJIT_OPTIONS_INIT;
  double seconds = 3;
  std::vector<std::pair<std::string, Plugin>> plugins;
};

void race_in(const std::string& name, const OefContest& contest) {
  const field::Oef oef = field::parse_oef(name);
  const OefParameters parameters{oef.base.p, oef.degree, oef.binomial_w()};
  gfjit_options hiding = contest.options;
  hiding.constant_time = 1;
  std::vector<BuiltField> fields;
  std::vector<OefContender> all;
  for (const Build& build : contest.builds) {
    all.push_back(own_contender("", fields.emplace_back(build, name, contest.options)));
    all.push_back(own_contender(", constant time", fields.emplace_back(build, name, hiding)));
  }
  all.insert(all.end(),
             {flint_contender(parameters), pari_contender(parameters), ntl_contender(parameters)});
  for (const auto& [peer_name, plugin] : contest.plugins) {
    if (const std::optional<PeerField> peer =
            plugin.open_oef(oef.base.p, oef.degree, oef.binomial_w()))
      all.push_back(
          {peer_name, peer->steps_of("gfjit_peer_run"), peer->steps_of("gfjit_peer_multiply")});
  }

  std::mt19937_64 random(1);
  Element start(oef.words());
  Element c(oef.words());
  for (Element* element : {&start, &c})
    std::ranges::generate(*element, [&] { return random() % oef.base.p; });
  const auto after_few = [&](const Steps& steps) {
    Element x = start;
    steps(x, c, 3);
    return x;
  };
  std::vector<Workload> workloads;
  for (const OefContender& contender : all) {
    for (const auto steps : {&OefContender::invert, &OefContender::multiply}) {
      if (after_few(contender.*steps) != after_few(all[0].*steps))
        throw std::runtime_error(contender.name + " disagrees with gfjit");
      workloads.emplace_back([&c, run = contender.*steps, x = start](std::uint64_t count) mutable {
        run(x, c, count);
      });
    }
  }
  const std::vector<Timing> times = race(workloads, contest.seconds);
  std::string text = oef.describe() + "\n" + row("cycles", {"1/x + c", "ratio", "x * c", "ratio"});
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double invert = times[2 * i].cycles;
    const double multiply = times[2 * i + 1].cycles;
    text += row(all[i].name, {fixed(invert, 0), fixed(invert / times[0].cycles, 2),
                              fixed(multiply, 1), fixed(multiply / times[1].cycles, 2)});
  }
  cli::write_output(text + "\n");
  cli::flush_output();
}

void run(CLI::App& app, int argc, char** argv) {
  OefContest contest;
  contest.options.budget_bytes = 1 << 20;
  std::vector<std::string> fields;
  std::vector<std::string> peers;
  std::string baseline;
  bool shows_paper = false;
  app.add_option("--field", fields,
                 "Repeatable (default: the paper's two, BabyBear^4 and Goldilocks^2)")
      ->allow_extra_args(false);
  add_peer_flag(app, peers);
  add_baseline_flag(app, baseline);
  app.add_option("--seconds", contest.seconds, "Time spent on each table")
      ->check(CLI::Range(0.0, 3600.0));
  app.add_flag("--paper", shows_paper, "Reproduce Tables 2 and 3 of Bailey and Paar");
  cli::add_field_flags(app, contest.options);
  app.parse(argc, argv);
  contest.builds = builds_with(baseline);
  for (const std::string& peer : peers) contest.plugins.emplace_back(name_and_library(peer));
  if (fields.empty())
    fields = {"p=2^31-1,m=6,w=7", "p=2^61-1,m=3,w=5", "p=15*2^27+1,m=4,w=11",
              "p=2^64-2^32+1,m=2,w=7"};
  cli::write_output("On core " + std::to_string(pin_to_current_core()) +
                    ". A ratio above 1 means that gfjit is faster.\n\n");
  for (const std::string& name : fields) race_in(name, contest);
  if (shows_paper) reproduce_oef_tables(contest.seconds);
}

}  // namespace
}  // namespace gfjit::bench

int main(int argc, char** argv) {
  return gfjit::cli::run_program("oef",
                                 "Times optimal extension fields in gfjit, FLINT, PARI and NTL",
                                 [&](CLI::App& app) { gfjit::bench::run(app, argc, argv); });
}
