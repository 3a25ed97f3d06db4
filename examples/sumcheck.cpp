// Proves and verifies the sum of a[i] * b[i] over two random tables of 2^n elements, by the
// sumcheck protocol, in any field:
//
//   sumcheck babybear^4 20
//
// The challenges here come from a seeded generator, and the prover sees them all. That is no
// Fiat-Shamir transform, and such a prover could prove anything. A real one learns each challenge
// only after its message, from the verifier or from a hash of all that was said. Even then a false
// sum passes with a chance of up to 2n over the field's size, so a real field is large.
#include <gfjit/formula.hpp>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using gfjit::Element;
using Words = std::vector<std::uint64_t>;
using Table = gfjit::Span<std::uint64_t>;

// A round's polynomial of degree 2. Three values would need three points, and divisions by their
// differences. This form serves every field.
struct Message {
  Element at_0, at_1, leading;
};

// Fixes the top variable of both tables at r, and makes the message for the next, in one pass. The
// inputs are the tables' quarters, and the outputs are the new halves.
constexpr const char* round_text = R"(
  in a0, a1, a2, a3, b0, b1, b2, b3; uniform r
  out x0, x1, y0, y1; sum at_0, at_1, leading
  x0 = a0 + r*(a2 - a0); x1 = a1 + r*(a3 - a1)
  y0 = b0 + r*(b2 - b0); y1 = b1 + r*(b3 - b1)
  at_0 = x0*y0; at_1 = x1*y1; leading = (x1 - x0)*(y1 - y0)
)";

// It folds its copies of the tables in place.
std::vector<Message> prove(const gfjit::Field& field, Words a_words, Words b_words,
                           const std::vector<Element>& challenges) {
  const gfjit::Formula round(field, round_text);
  const Table a(field, a_words), b(field, b_words);
  const Element zero(field);
  std::vector<Message> proof;
  for (std::size_t i = 0, rows = a.size() / 2; rows > 0; ++i, rows /= 2) {
    // The first round has nothing to fix, so it folds each table with itself.
    const std::size_t upper = i == 0 ? 0 : 2 * rows;
    const Table a0 = a.subspan(0, rows), a1 = a.subspan(rows, rows);
    const Table b0 = b.subspan(0, rows), b1 = b.subspan(rows, rows);
    Message& message = proof.emplace_back(Message{zero, zero, zero});
    round({a0, a1, b0, b1, message.at_0, message.at_1, message.leading},
          {a0, a1, a.subspan(upper, rows), a.subspan(upper + rows, rows),  //
           b0, b1, b.subspan(upper, rows), b.subspan(upper + rows, rows),  //
           i == 0 ? zero : challenges[i - 1]});
  }
  return proof;
}

// The table's multilinear polynomial at a point. A real verifier has it from a commitment.
Element evaluate(const gfjit::Field& field, Words words, const std::vector<Element>& point) {
  const gfjit::Formula fold(field, "in low, high; uniform r; out y; y = low + r*(high - low)");
  Table table(field, words);
  for (const Element& r : point) {
    const std::size_t half = table.size() / 2;
    const Table low = table.subspan(0, half);
    fold({low}, {low, table.subspan(half, half), r});
    table = low;
  }
  return table.get(0);
}

// Each round trades the claim for one with a variable fewer. The last is about `product`, which is
// a * b at the challenges.
bool verify(Element claim, const std::vector<Message>& proof,
            const std::vector<Element>& challenges, const Element& product) {
  if (proof.size() != challenges.size()) return false;
  for (std::size_t i = 0; i < proof.size(); ++i) {
    const auto& [at_0, at_1, leading] = proof[i];
    if (at_0 + at_1 != claim) return false;
    const Element& r = challenges[i];
    claim = at_0 + r * (at_1 - at_0 - leading + r * leading);
  }
  return claim == product;
}

Words random_elements(const gfjit::Field& field, std::size_t count, std::mt19937_64& random) {
  const std::uint64_t p = field.characteristic();
  Words words(count * field.words());
  for (std::size_t i = 0; i < words.size(); ++i) {
    words[i] = p == 2 ? random() : random() % p;
    if (p == 2 && (i + 1) % field.words() == 0) words[i] >>= 64 * field.words() - field.degree();
  }
  return words;
}

bool demonstrate(const gfjit::Field& field, std::size_t variables) {
  std::mt19937_64 random(1);
  Words a = random_elements(field, std::size_t{1} << variables, random);
  Words b = random_elements(field, std::size_t{1} << variables, random);
  std::vector<Element> challenges;
  while (challenges.size() < variables)
    challenges.push_back(Element::from_words(field, random_elements(field, 1, random).data()));

  const Element sum = Table(field, a).dot(Table(field, b));
  std::vector<Message> proof = prove(field, a, b, challenges);
  const Element product = evaluate(field, a, challenges) * evaluate(field, b, challenges);
  const bool accepted = verify(sum, proof, challenges, product);
  std::cout << "sum: " << sum << "\nproof: " << (accepted ? "accepted" : "rejected") << "\n";

  // Tampers with each element in turn. A wrong leading coefficient goes unseen where the challenge
  // is 0 or 1, as happens in a tiny field.
  const Element one(field, 1);
  std::size_t rejected = 0;
  for (Message& message : proof) {
    for (Element* element : {&message.at_0, &message.at_1, &message.leading}) {
      *element += one;
      if (!verify(sum, proof, challenges, product)) ++rejected;
      *element -= one;
    }
  }
  std::cout << "tampered proofs: " << rejected << " of " << 3 * variables << " rejected"
            << (rejected < 3 * variables ? "; the field is too small to be sound\n" : "\n");
  return accepted;
}

std::size_t parse_variables(const std::string& text) {
  for (std::size_t variables = 1; variables <= 24; ++variables) {
    if (text == std::to_string(variables)) return variables;
  }
  throw std::runtime_error("VARIABLES is a number from 1 to 24");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: sumcheck FIELD VARIABLES\n";
    return 2;
  }
  try {
    const std::size_t variables = parse_variables(argv[2]);
    // Nothing is inverted, so init need not search for the quickest inversion.
    gfjit_options options = GFJIT_OPTIONS_INIT;
    options.effort = GFJIT_EFFORT_ESTIMATE;
    options.budget_bytes = 0;
    return demonstrate(gfjit::Field(argv[1], options), variables) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "sumcheck: " << error.what() << "\n";
  }
  return 1;
}
