// The module, and the exception for each status.
#include "binding.hpp"

namespace gfjit::python {
namespace {

PyObject* exception_for(gfjit_status status) {
  switch (status) {
    case GFJIT_ERROR_MEMORY:
      return PyExc_MemoryError;
    case GFJIT_ERROR_FILE:
      return PyExc_OSError;
    case GFJIT_ERROR_NO_ROOT:
    case GFJIT_ERROR_SINGULAR:
      return PyExc_ArithmeticError;
    case GFJIT_ERROR_INTERNAL:
    case GFJIT_ERROR_RANDOM:
      return PyExc_RuntimeError;
    default:
      return PyExc_ValueError;
  }
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    // A message may quote a path, which need not be UTF-8.
    PyErr_SetObject(exception_for(error.status()),
                    nb::steal(PyUnicode_DecodeFSDefault(error.what())).ptr());
  }
}

}  // namespace
}  // namespace gfjit::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own parameter
NB_MODULE(_core, module) {
  using namespace gfjit::python;
  // It would print at exit for any object that a daemon thread or a cache still holds.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = gfjit_version();
  bind_fields(module);
  bind_formulas(module);
  bind_values(module);
  bind_multisets(module);
}
