// Products by matrices, and their inverses, against NTL and FLINT.
#include <numeric>

#include "field/low_weight.hpp"
#include "formula/checks.hpp"
#include "support/refusal.hpp"

namespace gfjit::test {
namespace {

using Vector = std::vector<Words>;
using Matrix = std::vector<Vector>;

Words entries_of(const Matrix& matrix) {
  Words entries;
  for (const Vector& row : matrix) {
    for (const Words& entry : row) entries.insert(entries.end(), entry.begin(), entry.end());
  }
  return entries;
}

Matrix matrix_of(const Words& entries, std::size_t n) {
  Matrix matrix(n, Vector(n, Words(entries.size() / n / n)));
  auto next = entries.begin();
  for (Vector& row : matrix) {
    for (Words& entry : row) std::ranges::generate(entry, [&] { return *next++; });
  }
  return matrix;
}

Vector awkward_vector(const ReferenceField& reference, std::size_t size, std::mt19937_64& rng) {
  Vector vector(size);
  for (Words& element : vector) element = reference.awkward(rng);
  return vector;
}

Matrix awkward_matrix(const ReferenceField& reference, std::size_t rows, std::size_t columns,
                      std::mt19937_64& rng) {
  Matrix matrix(rows);
  for (Vector& row : matrix) row = awkward_vector(reference, columns, rng);
  return matrix;
}

Vector product_of(const ReferenceField& reference, const Matrix& matrix, const Vector& x) {
  const Words zero = reference.constant(0);
  Vector y(matrix.size(), zero);
  for (std::size_t i = 0; i < y.size(); ++i) {
    for (std::size_t j = 0; j < x.size(); ++j) {
      if (matrix[i][j] != zero && x[j] != zero)
        y[i] = reference.add(y[i], reference.multiply(matrix[i][j], x[j]));
    }
  }
  return y;
}

void append_row(std::vector<Column>& columns, char letter, gfjit_operand_kind kind,
                const Vector& row) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (i == columns.size()) columns.push_back({letter + std::to_string(i), kind, row[i].size()});
    columns[i].values.insert(columns[i].values.end(), row[i].begin(), row[i].end());
  }
}

void check_matrix(const ReferenceField& reference, const Matrix& matrix,
                  const std::vector<gfjit_options>& targets, std::mt19937_64& rng,
                  const Aliases& aliases = {}) {
  if (targets.empty()) return;
  const std::size_t rows = matrix.size();
  const std::size_t columns = matrix[0].size();
  const bool is_large = rows * columns > 1000;
  Answers answers{reference.p, is_large ? 2U : 7U};
  for (std::size_t i = 0; i < answers.rows; ++i) {
    const Vector x = awkward_vector(reference, columns, rng);
    append_row(answers.inputs, 'x', GFJIT_OPERAND_IN, x);
    append_row(answers.outputs, 'y', GFJIT_OPERAND_OUT, product_of(reference, matrix, x));
  }
  const Words entries = entries_of(matrix);
  CallChecker checker(answers, rng);
  for (const gfjit_options& options : targets) {
    const Handle field = field_for(reference, options);
    for (const std::uint32_t bits : reference.widths()) {
      INFO(describe(reference, options));
      CAPTURE(rows, columns, bits);
      const FormulaHandle formula(field, entries, rows, columns, bits);
      CHECK(has_operands_of(answers, formula.get(), bits));
      for (const std::size_t count :
           is_large ? Counts{1, 3 + 512 / bits} : short_counts(reference, rng)) {
        const std::string fault =
            checker.fault_of(formula.kernel(), bits, answers.any_rows(count, rng), aliases);
        if (!fault.empty()) FAIL("with a count of " << count << ", " << fault);
      }
      if (is_large) break;
    }
  }
}

std::vector<gfjit_options> some_targets(std::size_t most, unsigned thinning, std::mt19937_64& rng) {
  std::vector<gfjit_options> targets = varied_targets(rng, thinning);
  while (targets.size() > most)
    targets.erase(targets.begin() + static_cast<std::ptrdiff_t>(rng() % targets.size()));
  return targets;
}

