#include "field/formula/formula.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace gfjit::field {

Formula::Ref Formula::constant(Polynomial value) {
  return append({.kind = Kind::constant, .constant = std::move(value)});
}

Formula::Ref Formula::add(Ref a, Ref b, std::string label) {
  return append({.kind = Kind::add, .a = a, .b = b, .label = std::move(label)});
}

Formula::Ref Formula::multiply(Ref a, Ref early, std::string label) {
  return append({.kind = Kind::multiply, .a = a, .b = early, .label = std::move(label)});
}

Formula::Ref Formula::square(Ref a, int count, std::string label) {
  if (count < 1) throw std::logic_error("a run of squarings is empty");
  return append({.kind = Kind::square, .a = a, .count = count, .label = std::move(label)});
}

Formula::Ref Formula::map(Ref a, const LinearMap& map, const MapLayout& layout, std::string label) {
  if (!map.columns.empty() &&
      (layout.chunks() > 1 || std::ssize(map.columns) > layout.chunk_bits)) {
    throw std::logic_error("a map's columns do not fit its layout");
  }
  auto table = std::ranges::find_if(
      tables_, [&](const Table& held) { return held.map == map && held.layout == layout; });
  if (table == tables_.end()) table = tables_.insert(table, {map, layout, table_bytes()});
  return append({.kind = Kind::map,
                 .a = a,
                 .table = static_cast<std::size_t>(table - tables_.begin()),
                 .label = std::move(label)});
}

Formula::Ref Formula::invert_bytes(Ref a, std::string label) {
  return append({.kind = Kind::invert_bytes, .a = a, .label = std::move(label)});
}

Formula::Ref Formula::multiply_bytes(Ref a, Ref b, std::string label) {
  return append({.kind = Kind::multiply_bytes, .a = a, .b = b, .label = std::move(label)});
}

Formula::Ref Formula::mix_bytes(Ref a, Polynomial matrix, int bytes, std::string label) {
  return append({.kind = Kind::mix_bytes,
                 .a = a,
                 .count = bytes,
                 .constant = std::move(matrix),
                 .label = std::move(label)});
}

Formula::Ref Formula::invert_modulo(Ref a, Polynomial modulus, std::string label) {
  return append({.kind = Kind::invert_modulo,
                 .a = a,
                 .constant = std::move(modulus),
                 .label = std::move(label)});
}

Formula::Ref Formula::reverse(Ref a, std::string label) {
  return append({.kind = Kind::reverse, .a = a, .label = std::move(label)});
}

Formula::Ref Formula::alternate_bits(Ref a, int first, std::string label) {
  return append({.kind = Kind::alternate_bits, .a = a, .count = first, .label = std::move(label)});
}

Formula::Ref Formula::shifts(Ref a, Polynomial factor) {
  return append({.kind = Kind::shifts, .a = a, .constant = std::move(factor)});
}

Formula::Ref Formula::parity(Ref a, Polynomial mask, std::string label) {
  return append(
      {.kind = Kind::parity, .a = a, .constant = std::move(mask), .label = std::move(label)});
}

Formula::Ref Formula::either(Ref a, Ref b) {
  return append({.kind = Kind::either, .a = a, .b = b});
}

Formula::Ref Formula::unless_zero(Ref a, Ref test, std::string label) {
  return append({.kind = Kind::unless_zero, .a = a, .b = test, .label = std::move(label)});
}

Formula::Ref Formula::subtract(Ref a, Ref b, std::string label) {
  return append({.kind = Kind::subtract, .a = a, .b = b, .label = std::move(label)});
}

Formula::Ref Formula::conjugate(Ref a, int count, std::string label) {
  return append({.kind = Kind::conjugate, .a = a, .count = count, .label = std::move(label)});
}

Formula::Ref Formula::multiply_into(int degree, Ref a, Ref early, std::string label) {
  return append(
      {.kind = Kind::multiply, .a = a, .b = early, .count = degree, .label = std::move(label)});
}

Formula::Ref Formula::invert_residue(Ref a, std::string label) {
  return append({.kind = Kind::invert_residue, .a = a, .label = std::move(label)});
}

