// Lowers a step once for each shape of its inputs, and copies the instructions wherever it recurs.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "jit/binary/lane_poly.hpp"

namespace gfjit::jit {

class Patterns {
 public:
  using Body = std::function<LanePoly(Builder&, std::span<const LanePoly> inputs, Value table)>;

  // The name must say all that the body depends on, apart from its inputs.
  LanePoly apply(Builder& code, const std::string& name, std::vector<LanePoly> inputs,
                 const Body& body, Value table = no_value);

 private:
  struct Shape {
    int width;
    ByteMask zeros;

    friend bool operator==(const Shape&, const Shape&) = default;
  };
  struct Entry {
    std::vector<Shape> parameters;
    std::vector<LanePoly> inputs;  // in terms of the parameters
    Pattern pattern;
    LanePoly result;  // whose terms are the pattern's results
  };

  std::multimap<std::string, Entry> entries_;
};

}  // namespace gfjit::jit
