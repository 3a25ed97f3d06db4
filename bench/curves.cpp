// Times multiples of points, ECDH and ECDSA beside OpenSSL.
#include "bench/curves.hpp"

#include <memory>
#include <optional>
#include <random>
#include <stdexcept>

#include "bench/built_curve.hpp"
#include "bench/flags.hpp"
#include "bench/report.hpp"

namespace gfjit::bench {
namespace {

std::vector<CurveInputs> random_inputs(const Curve& curve, std::size_t count) {
  std::mt19937_64 random(1);
  const auto bytes = [&](std::size_t size) {
    Curve::Bytes made(size);
    for (std::uint8_t& byte : made) byte = static_cast<std::uint8_t>(random());
    return made;
  };
  const auto scalar = [&, order = curve.order()] {
    for (;;) {
      if (Curve::Bytes k = bytes(order.size()); k < order) return k;
    }
  };
  std::vector<CurveInputs> inputs;
  while (inputs.size() < count) {
    const Curve::Bytes key = scalar();
    const Curve::Bytes message = bytes(32);
    inputs.push_back({scalar(), scalar(), curve.public_key(key), message,
                      curve.sign(key, GFJIT_SHA256, message)});
  }
  return inputs;
}

// Through the C API, from bytes to bytes, with every check that it makes.
CurveOperations own_operations(const Build& build, const gfjit_curve* curve,
                               const std::vector<CurveInputs>& inputs) {
  using View = Curve::ByteView;
  const auto operation = [&](auto call) {
    const auto out =
        std::make_shared<std::pair<Curve::Bytes, std::size_t>>(GFJIT_CURVE_MAX_BYTES, 0);
    const auto run = [&inputs, build, curve, call, out](std::size_t i) {
      out->second = GFJIT_CURVE_MAX_BYTES;
      build.check(call(curve, out->first.data(), &out->second, inputs[i]));
    };
    return CurveOperation{run,
                          [out] { return Curve::Bytes(&out->first[0], &out->first[out->second]); }};
  };
  const auto on_point = [&](auto call) {
    return operation([call](auto* of, void* out, std::size_t* size, const CurveInputs& in) {
      return call(of, out, size, View(in.k), View(in.point));
    });
  };
  const auto on_base = [&](auto call) {
    return operation([call](auto* of, void* out, std::size_t* size, const CurveInputs& in) {
      return call(of, out, size, View(in.k));
    });
  };
  return {on_point(GFJIT_IN(build, gfjit_point_multiply_var)),
          on_base(GFJIT_IN(build, gfjit_point_multiply_base_var)),
          operation([call = GFJIT_IN(build, gfjit_point_multiply_both_var)](
                        auto* of, void* out, std::size_t* size, const CurveInputs& in) {
            return call(of, out, size, View(in.k), View(in.l), View(in.point));
          }),
          operation([call = GFJIT_IN(build, gfjit_ecdsa_verify)](
                        auto* of, std::uint8_t* out, std::size_t* size, const CurveInputs& in) {
            *size = *out = 1;
            return call(of, View(in.signature), View(in.point), GFJIT_SHA256, View(in.message), 0);
          }),
          on_point(GFJIT_IN(build, gfjit_ecdh)),
          operation([call = GFJIT_IN(build, gfjit_ecdsa_sign)](
                        auto* of, void* out, std::size_t* size, const CurveInputs& in) {
            return call(of, out, size, View(in.k), GFJIT_SHA256, View(in.message), 0);
          }),
          on_point(GFJIT_IN(build, gfjit_point_multiply)),
          on_base(GFJIT_IN(build, gfjit_point_multiply_base))};
}

struct Rival {
  std::string name;
  CurveOperations operations;
};

// OpenSSL's nonces are random, so its signature can only be verified.
void require_agreement(const Curve& curve, const CurveInputs& inputs, std::size_t index,
                       const CurveOperation& own, const Rival& rival) {
  const std::string name = curve_operation_names[index];
  const CurveOperation& peer = rival.operations[index];
  own.run(0);
  peer.run(0);
  const bool agree =
      name.ends_with("signing")
          ? curve.verify(peer.result(), curve.public_key(inputs.k), GFJIT_SHA256, inputs.message)
          : own.result() == peer.result();
  if (!agree) throw std::runtime_error(rival.name + " and gfjit disagree on " + name);
}

struct CurveContest {
  std::string baseline;
  gfjit_options options = GFJIT_OPTIONS_INIT;
  double seconds = 3;
  std::size_t lines = 0;
  bool shows_paper = false;
};

void run_curve(const std::string& name, const CurveContest& contest) {
  std::unique_ptr<Curve> made;
  const double init_seconds =
      seconds_taken([&] { made = std::make_unique<Curve>(name, contest.options); });
  const Curve& curve = *made;
  const std::vector<CurveInputs> inputs = random_inputs(curve, contest.seconds > 0 ? 256 : 2);
  const CurveOperations own = own_operations({}, curve.get(), inputs);
  std::vector<Rival> rivals{{"OpenSSL", openssl_operations(curve.name(), inputs)}};
  std::optional<BuiltCurve> baseline;
  if (!contest.baseline.empty()) {
    baseline.emplace(Build(contest.baseline), name, contest.options);
    rivals.push_back(
        {baseline->build.name(), own_operations(baseline->build, baseline->get(), inputs)});
  }
  std::vector<Workload> workloads;
  for (const CurveOperation& operation : own)
    workloads.push_back(in_turn(inputs.size(), operation.run));
  std::vector<std::string> heads{"cycles", "us"};
  for (const Rival& rival : rivals) {
    heads.insert(heads.end(), {rival.name, "ratio"});
    for (std::size_t i = 0; i < own.size(); ++i) {
      require_agreement(curve, inputs[0], i, own[i], rival);
      workloads.push_back(in_turn(inputs.size(), rival.operations[i].run));
    }
  }
  const std::vector<Timing> timings = race(workloads, contest.seconds);
  std::string text =
      curve.name() + ", made in " + fixed(1e3 * init_seconds, 0) + " ms\n" + row("", heads);
  for (std::size_t i = 0; i < own.size(); ++i) {
    std::vector cells{fixed(timings[i].cycles, 0), fixed(timings[i].ns / 1e3, 2)};
    for (std::size_t theirs = own.size() + i; theirs < timings.size(); theirs += own.size())
      cells.insert(cells.end(), {fixed(timings[theirs].cycles, 0),
                                 fixed(timings[theirs].cycles / timings[i].cycles, 2)});
    text += row(curve_operation_names[i], cells);
  }
  cli::write_output(text + "\n");
  cli::flush_output();
  if (contest.lines > 0) race_stream(curve, contest.options, inputs, workloads, contest.lines);
  if (contest.shows_paper) reproduce_tables(name, contest.options, inputs, contest.seconds);
}

void run(CLI::App& app, int argc, char** argv) {
  CurveContest contest;
  std::vector<std::string> curves;
  app.add_option("--curve", curves, "Repeatable (default: the six Koblitz curves)")
      ->type_name("CURVE")
      ->allow_extra_args(false);
  app.add_option("--seconds", contest.seconds, "Time spent on each table")
      ->check(CLI::Range(0.0, 3600.0))
      ->capture_default_str();
  app.add_option("--lines", contest.lines, "Time the command too, on streams of so many lines")
      ->check(CLI::Range(1, 1'000'000));
  app.add_flag("--paper", contest.shows_paper, "Reproduce Tables 2 to 4 of Aranha et al.");
  add_baseline_flag(app, contest.baseline);
  cli::add_field_flags(app, contest.options);
  app.parse(argc, argv);
  if (curves.empty()) curves = {"K-163", "K-233", "sect239k1", "K-283", "K-409", "K-571"};
  cli::write_output("On core " + std::to_string(pin_to_current_core()) +
                    ". A ratio above 1 means that gfjit is faster.\n\n");
  for (const std::string& name : curves) run_curve(name, contest);
}

}  // namespace
}  // namespace gfjit::bench

int main(int argc, char** argv) {
  return gfjit::cli::run_program("curves", "Times points, ECDH and ECDSA in gfjit and OpenSSL",
                                 [&](CLI::App& app) { gfjit::bench::run(app, argc, argv); });
}