TEST_CASE("products by small matrices equal the reference") {
  std::mt19937_64 rng(21);
  for_each_kind_of_field([&](const ReferenceField& reference) {
    check_matrix(reference, awkward_matrix(reference, 4, 10, rng), varied_targets(rng, 18), rng);
    for (const auto& [rows, columns] : {std::pair(1U, 1U), {1U, 17U}, {19U, 1U}, {7U, 3U}}) {
      const Matrix matrix = awkward_matrix(reference, rows, columns, rng);
      check_matrix(reference, matrix, some_targets(2, 24, rng), rng);
    }
  });
}

TEST_CASE("products by matrices of zeros and ones equal the reference") {
  std::mt19937_64 rng(22);
  for_each_kind_of_field([&](const ReferenceField& reference) {
    const Words o = reference.constant(0);
    const Words l = reference.constant(1);
    const Words c = reference.random(rng);
    // A row and a column of zeros, a copy, and a row that comes twice.
    const Matrix sparse{{o, o, o, o}, {o, l, o, o}, {l, l, o, l}, {c, o, o, c}, {l, l, o, l}};
    check_matrix(reference, sparse, some_targets(3, 24, rng), rng);
    check_matrix(reference, {{o}}, some_targets(1, 24, rng), rng, {{0, 0}});
  });
}

TEST_CASE("products by the largest matrices equal the reference") {
  std::mt19937_64 rng(23);
  constexpr std::size_t most = GFJIT_MATRIX_MAX_SIZE;
  const ReferenceField bytes(field::Polynomial::from_hex("11d"));
  check_matrix(bytes, awkward_matrix(bytes, most, most, rng), some_targets(3, 12, rng), rng);
  for_each_kind_of_field([&](const ReferenceField& reference) {
    for (const auto& [rows, columns] : {std::pair<std::size_t, std::size_t>(most, 4), {4, most}}) {
      const Matrix matrix = awkward_matrix(reference, rows, columns, rng);
      check_matrix(reference, matrix, some_targets(1, 48, rng), rng);
    }
  });
}

TEST_CASE("[M | I] updates its outputs in place, in more rows than there are registers") {
  std::mt19937_64 rng(24);
  for_each_kind_of_field([&](const ReferenceField& reference) {
    for (const std::size_t rows : {3U, 41U}) {
      constexpr std::size_t columns = 3;
      Matrix matrix = awkward_matrix(reference, rows, columns, rng);
      Aliases aliases;
      for (std::size_t i = 0; i < rows; ++i) {
        matrix[i].resize(columns + rows, reference.constant(0));
        matrix[i][columns + i] = i == 1 ? reference.random(rng) : reference.constant(1);
        aliases[i] = columns + i;
      }
      check_matrix(reference, matrix, some_targets(3, 12, rng), rng, aliases);
    }
  });
}

// The rows of an upper triangle, mixed and shuffled. With little mixing, many pivots are zero.
Matrix regular_matrix(const ReferenceField& reference, std::size_t n, std::size_t mixings,
                      std::mt19937_64& rng) {
  const Words zero = reference.constant(0);
  Matrix matrix = awkward_matrix(reference, n, n, rng);
  for (std::size_t i = 0; i < n; ++i) {
    std::fill_n(matrix[i].begin(), i, zero);
    while (matrix[i][i] == zero) matrix[i][i] = reference.random(rng);
  }
  for (; n > 1 && mixings > 0; --mixings) {
    const std::size_t from = rng() % n;
    Vector& row = matrix[(from + 1 + rng() % (n - 1)) % n];
    const Words factor = reference.random(rng);
    for (std::size_t j = 0; j < n; ++j)
      row[j] = reference.add(row[j], reference.multiply(factor, matrix[from][j]));
  }
  for (std::size_t i = 1; i < n; ++i) std::swap(matrix[i], matrix[rng() % (i + 1)]);
  return matrix;
}

