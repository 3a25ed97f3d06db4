#include "jit/host/target.hpp"

#include <algorithm>
#include <array>
#include <system_error>

#include "jit/host/code_memory.hpp"
#include "jit/host/host_cpu.hpp"

namespace gfjit::jit {

std::string_view name_of(Isa isa) {
  constexpr std::array<std::string_view, 5> names{"portable", "sse", "avx2", "avx512", "neon"};
  return names.at(static_cast<std::size_t>(isa));
}

Isa common_isa(Isa a, Isa b) {
  return (a == Isa::neon) == (b == Isa::neon) ? std::min(a, b) : Isa::portable;
}

Target usable(Target target) {
  if (target.isa == Isa::neon) return {.isa = Isa::neon, .eor3 = target.eor3};
  if (target.isa <= Isa::sse) return {target.isa};
  return {target.wide_clmul ? target.isa : Isa::avx2, target.wide_clmul, target.gfni};
}

TargetChoice choose_target(const Target& allowed) {
  const Target host = host_target();
  TargetChoice choice;
  Target& target = choice.target;
  target = {common_isa(host.isa, allowed.isa), host.wide_clmul && allowed.wide_clmul,
            host.gfni && allowed.gfni, host.eor3 && allowed.eor3};
  if (target.isa != host.isa) {
    choice.reasons.push_back("the instruction set is capped at " +
                             std::string(name_of(allowed.isa)));
  } else if (target.isa != allowed.isa) {
    choice.reasons.push_back("this CPU offers no target above " + std::string(name_of(host.isa)));
  }
  if (usable(target).isa != target.isa)
    choice.reasons.emplace_back("the avx512 target needs VPCLMULQDQ");
  if (target.isa != Isa::portable) {
    try {
      const CodeMemory trial(std::array<std::uint8_t, 1>{});
    } catch (const CodeRefused& refusal) {
      target.isa = Isa::portable;
      choice.reasons.emplace_back(refusal.what());
    }
  }
  target = usable(target);
  return choice;
}

}  // namespace gfjit::jit
