// A straight-line program of field operations, which the JIT compiles and the interpreter runs.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "field/linear_map.hpp"

namespace gfjit::field {

// Its operands and its result each have the same number of parts, which are elements of the field
// that lie one after another in memory.
class Formula {
 public:
  using Ref = std::size_t;  // the position of an operation
  enum class Kind {
    input,
    constant,
    add,
    multiply,
    square,
    map,
    reverse,
    alternate_bits,
    invert_bytes,
    multiply_bytes,
    mix_bytes,
    invert_modulo,
    shifts,
    parity,
    either,
    unless_zero,
    invert,  // only in lanes of bytes
    // Only over an odd prime, which also has the first five.
    subtract,
    conjugate,
    invert_residue
  };

  struct Table {
    LinearMap map;
    MapLayout layout;
    std::size_t offset = 0;  // in the memory that holds all the formula's tables

    friend bool operator==(const Table&, const Table&) = default;
  };

  struct Operation {
    Kind kind = Kind::input;
    Ref a = 0;
    Ref b = 0;
    // Of squarings, conjugations or mixed bytes; a subfield's degree; the first alternate bit.
    int count = 0;
    std::size_t table = 0;     // map
    Polynomial constant = {};  // also the factor of shifts, a mask, a modulus or a matrix
    std::string label = {};    // what the result means, for listings

    // Calls visit(ref) for each value that it reads.
    template <class Visit>
    void for_each_operand(Visit visit) const {
      if (kind != Kind::input && kind != Kind::constant) visit(a);
      if (kind == Kind::add || kind == Kind::multiply || kind == Kind::either ||
          kind == Kind::unless_zero || kind == Kind::subtract || kind == Kind::multiply_bytes)
        visit(b);
    }

    friend bool operator==(const Operation&, const Operation&) = default;
  };

  static constexpr Ref input = 0;

  // Its first operations are the inputs: each operand's parts in turn.
  explicit Formula(std::size_t operands = 1, std::size_t parts = 1)
      : operations_(operands * parts), operands_(operands), parts_(parts) {}

  // A reduced one.
  Ref constant(Polynomial value);
  Ref add(Ref a, Ref b, std::string label = {});
  // Where one factor is ready before the other, it goes second.
  Ref multiply(Ref a, Ref early, std::string label = {});
  // a^(2^count), for count >= 1.
  Ref square(Ref a, int count, std::string label = {});
  // Equal maps share a table.
  Ref map(Ref a, const LinearMap& map, const MapLayout& layout, std::string label = {});
  // The m bits of the reduced value, in the opposite order.
  Ref reverse(Ref a, std::string label = {});
  // Bits `first`, first + 2 and so on of the reduced value, side by side. `first` is 0 or 1.
  Ref alternate_bits(Ref a, int first, std::string label = {});
  // The inverse, by division steps, modulo an irreducible polynomial of at most the field's degree.
  // The reduced value lies below that polynomial's.
  Ref invert_modulo(Ref a, Polynomial modulus, std::string label = {});

  // These need GFNI. A value is to them a row of bytes, each modulo x^8 + x^4 + x^3 + x + 1.
  Ref invert_bytes(Ref a, std::string label = {});
  // As long as the shorter row.
  Ref multiply_bytes(Ref a, Ref b, std::string label = {});
  // The product by a matrix, whose columns of so many bytes follow each other.
  Ref mix_bytes(Ref a, Polynomial matrix, int bytes, std::string label = {});

  // The product by a constant of few and low terms, as one shift for each.
  Ref shifts(Ref a, Polynomial factor);
  // The sum of the reduced value's bits under the mask: 0 or 1.
  Ref parity(Ref a, Polynomial mask, std::string label = {});
  // The bits that either reduced value has. Over an odd prime b must be 1, and counts only where a
  // is 0.
  Ref either(Ref a, Ref b);
  // `a`, or 0 where `test` is 0.
  Ref unless_zero(Ref a, Ref test, std::string label = {});

  // In GF(p^m), where a constant's words are its coefficients.
  Ref subtract(Ref a, Ref b, std::string label = {});
  // a^(p^count)
  Ref conjugate(Ref a, int count, std::string label = {});
  // A product that is known to lie in the subfield of this degree.
  Ref multiply_into(int degree, Ref a, Ref early, std::string label = {});
  // Of a value in GF(p). For 0 it is 0 in a prime field, and any such value in an extension.
  Ref invert_residue(Ref a, std::string label = {});

  // Any but a map.
  Ref append(Operation operation);
  // The value at `a` of a formula with one input and one result. Equal maps share a table.
  Ref include(const Formula& other, Ref a);
  // One for each part. Without them, the result is the last operation.
  void set_results(std::vector<Ref> results) { results_ = std::move(results); }

  [[nodiscard]] std::size_t operands() const { return operands_; }
  [[nodiscard]] std::size_t parts() const { return parts_; }
  [[nodiscard]] std::vector<Ref> results() const;
  [[nodiscard]] const std::vector<Operation>& operations() const { return operations_; }
  [[nodiscard]] const std::vector<Table>& tables() const { return tables_; }
  [[nodiscard]] std::size_t table_bytes() const;
  // No branch and no address depends on an input.
  [[nodiscard]] bool is_constant_time() const;
  // One operation, as "t3 = t2 * t1".
  [[nodiscard]] std::string describe(Ref ref) const;

  // `memory` is table_bytes() long, aligned to 64 bytes, and holds zeros.
  void write_tables(std::span<std::byte> memory, const BinaryField& field) const;

  // Once the tables are written, a copy of their matrices would only break the budget.
  void forget_columns();

  friend bool operator==(const Formula&, const Formula&) = default;

  std::string name = "formula";  // for a profiler

 private:
  std::vector<Operation> operations_;
  std::vector<Table> tables_;
  std::vector<Ref> results_;
  std::size_t operands_;
  std::size_t parts_;
};

}  // namespace gfjit::field