void check_inverse(const ReferenceField& reference, const Handle& field, const Matrix& matrix,
                   std::mt19937_64& rng) {
  const std::size_t n = matrix.size();
  CAPTURE(n);
  Words entries = entries_of(matrix);
  Words inverse(entries.size(), UINT64_MAX);
  REQUIRE(gfjit_matrix_invert(field.get(), inverse.data(), entries.data(), n) == GFJIT_OK);
  REQUIRE((entries == entries_of(matrix)));
  // By Freivalds's check where the whole product would take long.
  const Matrix undo = matrix_of(inverse, n);
  for (std::size_t j = 0; j < (n > 8 ? 1 : n); ++j) {
    Vector x(n, reference.constant(0));
    x[j] = reference.constant(1);
    if (n > 8) std::ranges::generate(x, [&] { return reference.random(rng); });
    CHECK((product_of(reference, matrix, product_of(reference, undo, x)) == x));
  }
  REQUIRE(gfjit_matrix_invert(field.get(), inverse.data(), inverse.data(), n) == GFJIT_OK);
  CHECK((inverse == entries));
}

void check_no_inverse(const Handle& field, const Matrix& matrix, gfjit_status status,
                      const std::string& cause) {
  const Words given = entries_of(matrix);
  const Words untouched(given.size(), 5);
  Words entries = given;
  Words inverse = untouched;
  CHECK(gfjit_matrix_invert(field.get(), inverse.data(), entries.data(), matrix.size()) == status);
  CHECK(contains(gfjit_error_message(), cause));
  CHECK(gfjit_matrix_invert(field.get(), entries.data(), entries.data(), matrix.size()) == status);
  CHECK((inverse == untouched && entries == given));
}

void for_each_inverter(unsigned thinning, std::mt19937_64& rng,
                       const std::function<void(const ReferenceField&, const Handle&)>& visit) {
  for_each_kind_of_field([&](const ReferenceField& reference) {
    for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
      gfjit_options options = capped_at(isa);
      for (; options.constant_time < 2; ++options.constant_time) {
        INFO(describe(reference, options));
        if (!is_thinned_out(rng, thinning)) visit(reference, field_for(reference, options));
      }
    }
  });
}

TEST_CASE("a matrix times its inverse is the identity, whichever pivots are zero") {
  std::mt19937_64 rng(25);
  for_each_inverter(8, rng, [&](const ReferenceField& reference, const Handle& field) {
    for (const std::size_t n : {1U, 2U, 3U, 6U, 17U}) {
      for (const std::size_t mixings : {std::size_t{0}, 3 * n})
        check_inverse(reference, field, regular_matrix(reference, n, mixings, rng), rng);
    }
  });
}

TEST_CASE("the largest matrix is inverted") {
  if (is_thinned) SKIP_TEST("it takes too long here");
  std::mt19937_64 rng(26);
  const ReferenceField reference(field::Polynomial::from_hex("1100b"));
  const Matrix matrix = regular_matrix(reference, GFJIT_MATRIX_MAX_SIZE, 100, rng);
  gfjit_options options = estimating();
  for (; options.constant_time < 2; ++options.constant_time)
    check_inverse(reference, field_for(reference, options), matrix, rng);
}

TEST_CASE("a matrix that is singular or not reduced is refused, and nothing is written") {
  std::mt19937_64 rng(27);
  for_each_inverter(8, rng, [&](const ReferenceField& reference, const Handle& field) {
    const Words zero = reference.constant(0);
    check_no_inverse(field, {{zero}}, GFJIT_ERROR_SINGULAR, "singular");
    constexpr std::size_t n = 5;
    const Matrix regular = regular_matrix(reference, n, 3 * n, rng);
    for (std::size_t column = 0; column < n; ++column) {
      // It depends on the columns before it, so elimination fails there and no sooner.
      Vector weights = awkward_vector(reference, column, rng);
      weights.resize(n, zero);
      const Vector dependent = product_of(reference, regular, weights);
      Matrix matrix = regular;
      for (std::size_t i = 0; i < n; ++i) matrix[i][column] = dependent[i];
      check_no_inverse(field, matrix, GFJIT_ERROR_SINGULAR, "singular");
    }
    if (reference.is_binary() && reference.degree % 64 == 0) return;
    Matrix unreduced = regular;
    unreduced.back().back().back() = reference.is_binary() ? std::uint64_t{1} << 63 : reference.p;
    check_no_inverse(field, unreduced, GFJIT_ERROR_ARGUMENT, "reduced");
    const FormulaHandle formula(field, entries_of(unreduced), n, n);
    CHECK(formula.status == GFJIT_ERROR_ARGUMENT);
    CHECK(contains(formula.message, "reduced"));
  });
}

}  // namespace
}  // namespace gfjit::test
