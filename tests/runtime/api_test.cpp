// Arguments, options and dumps of the C API.
#include <cctype>
#include <cstdlib>
#include <gfjit/element.hpp>
#include <set>
#include <sstream>
#include <string>
#include <thread>

#include "runtime/handle.hpp"
#include "support/scoped_variable.hpp"

namespace gfjit::test {
namespace {

void check_refused(const char* name, const gfjit_options* options, gfjit_status status,
                   const std::string& cause) {
  int sentinel = 0;
  auto* field = reinterpret_cast<gfjit_field*>(&sentinel);
  CHECK(gfjit_init_with(&field, name, options) == status);
  CHECK(field == nullptr);
  const std::string message = gfjit_error_message();
  INFO(message);
  CHECK(message.find(cause) != std::string::npos);
}

TEST_CASE("a bad modulus gets its own status and names the cause") {
  const gfjit_options options = estimating();
  check_refused("", &options, GFJIT_ERROR_SYNTAX, "empty");
  check_refused("x^8 + y", &options, GFJIT_ERROR_SYNTAX, "y");
  check_refused("1", &options, GFJIT_ERROR_DEGREE, "degree");
  check_refused("4097", &options, GFJIT_ERROR_DEGREE, "4096");
  check_refused("x^8+x^4+x^3+x", &options, GFJIT_ERROR_REDUCIBLE, "reducible");
}

TEST_CASE("the version and each status have a name") {
  CHECK(gfjit_version() == std::to_string(GFJIT_VERSION_MAJOR) + "." +
                               std::to_string(GFJIT_VERSION_MINOR) + "." +
                               std::to_string(GFJIT_VERSION_PATCH));
#define CHECK_NAME(status) CHECK(std::string(gfjit_status_name(status)) == #status)
  CHECK_NAME(GFJIT_OK);
  CHECK_NAME(GFJIT_ERROR_SYNTAX);
  CHECK_NAME(GFJIT_ERROR_PROFILE);
  CHECK_NAME(GFJIT_ERROR_SIGNATURE);
  CHECK_NAME(GFJIT_ERROR_SINGULAR);
#undef CHECK_NAME
  for (const int status : {-1, GFJIT_ERROR_SINGULAR + 1})
    CHECK(std::string(gfjit_status_name(status)) == "unknown");
}

TEST_CASE("all spellings of a field have one name, which init takes") {
  gfjit_options extended = estimating(0);
  extended.quadratic = 1;
  const auto check_name = [](const Field& field, const std::string& name) {
    CHECK(field.name() == name);
    CHECK(gfjit_same_field(field.get(), Field(name, estimating(0)).get()));
  };
  check_name({"GF(256)", estimating(0)}, "x^8 + x^4 + x^3 + x + 1");
  check_name({"10,9,8,7,6,5,4,3,2,1", estimating(0)}, "0x7ff");
  check_name({"3", extended}, "x^3 + x + 1, u^2 + u + 1");
  check_name({"babybear^4", estimating(0)}, Field("w=11 m=4 p=15*2^27+1", estimating(0)).name());
  CHECK(gfjit_field_name(nullptr) == nullptr);
}

TEST_CASE("elements print, and spans index and iterate") {
  const Field bytes("aes", estimating(0));
  std::vector<std::uint8_t> digits{1, 2, 0x53};
  const Span<std::uint8_t> span(bytes, digits.data(), digits.size());
  span[0] = span[2];
  span[1] *= span[1];
  std::ostringstream text;
  for (const auto& a : span) text << a << ' ';
  std::transform(span.begin(), span.end(), span.begin(), std::mem_fn(&Element::inverse));
  // Or std::accumulate would write its sum to the span.
  static_assert(!std::is_assignable_v<decltype(span[0])&, Element>);
  CHECK(digits == std::vector<std::uint8_t>{0xca, 0xcb, 0xca});
  CHECK_THROWS(span[3]);

  const Field odd("p=7,m=2,w=3", estimating(0));
  const std::vector<std::uint64_t> words{1, 2, 3, 4};
  for (const Element& a : Span<const std::uint64_t>(odd, words.data(), 2)) text << a << ' ';
  CHECK(text.str() == "53 04 53 1,2 3,4 ");
}

TEST_CASE("null arguments are errors or do nothing") {
  const gfjit_options options = estimating();
  check_refused(nullptr, &options, GFJIT_ERROR_ARGUMENT, "'name'");
  check_refused("aes", nullptr, GFJIT_ERROR_ARGUMENT, "'options'");
  CHECK(gfjit_init(nullptr, "aes", 0) == GFJIT_ERROR_ARGUMENT);
  char* text = nullptr;
  CHECK(gfjit_dump(&text, nullptr, GFJIT_FORMAT_TEXT) == GFJIT_ERROR_ARGUMENT);
  const Handle handle("aes", options);
  CHECK(gfjit_dump(nullptr, handle.get(), GFJIT_FORMAT_TEXT) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_dump(&text, handle.get(), 99) == GFJIT_ERROR_ARGUMENT);
  CHECK(text == nullptr);
  CHECK(gfjit_words(nullptr) == 0);
  CHECK(gfjit_degree(nullptr) == 0);
  CHECK(gfjit_invert_fn(nullptr) == nullptr);
  gfjit_free(nullptr);
  gfjit_free_text(nullptr);
}

TEST_CASE("options with no meaning are refused by name") {
  const auto check_member = [](std::uint32_t gfjit_options::*member, const char* name) {
    gfjit_options options = estimating();
    options.*member = 1U << 30;
    check_refused("aes", &options, GFJIT_ERROR_ARGUMENT, name);
  };
  check_member(&gfjit_options::size, "size");
  check_member(&gfjit_options::effort, "effort");
  check_member(&gfjit_options::huge_pages, "huge_pages");
  check_member(&gfjit_options::max_isa, "max_isa");
  check_member(&gfjit_options::disabled_features, "disabled_features");
  const gfjit_options zeroed{};
  check_refused("aes", &zeroed, GFJIT_ERROR_ARGUMENT, "GFJIT_OPTIONS_INIT");
}

TEST_CASE("options from a later release work while their new members are zero") {
  // With no padding.
  STATIC_REQUIRE(sizeof(gfjit_options) ==
                 10 * sizeof(std::uint32_t) + sizeof(std::uint64_t) + sizeof(double));
  struct {
    gfjit_options known = estimating();
    std::uint64_t later = 0;
  } options;
  options.known.size = sizeof options;
  CHECK(Handle("aes", options.known).invert("53") == "ca");
  options.later = 1;
  check_refused("aes", &options.known, GFJIT_ERROR_ARGUMENT, "this release");
}

TEST_CASE("the stricter of the option and GFJIT_ISA caps the instruction set") {
  gfjit_options options = estimating();
  const auto isa_in_use = [&] { return gfjit_isa_in_use(Handle("64", options).get()); };
  const gfjit_isa best = isa_in_use();
  {
    const ScopedVariable cap("GFJIT_ISA", plainest_isa == GFJIT_ISA_SSE ? "sse" : "neon");
    CHECK(isa_in_use() == std::min(best, plainest_isa));
    options.max_isa = isas.back();
    CHECK(isa_in_use() == std::min(best, plainest_isa));
    options.max_isa = foreign_isa;
    CHECK(isa_in_use() == GFJIT_ISA_PORTABLE);
    options.max_isa = GFJIT_ISA_PORTABLE;
    CHECK(isa_in_use() == GFJIT_ISA_PORTABLE);
  }
  options = estimating();
  options.disabled_features = GFJIT_FEATURE_VPCLMULQDQ;
  CHECK(isa_in_use() == (best == GFJIT_ISA_AVX512 ? GFJIT_ISA_AVX2 : best));
  options.max_isa = foreign_isa;
  CHECK(isa_in_use() == GFJIT_ISA_PORTABLE);
  const ScopedVariable cap("GFJIT_ISA", "avx3");
  check_refused("64", &options, GFJIT_ERROR_ARGUMENT, "avx3");
}

TEST_CASE("GFJIT_ISA is read in any case") {
  const ScopedVariable cap("GFJIT_ISA", "PortABLE");
  CHECK(gfjit_isa_in_use(Handle("64", estimating()).get()) == GFJIT_ISA_PORTABLE);
}

TEST_CASE("each thread has its own last error") {
  const gfjit_options options = estimating();
  check_refused("4097", &options, GFJIT_ERROR_DEGREE, "4096");
  std::thread([&] {  // the test's own thread only waits, so assertions are safe here
    CHECK(std::string(gfjit_error_message()).empty());
    check_refused("x^2+1", &options, GFJIT_ERROR_REDUCIBLE, "reducible");
  })
      .join();
  CHECK(std::string(gfjit_error_message()).find("4096") != std::string::npos);
}

TEST_CASE("answers that other libraries got wrong") {
  const std::string ones(32, 'f');
  for (const gfjit_options& options : on_every_target(estimating())) {
    CHECK(Handle("2,1,0", options).invert("2") == "3");
    CHECK(Handle("233,74", options).invert("0") == "0");
    const Handle ghash("128,7,2,1", options);
    CHECK(ghash.invert(ones.c_str()) == "fe08629e8e4b766afc10c53d1c96eca8");
    CHECK(ghash.invert("2") == "80000000000000000000000000000043");
  }
}

TEST_CASE("the JSON plan is a valid chain whose costs add up") {
  const nlohmann::json plan = Handle("B-233", estimating(4 << 20)).plan();
  CHECK(plan["modulus"] == nlohmann::json{233, 74, 0});
  CHECK(plan["optimal"] == true);
  CHECK(plan["measured_ns"].is_null());
  std::set<int> reached{1};
  double total = 0;
  for (const auto& step : plan["steps"]) {
    const int sum = step["sum"];
    const int shift = step["shift"];
    CHECK((reached.contains(shift) && reached.contains(sum - shift)));
    reached.insert(sum);
    total += step["predicted_ns"].get<double>();
  }
  CHECK(*reached.rbegin() == 232);
  total += plan["final_squaring_ns"].get<double>();
  CHECK((plan["final_squaring_ns"] == 0) == plan["squares_early"]);
  // Steps overlap.
  CHECK(total < 1.5 * plan["predicted_ns"].get<double>());
  CHECK(total > 0.8 * plan["predicted_ns"].get<double>());
  CHECK(Handle("B-233", GFJIT_OPTIONS_INIT).plan()["measured_ns"] > 0);
}

TEST_CASE("with no tables division steps win, and the dump shows the chain that they beat") {
  for (const gfjit_options& options : on_every_target(estimating(0))) {
    for (const char* name : {"B-233", "163,160,157,156"}) {
      const Handle handle(name, options);
      const nlohmann::json plan = handle.plan();
      CHECK(plan["algorithm"] == "division_steps");
      CHECK(plan["constant_time"] == true);
      CHECK(plan["steps"][0]["count"] == 2 * plan["modulus"][0].get<int>() - 1);
      CHECK(plan["best_chain"]["predicted_ns"] > plan["predicted_ns"]);
      const std::string chain = plan["best_chain"]["outline"];
      CHECK(handle.dump(GFJIT_FORMAT_TEXT).find("best chain     " + chain) != std::string::npos);
      const Field again = Field::from_profile(name, Field(name, options).save_profile(), options);
      CHECK(nlohmann::json::parse(again.dump(GFJIT_FORMAT_JSON))["best_chain"] ==
            plan["best_chain"]);
    }
  }
}

TEST_CASE("every format shows the chain") {
  for (const gfjit_options& options : on_every_target(estimating())) {
    const Handle handle("B-163", options);
    if (handle.plan()["algorithm"] != "chain") {
      CHECK(gfjit_isa_in_use(handle.get()) == GFJIT_ISA_PORTABLE);
      continue;
    }
    for (const gfjit_format format : {GFJIT_FORMAT_TEXT, GFJIT_FORMAT_DOT, GFJIT_FORMAT_ASM}) {
      CHECK(handle.dump(format).find("b162") != std::string::npos);
    }
    const bool is_emitted = gfjit_isa_in_use(handle.get()) != GFJIT_ISA_PORTABLE;
    CHECK((handle.dump(GFJIT_FORMAT_ASM)
               .find(plainest_isa == GFJIT_ISA_SSE ? "pclmulqdq" : "pmull") != std::string::npos) ==
          is_emitted);
  }
}

TEST_CASE("the listing calls subroutines by name") {
  gfjit_options options = estimating();
  options.max_isa = plainest_isa;
  const Handle handle("B-571", options);
  if (gfjit_isa_in_use(handle.get()) == GFJIT_ISA_PORTABLE) SKIP_TEST("no code is emitted here");
  const std::string listing = handle.dump(GFJIT_FORMAT_ASM);
  std::istringstream lines(listing);
  std::set<std::string> callees;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("  call ") || line.starts_with("  bl "))
      callees.insert(line.substr(line.rfind(' ') + 1));
  }
  CHECK_FALSE(callees.empty());
  for (const std::string& name : callees) {
    CAPTURE(name);
    CHECK((name[0] == '_' || std::islower(name[0]) != 0));  // asmjit's own are L0, L1, ...
    CHECK(listing.find("\n" + name + ":") != std::string::npos);
  }
}

TEST_CASE("constant_time is never downgraded") {
  gfjit_options options = estimating(16 << 20);
  options.constant_time = 1;
  for (const gfjit_options& targeted : on_every_target(options)) {
    CHECK(Handle("B-283", targeted).plan()["constant_time"] == true);
  }
}

}  // namespace
}  // namespace gfjit::test
