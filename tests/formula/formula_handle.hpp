// A formula made through the public API, or its refusal.
#pragma once

#include <gfjit/formula.h>

#include <memory>
#include <string>
#include <vector>

#include "runtime/handle.hpp"

namespace gfjit::test {

class FormulaHandle {
 public:
  FormulaHandle(const Handle& field, const std::string& text, std::uint32_t bits = 64) {
    gfjit_formula* made = nullptr;
    status = gfjit_formula_init(&made, field.get(), text.c_str(), bits);
    keep(made);
  }
  FormulaHandle(const Handle& field, const std::vector<std::uint64_t>& entries, std::size_t rows,
                std::size_t columns, std::uint32_t bits = 64) {
    gfjit_formula* made = nullptr;
    status = gfjit_formula_init_matrix(&made, field.get(), entries.data(), rows, columns, bits);
    keep(made);
  }

  // Ends the test if the formula was refused.
  [[nodiscard]] const gfjit_formula* get() const {
    INFO(message);
    REQUIRE(status == GFJIT_OK);
    return formula_.get();
  }
  [[nodiscard]] gfjit_array_fn kernel() const { return gfjit_formula_fn(get()); }

  [[nodiscard]] std::string dump(gfjit_format format) const {
    char* text = nullptr;
    REQUIRE(gfjit_formula_dump(&text, get(), format) == GFJIT_OK);
    return std::unique_ptr<char, decltype(&gfjit_free_text)>(text, gfjit_free_text).get();
  }

  gfjit_status status = GFJIT_OK;
  std::string message;

 private:
  void keep(gfjit_formula* made) {
    formula_.reset(made);
    if (status != GFJIT_OK) message = gfjit_error_message();
  }

  std::unique_ptr<gfjit_formula, decltype(&gfjit_formula_free)> formula_{nullptr,
                                                                         gfjit_formula_free};
};

inline gfjit_options capped_at(gfjit_isa isa) {
  gfjit_options options = estimating(0);
  options.max_isa = isa;
  return options;
}

// Lanes also differ where AVX2 comes without GFNI, as it does on most hosts.
inline std::vector<gfjit_options> on_every_kind_of_lane(const gfjit_options& options) {
  std::vector<gfjit_options> all = on_every_target(options);
  if (plainest_isa == GFJIT_ISA_SSE) {
    gfjit_options older = all.back();
    older.max_isa = GFJIT_ISA_AVX2;
    all.push_back(older);
  }
  return all;
}

}  // namespace gfjit::test
