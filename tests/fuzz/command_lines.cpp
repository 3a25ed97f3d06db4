// What `gfjit eval` and `gfjit curve` read: lines of words, and the operation in each.
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <gfjit/element.hpp>
#include <sstream>

#include "cli/line_reader.hpp"
#include "cli/operations.hpp"
#include "fuzz/targets.hpp"
#ifdef GFJIT_HAVE_CURVES
#include <gfjit/curve.hpp>
#endif

namespace gfjit::fuzz {
namespace {

std::string replaced(std::string text, std::string_view old, std::string_view fresh) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size())
    text.replace(at, old.size(), fresh);
  return text;
}

Texts words_in(std::string line) {
  for (const char* blank : {"\xef\xbb\xbf", "\xc2\xa0"}) line = replaced(line, blank, " ");
  Texts words;
  std::istringstream stream(line);
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

// The first byte can move the rest across the end of the reader's first block.
bool check_lines(std::string_view input) {
  constexpr std::size_t block_bytes = 1 << 16;
  const std::size_t lead = take_number(input);
  const std::string padding = lead < 32 ? std::string(block_bytes - lead - 1, 'a') + "\n" : "";
  const std::string text = padding + std::string(input);
  static const int file = memfd_create("lines", 0);
  EXPECT(ftruncate(file, 0) == 0 && pwrite(file, text.data(), text.size(), 0) == std::ssize(text));
  EXPECT(lseek(file, 0, SEEK_SET) == 0);

  cli::LineReader reader(file);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    EXPECT(!unless_refused<std::runtime_error>([&] { return reader.next(); }));
    return false;
  }
  std::size_t number = padding.empty() ? 0 : 1;
  if (!padding.empty()) EXPECT(reader.next());
  std::istringstream lines(replaced(replaced(std::string(input), "\r\n", "\n"), "\r", "\n"));
  for (std::string line; std::getline(lines, line);) {
    EXPECT(reader.next() && reader.number() == ++number);
    const cli::Words words = reader.words();
    EXPECT(Texts(words.begin(), words.end()) == words_in(line));
  }
  EXPECT(!reader.next());
  return true;
}

// Any other exception would end the command, and lose the lines that follow.
std::optional<std::string> answer_to(const cli::Answer& answer, std::string_view line) {
  std::string spaced;
  const Texts texts = words_in(std::string(line));
  for (const std::string& word : texts) spaced += word + " ";
  std::vector<std::string_view> words;
  for (std::size_t at = 0; const std::string& word : texts) {
    words.push_back(std::string_view(spaced).substr(at, word.size()));
    at += word.size() + 1;
  }
  std::vector<std::string_view> joined;
  cli::join_operands(joined, words);
  if (joined.empty()) return std::nullopt;
  try {
    return unless_refused([&] {
      cli::Reply reply;
      answer(reply, joined);
      EXPECT(!reply.text.empty());
      if (!reply.note.empty()) check_message(reply.note);
      return reply.text;
    });
  } catch (const Error& error) {
    EXPECT(error.status() != GFJIT_ERROR_INTERNAL && error.status() != GFJIT_ERROR_MEMORY);
    check_message(error.what());
    return std::nullopt;
  }
}

bool check_eval_line(std::string_view input) {
  static const std::array<Field, 3> fields = [] {
    gfjit_options extended = estimated_options();
    extended.quadratic = 1;
    return std::array{Field("67", estimated_options()), Field("11", extended),
                      Field("p=2^31-1,m=2,w=-1", estimated_options())};
  }();
  const Field& field = take_choice(input, fields);
  const auto form = static_cast<cli::ElementForm>(take_number(input) % 6);
  const auto answer = unless_refused([&] { return cli::field_answer(field, form); });
  const std::optional<std::string> result = answer ? answer_to(*answer, input) : std::nullopt;
  if (!answer || !result) return false;
  // A norm or a trace is one number and no element.
  const std::string name = words_in(std::string(input))[0];
  if (!cli::same_but_for_case(name, "norm") && !cli::same_but_for_case(name, "trace"))
    EXPECT(answer_to(*answer, "pow " + *result + " 1") == result);
  return true;
}

