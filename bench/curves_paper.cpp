// The paper's own method and coordinates, with its widths and streams forced.
#include <deque>
#include <stdexcept>

#include "bench/curves.hpp"
#include "bench/report.hpp"
#include "cli/output.hpp"
#include "curve/curve_field.hpp"
#include "curve/group/group.hpp"
#include "curve/group/record_writer.hpp"

namespace gfjit::bench {
namespace {

using curve::Point;

// A group on a field of its own, since it uses up the field's room.
struct PaperGroup {
  PaperGroup(const curve::Parameters& parameters, const gfjit_options& options,
             const std::string& profile, const curve::ForcedMethods& methods)
      : field(parameters, runtime::read_options(&options), [&] { return profile; }),
        group(parameters, *field.compiled, field.tools().backend, field.space, {{}, methods}) {}

  curve::CurveField field;
  curve::Group group;
};

struct PaperRow {
  std::string name;
  double published;  // cycles on K-283 and Sandy Bridge, with GCC
  Workload workload;
};

template <class Run>
Workload repeated(Run run) {
  return [run = std::move(run)](std::uint64_t count) {
    while (count-- > 0) run();
  };
}

void write_table(const std::string& title, const std::vector<std::string>& names,
                 const std::vector<double>& published, const std::vector<double>& cycles) {
  std::string text = title + "\n" + row("", {"cycles", "published"});
  for (std::size_t i = 0; i < names.size(); ++i)
    text += row(names[i], {fixed(cycles[i], 0), fixed(published[i], 0)});
  cli::write_output(text + "\n");
}

// `adjust` may turn the measured cycles into those that are shown.
void race_rows(const std::string& title, const std::vector<PaperRow>& rows, double seconds,
               const std::function<void(std::vector<double>&)>& adjust = {}) {
  std::vector<std::string> names;
  std::vector<double> published;
  std::vector<Workload> workloads;
  for (const PaperRow& paper_row : rows) {
    names.push_back(paper_row.name);
    published.push_back(paper_row.published);
    workloads.push_back(paper_row.workload);
  }
  std::vector<double> cycles;
  for (const Timing& timing : race(workloads, seconds)) cycles.push_back(timing.cycles);
  if (adjust) adjust(cycles);
  write_table(title, names, published, cycles);
}

// No kernel leaves a product unreduced. But a sum of products has one reduction, so four products
// apart take three more than their sum does.
field::Formula four_products(bool are_added) {
  curve::RecordWriter<4> writer(2);
  const auto [a, b, c, d] = writer.operand(0);
  const auto [e, f, g, h] = writer.operand(1);
  if (!are_added) return writer.finish({a * e, b * f, c * g, d * h});
  return writer.finish({a * e + b * f + c * g + d * h, b, c, d});
}

// Algorithm 3 never adds two projective points, so the library has no formula for it. From Higuchi
// and Takagi, "A fast addition algorithm for elliptic curve arithmetic in GF(2^n) using projective
// coordinates".
field::Formula general_lopez_dahab_sum() {
  curve::RecordWriter<3> writer(2);
  const auto [x1, y1, z1] = writer.operand(0);
  const auto [x2, y2, z2] = writer.operand(1);
  const auto a = x1 * z2;
  const auto b = x2 * z1;
  const auto c = a.squared();
  const auto d = b.squared();
  const auto g = y1 * z2.squared();
  const auto h = y2 * z1.squared();
  const auto j = (g + h) * (a + b);
  const auto z3 = (c + d) * (z1 * z2);
  const auto x3 = a * (h + d) + b * (c + g);
  return writer.finish({x3, (a * j + (c + d) * g) * (c + d) + (j + z3) * x3, z3});
}

void reproduce_operations(PaperGroup& made, const std::vector<curve::Integer>& scalars,
                          double seconds) {
  curve::Group& group = made.group;
  const curve::PointCode& code = group.code;
  runtime::FieldExtras& extras = group.extras;
  const jit::Kernel& apart = extras.compile("four products", four_products(false));
  const jit::Kernel& added = extras.compile("their sum", four_products(true));
  const jit::Kernel& general_sum = extras.compile("general sum", general_lopez_dahab_sum());
  extras.code.seal();
  // A chain would hide a difference in work, so these calls overlap.
  const auto overlapping = [&](const jit::Kernel& formula) {
    return repeated([&formula, &group, out = std::make_shared<Point>()] {
      formula(out->data(), group.generator.data(), group.code.identity.data());
    });
  };
  // All others are dependent chains, on values that stay away from 0.
  const auto chain = [&](auto call) {
    return repeated([call, &group, value = std::make_shared<Point>(group.generator)] {
      (*value)[0] ^= 1;
      call(value->data(), value->data(), group.generator.data());
    });
  };
  const auto unary = [&](auto kernel) {
    return chain(
        [kernel](curve::Word* out, const curve::Word* a, const curve::Word*) { kernel(out, a); });
  };
  const auto raising = [&](std::size_t coordinates, std::size_t count) {
    return chain(
        [&group, coordinates, count](curve::Word* x, const curve::Word*, const curve::Word*) {
          group.variable.powers().raise(x, coordinates, count);
        });
  };
  race_rows("Table 2",
            {{"Modular reduction", 20, overlapping(apart)},
             {"Unreduced product", 128, overlapping(added)},
             {"Multiplication", 142, chain(code.field.multiply)},
             {"Squaring", 28, unary(code.field.square)},
             {"Multi-squaring", 235, raising(1, code.base.degree / 2)},
             {"Inversion", 3286, unary(code.field.invert)}},
            seconds, [](std::vector<double>& cycles) {
              cycles[0] = (cycles[0] - cycles[1]) / 3;
              cycles[1] = (cycles[1] - cycles[0]) / 4;
            });
  const curve::PointCode::LopezDahab& formulas = code.lopez_dahab.value();
  const curve::NafRecoding recoding(group.scalars, code.base, 5);
  race_rows("Table 3",
            {{"Frobenius, affine", 55, raising(2, 1)},
             {"Frobenius, LD", 85, chain(std::cref(formulas.frobenius))},
             {"Doubling, LD", 741, chain(std::cref(formulas.double_point))},
             {"Mixed addition, LD", 1300, chain(std::cref(formulas.add_affine))},
             {"General addition, LD", 2086, chain(std::cref(general_sum))},
             {"Recoding, w = 5", 3954,
              in_turn(scalars.size(), [&](std::size_t i) { (void)recoding(scalars[i]); })}},
            seconds);
}

}  // namespace

void reproduce_tables(const std::string& curve, const gfjit_options& options,
                      const std::vector<CurveInputs>& inputs, double seconds) {
  const curve::Parameters parameters = curve::parse_curve(curve);
  if (!parameters.is_koblitz()) throw std::invalid_argument("the paper is about Koblitz curves");
  const Curve reference(curve, options);
  struct Case {
    const char* name;
    double published;
    int point_width;  // 0: it has no such term
    int generator_width;
    std::size_t streams;
  };
  std::deque<PaperGroup> groups;
  std::vector<PaperRow> rows;
  std::vector<curve::Integer> scalars;
  std::vector<Point> points(inputs.size());
  for (const Case& given : {Case{"kP, w = 5, s = 1", 105300, 5, 0, 1},
                            {"kP, w = 5, s = 2", 99200, 5, 0, 2},
                            {"kG, w = 8, s = 2", 61500, 0, 8, 2},
                            {"kG, w = 8, s = 4", 55100, 0, 8, 4},
                            {"kG + lQ, w = 6, 5", 157700, 5, 6, 2},
                            {"kG + lQ, w = 8, 5", 146300, 5, 8, 2}}) {
    const auto naf = [&](int width) {
      return curve::Method{curve::Method::Kind::tau_naf, std::max(width, 2), given.streams};
    };
    const curve::Group& group =
        groups
            .emplace_back(parameters, options, reference.save_profile(),
                          curve::ForcedMethods{naf(given.point_width), naf(given.generator_width)})
            .group;
    for (std::size_t i = scalars.size(); i < inputs.size(); ++i) {
      scalars.push_back(group.scalars.reduce(inputs[i].k));
      (void)group.points.decode(points[i], inputs[i].point);
    }
    rows.push_back({given.name, given.published, in_turn(inputs.size(), [&, given](std::size_t i) {
                      const curve::Multipliers& by = group.variable;
                      Point product;
                      if (given.generator_width == 0) {
                        by.times_point(product, scalars[i], points[i].data());
                      } else if (given.point_width == 0) {
                        by.times_generator(product, scalars[i]);
                      } else {
                        by.times_both(product, scalars[i], scalars[inputs.size() - 1 - i],
                                      points[i].data());
                      }
                      by.to_affine(product);
                    })});
  }
  reproduce_operations(groups.back(), scalars, seconds);
  race_rows("Table 4, with s = 2 for kG + lQ", rows, seconds);
}

}  // namespace gfjit::bench
