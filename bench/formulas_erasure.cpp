// Encoding by a matrix, against ISA-L and against one array call for each entry.
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <stdexcept>

#include "bench/formulas.hpp"

namespace gfjit::bench {
namespace {

struct Code {
  std::size_t data;
  std::size_t parity;
};

constexpr std::array codes{Code{6, 3}, Code{8, 4}, Code{10, 4}, Code{12, 4}, Code{17, 3}};
constexpr std::array<std::size_t, 5> shard_sizes{256, 1 << 10, 4 << 10, 64 << 10, 1 << 20};

// It is loaded at run time, since distributions' versions may be too old to use GFNI.
struct Isal {
  void (*init_tables)(int columns, int rows, std::uint8_t* entries, std::uint8_t* tables);
  void (*encode)(int bytes, int columns, int rows, std::uint8_t* tables, std::uint8_t** data,
                 std::uint8_t** parity);
  std::string description;
};

// The suffix of ISA-L's functions for the instructions that gfjit is held to, if it is.
std::string isal_level(const BuiltField& field, const gfjit_options& options) {
  if (options.max_isa == GFJIT_ISA_BEST && options.disabled_features == 0 &&
      std::getenv("GFJIT_ISA") == nullptr)
    return "";
  const std::string gfni = may_use(GFJIT_FEATURE_GFNI, field, options) ? "_gfni" : "";
  switch (gfjit_isa_in_use(field.get())) {
    case GFJIT_ISA_PORTABLE:
      return "_base";
    case GFJIT_ISA_SSE:
      return "_sse";
    case GFJIT_ISA_AVX2:
      return "_avx2" + gfni;
    case GFJIT_ISA_AVX512:
      return "_avx512" + gfni;
    default:
      return "";
  }
}

// Nothing if no path is given and the system has none.
std::optional<Isal> load_isal(const std::string& path, std::string level) {
  const std::string file = path.empty() ? "libisal.so.2" : std::filesystem::absolute(path).string();
  void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr && path.empty()) return std::nullopt;
  if (library == nullptr) throw std::runtime_error(std::string("cannot load ISA-L: ") + dlerror());
  const auto find = [&](const std::string& name) { return dlsym(library, name.c_str()); };

  if (find("ec_encode_data" + level) == nullptr) level.clear();
  // Versions with GFNI have two forms of table, and their plain call makes that of the host.
  std::string form = level.empty() ? "" : level.ends_with("_gfni") ? "_gfni" : "_base";
  if (find("ec_init_tables" + form) == nullptr) form.clear();
  const auto version = reinterpret_cast<const char* (*)()>(find("isal_get_version_str"));
  Isal isal{reinterpret_cast<decltype(Isal::init_tables)>(find("ec_init_tables" + form)),
            reinterpret_cast<decltype(Isal::encode)>(find("ec_encode_data" + level)),
            std::string("ISA-L ") +
                (version != nullptr ? version() : "of an unknown, old version") +
                ", by ec_encode_data" + level};
  if (isal.init_tables == nullptr || isal.encode == nullptr)
    throw std::runtime_error("cannot load ISA-L: " + file + " has no erasure codes");
  return isal;
}

// The parity rows of an erasure code, as ISA-L's gf_gen_cauchy1_matrix has them.
Element cauchy_matrix(const BuiltField& field, std::size_t rows, std::size_t columns) {
  Element entries(rows * columns);
  for (std::size_t i = 0; i < entries.size(); ++i)
    entries[i] = gfjit_invert_u64_fn(field.get())((columns + i / columns) ^ (i % columns));
  return entries;
}

void race_encoders(RatioTable& table, const std::string& name, const BuiltField& field,
                   const std::optional<Isal>& isal, Code code, std::size_t bytes, double seconds) {
  const Element entries = cauchy_matrix(field, code.parity, code.data);
  Arrays arrays(code.data + code.parity, bytes);
  std::vector<std::uint8_t*> shards(code.data + code.parity);
  for (std::size_t i = 0; i < shards.size(); ++i) shards[i] = arrays.at(i);
  std::uint8_t** const data = shards.data();
  std::uint8_t** const parity = data + code.data;

  const BuiltFormula matrix(field, entries, code.parity, code.data, 8);
  const std::vector<void*> operands(shards.begin(), shards.end());
  std::vector<Entrant> entrants{
      {"gfjit", repeat_kernel(gfjit_formula_fn(matrix.get()), &operands[code.data], operands.data(),
                              bytes)}};

  constexpr std::size_t table_bytes = 32;
  Arrays tables(1, table_bytes * entries.size());
  if (isal) {
    const auto columns = static_cast<int>(code.data);
    const auto rows = static_cast<int>(code.parity);
    std::vector<std::uint8_t> narrow(entries.begin(), entries.end());
    isal->init_tables(columns, rows, narrow.data(), tables.at(0));
    entrants.push_back({"ISA-L", repeat([=, encode = isal->encode, prepared = tables.at(0)] {
                          encode(static_cast<int>(bytes), columns, rows, prepared, data, parity);
                        })});
  }

  const auto by_calls = [&] {
    for (std::size_t i = 0; i < code.parity; ++i) {
      for (std::size_t j = 0; j < code.data; ++j) {
        gfjit_multiply_add_many_u8(field.get(), parity[i], data[j],
                                   static_cast<std::uint8_t>(entries[i * code.data + j]),
                                   j == 0 ? nullptr : parity[i], bytes);
      }
    }
  };
  entrants.push_back({"calls", repeat(by_calls)});
  table.add_cycles(name, entrants,
                   check_and_race(name, entrants, arrays.range(code.data, code.parity), seconds),
                   code.data * bytes);
}

}  // namespace

void time_erasure_codes(const FormulaSetup& setup) {
  const BuiltField field(setup.builds.front(), "0x11d", setup.options);
  const std::optional<Isal> isal = load_isal(setup.isal, isal_level(field, setup.options));
  RatioTable table("Erasure codes: cycles for each byte of data. " +
                   (isal ? "The peer is " + isal->description : "ISA-L was not found"));
  for (const Code& code : codes) {
    for (const std::size_t bytes : shard_sizes) {
      const std::string name =
          std::to_string(code.data) + "+" + std::to_string(code.parity) + " " +
          (bytes < 1024 ? std::to_string(bytes) + " B" : std::to_string(bytes / 1024) + " KiB");
      if (setup.wants(name)) race_encoders(table, name, field, isal, code, bytes, setup.seconds);
    }
  }
  table.finish();
}

}  // namespace gfjit::bench
