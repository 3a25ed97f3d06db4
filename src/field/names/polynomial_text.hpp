// Polynomials as people write them and other tools print them. Moduli and elements share the forms.
// Each reader throws ModulusError, naming the cause and its position.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "field/names/scanner.hpp"
#include "field/polynomial.hpp"

namespace gfjit::field {

[[noreturn]] void fail_as_out_of_range(const std::string& degree);
// Decimal digits that were read at the position, up to max_degree.
int exponent_of(std::string_view digits, std::size_t position);
// A repeated term would cancel, which is never what its writer meant.
void add_term(Polynomial& sum, int exponent, std::size_t position);

struct WrittenPolynomial {
  std::vector<std::uint64_t> coefficients;  // constant first, with no leading zero
  std::string variable;                     // in lower case; empty if there is none
};

// All the rest of the text, as a sum of powers of one variable over GF(p): "a^3 - a + 1",
// "X⁸ + X + 1", "Mod(1, 2)*x + Mod(1, 2)" or "Poly(x + 1, GF(2))". `degree` is 0 for a modulus, and
// for an element it is its field's, since Sage calls the generator of GF(p^m) zm.
WrittenPolynomial read_polynomial_over(Scanner& in, std::uint64_t p, int degree = 0);
Polynomial read_polynomial(Scanner& in, int degree = 0);

// Signs that the text is a polynomial, though it may be a faulty one. A leading minus is no
// operator. The variable comes with any digits that touch it, and is empty if there is none.
bool has_operator(Scanner in);
std::string first_variable(Scanner in);
// Whether what follows "p =" is a polynomial of that name, and not the start of p=7,m=2,w=3.
bool is_lone_polynomial(const Scanner& in);

bool is_digit_in_base(char digit, int base);
// The polynomial whose bits are those of a whole number in base 2, 8, 10 or 16. Nothing if the text
// is not digits of that base. One that is too long for any modulus is refused at once.
std::optional<Polynomial> polynomial_in_base(std::string_view digits, int base);
// The way back, for base 2 or 10.
std::string digits_in_base(const Polynomial& number, int base);

}  // namespace gfjit::field
