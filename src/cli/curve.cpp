// gfjit curve: operations on points and keys, from the command line or one a line from stdin.
#include <array>
#include <cstdint>
#include <gfjit/curve.hpp>
#include <span>
#include <utility>
#include <vector>

#include "cli/commands.hpp"
#include "cli/curve_request.hpp"
#include "cli/hex.hpp"
#include "cli/operations.hpp"
#include "cli/secrets.hpp"

namespace gfjit::cli {
namespace {

gfjit_sha sha_named(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, gfjit_sha>, 5> hashes{{{"1", GFJIT_SHA1},
                                                                          {"224", GFJIT_SHA224},
                                                                          {"256", GFJIT_SHA256},
                                                                          {"384", GFJIT_SHA384},
                                                                          {"512", GFJIT_SHA512}}};
  if (same_but_for_case(name.substr(0, 3), "sha")) {
    const std::string_view number = name.substr(name.substr(3).starts_with('-') ? 4 : 3);
    for (const auto& [digits, hash] : hashes) {
      if (number == digits) return hash;
    }
  }
  throw std::invalid_argument("unknown hash " + field::quote_excerpt(name) +
                              "; expected SHA-1, SHA-224, SHA-256, SHA-384 or SHA-512");
}

// It keeps its buffers from line to line.
class Calculator {
 public:
  Calculator(const gfjit_curve* curve, bool constant_time)
      : curve_(curve), constant_time_(constant_time) {}

  void multiply(std::string& text, Words words) {
    const gfjit_slice k = number(words, 0, "K");
    if (words.size() == 1) {
      return append_hex(
          text,
          result_of(constant_time_ ? gfjit_point_multiply_base : gfjit_point_multiply_base_var, k));
    }
    append_hex(text, result_of(constant_time_ ? gfjit_point_multiply : gfjit_point_multiply_var, k,
                               number(words, 1, "P")));
  }

  void multiply_both(std::string& text, Words words) {
    const gfjit_slice k = number(words, 0, "K");
    const gfjit_slice l = number(words, 1, "L");
    const gfjit_slice q = number(words, 2, "Q");
    if (!constant_time_) return append_hex(text, result_of(gfjit_point_multiply_both_var, k, l, q));
    const gfjit_slice first = keep(0, result_of(gfjit_point_multiply_base, k));
    const gfjit_slice second = keep(1, result_of(gfjit_point_multiply, l, q));
    append_hex(text, result_of(gfjit_point_add, first, second));
  }

  void add(std::string& text, Words words) {
    const gfjit_slice p = number(words, 0, "P");
    append_hex(text, result_of(gfjit_point_add, p, number(words, 1, "Q")));
  }

  void check(std::string& text, Words words) {
    text += verdict(gfjit_key_check(curve_, number(words, 0, "Q")));
  }

  void generate_key(std::string& text, Words) {
    const gfjit_slice key = keep(0, result_of(gfjit_key_generate, nullptr, nullptr));
    append_hex(text, {result_.data(), key.size});
    append_hex(text += ' ', result_of(gfjit_key_public, key));
  }

  template <auto call>
  void ecdh(std::string& text, Words words) {
    const gfjit_slice key = number(words, 0, "D");
    append_hex(text, result_of(call, key, number(words, 1, "Q")));
  }

  void sign(std::string& text, Words words) {
    const gfjit_slice key = number(words, 0, "D");
    const gfjit_sha hash = sha_named(words[1]);
    const auto signature = result_of(gfjit_ecdsa_sign, key, hash, message(words, 2), 0U);
    for (const auto half :
         {signature.first(signature.size() / 2), signature.last(signature.size() / 2)}) {
      const std::size_t start = text.size();
      append_hex(text, half);
      text.erase(start, text.find_first_not_of('0', start) - start);
      text += ' ';
    }
    text.pop_back();
  }

