// How a routine's arguments and results pass between it and its caller.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "jit/encoding/machine_code.hpp"
#include "jit/host/target.hpp"

namespace gfjit::jit {

class Passing {
 public:
  // `frame` is the caller's frame, as the routine or the caller itself knows it.
  Passing(const Routine& routine, const Target& target, Place::Kind frame);

  // The position is among those of its class.
  [[nodiscard]] Place argument(bool is_vector, std::size_t position) const {
    return place(arguments_, is_vector, position);
  }
  [[nodiscard]] Place result(bool is_vector, std::size_t position) const {
    return place(results_, is_vector, position);
  }
  // Of the caller's frame. It is a multiple of a vector's.
  [[nodiscard]] int bytes() const { return results_.end; }

 private:
  // Offsets in that frame.
  struct Area {
    int vectors = 0;
    int integers = 0;
    int end = 0;
  };

  [[nodiscard]] Area area_at(int start, std::size_t vectors, std::size_t integers) const;
  [[nodiscard]] Place place(const Area& area, bool is_vector, std::size_t position) const;

  [[nodiscard]] int in_registers(bool is_vector) const;

  Target target_;
  int most_vectors_;
  Place::Kind frame_;
  int slot_bytes_ = lane_bytes;  // of the widest vector that passes
  Area arguments_;
  Area results_;
};

struct Move {
  Place to;
  Place from;
  std::uint8_t width = 0;
};

// Copies that make all the moves as if at once, none from memory to memory. No move may write a
// register that passes nothing, nor memory that another reads.
std::vector<Move> in_sequence(std::vector<Move> moves, const Target& target);

}  // namespace gfjit::jit
