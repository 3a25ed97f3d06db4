// Chooses and builds the multiplications in the subgroup of prime order, for one kind of timing.
#pragma once

#include <optional>

#include "curve/group/comb.hpp"
#include "curve/group/interleaving.hpp"
#include "curve/group/method.hpp"

namespace gfjit::curve {

// For tests and benchmarks, in place of the model's choices.
struct ForcedMethods {
  std::optional<Method> any_point = {};
  std::optional<Method> generator = {};
};

// Points are affine and of order n, and products are extended. None of its calls uses the heap.
class Multipliers {
 public:
  // A bound on the frames of a call in constant time, of a protocol around it, and of the registers
  // that a signal saves below them. Emitted code's come on top. Clang's frames reach 37 KiB.
#if defined(__OPTIMIZE__) && !defined(__clang__)
  static constexpr std::size_t stack_bytes = 24 << 10;
#else
  static constexpr std::size_t stack_bytes = 44 << 10;
#endif

  struct Parts {
    const PointCode& code;
    const Scalars& scalars;
    const Point& generator;
    runtime::FieldExtras& extras;
    const MethodModel& model;  // needed only while it is built
  };

  // It may fall back on the tables of a lender, which is constant time and outlives it.
  Multipliers(const Parts& parts, runtime::Secrecy secrecy, const ForcedMethods& forced,
              const Multipliers* lender = nullptr);

  void times_point(Point& product, const Integer& k, const Word* point) const noexcept;
  void times_generator(Point& product, const Integer& k) const noexcept;
  // kG + lQ
  void times_both(Point& product, const Integer& k, const Integer& l, const Word* q) const noexcept;
  void to_affine(Point& point) const noexcept;

  const jit::Kernel& invert;

  // The record of its choices. Without a method of its own, the generator is as any other point.
  struct Choice {
    Finalists finalists;
    std::optional<Method> method;
  };
  [[nodiscard]] const Choice& choice_for_any_point() const { return any_point_; }
  [[nodiscard]] const Choice& choice_for_generator() const { return generator_choice_; }
  [[nodiscard]] const BasePowers& powers() const { return powers_; }

 private:
  void build_for_generator(const Parts& parts, runtime::Secrecy secrecy, const Method& method);

  const PointCode& code_;
  const Point& generator_;
  BasePowers powers_;
  Choice any_point_;
  Choice generator_choice_;
  std::optional<PointComb> point_comb_;  // either this or the next
  std::optional<Interleaving> point_naf_;
  std::optional<FixedComb> own_generator_comb_;
  const FixedComb* generator_comb_ = nullptr;
  std::optional<Interleaving> generator_naf_;
  const Word* generator_table_ = nullptr;  // of that
};

}  // namespace gfjit::curve
