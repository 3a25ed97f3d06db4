// Saved profiles, through the public API.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cfenv>
#include <functional>
#include <regex>

#include "profile/stored/saved.hpp"
#include "runtime/handle.hpp"
#include "runtime/process.hpp"
#include "support/folder.hpp"
#include "support/inverts.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

using nlohmann::json;

json decisions_of(const Field& field) {
  json plan = plan_of(field);
  for (const char* key : {"init_ms", "notes", "pages", "mapped_bytes", "profile"}) plan.erase(key);
  return plan;
}

// Without comments, and without the tables' addresses.
std::string code_of(const Field& field) {
  std::istringstream listing(field.dump(GFJIT_FORMAT_ASM));
  std::string code;
  for (std::string line; std::getline(listing, line);) {
    const bool is_address =
        contains(line, "mov r") || contains(line, "movz x") || contains(line, "movk x");
    if (!line.starts_with(';') && !is_address) code += line + "\n";
  }
  return code;
}

// Changed, with a checksum to match.
std::string forged(const std::string& text, const std::function<void(json&)>& change) {
  json document = json::parse(text);
  change(document);
  document["checksum"] = profile::checksum_of(profile::Json::parse(document.dump()));
  return document.dump();
}

// Init must go on without the profile and say why, or fail if it is required.
void check_rejected(const char* name, const std::string& text, gfjit_options options,
                    gfjit_profile_state state, const char* cause) {
  const Field field = Field::from_profile(name, text, options);
  CHECK(contains(field.profile_reason(), cause));
  CHECK(field.profile_outcome() == state);
  CHECK(plan_of(field)["profile_reason"] == field.profile_reason());
  check_inverts(field);
  options.require_profile = 1;
  CHECK(refusal(GFJIT_ERROR_PROFILE, [&] { return Field::from_profile(name, text, options); }) ==
        field.profile_reason());
}

TEST_CASE("named operations and the extension are part of a profile's key") {
  gfjit_options named = estimating(64 << 10);
  const std::string plain = Field("127,63", named).save_profile();
  named.operations = GFJIT_OPERATION_SOLVE | GFJIT_OPERATION_FROBENIUS;
  const std::string text = Field("127,63", named).save_profile();
  CHECK(json::parse(plain)["version"] == 4);
  check_rejected("127,63", plain, named, GFJIT_PROFILE_FOREIGN, "here it is 'solve,frobenius'");
  check_rejected("127,63", text, estimating(64 << 10), GFJIT_PROFILE_FOREIGN,
                 "its operations is 'solve,frobenius'");
  const auto check_stale = [&](const char* cause, const std::function<void(json&)>& change) {
    check_rejected("127,63", forged(text, [&](json& it) { change(it["operations"]); }), named,
                   GFJIT_PROFILE_STALE, cause);
  };
  check_stale("budget", [](json& it) {
    it["solve"] = {{"method", "table"},
                   {"block_bits", 12},
                   {"chunks", 1},
                   {"premultiplies", false},
                   {"multi_squarings", 0}};
  });
  check_stale("do not fit", [](json& it) {
    it["solve"] = {{"method", "masks"},
                   {"block_bits", 0},
                   {"chunks", 2},
                   {"premultiplies", false},
                   {"multi_squarings", 0}};
  });
  check_stale("its arrays", [](json& it) {
    it["arrays"] = {
        {"vector_bytes", 48}, {"schoolbook_words", 1}, {"shifted_terms", 4}, {"folds", false}};
  });
  named.quadratic = 1;
  CHECK(contains(Field::from_profile("127,63", text, named).profile_reason(),
                 "its quadratic is false"));
  CHECK(Field::from_profile("127,63", Field("127,63", named).save_profile(), named)
            .profile_outcome() == GFJIT_PROFILE_USED);
}