  void verify(std::string& text, Words words) {
    const gfjit_slice key = number(words, 0, "Q");
    const gfjit_sha hash = sha_named(words[1]);
    const gfjit_slice signed_bytes = message(words, 2);
    const std::size_t width = gfjit_scalar_bytes(curve_);
    result_ = {};
    for (const std::size_t half : {0U, 1U}) {
      number(words, 3 + half, half == 0 ? "R" : "S");
      const std::span digits(std::ranges::find_if(operands_[3 + half], std::identity()),
                             operands_[3 + half].end());
      // One that is too long stays 0, which is as invalid.
      if (digits.size() <= width)
        std::ranges::copy(digits, &result_[(half + 1) * width - digits.size()]);
    }
    text += verdict(
        gfjit_ecdsa_verify(curve_, {result_.data(), 2 * width}, key, hash, signed_bytes, 0));
  }

  std::string note;  // on the last answer

 private:
  const char* verdict(gfjit_status status) {
    if (status == GFJIT_ERROR_POINT) note = gfjit_error_message();
    if (status == GFJIT_ERROR_POINT || status == GFJIT_ERROR_SIGNATURE) return "invalid";
    detail::check(status);
    return "valid";
  }

  [[nodiscard]] gfjit_slice operand(std::size_t i) const {
    return {operands_[i].data(), operands_[i].size()};
  }
  gfjit_slice number(Words words, std::size_t i, const char* name) {
    if (read_hex(operands_[i], words[i], name) == 0)
      throw std::invalid_argument(std::string(name) + " has no digits");
    return operand(i);
  }
  gfjit_slice message(Words words, std::size_t i) {
    if (read_hex(operands_[i], words[i], "MSG") % 2 != 0)
      throw std::invalid_argument("MSG has an odd number of digits, but a message is whole bytes");
    return operand(i);
  }
  gfjit_slice keep(std::size_t i, std::span<const std::uint8_t> bytes) {
    operands_[i + 3].assign(bytes.begin(), bytes.end());
    return operand(i + 3);
  }

  template <class Call, class... Arguments>
  std::span<const std::uint8_t> result_of(Call call, Arguments... arguments) {
    std::size_t size = result_.size();
    detail::check(call(curve_, result_.data(), &size, arguments...));
    return {result_.data(), size};
  }

  const gfjit_curve* curve_;
  bool constant_time_;
  std::array<std::vector<std::uint8_t>, 5> operands_;
  std::array<std::uint8_t, GFJIT_CURVE_MAX_BYTES> result_{};
};

struct CurveOperation {
  std::string_view usage;
  void (Calculator::*answer)(std::string&, Words);
};

constexpr std::array<CurveOperation, 9> curve_operation_table{{
    {"mul K [P]", &Calculator::multiply},
    {"mul2 K L Q", &Calculator::multiply_both},
    {"add P Q", &Calculator::add},
    {"check Q", &Calculator::check},
    {"keygen", &Calculator::generate_key},
    {"ecdh D Q", &Calculator::ecdh<gfjit_ecdh>},
    {"ecdh-plain D Q", &Calculator::ecdh<gfjit_ecdh_plain>},
    {"sign D HASH MSG", &Calculator::sign},
    {"verify Q HASH MSG R S", &Calculator::verify},
}};

}  // namespace

std::string curve_operations() { return usages_of(curve_operation_table); }

Answer curve_answer(const gfjit_curve* curve, bool constant_time) {
  return [calculator = Calculator(curve, constant_time)](Reply& reply, Words words) mutable {
    try {
      (calculator.*find_operation(curve_operation_table, words).answer)(reply.text,
                                                                        words.subspan(1));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(without_secrets(error.what()));
    }
    reply.note = std::exchange(calculator.note, {});
  };
}

void run_curve(const EvalRequest& request) {
  const std::vector<std::string_view> given(request.operation.begin(), request.operation.end());
  if (!given.empty())
    find_operation(curve_operation_table, given);  // before init, which takes time
  const Curve curve = make_curve(request.field);
  (void)curve.order();  // a curve with no generator is refused once, not on each line
  write_answers(given, curve_answer(curve.get(), request.field.options.constant_time != 0));
}

}  // namespace gfjit::cli
