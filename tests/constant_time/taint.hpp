// Proves that machine code is constant time, for all inputs and without running it.
//
// Everything is secret unless the code made it from immediates and its own pointers: every vector,
// every byte loaded from outside the stack, and the result of any instruction that is not modelled.
// If no branch needs a secret, there is one path through the code, and the analysis walks it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "jit/host/target.hpp"

namespace gfjit::test {

enum class Finding {
  none,
  secret_address,
  secret_branch,         // or one on a pointer, since other pointers would take another path
  unlisted_instruction,  // its time may depend on its operands
  stray_store,           // outside the stack and the output, where it might change the code
  endless
};

struct Verdict {
  Finding finding = Finding::none;
  std::string instruction;  // the one at fault, with its offset
  std::size_t steps = 0;    // instructions on the path
};

struct Argument {
  enum class Kind {
    secret,
    count,
    address,
    table,  // the address of addresses, at each of which so many bytes may be written
    counts  // the address of words that all have this public value
  };

  Kind kind = Kind::address;
  std::size_t value = 0;   // the count, or the bytes that may be written
  std::size_t before = 0;  // those of them that lie below the address
};

// `entry` need not be executable.
Verdict analyse(const void* entry, const std::vector<Argument>& arguments,
                jit::Isa isa = jit::highest_isa);
// For a function (out, a, b) that writes `words` words.
Verdict analyse(const void* entry, int words, jit::Isa isa = jit::highest_isa);

}  // namespace gfjit::test