TEST_CASE("a saved profile gives the identical plan and code") {
  std::mt19937_64 rng(1);
  for (const char* name : {"2", "aes", "ghash", "B-163", "127,126", "254"}) {
    for (gfjit_options options : on_every_target(GFJIT_OPTIONS_INIT)) {
      if (is_thinned_out(rng, 6)) continue;
      options.constant_time = rng() % 2 == 0 ? 1 : 0;
      options.operations = rng() % 3 == 0 ? every_operation : 0;
      CAPTURE(name, options.max_isa, options.constant_time, options.operations);
      const Field first(name, options);
      CHECK(first.profile_outcome() == GFJIT_PROFILE_NONE);
      const Field second = Field::from_profile(name, first.save_profile(), options);
      INFO(second.profile_reason());
      REQUIRE(second.profile_outcome() == GFJIT_PROFILE_USED);
      CHECK(decisions_of(second) == decisions_of(first));
      CHECK(code_of(second) == code_of(first));
      CHECK(second.save_profile() == first.save_profile());
      check_inverts(second);
    }
  }
}

TEST_CASE("the spelling of a profile and of its field makes no difference") {
  const std::string text = Field("B-233", estimating()).save_profile();
  const json sorted = json::parse(text);
  for (const std::string& spelling :
       {sorted.dump(), sorted.dump(1, '\t'), "\xEF\xBB\xBF" + text + "\n\n",
        std::regex_replace(text, std::regex("\n"), "\r\n"),
        std::regex_replace(text, std::regex("\n"), "\r"),
        std::regex_replace(text, std::regex("\"sum\": (\\d+)"), "\"s\\u0075m\" : $1.0")}) {
    const Field field = Field::from_profile("z**74 + 1 + z**233", spelling, estimating());
    INFO(field.profile_reason());
    CHECK(field.profile_outcome() == GFJIT_PROFILE_USED);
  }
}

TEST_CASE("a profile is saved and read under any rounding mode, which is left as it was") {
  gfjit_options options = estimating(64 << 10);
  const std::string usual = Field("B-163", options).save_profile();
  options.require_profile = 1;
  for (const int mode : {FE_UPWARD, FE_DOWNWARD}) {
    CHECK(in_child([&] {
            std::fesetround(mode);
            const std::string again = Field::from_profile("B-163", usual, options).save_profile();
            return Field::from_profile("B-163", again, options).get() != nullptr &&
                   std::fegetround() == mode;
          }) == 1);
  }
}

