// Input beyond each limit of docs/limits.md, just beyond and hugely so, gets a quick refusal that
// names the limit. Curves have a file of their own.
#include <gfjit/oef.h>

#include <gfjit/gfjit.hpp>

#include "cli/caps.hpp"
#include "cli/size.hpp"
#include "profile/stored/document.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/thinning.hpp"

namespace gfjit::testing {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

gfjit_options untimed() {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.effort = GFJIT_EFFORT_ESTIMATE;
  options.require_profile = 1;
  return options;
}

std::string capped_init(const std::string& name, const gfjit_options& options = untimed()) {
  gfjit_field* field = nullptr;
  return capped_call([&] { return gfjit_init_with(&field, name.c_str(), &options); });
}

std::string capped_recall(const std::string& text) {
  gfjit_field* field = nullptr;
  const gfjit_options options = untimed();
  return capped_call(
      [&] { return gfjit_init_from_profile(&field, "aes", &options, text.data(), text.size()); });
}

std::string capped_chain(const char* name, const gfjit_step* steps, std::size_t count) {
  gfjit_field* field = nullptr;
  const gfjit_options options = untimed();
  return capped_call([&] { return gfjit_init_with_chain(&field, name, &options, steps, count); });
}

std::string capped_gfjit(const Arguments& arguments, const std::string& input = "") {
  return capped_run(GFJIT_COMMAND, arguments, input);
}

std::string capped_search(const std::string& degree, Arguments flags = {}) {
  flags.insert(flags.begin(), {"search", "--degree", degree, "--mul", "4", "--square", "3"});
  return capped_gfjit(flags);
}

std::string repeated(const std::string& part, std::size_t count) {
  std::string text;
  while (count-- > 0) text += part;
  return text;
}

// Linux allows an argument 128 KiB.
std::string huge_number() { return repeated("9", 100'000); }

TEST_CASE("limits: a field's degree, prime and constant") {
  struct Case {
    std::string name;
    gfjit_status status;
    const char* limit;
  };
  const std::string huge = huge_number();
  const Case cases[] = {{"1", GFJIT_ERROR_DEGREE, "from 2 to 4096"},
                        {"4097", GFJIT_ERROR_DEGREE, "from 2 to 4096"},
                        {"GF(2^" + huge + ")", GFJIT_ERROR_DEGREE, "from 2 to 4096"},
                        {"x^2147483647+1", GFJIT_ERROR_DEGREE, "from 2 to 4096"},
                        {"0x" + huge, GFJIT_ERROR_DEGREE, "from 2 to 4096"},
                        {"p=7,m=0,w=3", GFJIT_ERROR_DEGREE, "from 1 to 64"},
                        {"p=131,m=65,w=2", GFJIT_ERROR_DEGREE, "from 1 to 64"},
                        {"p=7,w=3,m=" + huge, GFJIT_ERROR_DEGREE, "from 1 to 64"},
                        {"p=2^64+13,m=2,w=3", GFJIT_ERROR_ARGUMENT, "below 2^64"},
                        {"m=2,w=3,p=9^99999999999999999999", GFJIT_ERROR_ARGUMENT, "below 2^64"},
                        {"p=7,m=2,w=-7", GFJIT_ERROR_ARGUMENT, "above -p and below p = 7"},
                        {"p=7,m=2,w=" + huge, GFJIT_ERROR_ARGUMENT, "below 2^64"}};
  for (const Case& given : cases) {
    check_outcome(capped_init(given.name), given.status, given.limit);
    check_outcome(capped_gfjit({"plan", given.name}), 1, given.limit);
  }
  gfjit_options extended = untimed();
  extended.quadratic = 1;
  for (const char* name : {"2049", "4095"})
    check_outcome(capped_init(name, extended), GFJIT_ERROR_DEGREE, "a degree above 4096");
  check_outcome(capped_gfjit({"plan", "2049", "--quadratic"}), 1, "a degree above 4096");
}

TEST_CASE("limits: the length of a field's name") {
  for (std::string name : {"aes", "p=7,m=2,w=3"}) {
    name.resize(mebibyte, ' ');
    check_outcome(capped_init(name), GFJIT_OK, "");
    for (const std::size_t length : {mebibyte + 1, huge_bytes}) {
      name.resize(length, ' ');
      check_outcome(capped_init(name), GFJIT_ERROR_SYNTAX, "the limit is 1048576");
    }
  }
}

TEST_CASE("limits: a chain's steps and live values") {
  const std::vector<gfjit_step> too_many(GFJIT_MAX_STEPS + 1);
  for (const std::size_t count : {too_many.size(), SIZE_MAX / sizeof(gfjit_step) / 2})
    check_outcome(capped_chain("aes", too_many.data(), count), GFJIT_ERROR_ARGUMENT,
                  "limit is 128");
  for (const std::size_t count : {129U, 60'000U})
    check_outcome(capped_gfjit({"plan", "aes", "--chain", repeated("2,", count)}), 1,
                  "limit is 128");

  std::vector<gfjit_step> steps;
  for (std::uint32_t sum = 2; sum <= 40; ++sum) steps.push_back({sum, 0, 0});
  for (std::uint32_t shift = 39; shift > 0; --shift)
    steps.push_back({steps.back().sum + shift, shift, 0});
  for (const std::uint32_t sum : {1640U, 3280U, 4094U, 4095U}) steps.push_back({sum, 0, 0});
  check_outcome(capped_chain("4096", steps.data(), steps.size()), GFJIT_ERROR_ARGUMENT,
                "allows 32");
}

TEST_CASE("limits: a profile's size, values, nesting and version") {
  const auto list_of = [](std::size_t count) { return "[" + repeated("0,", count - 1) + "0]"; };
  const std::pair<std::string, const char*> cases[] = {
      {std::string(mebibyte + 1, ' '), "longer than 1 MiB"},
      {list_of(29'999), "not a gfjit profile"},
      {list_of(30'000), "more than 30000 values"},
      {list_of(500'000), "more than 30000 values"},
      {std::string(16, '[') + std::string(16, ']'), "not a gfjit profile"},
      {std::string(17, '[') + std::string(17, ']'), "nested more than 16 deep"},
      {std::string(mebibyte, '['), "nested more than 16 deep"},
      {R"({"format": "gfjit profile", "version": 5})", "reads up to 4"}};
  const test::Folder folder;
  const auto capped_plan = [](const std::string& path) {
    return capped_gfjit({"plan", "aes", "--profile", path, "--require-profile"});
  };
  for (const auto& [text, limit] : cases) {
    check_outcome(capped_recall(text), GFJIT_ERROR_PROFILE, limit);
    check_outcome(capped_plan(folder.file("profile", text)), 1, limit);
  }
  check_outcome(capped_recall(std::string(huge_bytes, '[')), GFJIT_ERROR_PROFILE, "than 1 MiB");
  check_outcome(capped_plan("/dev/zero"), 1, "longer than 1 MiB");
}

TEST_CASE("limits: an element's degree and coefficients") {
  const Field binary("aes", untimed());
  const Field extension("p=7,m=2,w=3", untimed());
  std::uint64_t out[2]{};
  const auto capped_read = [&](auto read, const Field& field, const std::string& text) {
    return capped_call([&] { return read(field.get(), out, text.data(), text.size()); });
  };
  for (const std::size_t length : {std::size_t{3}, 4 * mebibyte}) {
    const std::string ones(length, '1');
    check_outcome(capped_read(gfjit_from_hex, binary, ones), GFJIT_ERROR_ARGUMENT, "below 8");
    check_outcome(capped_read(gfjit_from_decimal, extension, "0," + ones), GFJIT_ERROR_ARGUMENT,
                  "below p = 7");
    check_outcome(capped_read(gfjit_from_decimal, extension, std::string(length - 1, ',')),
                  GFJIT_ERROR_ARGUMENT, "has 2 coefficients");
  }
  for (const std::size_t size : {std::size_t{2}, SIZE_MAX}) {
    check_outcome(capped_call([&] { return gfjit_from_bytes(binary.get(), out, "ab", size, 0); }),
                  GFJIT_ERROR_ARGUMENT, "GF(2^8) is 1");
  }
  check_outcome(capped_gfjit({"eval", "aes", "--effort", "estimate", "inv", huge_number()}), 1,
                "below 8");
}

TEST_CASE("limits: a line of operations, within which an exponent has any size") {
  const Arguments eval{"eval", "aes", "--effort", "estimate"};
  // 10^(16k + 1) is 10 modulo 255, and x^10 is 0x6c.
  std::string line = "pow 2 1" + std::string(mebibyte - 15, '0');
  line.resize(mebibyte, ' ');
  check_outcome(capped_gfjit(eval, line + "\ninv 53"), 0, "6c\nca\n");
  for (const std::size_t length : {mebibyte + 1, huge_bytes}) {
    line.resize(length, ' ');
    check_outcome(capped_gfjit(eval, line + "\ninv 53"), 1, "longer than 1048576 bytes\nca\n");
  }
}

TEST_CASE("limits: sizes and prices") {
  for (const std::string& size : {std::string("16777216T"), huge_number()})
    check_outcome(capped_gfjit({"plan", "aes", "--budget", size}), 2, "below 2^64");
  gfjit_options options = untimed();
  for (const double price : {-1.0, 1.1e12, HUGE_VAL}) {
    options.price_ns_per_kib = price;
    check_outcome(capped_init("aes", options), GFJIT_ERROR_ARGUMENT, "from 0 to 1e12");
  }
  check_outcome(capped_gfjit({"plan", "aes", "--price", "1e300"}), 1, "from 0 to 1e12");
}

TEST_CASE("limits: a budget beyond all use takes no more memory") {
  gfjit_options options = untimed();
  for (const std::uint64_t budget : {std::uint64_t{1} << 40, UINT64_MAX - 1, UINT64_MAX}) {
    options.budget_bytes = budget;
    check_outcome(capped_init("B-163", options), GFJIT_OK, "");
  }
}

TEST_CASE("limits: a search's degree, costs and tables") {
  for (const char* degree : {"1", "4097", "2147483647"})
    check_outcome(capped_search(degree), 1, "2 to 4096");
  check_outcome(capped_search("99999999999999999999"), 2, "2 to 4096");
  check_outcome(capped_gfjit({"search", "--degree", "8", "--mul", "1e281", "--square", "1"}), 1,
                "above 1e280");
  for (const char* size : {"0", "1099511627777", "16777215T"})
    check_outcome(capped_search("8", {"--table-size", size}), 1, "1 byte to 1024 GiB");
  // No chain can use the costs past the first few.
  CHECK(capped_search("20", {"--table-size", "1K", "--lookup", repeated("5,", 60'000) + "5"}) ==
        capped_search("20", {"--table-size", "1K", "--lookup", repeated("5,", 17) + "5"}));
}

TEST_CASE("limits: a frontier takes no more memory than an init") {
  if (test::is_sanitized) SKIP_TEST("memory is not capped under the sanitizers");
  check_outcome(capped_gfjit({"pareto", "1024", "--effort", "estimate"}), 0, "GF(2^1024)");
}

TEST_CASE("limits: the word size of extension fields to find or count") {
  for (const std::uint32_t bits : {1U, 65U, UINT32_MAX}) {
    gfjit_oef_counts counts{};
    const auto stop = [](const gfjit_oef* /*field*/, void* /*context*/) { return 1; };
    check_outcome(capped_call([&] {
                    return gfjit_oef_count(&counts, &counts, bits, 0, 256, nullptr, nullptr);
                  }),
                  GFJIT_ERROR_ARGUMENT, "from 2 to 64");
    check_outcome(
        capped_call([&] { return gfjit_oef_find(bits, 0, 256, 0, stop, nullptr, nullptr); }),
        GFJIT_ERROR_ARGUMENT, "from 2 to 64");
  }
  for (const char* command : {"find", "count"}) {
    check_outcome(capped_gfjit({"oef", command, "--bits", "65"}), 1, "from 2 to 64");
    check_outcome(capped_gfjit({"oef", command, "--bits", "99999999999"}), 2, "from 2 to 64");
  }
}

TEST_CASE("limits: the shares of a secret") {
  for (const char* count : {"256", "99999999999999999999"})
    check_outcome(capped_run(GFJIT_SHAMIR, {"split", "/dev/null", "2", count}), 1, "up to 255");
}

TEST_CASE("limits: a message quotes only a short, printable part of a size or a profile's key") {
  CHECK_THROWS_WITH(cli::parse_size("\x1b[2J" + huge_number()),
                    "'\\x1b[2J99999999999999999...' is not a size such as 65536, 64K or 1.5MiB");
  using profile::Json;
  CHECK_THROWS_WITH(
      profile::check_key(Json::parse(R"({"cpu": ["\u009b"]})"), Json::object({{"cpu", "a"}})),
      R"(its cpu is '["\xc2\x9b"]', and here it is 'a')");
}

}  // namespace
}  // namespace gfjit::testing
