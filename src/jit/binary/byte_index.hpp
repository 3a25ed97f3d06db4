// Finds where a polynomial's terms hold the bytes at each position.
#pragma once

#include <vector>

#include "jit/binary/lane_poly.hpp"
#include "jit/binary/shuffle.hpp"
#include "jit/ir/scratch.hpp"

namespace gfjit::jit {

// It leaves out the polynomial's constant, and the bytes that are known to be zero when it is made.
class ByteIndex {
 public:
  ByteIndex(const Builder& code, const LanePoly& poly);

  // The most bytes that share one position.
  [[nodiscard]] int depth() const;
  // Appends selections whose sum meets the request.
  void select(const Positions& request, std::vector<Selection>& selections) const;
  // The vector that meets the request as it is, or no_value.
  [[nodiscard]] Value find_in_place(const Positions& request) const;

 private:
  static constexpr int no_holder = -1;

  // Holds each position p of a stretch in its byte p + offset.
  struct Holder {
    Value value;
    int offset;
    int next;  // in the order of the terms
  };
  // Positions inside which no term's run starts or ends, and which so have the same holders.
  struct Stretch {
    int end;
    int first_holder = no_holder;
  };

  // Cuts the request's runs at the stretches, and calls visit(run, first holder) while it is true.
  template <class Visit>
  bool all_pieces(const Positions& request, Visit visit) const;

  const Builder& code_;
  Scratch scratch_;
  std::pmr::vector<Stretch> stretches_{&scratch_};
  std::pmr::vector<int> stretch_at_{&scratch_};  // by position, and one beyond the last
  std::pmr::vector<Holder> holders_{&scratch_};
};

}  // namespace gfjit::jit