Formula::Ref Formula::include(const Formula& other, Ref a) {
  std::vector<Ref> copies{a};
  for (Operation operation : std::span(other.operations_).subspan(1)) {
    operation.a = copies[operation.a];
    operation.b = copies[operation.b];
    if (operation.kind == Kind::map) {
      const Table& table = other.tables_[operation.table];
      copies.push_back(map(operation.a, table.map, table.layout, operation.label));
    } else {
      copies.push_back(append(std::move(operation)));
    }
  }
  return copies[other.results().front()];
}

std::vector<Formula::Ref> Formula::results() const {
  return results_.empty() ? std::vector{operations_.size() - 1} : results_;
}

Formula::Ref Formula::append(Operation operation) {
  if (operation.a >= operations_.size() || operation.b >= operations_.size()) {
    throw std::logic_error("a formula uses a value before it is made");
  }
  operations_.push_back(std::move(operation));
  return operations_.size() - 1;
}

std::size_t Formula::table_bytes() const {
  return tables_.empty() ? 0 : tables_.back().offset + tables_.back().layout.bytes();
}

bool Formula::is_constant_time() const {
  return std::ranges::all_of(tables_, &MapLayout::is_constant_time, &Table::layout);
}

void Formula::write_tables(std::span<std::byte> memory, const BinaryField& field) const {
  for (const Table& table : tables_)
    write_table(memory.subspan(table.offset, table.layout.bytes()), table.layout, field, table.map);
}

void Formula::forget_columns() {
  for (int number = 0; Table & table : tables_) {
    if (!table.map.columns.empty()) table.map = LinearMap::placeholder(number++);
  }
}

std::string Formula::describe(Ref ref) const {
  const auto name = [](Ref value) { return "t" + std::to_string(value); };
  const Operation& operation = operations_.at(ref);
  std::string text = name(ref) + " = ";
  switch (operation.kind) {
    case Kind::input:
      text += "input";
      break;
    case Kind::constant:
      text += "a constant";
      break;
    case Kind::reverse:
      text += name(operation.a) + " reversed";
      break;
    case Kind::alternate_bits:
      text += (operation.count == 0 ? "the even bits of " : "the odd bits of ") + name(operation.a);
      break;
    case Kind::shifts:
      text += name(operation.a) + " * (" + operation.constant.to_string() + ")";
      break;
    case Kind::parity:
      text += "the parity of some bits of " + name(operation.a);
      break;
    case Kind::either:
      text += name(operation.a) + " or " + name(operation.b);
      break;
    case Kind::unless_zero:
      text += name(operation.a) + " unless " + name(operation.b) + " is 0";
      break;
    case Kind::add:
      text += name(operation.a) + " + " + name(operation.b);
      break;
    case Kind::multiply:
      text += name(operation.a) + " * " + name(operation.b);
      break;
    case Kind::square:
      text += name(operation.a) + " squared";
      if (operation.count > 1) text += " " + std::to_string(operation.count) + " times";
      break;
    case Kind::subtract:
      text += name(operation.a) + " - " + name(operation.b);
      break;
    case Kind::conjugate:
      text += name(operation.a) + "^(p^" + std::to_string(operation.count) + ")";
      break;
    case Kind::invert:
      text += "1 / " + name(operation.a);
      break;
    case Kind::invert_residue:
      text += name(operation.a) + " inverted in GF(p)";
      break;
    case Kind::invert_bytes:
      text += name(operation.a) + " inverted in GF(2^8)";
      break;
    case Kind::multiply_bytes:
      text += name(operation.a) + " * " + name(operation.b) + " in GF(2^8)";
      break;
    case Kind::mix_bytes:
      text += name(operation.a) + " times a matrix over GF(2^8)";
      break;
    case Kind::invert_modulo:
      text += name(operation.a) + " inverted by division steps";
      break;
    case Kind::map:
      text += name(operation.a) + " mapped by " + tables_[operation.table].layout.describe();
      break;
  }
  return operation.label.empty() ? text : text + ": " + operation.label;
}

}  // namespace gfjit::field
