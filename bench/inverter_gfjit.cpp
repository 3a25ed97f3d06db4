#include <cstring>
#include <gfjit/gfjit.hpp>
#include <memory>
#include <nlohmann/json.hpp>

#include "bench/inverter.hpp"
#include "bench/operations.hpp"

namespace gfjit::bench {

Inverter inverter_of(const BuiltField& field) {
  const auto run = [field, chain = inversion_chain(field)](
                       Element& x, const Element& c, std::uint64_t steps) { chain(x, c, steps); };
  const auto plan = nlohmann::json::parse(field.plan_as_json());
  return Inverter{
      run, plan.at("table_bytes"),
      plan.at("isa").get<std::string>() + ", pages: " + plan.at("pages").get<std::string>() +
          (plan.at("constant_time").get<bool>() ? ", constant time" : ", variable time"),
      plan.at("code_bytes").get<std::uint64_t>() + plan.at("constant_bytes").get<std::uint64_t>()};
}

OpenInverter gfjit_inverter(const Build& build, const gfjit_options& options) {
  return [build, options](const field::Polynomial& modulus) {
    return inverter_of({build, modulus.to_string(), options});
  };
}

OpenInverter blinded_inverter(const gfjit_options& options, bool uses_system) {
  const gfjit_random_fn cheap = [](void* bytes, std::size_t size, void* context) {
    std::uint64_t& state = *static_cast<std::uint64_t*>(context);
    for (std::size_t offset = 0; offset < size; offset += sizeof state) {
      state += 0x9e3779b97f4a7c15;
      std::memcpy(static_cast<char*>(bytes) + offset, &state, sizeof state);
    }
    return 0;
  };
  return [options, random = uses_system ? nullptr : cheap](const field::Polynomial& modulus) {
    const auto field = std::make_shared<const Field>(modulus.to_string(), options);
    const auto run = [field, random](Element& x, const Element& c, std::uint64_t steps) {
      for (std::uint64_t state = steps; steps > 0; --steps) {
        field->invert_blinded(x.data(), x.data(), random, &state);
        for (std::size_t i = 0; i < x.size(); ++i) x[i] ^= c[i];
      }
    };
    return Inverter{run, nlohmann::json::parse(field->dump(GFJIT_FORMAT_JSON)).at("table_bytes"),
                    ""};
  };
}

}  // namespace gfjit::bench
