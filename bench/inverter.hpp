// The contenders of bench/inversion.
#pragma once

#include <cstdint>
#include <functional>
#include <gfjit/gfjit.hpp>
#include <optional>
#include <string>

#include "bench/build.hpp"
#include "bench/element.hpp"
#include "field/polynomial.hpp"

namespace gfjit::bench {

// One library, ready for one field.
struct Inverter {
  // x = 1/x + c, `steps` times, with 1/0 = 0.
  Steps run;
  std::uint64_t table_bytes = 0;
  std::string note;
  std::uint64_t code_bytes = 0;  // made at init, with its constants
};

// Gives nothing for a field that the library does not support.
using OpenInverter = std::function<std::optional<Inverter>(const field::Polynomial& modulus)>;

OpenInverter gfjit_inverter(const Build& build, const gfjit_options& options);
// By gfjit_invert_blinded, with getrandom or else a source that costs almost nothing.
OpenInverter blinded_inverter(const gfjit_options& options, bool uses_system);
Inverter inverter_of(const BuiltField& field);
class Plugin;
OpenInverter plugin_inverter(const Plugin& plugin);
std::optional<Inverter> open_ntl(const field::Polynomial& modulus);
std::optional<Inverter> open_openssl(const field::Polynomial& modulus);

}  // namespace gfjit::bench
