// The rows of Tables 2 and 3 of Bailey and Paar, "Efficient arithmetic in finite field extensions
// with application in elliptic curve cryptography".
#include "bench/harness.hpp"
#include "bench/oef_contender.hpp"
#include "bench/report.hpp"
#include "cli/output.hpp"
#include "curve/weierstrass/oef_curve.hpp"
#include "runtime/oef/oef_formulas.hpp"
#include "runtime/oef/oef_planner.hpp"

namespace gfjit::bench {
namespace {

using OefPoint = curve::OefCurve::Point;

struct PaperTable {
  const char* title;
  const char* field;
  double megahertz;
  std::array<double, 7> microseconds;
};

void reproduce(const PaperTable& table, double seconds) {
  const gfjit_options options = GFJIT_OPTIONS_INIT;
  const auto planner =
      std::make_shared<runtime::OefPlanner>(table.field, runtime::read_options(&options));
  const auto compiled = init_field(planner);
  const runtime::CompiledField& field = *compiled;
  const field::Oef& oef = planner->field;
  const std::size_t m = oef.words();
  const runtime::Arithmetic& own = field.arithmetic;
  jit::Module code;
  const auto product = [&](int karatsuba_above) -> const jit::Kernel& {
    return code.add(planner->backend_with({true, false, karatsuba_above}),
                    runtime::binary_formula(field::Formula::Kind::multiply));
  };
  field::Formula prime_inverse;
  prime_inverse.invert_residue(field::Formula::input);
  const jit::Kernel& schoolbook = product(0);
  const jit::Kernel& karatsuba = product(1);
  const jit::Kernel& invert_residue =
      code.add(planner->backend_with({}, field::InverseMethod::euclid), prime_inverse);
  code.seal();

  // With a = -3, b is whatever puts a random point on the curve. No formula reads it.
  std::mt19937_64 random(1);
  OefPoint start{{}, true};
  for (std::size_t i = 0; i < 2 * m; ++i) start.words[i] = random() % oef.base.p;
  Element a(m);
  a[0] = oef.base.p - 3;
  const curve::OefCurve affine(field, field.request.target, a.data(), start.words.data(), false);
  const curve::OefCurve projective(field, field.request.target, a.data(), start.words.data(), true);
  std::vector<std::uint8_t> k(m * static_cast<std::size_t>(oef.base.bits) / 8);

  const auto chain = [&](auto step) {
    return [step, point = start](std::uint64_t count) mutable {
      while (count-- > 0) step(point, point.words.data());
    };
  };
  const auto multiplying = [&](const curve::OefCurve& on) {
    return chain([&](OefPoint& point, std::uint64_t*) {
      std::ranges::generate(k, [&] { return static_cast<std::uint8_t>(random()); });
      on.multiply(point, k, start);
    });
  };
  const auto moved = [&](std::uint64_t* x) {
    x[0] = oef.base.add(x[0], start.words[0]);
    return x;
  };
  const std::vector<std::pair<const char*, Workload>> rows{
      {"Schoolbook product", chain([&](OefPoint&, std::uint64_t* x) { schoolbook(x, x, x + m); })},
      {"Karatsuba product", chain([&](OefPoint&, std::uint64_t* x) { karatsuba(x, x, x + m); })},
      {"GF(p) inverse", chain([&](OefPoint&, std::uint64_t* x) { invert_residue(x, moved(x)); })},
      {"GF(p^m) inverse", chain([&](OefPoint&, std::uint64_t* x) { own.invert(x, moved(x)); })},
      {"Affine addition",
       chain([&](OefPoint& point, std::uint64_t*) { affine.add(point, start); })},
      {"Affine doubling",
       chain([&](OefPoint& point, std::uint64_t*) { affine.add(point, point); })},
      {"Affine kP", multiplying(affine)},
      {"Projective kP", multiplying(projective)}};
  std::vector<Workload> workloads;
  workloads.reserve(rows.size());
  for (const auto& named : rows) workloads.push_back(named.second);
  const std::vector<Timing> times = race(workloads, seconds);
  std::string text = std::string(table.title) + ", in " + oef.describe() + "\n" +
                     row("", {"cycles", "ns", "published"});
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool is_published = i < table.microseconds.size();
    text += row(rows[i].first,
                {fixed(times[i].cycles, 0), fixed(times[i].ns, 1),
                 is_published ? fixed(table.microseconds[i] * table.megahertz, 0) : "-"});
  }
  const bool is_projective =
      curve::OefCurve(field, field.request.target, a.data(), start.words.data(), std::nullopt)
          .is_projective;
  cli::write_output(text + "Init measured " +
                    fixed(planner->decision.invert_ns / planner->decision.multiply_ns, 1) +
                    " products for an inverse, so it takes " +
                    (is_projective ? "projective" : "affine") + " coordinates.\n\n");
}

}  // namespace

void reproduce_oef_tables(double seconds) {
  reproduce({"Table 2, against the Alpha 21164A's cycles",
             "p=2^61-1,m=3,w=5",
             600,
             {0.48, 0.34, 1.81, 2.68, 4.45, 4.79, 1060}},
            seconds);
  reproduce({"Table 3, against the Pentium's cycles",
             "p=2^31-1,m=6,w=7",
             233,
             {5.82, 4.60, 4.15, 25.3, 44.8, 52.4, 11400}},
            seconds);
}

}  // namespace gfjit::bench