#ifdef GFJIT_HAVE_CURVES
const cli::Answer& curve_answer_in(bool constant_time) {
  static const Curve curve("K-163", estimated_options());
  static const cli::Answer variable = cli::curve_answer(curve.get(), false);
  static const cli::Answer constant = cli::curve_answer(curve.get(), true);
  return constant_time ? constant : variable;
}

// The two calculators keep their buffers from input to input, as the command does.
bool check_curve_line(std::string_view line) {
  const cli::Answer& answer = curve_answer_in(false);
  const std::optional<std::string> result = answer_to(answer, line);
  const Texts words = words_in(std::string(line));
  if (result && cli::same_but_for_case(words[0], "keygen")) return true;
  EXPECT(answer_to(curve_answer_in(true), line) == result);
  if (!result) return false;
  const auto is = [&](std::string_view name) { return cli::same_but_for_case(words[0], name); };
  if (is("mul") || is("mul2") || is("add"))
    EXPECT(answer_to(answer, "add 00 " + *result) == result);
  if (is("sign") && words.size() == 4) {
    const std::string key = answer_to(answer, "mul " + words[1]).value();
    EXPECT(answer_to(answer, "verify " + key + " " + words[2] + " " + words[3] + " " + *result) ==
           "valid");
  }
  return true;
}
#endif

}  // namespace

Target lines_target() {
  return {check_lines,
          {with_choice(99, "inv 53\nmul\t0123456789abcdef 2\r\n\r"), with_choice(2, "a\r\nb")},
          {"\r\n", "\r", "\n", "\f", "\xef\xbb\xbf", "\xc2\xa0", "\xff\xfe"},
          2100};
}

Target eval_line_target() {
  using enum cli::ElementForm;
  const auto line = [](std::uint8_t field, cli::ElementForm form, const std::string& text) {
    return with_choice(field, with_choice(static_cast<std::uint8_t>(form), text));
  };
  return {check_eval_line,
          {line(0, usual, "mul 0x53 CA"), line(0, usual, "frob 2 -70"), line(0, usual, "solve 6"),
           line(1, usual, "norm 10002"), line(2, usual, "div 1,2 3,4"), line(2, usual, "pow 0,1 9"),
           line(0, usual, "mul a^6 + a + 1 0b11"), line(0, decimal, "inv 147573952589676412927"),
           line(0, binary, "sqr 0b101"), line(0, polynomial, "inv x\u00b2 + 1"),
           line(0, ghash, "inv 800000000000000000"), line(2, usual, "mul [1, 2] (3 4)"),
           line(2, polynomial, "inv 3*z2 - Mod(1, 2147483647)")},
          {"add ", "sub ", "neg ", "inv ", "sqr ", "sqrt ", "trace ", "halftrace ", "norm ", "0x",
           " + ", "x^", "[", "\u2212"},
          80};
}

#ifdef GFJIT_HAVE_CURVES
Target curve_line_target() {
  const auto result = [](const char* line) {
    return answer_to(curve_answer_in(false), line).value();
  };
  const std::string q = result("mul 7");
  return {check_curve_line,
          {"mul 7", "mul 0x102 " + q, "mul2 1 2 " + q, "add " + q + " 00", "check " + q,
           "ecdh 3 " + q, "ecdh-plain 00:03 " + q, "keygen", "sign 7 SHA-256 6d",
           "verify " + q + " sha1 0x " + result("sign 7 sha1 0x")},
          {" 00", " 02", " 06", ":", "0x", "sha", "SHA-512",
           "4000000000000000000020108a2e0cc0d99f8a5ef"},
          300};
}
#endif

}  // namespace gfjit::fuzz
