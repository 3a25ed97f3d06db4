#include "cli/operations.hpp"

#include <memory>
#include <stdexcept>

#include "cli/line_reader.hpp"
#include "cli/output.hpp"
#include "cli/secrets.hpp"

namespace gfjit::cli {
namespace {

constexpr std::string_view minus_sign = "\u2212";

bool is_infix(char c) {
  return c == '+' || c == '-' || c == '*' || c == '^' || c == ',' || c == ':';
}

// A sign that touches the next word starts an operand, as in "pow 2 -1".
bool goes_on(std::string_view operand, std::string_view next) {
  if (is_infix(operand.back()) || operand.ends_with(minus_sign) || next == minus_sign) return true;
  return is_infix(next[0]) && (next.size() == 1 || (next[0] != '+' && next[0] != '-'));
}

char closing_of(char opening) { return opening == '[' ? ']' : opening == '(' ? ')' : '\0'; }

void write_note(const std::string& place, const std::string& note) {
  flush_output();
  write_error("gfjit: " + place + ": " + note + "\n");
}

}  // namespace

void join_operands(std::vector<std::string_view>& joined, Words words, LineStart start) {
  const std::size_t names = start == LineStart::name ? 1 : 0;
  joined.clear();
  char awaited = '\0';
  for (const std::string_view word : words) {
    const bool is_last_sign =
        word.size() == 1 && word.data() == words.back().data() && is_infix(word[0]);
    if (joined.size() > names &&
        (awaited != '\0' || (!is_last_sign && goes_on(joined.back(), word)))) {
      joined.back() = {std::to_address(joined.back().begin()), std::to_address(word.end())};
    } else {
      joined.push_back(word);
      awaited = joined.size() > names ? closing_of(word[0]) : '\0';
    }
    if (awaited != '\0' && word.find(awaited) != std::string_view::npos) awaited = '\0';
  }
}

void write_answer(Words words, const Answer& answer) {
  Reply reply;
  answer(reply, words);
  write_output(reply.text + "\n");
  if (!reply.note.empty()) write_note("note", reply.note);
}

void answer_lines(const Answer& answer, LineStart start) {
  Reply reply;
  buffer_output_in_bulk();
  std::size_t failures = 0;
  std::vector<std::string_view> words;
  for (LineReader line; line.next(); reply.text.clear(), reply.note.clear()) {
    const auto place = [&] { return "line " + std::to_string(line.number()); };
    const auto refuse = [&](const std::exception& error) {
      reply.text = "error: " + place() + ": " + without_keys(error.what());
      ++failures;
    };
    try {
      join_operands(words, line.words(), start);
      if (words.empty()) continue;
      answer(reply, words);
    } catch (const std::invalid_argument& error) {
      refuse(error);
    } catch (const Error& error) {
      refuse(error);
    }
    write_output(reply.text += '\n');
    if (!reply.note.empty()) write_note(place(), reply.note);
  }
  flush_output();
  if (failures > 0) {
    throw std::runtime_error(std::to_string(failures) + (failures == 1 ? " line" : " lines") +
                             " failed");
  }
}

void write_answers(Words operation, const Answer& answer) {
  if (operation.empty()) return answer_lines(answer, LineStart::name);
  write_answer(operation, answer);
}

}  // namespace gfjit::cli
