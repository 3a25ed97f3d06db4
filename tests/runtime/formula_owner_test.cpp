// gfjit::Formula. Element's operators give the expected values.
#include <gfjit/formula.hpp>
#include <nlohmann/json.hpp>
#include <random>
#include <type_traits>
#include <vector>

#include "runtime/handle.hpp"
#include "support/refusal.hpp"

namespace gfjit::test {
namespace {

using ByteArray = std::vector<std::uint8_t>;
using WordArray = std::vector<std::uint64_t>;

constexpr const char* fold_text = "in a, b; uniform r; out y; sum s; y = a + r*(b - a); s = y*y";

static_assert(!std::is_copy_constructible_v<Formula> && !std::is_copy_assignable_v<Formula>);
static_assert(std::is_nothrow_move_constructible_v<Formula>);
static_assert(!std::is_constructible_v<Formula, Field, const char*>, "the field would be gone");
static_assert(!std::is_convertible_v<Span<const std::uint8_t>, Formula::Output>);
static_assert(!std::is_convertible_v<const Element&, Formula::Output>);
static_assert(!std::is_convertible_v<Span<std::uint8_t>::Reference, Formula::Output>,
              "span[i] is a copy, so the result would be lost");

template <class Digit>
void check_fold(const char* name, std::uint64_t most_digit) {
  CAPTURE(name, sizeof(Digit));
  constexpr std::size_t count = 37;
  const Field field(name, estimating());
  const Formula fold(field, fold_text, 8 * sizeof(Digit));
  std::mt19937_64 rng(1);
  std::vector<Digit> digits((3 * count + 2) * field.words());
  for (Digit& digit : digits) digit = static_cast<Digit>(rng() % most_digit);
  const Span all(field, digits);
  const Span<const Digit> a = all.subspan(0, count);
  const Span<Digit> b = all.subspan(count, count);
  const Span<Digit> y = all.subspan(2 * count, count);
  const Element r = all.get(3 * count);

  std::vector<Element> expected;
  Element expected_sum(field);
  for (std::size_t i = 0; i < count; ++i) {
    expected.push_back(a[i] + r * (b[i] - a[i]));
    expected_sum += expected.back().square();
  }

  Element s(field, 1);
  fold({y, s}, {a, b, r});
  CHECK(std::equal(y.begin(), y.end(), expected.begin()));
  CHECK(s == expected_sum);

  Element one_row(field);
  fold({one_row, s}, {a[5], b[5], r});
  CHECK(one_row == expected[5]);
  CHECK(s == expected[5].square());

  // In place, with the uniform and the sum as spans.
  fold({b, all.subspan(3 * count + 1, 1)}, {a, b, all.subspan(3 * count, 1)});
  CHECK(std::equal(b.begin(), b.end(), expected.begin()));
  CHECK(all[3 * count + 1] == expected_sum);

  const Span<Digit> none(field, nullptr, 0);
  fold({none, s}, {none, none, r});
  CHECK(s.is_zero());
}

TEST_CASE("a Formula runs on spans and elements of every width") {
  check_fold<std::uint8_t>("aes", 0xff);
  check_fold<std::uint16_t>("16", 0xffff);
  check_fold<std::uint32_t>("32", 0xffffffff);
  check_fold<std::uint32_t>("p=2^31-1,m=6,w=7", 0x7fffffff);
  check_fold<std::uint64_t>("ghash", UINT64_MAX);
  check_fold<std::uint64_t>("640", UINT64_MAX);
}

TEST_CASE("a Formula without arrays runs on one row") {
  const Field field("aes", estimating());
  Element s(field, 0x53);
  Formula(field, "uniform r; sum s; s = 1/r")({s}, {s});
  CHECK(s == Element(field, 0xca));
}

TEST_CASE("a Formula takes residues for a base operand, and for no other") {
  const Field field("p=2^31-1,m=2,w=-1", estimating());
  const Formula scale(field, "in base a; in b; uniform base r; out y; y = a*b + r", 32);
  using Digits = std::vector<std::uint32_t>;
  Digits residues{2, 3};
  Digits digits{1, 10, 100, 1000};
  const auto a = Formula::Input::residues(residues.data(), 2);
  const Span b(field, digits);
  const Element r(field, 5);
  scale({b}, {a, b, r});
  CHECK(digits == Digits{7, 20, 305, 3000});
  scale({b}, {a, b, Formula::Input::residues(residues.data(), 1)});
  CHECK(digits == Digits{16, 40, 917, 9000});

  const auto fault = [&](const std::vector<Formula::Input>& inputs) {
    return refusal(GFJIT_ERROR_ARGUMENT, [&] { scale({b}, inputs); });
  };
  CHECK(fault({b, b, r}) == "'a' takes residues in GF(p)");
  CHECK(fault({a, b, Element::from_decimal(field, "5,1")}) == "'r' takes residues in GF(p)");
  CHECK(fault({a, a, r}) == "'b' takes elements, not residues");
  CHECK(fault({Formula::Input::residues(digits.data(), 2), b, r}) == "'y' overlaps 'a' in part");
  CHECK(digits == Digits{16, 40, 917, 9000});
}

TEST_CASE("a Formula names the operand that does not fit, and writes nothing") {
  const Field field("aes", estimating());
  const Field other("0x11d", estimating());
  const Formula formula(field, "in a; uniform r; out y, z; sum s; y = a*r; z = a + r; s = a", 8);
  ByteArray bytes(12, 2);
  WordArray words(4);
  const Span all(field, bytes);
  const Span a = all.subspan(0, 4);
  const Span y = all.subspan(4, 4);
  const Span z = all.subspan(8, 4);
  const Element r(field, 3);
  Element s(field, 9);
  Element foreign(other);
  const auto fault = [&](const std::vector<Formula::Output>& outputs,
                         const std::vector<Formula::Input>& inputs) {
    return refusal(GFJIT_ERROR_ARGUMENT, [&] { formula(outputs, inputs); });
  };
  CHECK(fault({y, z}, {a, r}) == "the formula has 3 outputs, but the call has 2");
  CHECK(fault({y, z, s}, {a, r, r}) == "the formula has 2 inputs, but the call has 3");
  CHECK(fault({y, z, s}, {a.subspan(0, 3), r}) == "'a' has the length 3, but 'y' has 4");
  CHECK(fault({y, s, s}, {a, r}) == "'z' has the length 1, but 'y' has 4");
  CHECK(fault({y, z, s}, {a, a}) == "'r' is one element, but has the length 4");
  CHECK(fault({y, z, a.subspan(0, 0)}, {a, r}) == "'s' is one element, but has the length 0");
  CHECK(fault({y, z, s}, {Span(field, words), r}) ==
        "'a' has integers of 64 bits, but the formula is for 8");
  CHECK(fault({y, z, s}, {Span(other, bytes.data(), 4), r}) ==
        "'a' is of another field than the formula");
  CHECK(fault({y, z, foreign}, {a, r}) == "'s' is of another field than the formula");
  CHECK(fault({y, z, s}, {all.subspan(1, 4), r}) == "'y' overlaps 'a' in part");
  CHECK(fault({a, y, s}, {all.subspan(7, 4), r}) == "'z' overlaps 'a' in part");
  CHECK(fault({y, y, s}, {a, r}) == "'z' overlaps 'y'");
  CHECK(fault({y, all.subspan(7, 4), s}, {a, r}) == "'z' overlaps 'y'");
  CHECK(bytes == ByteArray(12, 2));
  CHECK(s == Element(field, 9));

  // A second handle is the same field, and a uniform or a sum may lie inside an output.
  const Field twin("0x11b", estimating());
  formula({y, z, z.subspan(3, 1)}, {Span(twin, bytes.data(), 4), y.subspan(1, 1)});
  CHECK(bytes == ByteArray{2, 2, 2, 2, 4, 4, 4, 4, 0, 0, 0, 0});
}

TEST_CASE("a Formula describes itself, and a move keeps its kernel") {
  gfjit_options options = estimating();
  options.constant_time = 1;
  const Field field("ghash", options);
  Formula first(field, fold_text);
  const gfjit_array_fn kernel = first.fn();
  const Formula second = std::move(first);
  REQUIRE(second.fn() == kernel);
  CHECK(second.is_constant_time());
  CHECK(nlohmann::json::parse(second.dump(GFJIT_FORMAT_JSON)).is_object());
  CHECK(second.dump() != second.dump(GFJIT_FORMAT_JSON));
  std::string described;
  for (const auto& side : {second.inputs(), second.outputs()}) {
    for (const gfjit_operand& operand : side)
      described += operand.name + std::to_string(operand.kind) + " ";
  }
  CHECK(described == "a0 b0 r1 y2 s3 ");

  // NOLINTBEGIN(bugprone-use-after-move)
  CHECK(first.fn() == nullptr);
  CHECK(first.inputs().empty());
  CHECK(refusal(GFJIT_ERROR_ARGUMENT, [&] { first({}, {}); }) == "the formula is null");
  // NOLINTEND(bugprone-use-after-move)
}

TEST_CASE("a Formula that cannot be made throws the cause") {
  const Field field("ghash", estimating());
  CHECK(refusal(GFJIT_ERROR_SYNTAX, [&] {
          return Formula(field, "in a; out y\ny = b");
        }).starts_with("line 2, column 5: "));
  CHECK(refusal(GFJIT_ERROR_SYNTAX, [&] {
          return Formula(field, std::string("in a; out y; y = a") + '\0' + "*a");
        }) == "the formula holds a null character");
  CHECK(refusal_of([&] { return Formula(field, fold_text, 8); }).starts_with("1: "));
  const WordArray entries(12);
  CHECK(contains(
      refusal(GFJIT_ERROR_ARGUMENT, [&] { return Formula::matrix(Span(field, entries), 3, 4); }),
      "rows times columns"));
}

TEST_CASE("a matrix's output may be an input that no other row uses") {
  const Field field("0x11d", estimating());
  const WordArray entries{2, 1, 0, 0, 3, 0, 1, 0};
  const Formula update = Formula::matrix(Span(field, entries), 2, 4, 8);
  ByteArray bytes{0x80, 1, 2, 0x55};
  const Span all(field, bytes);
  const Span data = all.subspan(0, 1);
  const Span p = all.subspan(1, 1);
  const Span q = all.subspan(2, 1);
  const Span unused = all.subspan(3, 1);
  const auto fault = [&](const std::vector<Formula::Output>& outputs) {
    return refusal_of([&] { update(outputs, {data, p, q, unused}); });
  };
  CHECK(fault({q, p}) == "1: 'y0' is 'x2', which another row of the matrix uses");
  CHECK(fault({p, data}) == "1: 'y1' is 'x0', which another row of the matrix uses");
  CHECK(fault({p, q}) == "0");
  CHECK(bytes == ByteArray{0x80, 0x1c, 0x9f, 0x55});
  CHECK(fault({unused, q}) == "0");
  CHECK(bytes == ByteArray{0x80, 0x1c, 2, 1});
}

TEST_CASE("invert_matrix undoes a matrix, and checks its spans") {
  const Field field("ghash", estimating());
  std::mt19937_64 rng(1);
  WordArray words(field.words() * (9 + 9 + 3));
  for (std::uint64_t& word : words) word = rng();
  const Span all(field, words);
  const Span entries = all.subspan(0, 9);
  const Span inverse = all.subspan(9, 9);
  invert_matrix(inverse, entries, 3);
  std::vector<Element> v(3, Element(field));
  Formula::matrix(entries, 3, 3)({v[0], v[1], v[2]}, {all[18], all[19], all[20]});
  CHECK(v[0] == entries.subspan(0, 3).dot(all.subspan(18, 3)));
  Formula::matrix(inverse, 3, 3)({v[0], v[1], v[2]}, {v[0], v[1], v[2]});
  CHECK(std::equal(v.begin(), v.end(), all.subspan(18, 3).begin()));
  invert_matrix(inverse, inverse, 3);
  CHECK(std::equal(inverse.begin(), inverse.end(), entries.begin()));

  const auto fault = [&](Span<std::uint64_t> out, std::size_t n) {
    return refusal(GFJIT_ERROR_ARGUMENT, [&] { invert_matrix(out, entries, n); });
  };
  const Field other("127", estimating());
  CHECK(contains(fault(inverse.subspan(0, 4), 2), "rows times columns"));
  CHECK(contains(fault(inverse.subspan(0, 8), 3), "rows times columns"));
  CHECK(contains(fault(all.subspan(8, 9), 3), "in part"));
  CHECK(contains(fault(Span(other, inverse.data(), 9), 3), "different fields"));
  for (std::size_t j = 0; j < 3; ++j) entries[j] = entries[3 + j];
  CHECK(refusal_of([&] { invert_matrix(inverse, entries, 3); }).starts_with("17: "));
}

}  // namespace
}  // namespace gfjit::test
