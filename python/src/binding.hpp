// What the parts of gfjit._core share. The module is a thin layer over the C API: the package's
// Python files give it NumPy's manners.
#pragma once

#include <gfjit/formula.h>
#include <nanobind/nanobind.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <gfjit/gfjit.hpp>
#include <memory>
#include <optional>

namespace gfjit::python {

namespace nb = nanobind;
using detail::check;

// Room for any element.
using Words = std::array<std::uint64_t, 64>;

// A field, and the width of the integers in its arrays. One element of an array is a cell.
struct NativeField {
  explicit NativeField(gfjit_field* made);

  [[nodiscard]] std::size_t cell_bytes() const { return words * digit_bytes; }
  // The library runs only on little-endian machines.
  void load(std::uint64_t* element, const void* cell) const {
    for (std::size_t i = 0; i < words; ++i) {
      element[i] = 0;
      std::memcpy(&element[i], static_cast<const char*>(cell) + i * digit_bytes, digit_bytes);
    }
  }
  void store(void* cell, const std::uint64_t* element) const {
    for (std::size_t i = 0; i < words; ++i)
      std::memcpy(static_cast<char*>(cell) + i * digit_bytes, &element[i], digit_bytes);
  }

  detail::Owner<gfjit_field> handle;
  std::size_t words;
  std::size_t digit_bytes = 1;
};

// Whatever is made from a field shares it, and so keeps it alive.
struct Handle {
  [[nodiscard]] const gfjit_field* get() const { return field->handle.get(); }

  std::shared_ptr<const NativeField> field;
};

// An object's memory, which cannot move while this lasts.
class Buffer {
 public:
  explicit Buffer(nb::handle object, int flags = PyBUF_SIMPLE) {
    if (PyObject_GetBuffer(object.ptr(), &view, flags) != 0) throw nb::python_error();
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(&view); }

  [[nodiscard]] char* data() const { return static_cast<char*>(view.buf); }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(view.len); }

  Py_buffer view{};
};

// Lets other threads run, unless the work is on so few bytes that getting the GIL back costs more.
class ReleaseFor {
 public:
  explicit ReleaseFor(std::size_t bytes) {
    if (bytes >= 2048) release_.emplace();
  }

 private:
  std::optional<nb::gil_scoped_release> release_;
};

template <class Call, class... Arguments>
nb::str text_from(Call call, Arguments... arguments) {
  return nb::str(detail::own(call, arguments...).get());
}

// What the package's keywords come to.
gfjit_options options_from(const nb::dict& given);

void bind_fields(nb::module_& module);
void bind_formulas(nb::module_& module);
void bind_values(nb::module_& module);
void bind_multisets(nb::module_& module);

}  // namespace gfjit::python
