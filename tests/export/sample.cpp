#include "export/sample.hpp"

#include <gfjit/export.h>

#include <bit>
#include <csignal>
#include <gfjit/gfjit.hpp>
#include <set>
#include <sstream>

#include "field/names/modulus.hpp"
#include "field/oef/oef_name.hpp"
#include "formula/random_formula.hpp"
#include "runtime/handle.hpp"
#include "support/random.hpp"

namespace gfjit::test {
namespace {

// By the bits of m - 1, with a table for each long doubling.
std::vector<gfjit_step> doubling_chain(unsigned degree) {
  std::vector<gfjit_step> steps;
  for (auto bit = static_cast<unsigned>(std::bit_width(degree - 1)) - 1; bit-- > 0;) {
    const unsigned half = (degree - 1) >> (bit + 1);
    steps.push_back({2 * half, half, bit < 2 ? GFJIT_METHOD_MAP : GFJIT_METHOD_ANY});
    if (((degree - 1) >> bit & 1) != 0) steps.push_back({2 * half + 1, 1, GFJIT_METHOD_ANY});
  }
  return steps;
}

// Sends the operands, with their overlaps, and stores what comes back.
class RemoteCall {
 public:
  RemoteCall(const Answers& answers, std::size_t digit_bytes, void* const* outputs,
             const void* const* inputs, std::size_t count)
      : bytes_(digit_bytes), outputs_(answers.outputs.size()) {
    const auto add = [&](const Column& column, const void* address) {
      auto* const start = static_cast<std::uint8_t*>(const_cast<void*>(address));
      operands_.push_back({start, start == nullptr ? start
                                                   : start + (column.is_array() ? count : 1) *
                                                                 column.digits * bytes_});
    };
    for (std::size_t i = 0; i < outputs_; ++i) add(answers.outputs[i], outputs[i]);
    for (std::size_t i = 0; i < answers.inputs.size(); ++i) add(answers.inputs[i], inputs[i]);
    for (const Range& range : std::set(operands_.begin(), operands_.end())) {
      if (range.first == nullptr) continue;
      if (regions_.empty() || regions_.back().second <= range.first) regions_.push_back(range);
      regions_.back().second = std::max(regions_.back().second, range.second);
    }
  }

  // Gives whether the tuned code ran.
  bool make(testing::Coprocess& runner, std::size_t function, std::size_t count) const {
    std::ostringstream request;
    request << std::hex << function << ' ' << bytes_ << ' ' << count << ' ' << regions_.size();
    for (const auto& [start, end] : regions_) {
      request << ' ' << static_cast<std::size_t>(end - start) / bytes_;
      for (const std::uint8_t* at = start; at < end; at += bytes_) {
        std::uint64_t digit = 0;
        std::memcpy(&digit, at, bytes_);
        request << ' ' << digit;
      }
    }
    for (const std::span table :
         {std::span(operands_).first(outputs_), std::span(operands_).subspan(outputs_)}) {
      request << ' ' << table.size();
      for (const Range& operand : table) {
        const auto past = std::ranges::upper_bound(regions_, operand.first, {}, &Range::first);
        const std::ptrdiff_t offset = past == regions_.begin() ? 0 : operand.first - past[-1].first;
        request << ' ' << past - regions_.begin() << ' '
                << static_cast<std::size_t>(offset) / bytes_;
      }
    }
    std::istringstream reply(runner.ask(request.str() + "\n"));
    std::uint64_t digit = 0;
    reply >> std::hex >> digit;
    const bool is_tuned = digit != 0;
    for (const auto& [start, end] : regions_) {
      for (std::uint8_t* at = start; at < end && reply >> digit; at += bytes_)
        std::memcpy(at, &digit, bytes_);
    }
    return is_tuned;
  }

 private:
  using Range = std::pair<std::uint8_t*, std::uint8_t*>;

