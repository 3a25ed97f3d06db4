// Times the multiset hash beside its peers: for each element in memory, and on a file of lines.
#include <array>
#include <gfjit/curve.hpp>
#include <memory>
#include <random>

#include "bench/built_curve.hpp"
#include "bench/flags.hpp"
#include "bench/harness.hpp"
#include "bench/multiset_file.hpp"
#include "bench/plugin.hpp"
#include "bench/report.hpp"
#include "cli/output.hpp"

namespace gfjit::bench {
namespace {

constexpr std::size_t batch_length = GFJIT_PEER_ARRAY_LENGTH;
// So many that each timing has whole rounds of gfjit's buffers, or nearly.
constexpr std::size_t step_length = 2048;
// Elements that came round sooner would flatter tables, and the prediction of branches.
constexpr std::size_t pool_length = 65536;

struct Contest {
  std::vector<Build> builds;
  std::vector<std::string> plugins;
  std::size_t element_bytes = 10;
  double seconds = 2;
  std::size_t lines = 0;
  gfjit_options options = GFJIT_OPTIONS_INIT;
};

struct Contender {
  std::string name;
  bool is_batched;
  std::function<void(const std::uint8_t* elements)> add_batch;
  std::function<Multiset::Digest()> digest;
};

void add_build(std::vector<Contender>& all, const BuiltCurve& usual, const BuiltCurve& secret,
               gfjit_multiset_hash hash, std::size_t size) {
  const Build& build = usual.build;
  const auto enter = [&](const char* kind, const BuiltCurve& curve, std::uint32_t flags,
                         bool is_many) {
    const Built<gfjit_multiset> set(build, GFJIT_IN(build, gfjit_multiset_init),
                                    GFJIT_IN(build, gfjit_multiset_free), curve.get(), hash,
                                    flags | GFJIT_MULTISET_COMPATIBLE);
    const auto add_batch =
        [set, size, is_many, add = GFJIT_IN(build, gfjit_multiset_add),
         add_many = GFJIT_IN(build, gfjit_multiset_add_many)](const std::uint8_t* elements) {
          std::array<gfjit_slice, batch_length> slices;
          for (gfjit_slice& slice : slices) {
            slice = {elements, size};
            if (!is_many) add(set.get(), elements, size);
            elements += size;
          }
          if (is_many) add_many(set.get(), slices.data(), slices.size());
        };
    const auto digest = [set] {
      Multiset::Digest bytes(GFJIT_IN(set.build, gfjit_multiset_digest_bytes)(set.get()));
      set.build.check(
          GFJIT_IN(set.build, gfjit_multiset_digest)(set.get(), bytes.data(), bytes.size()));
      return bytes;
    };
    all.push_back({build.name() + std::string(kind), flags == 0, add_batch, digest});
  };
  enter(", many", usual, 0, true);
  enter(", buffered", usual, 0, false);
  enter(", const. time", secret, 0, true);
  enter("", usual, GFJIT_MULTISET_UNBUFFERED, false);
  enter(", const. time", secret, GFJIT_MULTISET_UNBUFFERED, false);
}

void add_peer(std::vector<Contender>& all, const std::string& plugin, const std::string& curve,
              const std::string& hash, std::size_t size) {
  const auto [name, library] = name_and_library(plugin);
  for (const bool is_batched : {true, false}) {
    const std::optional<PeerMultiset> set = Plugin(library).open_multiset(curve, hash);
    if (!set) return;
    all.push_back(
        {name, is_batched,
         [set = *set, add = is_batched ? set->add_many : set->add_each, size](
             const std::uint8_t* elements) { add(set.handle.get(), elements, size, batch_length); },
         [set = *set] { return set.digest(); }});
  }
}

std::string table_of(const std::vector<Contender>& all, const std::vector<Timing>& timings,
                     bool is_batched) {
  std::string text = row(is_batched ? "In batches" : "One at a time", {"cycles", "ns", "ratio"});
  double first = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].is_batched != is_batched) continue;
    if (first == 0) first = timings[i].cycles;
    text += row("  " + all[i].name,
                {fixed(timings[i].cycles / step_length, 0), fixed(timings[i].ns / step_length, 1),
                 fixed(timings[i].cycles / first, 2)});
  }
  return text;
}

