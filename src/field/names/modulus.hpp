// From the text that names a binary field to its irreducible modulus.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "field/names/scanner.hpp"
#include "field/polynomial.hpp"

namespace gfjit::field {

class ModulusError : public std::invalid_argument {
 public:
  enum class Kind { syntax, degree, reducible };

  ModulusError(Kind kind, const std::string& cause) : std::invalid_argument(cause), kind_(kind) {}
  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

// Throws ModulusError past 1 MiB. The owner is "field" or "curve".
void check_name_length(std::string_view name, const char* owner);

// Accepts every spelling of a field. The result is irreducible, with a degree from min_degree to
// max_degree; anything else throws ModulusError.
Polynomial parse_modulus(std::string_view text);
// The spelling that gfjit prints. A dense modulus reads better in hex.
std::string spelling_of(const Polynomial& modulus);

// What follows a modulus in the name of its quadratic extension.
inline constexpr std::string_view quadratic_suffix = ", u^2 + u + 1";
// The modulus's part of such a name, or nothing for any other.
std::optional<std::string_view> base_of_quadratic(std::string_view text);

struct WrittenNumber {
  Polynomial value;
  int bits;  // that its digits could hold; 0 in decimal
};
// As 0x11d, 0b100011101, 0o435 or poly=285, up to the end of the text. Nothing if it starts
// otherwise.
std::optional<WrittenNumber> accept_modulus_number(Scanner& in);

}  // namespace gfjit::field