  std::size_t bytes_;
  std::size_t outputs_;
  std::vector<Range> operands_;
  std::vector<Range> regions_;
};

}  // namespace

Sample::Sample(unsigned seed, const std::vector<Cap>& caps, bool is_constant_time, unsigned share)
    : rng_(seed) {
  std::size_t turn = seed;
  const auto draw = [&](const ReferenceField& reference, std::uint64_t budget,
                        std::uint32_t operations = 0, bool has_chain = false) {
    if (++turn % share != 0) return;
    gfjit_options options = estimating(budget);
    options.max_isa = caps[turn / share % caps.size()].isa;
    options.disabled_features = caps[turn / share % caps.size()].disabled;
    options.constant_time = is_constant_time || rng_() % 3 == 0 ? 1 : 0;
    options.quadratic = reference.is_quadratic ? 1 : 0;
    options.operations = operations;
    add(reference, options,
        has_chain
            ? doubling_chain(static_cast<unsigned>(reference.degree) / (options.quadratic + 1))
            : std::vector<gfjit_step>());
  };
  const auto between = [&](int least, int most) {
    return least + static_cast<int>(rng_() % static_cast<unsigned>(most - least + 1));
  };
  const auto sparse = [&](int least, int most) {
    return field::low_weight_modulus(between(least, most));
  };
  const auto odd = [](const char* name) {
    return ReferenceField(field::parse_odd_field(name, false));
  };
  draw(ReferenceField(sparse(2, 8)), 0);
  draw(ReferenceField(sparse(9, 16)), 64 << 10);
  draw(ReferenceField(random_dense_modulus(rng_, between(17, 32))), 64 << 10, every_operation);
  draw(ReferenceField(field::parse_modulus("ghash")), 64 << 10, every_operation);
  draw(ReferenceField(random_dense_modulus(rng_, between(33, 192))), 16 << 10, 0, true);
  draw(ReferenceField(field::parse_modulus("127,126"), true), 32 << 10, every_operation, true);
  draw(ReferenceField(sparse(193, 320)), 128 << 10, 0, true);
  draw(ReferenceField(sparse(193, 640)), 0);
  draw(odd("GF(251^3)"), 64 << 10);
  draw(odd("babybear^4"), 0);
  draw(odd("qm31"), 0);
  draw(odd("p=2^31-1,m=6,w=7"), 0);
  draw(odd("p=2^64-2^32+1, x^3 - x - 1"), 0);
  draw(odd("p=2^45-55"), 0);
  std::ignore = folder.file("functions.c", "#include \"runner.h\"\n" + includes_ +
                                               "const struct exported every_function[] = {\n" +
                                               table_ + "};\n");
}

void Sample::add(const ReferenceField& reference, const gfjit_options& options,
                 const std::vector<gfjit_step>& chain) {
  const std::string name = names.emplace_back("f" + std::to_string(names.size()));
  const Field field = chain.empty() ? Field(reference.name, options)
                                    : Field::with_chain(reference.name, chain, options);
  // `place` is that of its pointer in a row of the table.
  const auto expect = [&](const std::string& function, int place, const Script& script,
                          std::uint32_t bits = 64) {
    functions_.push_back({names.size() - 1,
                          name + "_" + function + " in " + reference.name + ":\n" + script.text(),
                          script.answers(reference.words > 4 ? 5 : 11, rng_), bits, place == 2});
    table_ += "{" + name + "_is_tuned";
    const std::string symbol = name + "_" + function;
    for (int i = 0; i < 3; ++i) table_ += ", " + (i == place ? symbol : "NULL");
    table_ += "},\n";
  };
  const auto unary = [&](const std::string& function, auto of) {
    Script script(reference);
    script.out("y", of(script, script.in("a")));
    expect(function, function == "multiply" ? 1 : 0, script);
  };
  unary("invert", [](Script&, const Expression& a) { return raised(a, -1); });
  unary("square", [](Script&, const Expression& a) { return a * a; });
  unary("multiply", [](Script& script, const Expression& a) { return a * script.in("b"); });
  if (options.operations != 0)
    unary("sqrt", [](Script&, const Expression& a) { return square_root(a); });

  // The first takes a batch and the lanes, and sums rows of zeros to 0 or not by chance.
  std::vector<Script> scripts(1, Script(reference));
  const Expression a = scripts[0].in("a");
  const Expression b = scripts[0].in("b", !reference.is_binary() && rng_() % 2 == 0);
  const Expression r = scripts[0].uniform("r");
  const Expression y = scripts[0].out("y", frob(a, reference.degree * 2 / 3) / b + a / r);
  scripts[0].sum("s", rng_() % 2 == 0 ? y * a : y - r);
  scripts.push_back(random_formula(reference, rng_, {4, 2, 0}));
  const std::vector<std::uint32_t> widths = reference.widths();
  const std::array texts{scripts[0].text(), scripts[1].text()};
  const std::array formulas{
      gfjit_named_formula{"fixed", texts[0].c_str(), widths.front()},
      gfjit_named_formula{"drawn", texts[1].c_str(), widths[rng_() % widths.size()]}};
  for (std::size_t i = 0; i < formulas.size(); ++i)
    expect(formulas[i].name, 2, scripts[i], formulas[i].bits);

  detail::check(gfjit_export(folder.path("").c_str(), name.c_str(), field.get(), formulas.data(),
                             formulas.size(), nullptr));
  includes_ += "#include \"" + name + ".h\"\n";
  if (std::filesystem::exists(folder.path(name + "_tuned.S"))) assembly_ += " " + name + "_tuned.S";
}

void Sample::build(const std::string& compiler, const std::string& language) const {
  shell(folder,
        compiler + strict_flags + "-I'" GFJIT_EXPORT_TESTS "' -x " + language +
            " '" GFJIT_EXPORT_TESTS "/runner.c' functions.c $(ls f[0-9]*.c | grep -v test) " +
            (assembly_.empty() ? "" : "-x none" + assembly_) + " -Wl,--fatal-warnings -o runner");
}

std::size_t Sample::check(const std::string& launcher) {
  std::signal(SIGPIPE, SIG_IGN);
  testing::Coprocess runner({"-c", "exec " + launcher + " '" + folder.path("runner") + "'"},
                            "/bin/sh");
  std::set<std::size_t> tuned;
  for (std::size_t index = 0; const Function& function : functions_) {
    INFO(launcher << " " << function.description);
    CallChecker checker(function.answers, rng_);
    const auto call = [&](void* const* outputs, const void* const* inputs, std::size_t count) {
      if (RemoteCall(function.answers, function.bits / 8, outputs, inputs, count)
              .make(runner, index, count))
        tuned.insert(function.of_export);
    };
    // The last is past a block of the plain C.
    const std::size_t words = function.answers.outputs[0].digits;
    std::vector<std::size_t> counts{0, 1, 2, 7, 64, 65 + rng_() % 63, 600 / words + rng_() % 64};
    // This one is past a block of the tuned code.
    if (launcher.empty() && function.description.find("_fixed") != std::string::npos)
      counts.push_back(8400 / words);
    if (!function.takes_arrays) counts.assign(function.answers.rows, 1);
    for (std::size_t row = 0; const std::size_t count : counts) {
      const Aliases aliases = rng_() % 2 == 0 ? any_aliases(function.answers, rng_) : Aliases();
      CAPTURE(count);
      REQUIRE(checker.fault_of(call, function.bits,
                               function.takes_arrays ? function.answers.any_rows(count, rng_)
                                                     : std::vector{row++},
                               aliases) == no_fault);
    }
    ++index;
  }
  return tuned.size();
}

}  // namespace gfjit::test
