// The example that prints a multiset hash. The library gives the digests that it must print.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <gfjit/curve.hpp>
#include <optional>
#include <random>

#include "cli/command.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"
#include "support/thinning.hpp"

namespace gfjit::testing {
namespace {

using namespace std::string_literals;

// A small curve starts quickly, and its digests still tell these inputs apart.
constexpr const char* small_curve = "61,a=1,b=1";

Outcome run_ecc_hash(Arguments arguments, const std::string& input = "") {
  arguments.insert(arguments.begin(), {"--curve", small_curve, "--budget", "4K"});
  return run_on_text(GFJIT_ECC_HASH, arguments, input);
}

std::string printed(const Arguments& arguments, const std::string& input = "") {
  const Outcome outcome = run_ecc_hash(arguments, input);
  CHECK(outcome.errors.empty());
  CHECK(outcome.status == 0);
  return outcome.output;
}

std::string digest_line(const std::vector<std::string>& elements,
                        gfjit_multiset_hash hash = GFJIT_MULTISET_BLAKE2S,
                        std::uint32_t flags = 0) {
  static const Curve curve = [] {
    gfjit_options options = GFJIT_OPTIONS_INIT;
    options.effort = GFJIT_EFFORT_ESTIMATE;
    return Curve(small_curve, options);
  }();
  Multiset set(curve, hash, flags);
  set.add_many(elements);
  const std::string saved = set.save();
  return saved.substr(saved.rfind(' ') - 16, 16) + "\n";
}

TEST_CASE("ecc_hash takes lines however they end, or elements byte for byte") {
  const std::vector<std::pair<std::string, std::vector<std::string>>> texts{
      {"", {}},
      {"\xef\xbb\xbf", {}},
      {"\n", {""}},
      {"\xef\xbb\xbf"
       "b\r\n\r\na\nb",
       {"a", "b", "b", ""}},
      {"a\rb\r\r\n\xef\xbb\xbf\xff\0\nc\r"s, {"a\rb\r", "\xef\xbb\xbf\xff\0"s, "c\r"}}};
  for (const auto& [text, lines] : texts)
    CHECK(run_ecc_hash({}, text).output == digest_line(lines));
  CHECK(printed({"-z"},
                "\xef\xbb\xbf"
                "a\r\0\0b\nc"s) == digest_line({"\xef\xbb\xbf"
                                                "a\r",
                                                "", "b\nc"}));
  CHECK(printed({"--hash", "blake2b", "--compatible"}, "a\nb\nc\n") ==
        digest_line({"a", "b", "c"}, GFJIT_MULTISET_BLAKE2B, GFJIT_MULTISET_COMPATIBLE));
}

TEST_CASE("ecc_hash gives one digest for any files, threads and lengths of line") {
  const test::Folder folder;
  std::mt19937_64 rng(1);
  std::vector<std::string> lines;
  Arguments arguments;
  // The first lines end around the edges of the buffer.
  for (const std::size_t length : {65534U, 65535U, 65536U, 131069U, 131070U, 131071U}) {
    std::string text;
    for (std::size_t i = 0, count = length % 2 * (test::is_sanitized ? 300 : 9000); i <= count;
         ++i) {
      lines.emplace_back(i == 0              ? length
                         : rng() % 1000 == 0 ? 70'000
                                             : 1 + rng() % 30,
                         static_cast<char>('a' + rng() % 26));
      text += lines.back() + (i == 0 || rng() % 2 == 0 ? "\r\n" : "\n");
    }
    arguments.push_back(folder.file(std::to_string(length), text));
  }
  lines.emplace_back(65536, 'z');
  arguments.insert(arguments.end(), {"-", "--threads", ""});
  for (const char* threads : {"1", "5"}) {
    arguments.back() = threads;
    CHECK(printed(arguments, lines.back()) == digest_line(lines));
  }
}

// The manual's rule, a byte at a time. Nothing if a quote stays open.
std::optional<std::vector<std::string>> records_in(const std::string& text) {
  std::vector<std::string> records{""};
  enum { at_start, in_field, in_quotes, after_quotes } place = at_start;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (place != in_quotes && (c == '\n' || c == '\r')) {
      if (c == '\r' && text[i + 1] == '\n') ++i;
      records.emplace_back();
      place = at_start;
      continue;
    }
    records.back() += c;
    if (c == '"' && place != in_field) {
      place = place == in_quotes ? after_quotes : in_quotes;
    } else if (place != in_quotes) {
      place = c == ',' || c == ';' || c == '\t' ? at_start : in_field;
    }
  }
  if (records.back().empty()) records.pop_back();
  return place == in_quotes ? std::nullopt : std::optional(records);
}

TEST_CASE("with --csv an element is a record, wherever the buffers end") {
  CHECK(printed({"--csv"}, "1,\"pay\nalice\"\r\n2;\"a\"\"\r\"\r5\" disk\n\nx") ==
        digest_line({"1,\"pay\nalice\"", "2;\"a\"\"\r\"", "5\" disk", "", "x"}));
  std::mt19937_64 rng(2);
  const std::string alphabet = "\"\"\",;\t\r\nab ";
  for (const std::size_t size : {63U, 65U, 129U, 65535U, 65536U, 65537U, 200'000U}) {
    std::string text;
    while (text.size() < size) text += alphabet[rng() % alphabet.size()];
    if (size > 65535) text.replace(65535, 1, "\r");
    if (!records_in(text)) text += '"';
    CAPTURE(size);
    CHECK(printed({"--csv", "--threads", "3"}, text) == digest_line(records_in(text).value()));
  }
  // It outgrows the largest buffer.
  std::string record = "\"";
  while (record.size() < 9 << 20) record += "a\"\"\r\n,";
  record += '"';
  CHECK(printed({"--csv"}, "a\n" + record + "\r\nb") == digest_line({"a", record, "b"}));
  const Outcome open = run_ecc_hash({"--csv"}, "a\n\"b\nc\"\nd,\"e\nf\n");
  CHECK(open.errors == "ecc_hash: standard input: a quote in record 3 is never closed\n");
  CHECK((open.status == 1 && open.output.empty()));
}

std::string utf16_bytes(const std::u16string& text, bool is_little) {
  std::string bytes;
  for (const char16_t unit : u"\ufeff" + text) {
    for (const int shift : {is_little ? 0 : 8, is_little ? 8 : 0})
      bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

TEST_CASE("with --csv, UTF-16 has the digest of its UTF-8 twin") {
  std::u16string text;
  std::vector<std::string> records;
  // Pairs of surrogates fall across the pieces that are converted.
  for (int i = 0; i < 1000; ++i) {
    text += u"\"\u00e9\n\u0a0a\"," +
            std::u16string(
                u"\U0001f600\U0001f600\U0001f600\U0001f600\U0001f600\U0001f600\U0001f600\U0001f600"
                u"\U0001f600\U0001f600") +
            u"x\r\n";
    records.emplace_back(
        "\"\u00e9\n\u0a0a\","
        "\U0001f600\U0001f600\U0001f600\U0001f600\U0001f600\U0001f600\U0001f600\U0001f600\U0001f600"
        "\U0001f600x");
  }
  for (const bool is_little : {false, true}) {
    CHECK(printed({"--csv"}, utf16_bytes(text, is_little)) == digest_line(records));
    CHECK(printed({"--csv"}, utf16_bytes(u"", is_little)) == digest_line({}));
    for (const std::string& bad :
         {utf16_bytes(u"a", is_little) + "b", utf16_bytes({u'a', 0xd800, u'b'}, is_little)})
      CHECK(run_ecc_hash({"--csv"}, bad).errors.ends_with("no valid character at byte 5\n"));
  }
}

TEST_CASE("without --csv, a file that needs it keeps its digest and gets one warning") {
  const test::Folder folder;
  const auto check_warning = [&](const char* name, const std::string& text,
                                 const std::vector<std::string>& lines, const char* cause) {
    const Outcome outcome = run_ecc_hash({folder.file(name, text)});
    CHECK(outcome.output == digest_line(lines));
    CHECK(outcome.errors.find(cause) != std::string::npos);
    CHECK((std::ranges::count(outcome.errors, '\n') == 1 && outcome.status == 0));
  };
  check_warning("a.CSV", "\"a\nb\"\n\"c\nd\"", {"\"a", "b\"", "\"c", "d\""}, "open quote");
  check_warning("b.txt", "a\rb\r", {"a\rb\r"}, "CR with no LF");
  check_warning("c.txt", utf16_bytes(u"a", true), {utf16_bytes(u"a", true)}, "UTF-16");
  const std::string plain = folder.file("d.csv", "\xef\xbb\xbf\"a\"\"\",5\" disk\r\n\nb");
  CHECK(printed({plain}) == printed({"--csv", plain}));
  CHECK(printed({folder.file("e.txt", "\"a\nb\n")}) == digest_line({"\"a", "b"}));
}

TEST_CASE("ecc_hash adds up shards, and checks a digest") {
  const std::string whole = digest_line({"a", "b", "c"});
  const Arguments shards{
      "--start", printed({}, "a\n"), "--start", printed({"--save"}, "b\n"), "--check", whole};
  CHECK(printed(shards, "c\n") == whole);
  const Outcome other = run_ecc_hash(shards, "d\n");
  CHECK((other.status == 1 && other.output == digest_line({"a", "b", "d"})));
  CHECK(other.errors.find("--check") != std::string::npos);
  CHECK(run_ecc_hash({"--check", "xyz"}).output.empty());
  CHECK(printed({"--version"}) == "ecc_hash (gfjit) " GFJIT_VERSION "\n");
  CHECK(run_ecc_hash({"--ver"}).errors.find("Rate:") != std::string::npos);
}

TEST_CASE("ecc_hash gathers long lines and files, whatever their sizes") {
  const test::Folder folder;
  std::filesystem::create_directory(folder.path("tree"));
  std::mt19937_64 rng(3);
  std::vector<std::string> lines;
  std::vector<std::string> files;
  std::string text;
  for (int i = 0; i < 60; ++i) {
    lines.emplace_back(i == 30 ? 5 << 20 : rng() % (i % 2 == 0 ? 100'000 : 5000),
                       static_cast<char>('A' + i));
    text += lines.back() + "\r\n";
    (void)folder.file("tree/" + std::to_string(i), lines.back());
    files.push_back("f" + std::to_string(i) + '\0' + lines.back());
  }
  for (const char* threads : {"1", "3"}) {
    CHECK(printed({"--threads", threads}, text) == digest_line(lines));
    CHECK(printed({"--threads", threads, "--tree", folder.path("tree")}) == digest_line(files));
  }
}

TEST_CASE("ecc_hash streams a long line in bounded memory") {
  if (test::is_sanitized) SKIP_TEST("the sanitizers hold freed memory back");
  const test::Folder folder;
  const std::string path = folder.file("zeros", "");
  std::filesystem::resize_file(path, 150 << 20);
  const Outcome outcome = run_ecc_hash({"--hash", "blake2b", path});
  CHECK(outcome.status == 0);
  CHECK(outcome.peak_kib < 60 << 10);
}

TEST_CASE("ecc_hash starts from a digest or a saved state, and removes") {
  const test::Folder folder;
  const std::string old_row = folder.file("old", "b\n");
  for (const Arguments& first : {Arguments{}, {"--save"}}) {
    const std::string start = printed(first, "a\nb\nb\n");
    CHECK(printed({"--start", start, "--remove", old_row, "-"}, "c\n") ==
          digest_line({"a", "b", "c"}));
    CHECK(printed({"--start", start, "--remove", old_row}, "unread\n") == digest_line({"a", "b"}));
    CHECK(printed({"--start", start, "--remove", "-"}, "b\n") == digest_line({"a", "b"}));
  }
  const std::string saved = printed({"--save", "--hash", "blake2b", "--compatible"}, "a\n");
  CHECK(run_on_text(GFJIT_ECC_HASH, {"--start", saved, "--budget", "1.5 KiB"}, "b\n").output ==
        digest_line({"a", "b"}, GFJIT_MULTISET_BLAKE2B, GFJIT_MULTISET_COMPATIBLE));
}

TEST_CASE("ecc_hash takes a tree by path and content") {
  const test::Folder folder;
  std::filesystem::create_directories(folder.path("tree/sub/empty"));
  const std::string long_content(100'000, '\n');
  (void)folder.file("tree/a", "one");
  (void)folder.file("tree/sub/b\nc", long_content);
  std::filesystem::create_directory_symlink("..", folder.path("tree/up"));
  REQUIRE(mkfifo(folder.path("tree/pipe").c_str(), 0600) == 0);
  const std::string expected =
      digest_line({"fa\0one"s, "fsub/b\nc\0"s + long_content, "lup\0.."s, "opipe\0"s});
  CHECK(printed({"--tree", folder.path("tree")}) == expected);
  CHECK(printed({"--tree", folder.path("tree/sub/..//"), "--threads", "3"}) == expected);
  CHECK(printed({"--tree", "--start", expected, "--remove", folder.path("tree")}) ==
        digest_line({}));
}

TEST_CASE("ecc_hash hashes large files together, within its descriptors") {
  const test::Folder folder;
  for (const char* name : {"new", "old"}) std::filesystem::create_directory(folder.path(name));
  std::vector<std::string> elements;
  for (std::size_t i = 0; i < 40; ++i) {
    const std::string name = std::to_string(i);
    const std::string content = name + std::string((250 << 10) + 1500 * i, 'x');
    (void)folder.file("new/" + name, content);
    if (i % 8 == 0) (void)folder.file("old/" + name, content);
    if (i % 8 != 0) elements.push_back(("f" + name + '\0').append(content));
  }
  const std::string expected = digest_line(elements);
  const char* const script =
      R"(ulimit -n $3 && exec "$0" --curve "$1" --threads $4 --tree "$2/new" --remove "$2/old")";
  for (const auto& [descriptors, threads] : {std::pair("20", "2"), {"1000", "1"}, {"1000", "3"}}) {
    CHECK(run_on_text(
              "/bin/sh",
              {"-c", script, GFJIT_ECC_HASH, small_curve, folder.path(""), descriptors, threads},
              "")
              .output == expected);
  }
}

TEST_CASE("ecc_hash takes paths of any length, and trees deeper than it has descriptors") {
  const test::Folder folder;
  const std::string step = std::string(99, 'd') + "/";
  std::vector<std::string> elements;
  std::string path;
  int level = open(folder.path("").c_str(), O_PATH);
  const auto add_file = [&](const std::string& name) {
    const int file = openat(level, name.c_str(), O_WRONLY | O_CREAT, 0600);
    REQUIRE(write(file, "x\n", 2) == 2);
    close(file);
    elements.push_back("f" + path + name + "\0x\n"s);
  };
  // Each level has directories that are still to come when the walk climbs back to it.
  for (int depth = 0; depth < 100; ++depth) {
    for (const std::string& name : {"a/"s, step, "z/"s}) {
      REQUIRE(mkdirat(level, name.c_str(), 0700) == 0);
      add_file(name + "file");
    }
    close(std::exchange(level, openat(level, step.c_str(), O_PATH)));
    path += step;
  }
  REQUIRE(symlinkat("target", level, "link") == 0);
  elements.push_back("l" + path + "link\0target"s);
  close(level);

  const char* const script = R"(ulimit -n 20 && exec "$0" --curve "$1" --threads 2 --tree "$2")";
  CHECK(run_on_text("/bin/sh", {"-c", script, GFJIT_ECC_HASH, small_curve, folder.path("")}, "")
            .output == digest_line(elements));
  CHECK(printed({"--tree", folder.path(path)}) == digest_line({"ffile\0x\n"s, "llink\0target"s}));
  CHECK(printed({folder.path(path + "file")}) == digest_line({"x"}));
  const Outcome absent = run_ecc_hash({folder.path(path + "absent")});
  CHECK(absent.errors.ends_with("/absent: No such file or directory\n"));
  CHECK(absent.errors.size() < 1000);
  run_program("/bin/rm", {"-r", folder.path(step)});  // remove_all may go by whole paths
}

TEST_CASE("ecc_hash names what is wrong, and then prints no digest") {
  const test::Folder folder;
  const std::string good = folder.file("good", "a\n");
  const std::vector<std::tuple<Arguments, int, std::string>> cases{
      {{good, folder.path("absent")}, 1, "absent: No such file"},
      {{folder.path("")}, 1, "is a directory"},
      {{"--tree", good}, 1, "good: Not a directory"},
      {{"--curve", "K-1"}, 1, "names no curve"},
      {{"--start", "00"}, 1, "length is 1"},
      {{"--start", "0g"}, 1, "hex"},
      {{"--start", "0000000000000040"}, 1, "stray bits"},
      {{"--compatible", "--start", printed({"--save"})}, 1, "the default map"},
      {{"--hash", "md5"}, 2, "md5"},
      {{"--threads", "0"}, 2, "--threads"},
      {{"--budget", "4X"}, 2, "4X"},
      {{"--tree"}, 2, "needs a directory"},
      {{"--frob"}, 2, "--frob"}};
  for (const auto& [arguments, status, cause] : cases) {
    const Outcome outcome = run_ecc_hash(arguments);
    CAPTURE(arguments, outcome.errors);
    CHECK(outcome.status == status);
    CHECK(outcome.output.empty());
    CHECK(outcome.errors.find(cause) != std::string::npos);
  }
  CHECK(run_program(GFJIT_ECC_HASH, {"--help"}, temporary_file(), open_file("/dev/full", "w"))
            .status == 1);
}

TEST_CASE("ecc_hash shows its chain and rate apart from the digest") {
  const Outcome outcome = run_ecc_hash({"-v"}, "a\nb\n");
  CHECK(outcome.output == digest_line({"a", "b"}));
  CHECK(outcome.errors.find("Inversion in GF(2^61)") != std::string::npos);
  CHECK(outcome.errors.find("2 elements in") != std::string::npos);
}

}  // namespace
}  // namespace gfjit::testing
