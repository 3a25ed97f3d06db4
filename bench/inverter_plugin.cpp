#include "bench/inverter.hpp"
#include "bench/plugin.hpp"

namespace gfjit::bench {

OpenInverter plugin_inverter(const Plugin& plugin) {
  return [plugin](const field::Polynomial& modulus) -> std::optional<Inverter> {
    const std::optional<PeerField> field = plugin.open(modulus);
    if (!field) return std::nullopt;
    return Inverter{field->steps_of("gfjit_peer_run"), field->table_bytes(), "plug-in"};
  };
}

}  // namespace gfjit::bench
