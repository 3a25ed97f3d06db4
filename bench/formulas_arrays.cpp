// The array calls of gfjit.h, against those of a baseline.
#include "bench/formulas_arrays.hpp"

#include <algorithm>
#include <random>

#include "bench/operations.hpp"

namespace gfjit::bench {
namespace {

struct ArrayField {
  std::string label;
  std::string name;
  int bits = 64;
  bool is_quadratic = false;
};

// Any element may come up, zero included.
Element any_elements(const BuiltField& field, std::size_t count, std::mt19937_64& random) {
  Element words = random_elements(field, count, random);
  if (const std::uint64_t p = gfjit_characteristic(field.get()); p != 2) {
    std::ranges::generate(words, [&] { return random() % p; });
  } else {
    for (std::size_t i = 0; i < words.size(); i += field.words()) words[i] ^= random() & 2;
  }
  return words;
}

template <class Digit>
void race_builds(RatioTable& table, const std::string& name, const std::vector<BuiltField>& fields,
                 Call call, std::size_t count, double seconds) {
  const BuiltField& field = fields.front();
  Arrays arrays(4, count * field.words() * sizeof(Digit));
  std::mt19937_64 random(1);
  const auto fill = [&](std::size_t index, const Element& words) {
    std::ranges::transform(words, arrays.at<Digit>(index),
                           [](std::uint64_t word) { return static_cast<Digit>(word); });
  };
  fill(1, any_elements(field, count, random));
  fill(2, any_elements(field, count, random));
  fill(3, random_elements(field, 1, random));
  std::vector<Entrant> entrants;
  entrants.reserve(fields.size());
  for (const BuiltField& each : fields)
    entrants.push_back({each.build.name(), array_work<Digit>(each, call, arrays, count)});
  table.add_cycles(name, entrants, check_and_race(name, entrants, arrays.range(0, 1), seconds),
                   count);
}

void add_rows(RatioTable& table, const FormulaSetup& setup, const ArrayField& field,
              const std::vector<Call>& calls, const std::vector<std::size_t>& counts) {
  gfjit_options options = setup.options;
  options.quadratic = field.is_quadratic ? 1 : 0;
  const auto race_in_width = field.bits == 8    ? race_builds<std::uint8_t>
                             : field.bits == 16 ? race_builds<std::uint16_t>
                             : field.bits == 32 ? race_builds<std::uint32_t>
                                                : race_builds<std::uint64_t>;
  std::vector<BuiltField> fields;
  for (const Call call : calls) {
    for (const std::size_t count : counts) {
      const std::string name = field.label + " u" + std::to_string(field.bits) + " " +
                               name_of(call) + " " + std::to_string(count);
      if (!setup.wants(name)) continue;
      while (fields.size() < setup.builds.size())
        fields.emplace_back(setup.builds[fields.size()], field.name, options);
      race_in_width(table, name, fields, call, count, setup.seconds);
    }
  }
}

}  // namespace

void time_array_targets(const FormulaSetup& setup) {
  RatioTable table("Array calls: cycles for each element");
  const std::vector calls{Call::invert, Call::multiply, Call::scale_add};
  const std::vector<std::size_t> counts{512, 4096};
  add_rows(table, setup, {"aes", "aes", 8}, calls, counts);
  add_rows(table, setup, {"0x11d", "0x11d", 8}, calls, counts);
  add_rows(table, setup, {"m=16", "16", 16}, calls, counts);
  add_rows(table, setup, {"m=12", "12", 16}, {Call::invert}, counts);
  add_rows(table, setup, {"m=13", "13", 16}, {Call::invert}, counts);
  add_rows(table, setup, {"ghash", "ghash"}, {Call::multiply}, {512});
  add_rows(table, setup, {"m=32", "32", 32}, {Call::scale_add}, {3, 4, 5, 6, 7, 8});
  table.finish();
}

void time_oef_products(const FormulaSetup& setup) {
  RatioTable table("Array products in (2^31 - 1)^6: cycles for each element");
  for (const int bits : {32, 64})
    add_rows(table, setup, {"oef", oef_name, bits}, {Call::multiply}, {512});
  table.finish();
}

void time_array_sweep(const FormulaSetup& setup) {
  RatioTable table("Every array call, short and long: cycles for each element");
  const std::vector calls{Call::invert, Call::multiply, Call::scale_add, Call::scale, Call::dot};
  const std::vector<std::size_t> counts{1, 2, 7, 100, 512};
  const ArrayField narrow_oef{"oef", oef_name, 32};
  for (const ArrayField& field : {ArrayField{"ghash", "ghash"},
                                  {"m=32", "32", 32},
                                  {"m=64", "64"},
                                  {"B-233", "B-233"},
                                  {"B-571", "B-571"},
                                  {"m=2*127", "127,63", 64, true},
                                  {"m=2039", "2039"},
                                  {"oef", oef_name},
                                  narrow_oef})
    add_rows(table, setup, field, calls, counts);
  add_rows(table, setup, narrow_oef, {Call::base_scale_add}, counts);
  table.finish();
}

}  // namespace gfjit::bench