TEST_CASE("a damaged profile is never used") {
  const std::string text = Field("61", estimating()).save_profile();
  const auto check = [](const std::string& damaged, const char* cause) {
    check_rejected("61", damaged, estimating(), GFJIT_PROFILE_DAMAGED, cause);
  };
  check("", "empty");
  check("[1, 2]", "not a gfjit profile");
  check(text.substr(0, text.size() / 2), "JSON");
  check(text + text, "JSON");
  check(text + std::string(1, '\0') + "more", "null");
  check(std::string(100'000, '['), "deep");
  check(json(50'000, 0).dump(), "more than 30000 values");
  check(text + std::string(1 << 20, ' '), "longer than");
  check(R"({"version": 1,)" + text.substr(1), "repeated");
  check(std::regex_replace(text, std::regex("\"sum\": 2,"), "\"sum\": 3,"), "checksum");
  check(forged(text, [](json& it) { it["plan"].erase("chain"); }), "chain");
  check(forged(text, [](json& it) { it["measurements"]["square_ns"] = -1; }), "square_ns");
}

TEST_CASE("a changed byte of a profile is noticed, or means nothing") {
  gfjit_options options = estimating(16 << 10);
  options.require_profile = 1;
  const std::string text = Field("aes", options).save_profile();
  std::mt19937_64 rng(2);
  int refusals = 0;
  for (int i = 0; i < 400; ++i) {
    std::string changed = text;
    char& byte = changed[rng() % text.size()];
    byte = static_cast<char>(byte ^ 1 << rng() % 8);
    try {
      const Field field = Field::from_profile("aes", changed, options);
      CHECK(field.save_profile() == text);
    } catch (const Error& error) {
      CHECK(error.status() == GFJIT_ERROR_PROFILE);
      ++refusals;
    }
  }
  CHECK(refusals > 350);
}

TEST_CASE("a profile for another field, host or options is foreign") {
  const std::string text = Field("127,63", estimating()).save_profile();
  check_rejected("127,1", text, estimating(), GFJIT_PROFILE_FOREIGN, "x^127 + x^63 + 1");
  const auto check = [&](const std::function<void(gfjit_options&)>& change, const char* cause) {
    gfjit_options options = estimating();
    change(options);
    check_rejected("127,63", text, options, GFJIT_PROFILE_FOREIGN, cause);
  };
  check([](gfjit_options& it) { it.budget_bytes *= 2; }, "budget");
  check([](gfjit_options& it) { it.constant_time = 1; }, "constant_time");
  check([](gfjit_options& it) { it.price_ns_per_kib = 0.5; }, "price");
  check([](gfjit_options& it) { it.huge_pages = GFJIT_HUGE_PAGES_OFF; }, "huge_pages");
  check([](gfjit_options& it) { it.effort = GFJIT_EFFORT_DEFAULT; }, "effort");
  for (const char* key : {"cpu", "isa", "gfni", "vpclmulqdq"}) {
    check_rejected("127,63", forged(text, [&](json& it) { it["key"][key] = "another"; }),
                   estimating(), GFJIT_PROFILE_FOREIGN, key);
  }
  check_rejected("127,63", forged(text, [](json& it) { it["version"] = 1000; }), estimating(),
                 GFJIT_PROFILE_FOREIGN, "version is 1000");
}

TEST_CASE("a whole profile whose plan cannot be built is stale") {
  gfjit_options options = estimating(16 << 10);
  options.constant_time = 1;
  // The plan may be division steps, so the best chain takes its place.
  const std::string text = forged(Field("127,63", options).save_profile(),
                                  [](json& it) { it["plan"].update(it["best_chain"]); });
  const auto check = [&](const std::function<void(json&)>& change, const char* cause) {
    check_rejected("127,63", forged(text, [&](json& it) { change(it["plan"]); }), options,
                   GFJIT_PROFILE_STALE, cause);
  };
  const auto map = [](const char* method, int block_bits) {
    return json{{"method", method},       {"block_bits", block_bits}, {"chunks", 1},
                {"premultiplies", false}, {"pairs_rows", false},      {"reduces_first", false},
                {"restricted", false}};
  };
  check([](json& plan) { plan["chain"].erase(0); }, "cannot be built");
  check([](json& plan) { plan["descents"] = {{{{"method", "squarings"}}}}; }, "subfield");
  check(
      [](json& plan) {
        plan["descents"] = json::array({json(126, {{"method", "squarings"}})});
        plan["chain"].clear();
      },
      "2 or 3");
  check([](json& plan) { plan["inverts_byte"] = true; }, "cannot be built");
  check([](json& plan) { plan["division_steps"] = true; }, "does not need");
  check([](json& plan) { plan["arithmetic"]["squarings_at_once"] = 0; }, "arithmetic");
  check([](json& plan) { plan["mirror"] = true; }, "representation");
  check([](json& plan) { plan["arithmetic"]["working_bits"] = 5; }, "arithmetic");
  check([](json& plan) { plan["arithmetic"]["after_product"] = "magic"; }, "magic");
  check([&](json& plan) { plan["chain"][1].update(map("magic", 0)); }, "maps");
  check(
      [&](json& plan) {
        for (json& step : plan["chain"]) step["method"] = "squarings";
        plan["chain"][1].update(map("table", 4));
      },
      "constant time");
  check(
      [&](json& plan) {
        for (json& step : plan["chain"]) step.update(map("masks", 0));
        plan["chain"][1].update(map("table", 12));
      },
      "budget");
}

TEST_CASE("a profile's file is replaced whole, and init never writes it") {
  const Folder folder;
  const Field field("B-163", estimating());
  const std::string path = folder.file("profile.json", "old");
  CHECK(Field::from_profile_file("B-163", path, estimating()).profile_outcome() ==
        GFJIT_PROFILE_DAMAGED);
  CHECK(contents_of(path) == "old");

  rlimit file_size{};
  REQUIRE(getrlimit(RLIMIT_FSIZE, &file_size) == 0);
  const rlimit tiny{100, file_size.rlim_max};
  REQUIRE(setrlimit(RLIMIT_FSIZE, &tiny) == 0);
  const gfjit_status status = gfjit_save_profile_file(field.get(), path.c_str());
  REQUIRE(setrlimit(RLIMIT_FSIZE, &file_size) == 0);
  CHECK(status == GFJIT_ERROR_FILE);
  CHECK(contents_of(path) == "old");

  std::filesystem::create_hard_link(path, folder.path("held by a reader"));
  std::filesystem::create_symlink("profile.json", folder.path("link"));
  REQUIRE(chmod(path.c_str(), 0640) == 0);
  field.save_profile_file(folder.path("link"));
  CHECK(contents_of(path) == field.save_profile());
  CHECK(contents_of(folder.path("held by a reader")) == "old");
  CHECK(std::filesystem::status(path).permissions() == static_cast<std::filesystem::perms>(0640));
  CHECK(Field::from_profile_file("B-163", path, estimating()).profile_outcome() ==
        GFJIT_PROFILE_USED);
  CHECK(folder.entries() == 3);
}

TEST_CASE("a name for a descriptor is written through it, and makes no file") {
  const Folder folder;
  const Field field("aes", estimating());
  const std::string path = folder.file("log", "");
  const int log = open(path.c_str(), O_RDWR);
  const std::string number = std::to_string(log);
  std::filesystem::create_symlink("/dev/fd/" + number, folder.path("link"));
  std::string expected;
  const auto save_between_lines = [&](const std::string& name) {
    REQUIRE(write(log, "line\n", 5) == 5);
    field.save_profile_file(name);
    expected += "line\n" + field.save_profile();
  };
  save_between_lines(folder.path("link"));
  save_between_lines("/proc/thread-self/fd/" + number);
  CHECK(contents_of(path) == expected);
  std::filesystem::remove(path);
  save_between_lines("/proc/self/fd/" + number);

  // To a child that has closed it, it is another process's.
  const std::string foreign = "/proc/" + std::to_string(getpid()) + "/fd/" + number;
  CHECK(in_child([&] {
          close(log);
          return gfjit_save_profile_file(field.get(), foreign.c_str());
        }) == GFJIT_OK);
  CHECK(contents_of(foreign) == expected + field.save_profile());
  CHECK(folder.entries() == 1);
  close(log);
  CHECK(gfjit_save_profile_file(field.get(), foreign.c_str()) == GFJIT_ERROR_FILE);
}

TEST_CASE("a file that cannot be read or written is named") {
  const Folder folder;
  for (const std::string& path : {folder.path("absent/profile.json"), folder.path("")}) {
    const Field field = Field::from_profile_file("aes", path, estimating());
    CHECK(field.profile_outcome() == GFJIT_PROFILE_UNREADABLE);
    CHECK(contains(field.profile_reason(), path));
    CHECK(gfjit_save_profile_file(field.get(), path.c_str()) == GFJIT_ERROR_FILE);
    CHECK(contains(gfjit_error_message(), path));
  }
  CHECK(folder.entries() == 0);
}

TEST_CASE("the calls on profiles refuse null arguments") {
  const gfjit_options options = estimating();
  gfjit_field* field = nullptr;
  char* text = nullptr;
  CHECK(gfjit_init_from_profile(&field, "aes", &options, nullptr, 1) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_init_from_profile_file(&field, "aes", &options, nullptr) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_save_profile(&text, nullptr) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_save_profile_file(Field("aes", options).get(), nullptr) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_profile_outcome(nullptr, nullptr) == GFJIT_PROFILE_NONE);
}

}  // namespace
}  // namespace gfjit::test
