#include "cli/operations.hpp"

#include <stdexcept>

#include "cli/line_reader.hpp"
#include "cli/output.hpp"

namespace gfjit::cli {

void write_answers(Words operation, const Answer& answer) {
  std::string text;
  if (!operation.empty()) {
    answer(text, operation);
    return write_output(text + "\n");
  }
  buffer_output_in_bulk();
  std::size_t failures = 0;
  for (LineReader line; line.next(); text.clear()) {
    const auto refuse = [&](const std::exception& error) {
      text = "error: line " + std::to_string(line.number()) + ": " + error.what();
      ++failures;
    };
    try {
      const Words words = line.words();
      if (words.empty()) continue;
      answer(text, words);
    } catch (const std::invalid_argument& error) {
      refuse(error);
    } catch (const Error& error) {
      refuse(error);
    }
    write_output(text += '\n');
  }
  flush_output();
  if (failures > 0) {
    throw std::runtime_error(std::to_string(failures) + (failures == 1 ? " line" : " lines") +
                             " failed");
  }
}

}  // namespace gfjit::cli