void run_case(const Contest& contest, const FileContest& file, const std::string& curve_name,
              const std::string& hash) {
  const std::size_t size = contest.element_bytes;
  gfjit_options for_secrets = contest.options;
  for_secrets.constant_time = 1;
  std::vector<BuiltCurve> curves;  // they outlive their multisets
  std::vector<Contender> all;
  for (const Build& build : contest.builds) {
    const BuiltCurve usual = curves.emplace_back(build, curve_name, contest.options);
    add_build(all, usual, curves.emplace_back(build, curve_name, for_secrets),
              hash == "blake2s" ? GFJIT_MULTISET_BLAKE2S : GFJIT_MULTISET_BLAKE2B, size);
  }
  const std::string standard_name = gfjit_curve_name(curves.front().get());
  for (const std::string& plugin : contest.plugins)
    add_peer(all, plugin, standard_name, hash, size);

  std::vector<std::uint8_t> pool(pool_length * size + 1);
  std::mt19937_64 random(1);
  for (std::uint8_t& byte : pool) byte = static_cast<std::uint8_t>(random());
  for (const Contender& contender : all) {
    contender.add_batch(pool.data());
    if (contender.digest() != all.front().digest())
      throw std::runtime_error(contender.name + " gives another digest on " + curve_name);
  }
  std::vector<Workload> workloads;
  workloads.reserve(all.size());
  for (const Contender& contender : all) {
    workloads.emplace_back([&, next = std::size_t{0}](std::uint64_t steps) mutable {
      for (std::uint64_t done = 0; done < steps * step_length; done += batch_length) {
        contender.add_batch(&pool[next * size]);
        next = (next + batch_length) % pool_length;
      }
    });
  }
  const std::vector<Timing> timings = race(workloads, contest.seconds);
  cli::write_output(standard_name + " with " + hash + ", elements of " + std::to_string(size) +
                    " bytes\n" + table_of(all, timings, true) + table_of(all, timings, false));
  if (contest.lines > 0)
    file.run_demo(curve_name, hash, [&] { workloads.front()(contest.lines / step_length); });
  cli::write_output("\n");
}

void run(CLI::App& app, int argc, char** argv) {
  Contest contest;
  std::vector<std::string> cases;
  std::string baseline;
  int repeats = 5;
  bool shows_others = false;
  app.add_option("--case", cases, "A curve and a hash; repeatable (default: three cases)")
      ->type_name("CURVE:HASH")
      ->allow_extra_args(false);
  add_peer_flag(app, contest.plugins);
  add_baseline_flag(app, baseline);
  app.add_option("--bytes", contest.element_bytes, "Of an element")
      ->check(CLI::Range(0, 4096))
      ->capture_default_str();
  app.add_option("--seconds", contest.seconds, "Time spent on each case")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  CLI::Option* lines =
      app.add_option("--lines", contest.lines, "Time ecc_hash too, on a file of so many lines")
          ->check(CLI::Range(1, 1'000'000'000));
  app.add_option("--repeats", repeats, "Runs of each program; the best counts")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_flag("--others", shows_others, "Time sort | sha256sum and Ristretto on that file")
      ->needs(lines);
  cli::add_field_flags(app, contest.options);
  app.parse(argc, argv);
  contest.builds = builds_with(baseline);
  if (cases.empty()) cases = {"GLS254:blake2s", "K-233:blake2s", "K-283:blake2b"};

  const FileContest file(contest.lines, contest.element_bytes, repeats);
  cli::write_output("On core " + std::to_string(pin_to_current_core()) +
                    ". A ratio above 1 means that the first row is faster.\n\n");
  for (const std::string& name : cases) {
    const std::size_t colon = name.rfind(':');
    const std::string hash = colon == std::string::npos ? "blake2s" : name.substr(colon + 1);
    if (hash != "blake2s" && hash != "blake2b")
      throw CLI::ValidationError("--case", "'" + hash + "' is not blake2s or blake2b");
    run_case(contest, file, name.substr(0, colon), hash);
  }
  if (shows_others) file.run_others();
}

}  // namespace
}  // namespace gfjit::bench

int main(int argc, char** argv) {
  return gfjit::cli::run_program("multiset", "Times the multiset hash in gfjit and its peers",
                                 [&](CLI::App& app) { gfjit::bench::run(app, argc, argv); });
}
