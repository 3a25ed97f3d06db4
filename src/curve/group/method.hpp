// The ways to multiply a point, and the model that chooses among them from this host's costs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "curve/group/base_powers.hpp"

namespace gfjit::curve {

struct Method {
  enum class Kind : std::uint8_t { comb, tau_naf };

  Kind kind = Kind::comb;
  int width = 0;            // a comb's teeth, or the w of a tau-NAF
  std::size_t streams = 0;  // a comb's lanes, or the s of a tau-NAF
  std::size_t table_bytes = 0;
  double ns = 0;  // by the model, without the final inversion

  [[nodiscard]] std::string describe() const;
};

// The best of each kind. There may be none of a kind.
struct Finalists {
  std::optional<Method> comb = {};
  std::optional<Method> tau_naf = {};
};

class MethodModel {
 public:
  // Times the formulas, if the effort allows. All three outlive it.
  MethodModel(const PointCode& code, const Scalars& scalars, const runtime::FieldExtras& extras);

  // A tau-NAF serves only in variable time.
  [[nodiscard]] Finalists for_any_point(const BasePowers& powers, runtime::Secrecy secrecy) const;
  [[nodiscard]] Finalists for_fixed_point(runtime::Secrecy secrecy, std::size_t most_bytes) const;

  // Its time, with the rent of its table.
  [[nodiscard]] double score(const Method& method) const;
  [[nodiscard]] std::optional<Method> winner(const Finalists& finalists) const;

 private:
  void keep_better(std::optional<Method>& best, const Method& method) const;
  [[nodiscard]] double power_ns(const BasePowers& powers, std::size_t count,
                                double coordinates) const;
  [[nodiscard]] double lanes_sum_ns() const;
  [[nodiscard]] double naf_loop_ns(int width, std::size_t streams) const;
  [[nodiscard]] Method point_comb(const BasePowers& powers, std::size_t teeth) const;
  [[nodiscard]] Method point_naf(const BasePowers& powers, int width, std::size_t streams) const;
  [[nodiscard]] Method fixed_comb(runtime::Secrecy secrecy, std::size_t teeth) const;

  const PointCode& code_;
  const Scalars& scalars_;
  const runtime::FieldExtras& extras_;
  struct {
    double add, step, add_in_lanes, add_normalised_in_lanes, step_in_lanes, affine_sum;
    double mixed_sum, frobenius;  // Lopez-Dahab
  } ns_{};
};

}  // namespace gfjit::curve
