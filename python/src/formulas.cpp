// Formulas, and their loop over NumPy's arrays.
#include <nanobind/stl/string.h>

#include <deque>
#include <vector>

#include "binding.hpp"

namespace gfjit::python {
namespace {

class NativeFormula {
 public:
  NativeFormula(const Handle& on, const std::string& text) : field_(on) {
    compile([&](gfjit_formula** made) {
      return gfjit_formula_init(made, on.get(), text.c_str(), bits());
    });
  }

  NativeFormula(const Handle& on, nb::handle words, std::size_t rows, std::size_t columns)
      : field_(on) {
    const Buffer entries(words);
    if (entries.size() != rows * columns * on.field->words * sizeof(std::uint64_t))
      throw nb::value_error("the matrix has another shape");
    compile([&](gfjit_formula** made) {
      return gfjit_formula_init_matrix(made, on.get(),
                                       reinterpret_cast<const std::uint64_t*>(entries.data()), rows,
                                       columns, bits());
    });
  }

  // As a generalised ufunc: the last axis of each operand is its array, or its one element, and the
  // kernel runs once for each index of the axes before that.
  void run(const nb::list& outputs, const nb::list& inputs, Py_ssize_t count) const {
    const gfjit_formula* const formula = formula_.get();
    if (outputs.size() != gfjit_formula_output_count(formula) ||
        inputs.size() != gfjit_formula_input_count(formula))
      throw nb::value_error("the formula has other operands");
    std::deque<Buffer> buffers;
    std::vector<void*> addresses;
    const auto add = [&](nb::handle array, const gfjit_operand& operand, int flags) {
      const Py_buffer& view = buffers.emplace_back(array, PyBUF_STRIDES | flags).view;
      const bool is_array = operand.kind == GFJIT_OPERAND_IN || operand.kind == GFJIT_OPERAND_OUT;
      if (!suits(view, buffers.front().view, is_array ? count : 1))
        throw nb::value_error("an operand has the wrong shape, strides or alignment");
      addresses.push_back(view.buf);
    };
    for (std::size_t i = 0; i < outputs.size(); ++i)
      add(outputs[i], *gfjit_formula_output(formula, i), PyBUF_WRITABLE);
    for (std::size_t i = 0; i < inputs.size(); ++i)
      add(inputs[i], *gfjit_formula_input(formula, i), 0);

    const Py_buffer& first = buffers.front().view;
    std::size_t calls = 1;
    for (int axis = 0; axis + 1 < first.ndim; ++axis)
      calls *= static_cast<std::size_t>(first.shape[axis]);
    const gfjit_array_fn kernel = gfjit_formula_fn(formula);
    void** const tables = addresses.data();
    const std::size_t first_input = outputs.size();
    std::vector<Py_ssize_t> index(static_cast<std::size_t>(first.ndim - 1));
    const ReleaseFor release(calls * static_cast<std::size_t>(count * first.itemsize));
    for (; calls > 0; --calls) {
      kernel(tables, tables + first_input, static_cast<std::size_t>(count));
      for (std::size_t axis = index.size(); axis-- > 0;) {
        const Py_ssize_t step =
            ++index[axis] < first.shape[axis] ? 1 : 1 - std::exchange(index[axis], 0);
        for (std::size_t i = 0; i < addresses.size(); ++i)
          tables[i] = static_cast<char*>(tables[i]) + step * buffers[i].view.strides[axis];
        if (step == 1) break;
      }
    }
  }

 private:
  [[nodiscard]] std::uint32_t bits() const {
    return static_cast<std::uint32_t>(8 * field_.field->digit_bytes);
  }

  template <class Init>
  void compile(Init init) {
    const nb::gil_scoped_release release;
    gfjit_formula* made = nullptr;
    check(init(&made));
    formula_.reset(made);
  }

  [[nodiscard]] bool suits(const Py_buffer& view, const Py_buffer& first, Py_ssize_t length) const {
    const int last = view.ndim - 1;
    if (last < 0 || view.ndim != first.ndim || view.shape[last] != length ||
        static_cast<std::size_t>(view.itemsize) != field_.field->cell_bytes() ||
        (length > 1 && view.strides[last] != view.itemsize))
      return false;
    auto offsets = reinterpret_cast<std::uintptr_t>(view.buf);
    for (int axis = 0; axis < last; ++axis) {
      if (view.shape[axis] != first.shape[axis]) return false;
      offsets |= static_cast<std::uintptr_t>(view.strides[axis]);
    }
    return view.len == 0 || offsets % field_.field->digit_bytes == 0;
  }

  Handle field_;  // it outlives the formula
  std::unique_ptr<gfjit_formula, decltype(&gfjit_formula_free)> formula_{nullptr,
                                                                         gfjit_formula_free};
};

}  // namespace

void bind_formulas(nb::module_& module) {
  nb::class_<NativeFormula>(module, "Formula")
      .def(nb::init<const Handle&, const std::string&>())
      .def(nb::init<const Handle&, nb::handle, std::size_t, std::size_t>())
      .def("run", &NativeFormula::run);
}

}  // namespace gfjit::python
