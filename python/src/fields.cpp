// Fields, their plans and frontiers, and the operations that are no formulas.
#include <gfjit/export.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <gfjit/detail/size.hpp>
#include <tuple>
#include <vector>

#include "binding.hpp"

namespace gfjit::python {

NativeField::NativeField(gfjit_field* made) : handle(made), words(gfjit_words(made)) {
  if (gfjit_check_many_u8(made, nullptr, nullptr, 0) == GFJIT_OK) return;
  digit_bytes = gfjit_check_many_u16(made, nullptr, nullptr, 0) == GFJIT_OK   ? 2
                : gfjit_check_many_u32(made, nullptr, nullptr, 0) == GFJIT_OK ? 4
                                                                              : 8;
}

gfjit_options options_from(const nb::dict& given) {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  const auto read = [&]<class Member>(Member& member, const char* key) {
    if (given.contains(key)) member = nb::cast<Member>(given[key]);
  };
  read(options.constant_time, "constant_time");
  read(options.budget_bytes, "budget");
  read(options.effort, "effort");
  read(options.huge_pages, "huge_pages");
  read(options.max_isa, "max_isa");
  read(options.disabled_features, "disable");
  read(options.price_ns_per_kib, "price");
  read(options.time_limit_ms, "time_limit_ms");
  read(options.require_profile, "require_profile");
  read(options.operations, "operations");
  read(options.quadratic, "quadratic");
  return options;
}

namespace {

using Step = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;

const char* whole_text(const std::string& text) {
  return detail::whole(text, GFJIT_ERROR_ARGUMENT, "the text has a null character");
}

std::string path_of(const nb::bytes& path) { return {path.c_str(), path.size()}; }

template <class Init>
Handle made_by(Init init) {
  const nb::gil_scoped_release release;
  gfjit_field* field = nullptr;
  check(init(&field));
  return {std::make_shared<NativeField>(field)};
}

Handle make_field(const std::string& name, const nb::dict& given,
                  const std::optional<nb::bytes>& profile,
                  const std::optional<std::vector<Step>>& chain) {
  const gfjit_options options = options_from(given);
  const std::string path = profile ? path_of(*profile) : "";
  std::vector<gfjit_step> steps;
  for (const auto& [sum, shift, method] : chain.value_or(std::vector<Step>()))
    steps.push_back({sum, shift, method});
  return made_by([&](gfjit_field** field) {
    if (profile)
      return gfjit_init_from_profile_file(field, whole_text(name), &options, whole_text(path));
    return chain ? gfjit_init_with_chain(field, whole_text(name), &options, steps.data(),
                                         steps.size())
                 : gfjit_init_with(field, whole_text(name), &options);
  });
}

// Calls visit(out's cell, a's element) for each of a's cells.
template <class Visit>
void for_each_cell(const Handle& self, nb::handle out, std::size_t out_bytes, nb::handle a,
                   Visit visit) {
  const NativeField& field = *self.field;
  const Buffer to(out, PyBUF_WRITABLE);
  const Buffer from(a);
  const std::size_t count = from.size() / field.cell_bytes();
  if (to.size() != count * out_bytes) throw nb::value_error("the arrays differ in length");
  const ReleaseFor release(8 * from.size());
  Words element;
  for (std::size_t i = 0; i < count; ++i) {
    field.load(element.data(), from.data() + i * field.cell_bytes());
    visit(to.data() + i * out_bytes, element.data());
  }
}

template <std::uint64_t (*call)(const gfjit_field*, const std::uint64_t*)>
void to_residues(const Handle& self, nb::handle out, nb::handle a) {
  for_each_cell(self, out, sizeof(std::uint64_t), a, [&](char* to, const std::uint64_t* element) {
    const std::uint64_t residue = call(self.get(), element);
    std::memcpy(to, &residue, sizeof residue);
  });
}

void square_roots(const Handle& self, nb::handle out, nb::handle a) {
  for_each_cell(self, out, self.field->cell_bytes(), a, [&](char* to, std::uint64_t* element) {
    check(gfjit_sqrt(self.get(), element, element));
    self.field->store(to, element);
  });
}

// It reads every digit, so its time tells nothing more than its answer.
template <class Digit>
bool any_is_zero(const Buffer& cells, std::size_t words) {
  const auto* const digits = reinterpret_cast<const Digit*>(cells.data());
  const std::size_t length = cells.size() / sizeof(Digit) / words * words;
  Digit found = 0;
  if (words == 1) {
    for (std::size_t i = 0; i < length; ++i) found |= static_cast<Digit>(digits[i] == 0);
    return found != 0;
  }
  for (std::size_t first = 0; first < length; first += words) {
    Digit any = 0;
    for (std::size_t i = 0; i < words; ++i) any |= digits[first + i];
    found |= static_cast<Digit>(any == 0);
  }
  return found != 0;
}

bool has_zero(const Handle& self, nb::handle a) {
  const Buffer cells(a);
  const ReleaseFor release(cells.size() / 64);
  const std::size_t bytes = self.field->digit_bytes;
  return (bytes == 1   ? any_is_zero<std::uint8_t>
          : bytes == 2 ? any_is_zero<std::uint16_t>
          : bytes == 4 ? any_is_zero<std::uint32_t>
                       : any_is_zero<std::uint64_t>)(cells, self.field->words);
}

void invert_matrix(const Handle& self, nb::handle words, std::size_t n) {
  const Buffer entries(words, PyBUF_WRITABLE);
  if (entries.size() != n * n * self.field->words * sizeof(std::uint64_t))
    throw nb::value_error("the matrix is not square");
  const nb::gil_scoped_release release;
  auto* const start = reinterpret_cast<std::uint64_t*>(entries.data());
  check(gfjit_matrix_invert(self.get(), start, start, n));
}

void export_source(const Handle& self, const nb::bytes& folder, const std::string& name,
                   const std::vector<std::tuple<std::string, std::string>>& texts,
                   std::uint32_t bits, const std::string& command) {
  const std::string path = path_of(folder);
  std::vector<gfjit_named_formula> formulas;
  formulas.reserve(texts.size());
  for (const auto& [own, text] : texts)
    formulas.push_back({whole_text(own), whole_text(text), bits});
  const nb::gil_scoped_release release;
  check(gfjit_export(whole_text(path), whole_text(name), self.get(), formulas.data(),
                     formulas.size(), whole_text(command)));
}

struct NativeFrontier {
  explicit NativeFrontier(const Handle& field) {
    // It takes seconds, so Ctrl-C must get through.
    const gfjit_progress_fn poll = [](const char*, std::size_t, std::size_t, void*) {
      const nb::gil_scoped_acquire acquire;
      return PyErr_CheckSignals();
    };
    gfjit_frontier* made = nullptr;
    const gfjit_status status = [&] {
      const nb::gil_scoped_release release;
      return gfjit_frontier_init(&made, field.get(), poll, nullptr);
    }();
    handle.reset(made);
    if (status == GFJIT_ERROR_CANCELLED) throw nb::python_error();
    check(status);
  }

