// The rules of a ranking that need no clock.
#include "profile/ranker.hpp"

#include <cmath>

#include "support/catch.hpp"

namespace gfjit::test {
namespace {

using Order = std::vector<std::size_t>;

profile::Entrant estimated_at(double ns, std::size_t table_bytes) {
  return {
      [](jit::Module&) -> profile::Stopwatch::Runner { throw std::logic_error("it was built"); },
      [ns] { return ns; }, table_bytes};
}

TEST_CASE("with no time to measure, entrants are ranked by estimate and rent") {
  const std::array entrants{estimated_at(10, 4096), estimated_at(13, 0), estimated_at(12, 2048)};
  profile::Ranker free({}, 8);
  free.effort = profile::Effort::estimate;
  CHECK(free.rank(entrants, profile::quick_care).order == Order{0, 2, 1});

  profile::Ranker late({.price_ns_per_kib = 1.5}, 8);
  late.deadline = {};
  const profile::Ranking ranking = late.rank(entrants, profile::quick_care);
  CHECK((ranking.order == Order{1, 2, 0} && ranking.ns[0] == 10 && !ranking.is_timed));
  CHECK_THROWS_AS(late.rank(std::array{profile::Entrant{entrants[0].build}}, profile::quick_care),
                  profile::OutOfTime);
}

TEST_CASE("an entrant that cannot run comes last") {
  const std::array<profile::Entrant, 3> entrants{
      {{[](jit::Module&) { return std::nullopt; }},
       {[](jit::Module&) -> profile::Stopwatch::Runner { throw jit::StackTooDeep(1 << 20); }},
       {[](jit::Module&) { return profile::Stopwatch::Runner{.work = [] {}}; }}}};
  const profile::Ranking ranking = profile::Ranker({}, 8).rank(entrants, profile::quick_care);
  CHECK((ranking.is_timed && ranking.order == Order{2, 0, 1} && std::isinf(ranking.ns[1])));
}

}  // namespace
}  // namespace gfjit::test
