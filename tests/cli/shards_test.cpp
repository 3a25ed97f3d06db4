// The example that splits a file into shards.
#include <unistd.h>

#include <bit>
#include <filesystem>
#include <random>
#ifdef GFJIT_HAVE_ISAL
#include <isa-l/erasure_code.h>
#endif

#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/refusal.hpp"

namespace gfjit::testing {
namespace {

using test::contains;

constexpr std::size_t shard_header_bytes = 40;

Outcome run_shards(const Arguments& arguments) { return run_program(GFJIT_SHARDS, arguments); }

// A file of random bytes, and its shards.
struct SplitFile {
  SplitFile(std::size_t size, unsigned k, unsigned p, unsigned seed = 1) : contents(size, '\0') {
    std::mt19937_64 rng(seed);
    for (char& byte : contents) byte = static_cast<char>(rng());
    const Outcome outcome =
        run_shards({"split", folder.file("file", contents), std::to_string(k), std::to_string(p)});
    CAPTURE(outcome.errors);
    REQUIRE(outcome.status == 0);
    REQUIRE(folder.entries() == 1 + k + p);
  }

  [[nodiscard]] std::string shard(unsigned index) const {
    return folder.path("file.shard" + std::to_string(index));
  }
  // Checks that it gives the file, or else nothing.
  [[nodiscard]] Outcome repair(Arguments shards) const {
    const std::string output = folder.path("output");
    const long files = folder.entries();
    shards.insert(shards.begin(), {"repair", output});
    Outcome outcome = run_shards(shards);
    if (outcome.status == 0) {
      CHECK((test::contents_of(output) == contents));
      CHECK(std::filesystem::remove(output));
    }
    CHECK(folder.entries() == files);
    return outcome;
  }

