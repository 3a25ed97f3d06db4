// What each part of the lowering works with, and the one way to keep large code small: an operation
// that is too long to repeat becomes a subroutine.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "field/binary_field.hpp"
#include "jit/binary/lane_poly.hpp"
#include "jit/binary/patterns.hpp"
#include "jit/binary/sparse_map.hpp"
#include "jit/binary/variant.hpp"

namespace gfjit::jit {

// Braces would copy each twice.
template <class... Polys>
std::vector<LanePoly> list_of(Polys&&... polys) {
  std::vector<LanePoly> list;
  list.reserve(sizeof...(polys));
  (list.push_back(std::forward<Polys>(polys)), ...);
  return list;
}

class Context {
 public:
  struct Subroutine {
    std::size_t index = 0;  // in the program

    int result_bits = 0;
  };
  // What all routines of a program have in common.
  struct Shared {
    std::map<std::string, Subroutine> subroutines;
    Patterns patterns;
    std::map<std::pair<int, int>, SparseMap> squarings;  // by their count and their input's bytes
  };
  // `table` is an address, or no_value. The name that goes with a body must say all that the body
  // depends on, apart from the lengths of its inputs.
  using Body = std::function<LanePoly(Context&, std::span<const LanePoly> inputs, Value table)>;

  Context(Builder& builder, const field::BinaryField& binary_field, const Variant& chosen,
          Shared& common)
      : code(builder), field(binary_field), variant(chosen), shared(common) {}

  // `cycles` is roughly how long the body takes.
  LanePoly apply(const std::string& name, double cycles, std::vector<LanePoly> inputs,
                 const Body& body, Value table = no_value);
  [[nodiscard]] bool inlines(double cycles) const { return cycles <= variant.inline_limit; }
  // Puts the body in line. In a long field, it is lowered only once for inputs of the same shape,
  // so it suits steps that share no instructions with their neighbours.
  LanePoly replay(const std::string& name, std::vector<LanePoly> inputs, const Body& body,
                  Value table = no_value);
  // Applies the body `count` times. Its input and its result have the working length at most.
  LanePoly repeat(const std::string& name, double cycles, LanePoly input, int count,
                  const Body& body);

  Builder& code;
  const field::BinaryField& field;
  const Variant& variant;
  Shared& shared;

 private:
  const Subroutine& subroutine(std::string name, std::span<const LanePoly> inputs, const Body& body,
                               bool takes_table, bool is_loop);
  LanePoly call(const Subroutine& callee, std::span<const LanePoly> inputs, Value integer,
                int passes);
};

}  // namespace gfjit::jit
