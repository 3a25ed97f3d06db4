// The base of FieldArray. An operator on single elements runs here, with no Python code and no
// array. Any other goes to the subclass's `_operate`, with the name of NumPy's ufunc.
#include <algorithm>
#include <vector>

#include "binding.hpp"

namespace gfjit::python {
namespace {

struct Value {
  explicit Value(nb::object of) : field(std::move(of)) {}
  Value(nb::object of, const Handle& handle, const nb::bytes& cell)
      : field(std::move(of)), native(handle), words(handle.field->words) {
    if (cell.size() != handle.field->cell_bytes())
      throw nb::value_error("the cell has another size");
    handle.field->load(words.data(), cell.data());
  }

  [[nodiscard]] nb::bytes cell() const {
    Words bytes;
    if (words.empty()) throw nb::type_error("an array is no single element");
    native.field->store(bytes.data(), words.data());
    return nb::bytes(bytes.data(), native.field->cell_bytes());
  }
  [[nodiscard]] bool is_zero() const {
    std::uint64_t any = 0;
    for (const std::uint64_t word : words) any |= word;
    return any == 0;
  }

  nb::object field;
  Handle native;  // these two are empty in an array
  std::vector<std::uint64_t> words;
};

PyTypeObject* value_type = nullptr;

const Value* element_in(PyObject* object) {
  if (PyObject_TypeCheck(object, value_type) == 0 || !nb::inst_ready(object)) return nullptr;
  const Value* const value = nb::inst_ptr<Value>(object);
  return value->words.empty() ? nullptr : value;
}

// A copy of the element, whose words `change` may overwrite.
template <class Change>
PyObject* changed(PyObject* element, Change change) noexcept try {
  nb::object made = nb::inst_alloc(nb::handle(element).type());
  Value& value = *new (nb::inst_ptr<Value>(made)) Value(*nb::inst_ptr<Value>(element));
  nb::inst_mark_ready(made);
  change(value.native.get(), value.words.data());
  return made.release().ptr();
} catch (const std::exception&) {
  return PyErr_NoMemory();
}

PyObject* in_python(const char* ufunc, PyObject* a, PyObject* b) {
  return PyObject_CallMethod(PyObject_TypeCheck(a, value_type) != 0 ? a : b, "_operate",
                             b == nullptr ? "sO" : "sOO", ufunc, a, b);
}

// The second, if both are elements of one handle.
const Value* partner_of(PyObject* a, PyObject* b) {
  const Value* const first = element_in(a);
  const Value* const second = element_in(b);
  return first != nullptr && second != nullptr && first->native.field == second->native.field
             ? second
             : nullptr;
}

std::optional<long long> small_integer(PyObject* object) {
  int overflow = 0;
  if (!PyLong_Check(object)) return std::nullopt;
  const long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
  return overflow == 0 ? std::optional(value) : std::nullopt;
}

std::uint64_t magnitude(long long value) {
  return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
}

PyObject* by_kernel(const char* ufunc, gfjit_binary_fn (*kernel_of)(const gfjit_field*),
                    PyObject* a, PyObject* b) {
  const Value* const second = partner_of(a, b);
  if (second == nullptr) return in_python(ufunc, a, b);
  return changed(a, [&](const gfjit_field* field, std::uint64_t* x) {
    kernel_of(field)(x, x, second->words.data());
  });
}

PyObject* add(PyObject* a, PyObject* b) { return by_kernel("add", gfjit_add_fn, a, b); }
PyObject* subtract(PyObject* a, PyObject* b) {
  return by_kernel("subtract", gfjit_subtract_fn, a, b);
}

PyObject* multiply(PyObject* a, PyObject* b) {
  PyObject* const element = element_in(a) != nullptr ? a : b;
  const std::optional<long long> times = small_integer(element == a ? b : a);
  if (!times || element_in(element) == nullptr)
    return by_kernel("multiply", gfjit_multiply_fn, a, b);
  return changed(element, [count = *times](const gfjit_field* field, std::uint64_t* x) {
    const Words factor{magnitude(count) % gfjit_characteristic(field)};
    gfjit_multiply_fn(field)(x, x, factor.data());
    if (count < 0) gfjit_negate_fn(field)(x, x);
  });
}

PyObject* divide(PyObject* a, PyObject* b) {
  const Value* const second = partner_of(a, b);
  if (second == nullptr || second->is_zero()) return in_python("divide", a, b);
  return changed(a, [&](const gfjit_field* field, std::uint64_t* x) {
    gfjit_divide(field, x, x, second->words.data());
  });
}

PyObject* negate(PyObject* a) {
  if (element_in(a) == nullptr) return in_python("negative", a, nullptr);
  return changed(a,
                 [](const gfjit_field* field, std::uint64_t* x) { gfjit_negate_fn(field)(x, x); });
}

PyObject* power(PyObject* a, PyObject* b, PyObject* modulus) {
  if (modulus != Py_None) Py_RETURN_NOTIMPLEMENTED;
  const Value* const base = element_in(a);
  const std::optional<long long> exponent = small_integer(b);
  if (base == nullptr || !exponent || (*exponent < 0 && base->is_zero()))
    return in_python("power", a, b);
  return changed(a, [count = *exponent](const gfjit_field* field, std::uint64_t* x) {
    const std::uint64_t size = magnitude(count);
    if (count < 0) gfjit_invert_fn(field)(x, x);
    if (count != -1) gfjit_power(field, x, x, &size, 1);
  });
}

// The exponent has whole words, low byte first.
nb::object long_power(nb::handle self, const nb::bytes& exponent) {
  if (element_in(self.ptr()) == nullptr) throw nb::type_error("an array is no single element");
  std::vector<std::uint64_t> words(exponent.size() / sizeof(std::uint64_t));
  std::copy_n(exponent.c_str(), words.size() * sizeof words[0],
              reinterpret_cast<char*>(words.data()));
  return nb::steal(changed(self.ptr(), [&](const gfjit_field* field, std::uint64_t* x) {
    gfjit_power(field, x, x, words.data(), words.size());
  }));
}

template <class Function>
PyType_Slot slot(int id, Function* function) {
  return {id, reinterpret_cast<void*>(function)};
}

}  // namespace

void bind_values(nb::module_& module) {
  static const std::array slots{slot(Py_nb_add, add),
                                slot(Py_nb_subtract, subtract),
                                slot(Py_nb_multiply, multiply),
                                slot(Py_nb_true_divide, divide),
                                slot(Py_nb_floor_divide, divide),
                                slot(Py_nb_negative, negate),
                                slot(Py_nb_power, power),
                                PyType_Slot{}};
  nb::class_<Value> type(module, "Value", nb::type_slots(slots.data()));
  type.def(nb::init<nb::object>())
      .def(nb::init<nb::object, const Handle&, const nb::bytes&>())
      .def_ro("field", &Value::field, "The field that its elements belong to.")
      .def("_cell", &Value::cell)
      .def("_long_power", long_power);
  value_type = reinterpret_cast<PyTypeObject*>(type.ptr());
}

}  // namespace gfjit::python
