// gfjit's side of bench/arithmetic. The fields outlive what is made from them.
#pragma once

#include <string>
#include <vector>

#include "bench/build.hpp"
#include "bench/element.hpp"
#include "bench/harness.hpp"

namespace gfjit::bench {

// With no zero among them.
Element random_elements(const BuiltField& field, std::size_t count, std::mt19937_64& random);

// As the functions of peer_plugin.h, on arrays of any length.
Steps multiplication_chain(const BuiltField& field);
Steps inversion_chain(const BuiltField& field);
Steps array_multiplication(const BuiltField& field);
Steps batch_inversion(const BuiltField& field);

struct NamedWork {
  std::string name;
  Workload work;
};

// One call of each other operation: dependent chains of those on elements, and short and long
// arrays of each kind.
std::vector<NamedWork> other_operations(const BuiltField& field);

}  // namespace gfjit::bench