  [[nodiscard]] nb::list points() const {
    nb::list all;
    for (std::size_t i = 0; i < gfjit_frontier_size(handle.get()); ++i) {
      const gfjit_tradeoff& point = *gfjit_frontier_point(handle.get(), i);
      all.append(
          nb::make_tuple(point.table_bytes, point.budget_bytes, point.predicted_ns,
                         point.measured_ns == 0 ? std::nullopt : std::optional(point.measured_ns),
                         point.constant_time != 0, point.layout, point.outline));
    }
    return all;
  }

  detail::Owner<gfjit_frontier> handle;
};

}  // namespace

void bind_fields(nb::module_& module) {
  nb::class_<Handle>(module, "Handle")
      .def_prop_ro("name", [](const Handle& self) { return gfjit_field_name(self.get()); })
      .def_prop_ro("characteristic",
                   [](const Handle& self) { return gfjit_characteristic(self.get()); })
      .def_prop_ro("degree", [](const Handle& self) { return gfjit_degree(self.get()); })
      .def_prop_ro("words", [](const Handle& self) { return self.field->words; })
      .def_prop_ro("digit_bytes", [](const Handle& self) { return self.field->digit_bytes; })
      .def_prop_ro("is_constant_time",
                   [](const Handle& self) { return gfjit_is_constant_time(self.get()); })
      .def("dump", [](const Handle& self,
                      std::uint32_t format) { return text_from(gfjit_dump, self.get(), format); })
      .def("unused_profile_reason",
           [](const Handle& self) {
             const char* reason = nullptr;
             gfjit_profile_outcome(&reason, self.get());
             return nb::steal(PyUnicode_DecodeFSDefault(reason));
           })
      .def("save_profile",
           [](const Handle& self, const nb::bytes& path) {
             check(gfjit_save_profile_file(self.get(), whole_text(path_of(path))));
           })
      .def("export", export_source)
      .def("has_zero", has_zero)
      .def("square_roots", square_roots)
      .def("traces", to_residues<gfjit_trace_residue>)
      .def("norms", to_residues<gfjit_norm>)
      .def("invert_matrix", invert_matrix);
  module.def("parse_size", [](const std::string& text) {
    try {
      return detail::parse_size(text);
    } catch (const std::invalid_argument& fault) {
      throw std::invalid_argument("the budget '" + text + "' " + fault.what());
    }
  });
  module.def("make_field", make_field, nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none());

  nb::class_<NativeFrontier>(module, "Frontier")
      .def(nb::init<const Handle&>())
      .def("points", &NativeFrontier::points)
      .def("field", [](const NativeFrontier& self, std::size_t index, std::size_t budget) {
        return made_by([&](gfjit_field** field) {
          return gfjit_init_from_frontier(field, self.handle.get(), index, budget);
        });
      });
}

}  // namespace gfjit::python