  test::Folder folder;
  std::string contents;
};

TEST_CASE("shards: any three of five repair a file") {
  const SplitFile split(400'001, 3, 2);
  for (unsigned kept = 1; kept < 32; ++kept) {
    Arguments shards;
    for (unsigned i = 5; i-- > 0;) {
      if ((kept >> i & 1) != 0) shards.push_back(split.shard(i));
    }
    CAPTURE(kept);
    CHECK(split.repair(shards).status == (std::popcount(kept) >= 3 ? 0 : 1));
  }
}

TEST_CASE("shards: the least and the greatest codes repair files of any length") {
  const unsigned cases[][3] = {{0, 2, 1},      {1, 4, 4},      {65'536, 1, 1},  {131'073, 2, 3},
                               {1000, 1, 255}, {5000, 255, 1}, {5000, 128, 128}};
  for (const auto& [size, k, p] : cases) {
    CAPTURE(size, k, p);
    const SplitFile split(size, k, p);
    Arguments last;
    for (unsigned i = p; i < k + p; ++i) last.push_back(split.shard(i));
    CHECK(split.repair(last).status == 0);
  }
}

TEST_CASE("shards: the parity is that of ISA-L") {
#ifdef GFJIT_HAVE_ISAL
  const unsigned cases[][3] = {{700'001, 10, 4}, {100'000, 6, 3}, {4099, 17, 3}, {30'000, 200, 56}};
  for (const auto& [size, k, p] : cases) {
    CAPTURE(size, k, p);
    const SplitFile split(size, k, p);
    const std::size_t n = k + p;
    const std::size_t length = std::filesystem::file_size(split.shard(0)) - shard_header_bytes;
    std::string expected = split.contents;
    expected.resize(n * length);
    std::vector<unsigned char*> rows(n);
    for (std::size_t i = 0; i < n; ++i)
      rows[i] = reinterpret_cast<unsigned char*>(&expected[i * length]);
    std::vector<unsigned char> matrix(n * k);
    std::vector<unsigned char> tables(std::size_t{32} * k * p);
    const auto data = static_cast<int>(k);
    const auto parity = static_cast<int>(p);
    gf_gen_cauchy1_matrix(matrix.data(), data + parity, data);
    ec_init_tables(data, parity, &matrix[std::size_t{k} * k], tables.data());
    ec_encode_data(static_cast<int>(length), data, parity, tables.data(), rows.data(), &rows[k]);

    std::string payloads;
    for (unsigned i = 0; i < n; ++i)
      payloads += test::contents_of(split.shard(i)).substr(shard_header_bytes);
    CHECK((payloads == expected));
  }
#else
  SKIP_TEST("ISA-L was not found");
#endif
}

// Never change these: users hold such files.
TEST_CASE("shards: version 1 of the format still repairs") {
  const test::Folder folder;
  Arguments arguments{"repair", folder.path("out")};
  for (const std::string hex : {"67666a697420736861726400010202011700000000000000a6d0b09bc375d0290d"
                                "fece1348a8c89f7368617264732e000000000000000000",
                                "67666a697420736861726400010202031700000000000000a6d0b09bc375d02968"
                                "44ad8554e0014e88e562d21e9a32eb2522eb2225d82eeb"}) {
    std::string bytes;
    for (std::size_t i = 0; i < hex.size(); i += 2)
      bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
    arguments.push_back(folder.file(std::to_string(arguments.size()), bytes));
  }
  CHECK(run_shards(arguments).status == 0);
  CHECK(test::contents_of(folder.path("out")) == "Any two of four shards.");
}

TEST_CASE("shards: one that is unusable is named, and a spare takes its place") {
  const SplitFile split(140'000, 2, 2);
  const test::Folder folder;
  const std::string sound = test::contents_of(split.shard(0));
  const auto flipped = [&](std::size_t place) {
    std::string bytes = sound;
    bytes[place] ^= 2;
    return folder.file("flipped" + std::to_string(place), bytes);
  };
  const std::string swapped =
      sound.substr(0, 48) + sound.substr(56, 8) + sound.substr(48, 8) + sound.substr(64);
  const std::pair<std::string, const char*> cases[] = {
      {folder.path("none"), ": No such file"},
      {folder.path(""), " is not a regular file"},
      {split.folder.path("file"), " is not a shard"},
      {split.shard(3), " repeats shard 3"},
      {folder.file("empty", ""), " is truncated"},
      {folder.file("cut", sound.substr(0, 1000)), " is truncated: it has 1000 bytes, not 70040"},
      {folder.file("long", sound + '\0'), " is too long"},
      {folder.file("swapped", swapped), " is damaged"},
      {flipped(12), " has an unknown version"},
      {flipped(13), " is damaged"},
      {flipped(14), " is damaged"},
      {flipped(15), " is damaged"},
      {flipped(24), " is damaged"},
      {flipped(32), " is damaged"},
      {flipped(40), " is damaged"},
      {flipped(sound.size() - 1), " is damaged"}};
  for (const auto& [path, cause] : cases) {
    const Outcome spared = split.repair({split.shard(3), path, split.shard(2)});
    CHECK(contains(spared.errors, "shards: " + path + cause));
    CHECK(spared.status == 0);
    const Outcome failed = split.repair({split.shard(3), path});
    CHECK(contains(failed.errors, "unusable: 0 1 2\nshards: it takes 2 sound shards, and has 1\n"));
    CHECK(failed.status == 1);
  }
  CHECK(contains(split.repair({flipped(40)}).errors, "there is no sound shard"));
}

TEST_CASE("shards: those of two splits are refused") {
  const SplitFile split(1000, 2, 2);
  for (const auto& [k, seed] : {std::pair{2U, 2U}, {3U, 1U}}) {
    const SplitFile other(1000, k, 2, seed);
    const Outcome outcome = split.repair({split.shard(0), split.shard(1), other.shard(2)});
    CHECK(contains(outcome.errors, "are from different splits"));
    CHECK(outcome.status == 1);
  }
}

TEST_CASE("shards: a failure gives its cause, and leaves every file as it was") {
  const SplitFile split(100'000, 2, 1);
  const std::string file = split.folder.path("file");
  const std::string other = split.folder.file("other", "other");
  const std::string obstacle = split.folder.file("other.shard2", "obstacle");
  const std::string fresh = split.folder.file("fresh", split.contents);
  const long files = split.folder.entries();
  const auto check = [&](const Outcome& outcome, const char* cause) {
    CHECK(contains(outcome.errors, cause));
    CHECK(outcome.status == 1);
    CHECK(split.folder.entries() == files);
  };
  check(run_shards({"split", other, "2", "2"}), "other.shard2: File exists");
  check(run_shards({"repair", other, split.shard(0), split.shard(1)}), "other: File exists");
  check(run_shards({"split", file + "x", "2", "2"}), "No such file");
  check(run_shards({"split", split.folder.path(""), "2", "2"}), "not a regular file");
  check(run_shards({"split", fresh, "0", "2"}), "from 1 to 255");
  check(run_shards({"split", fresh, "2", "256"}), "from 1 to 255");
  check(run_shards({"split", fresh, "200", "57"}), "at most 256");

  // A limit on a file's size stands for a full disk.
  const auto run_capped = [](Arguments arguments) {
    arguments.insert(arguments.begin(),
                     {"-c", R"(trap '' XFSZ; ulimit -f 20; exec "$0" "$@")", GFJIT_SHARDS});
    return run_program("/bin/sh", arguments);
  };
  check(run_capped({"split", fresh, "2", "2"}), "File too large");
  check(run_capped({"repair", file + "x", split.shard(1), split.shard(2)}), "File too large");

  CHECK(test::contents_of(other) == "other");
  CHECK(test::contents_of(obstacle) == "obstacle");
  CHECK(run_shards({"split", file, "2"}).status == 2);
}

TEST_CASE("shards: a large file takes no more memory than a small one") {
#ifdef GFJIT_SANITIZE
  SKIP_TEST("the sanitizer holds on to freed memory");
#else
  constexpr long file_kib = 32 << 10;
  const auto peak_kib = [](long kib) {
    const test::Folder folder;
    const std::string path = folder.file("file", "");
    REQUIRE(truncate(path.c_str(), kib << 10) == 0);
    const Outcome split = run_shards({"split", path, "2", "1"});
    const Outcome repair = run_shards({"repair", path + "2", path + ".shard1", path + ".shard2"});
    REQUIRE(repair.status == 0);
    return std::max(split.peak_kib, repair.peak_kib);
  };
  CHECK(peak_kib(file_kib) < peak_kib(256) + file_kib / 4);
#endif
}

}  // namespace
}  // namespace gfjit::testing
