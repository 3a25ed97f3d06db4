// Curves, and multisets on them. The package lets only one thread at a time use a multiset.
#include <gfjit/curve.h>
#include <nanobind/stl/string.h>

#include <deque>
#include <vector>

#include "binding.hpp"

namespace gfjit::python {
namespace {

struct NativeCurve {
  NativeCurve(const std::string& name, const nb::dict& given) {
    const gfjit_options options = options_from(given);
    const nb::gil_scoped_release release;
    gfjit_curve* made = nullptr;
    check(gfjit_curve_init_with(
        &made, detail::whole(name, GFJIT_ERROR_SYNTAX, "the name has a null character"), &options));
    handle.reset(made, gfjit_curve_free);
  }

  std::shared_ptr<gfjit_curve> handle;
};

class NativeMultiset {
 public:
  NativeMultiset(const NativeCurve& curve, std::uint32_t hash, std::uint32_t flags)
      : curve_(curve) {
    gfjit_multiset* made = nullptr;
    check(gfjit_multiset_init(&made, curve.handle.get(), hash, flags));
    set_.reset(made);
  }

  [[nodiscard]] gfjit_multiset* get() const { return set_.get(); }

  void add(nb::handle data, std::int64_t times) const {
    const Buffer bytes(data);
    const ReleaseFor release(bytes.size());
    check(times == 1    ? gfjit_multiset_add(get(), bytes.data(), bytes.size())
          : times == -1 ? gfjit_multiset_remove(get(), bytes.data(), bytes.size())
                        : gfjit_multiset_add_times(get(), bytes.data(), bytes.size(), times));
  }

  void add_many(const nb::list& elements) const {
    std::deque<Buffer> buffers;
    std::vector<gfjit_slice> slices;
    for (const nb::handle element : elements) {
      const Buffer& bytes = buffers.emplace_back(element);
      slices.push_back({bytes.data(), bytes.size()});
    }
    const nb::gil_scoped_release release;
    check(gfjit_multiset_add_many(get(), slices.data(), slices.size()));
  }

  [[nodiscard]] nb::bytes digest() const {
    std::string bytes(gfjit_multiset_digest_bytes(get()), '\0');
    check(gfjit_multiset_digest(get(), bytes.data(), bytes.size()));
    return nb::bytes(bytes.data(), bytes.size());
  }

 private:
  NativeCurve curve_;  // it outlives the multiset
  std::unique_ptr<gfjit_multiset, decltype(&gfjit_multiset_free)> set_{nullptr,
                                                                       gfjit_multiset_free};
};

}  // namespace

void bind_multisets(nb::module_& module) {
  using Set = const NativeMultiset&;
  nb::class_<NativeCurve>(module, "Curve")
      .def(nb::init<const std::string&, const nb::dict&>())
      .def_prop_ro("name",
                   [](const NativeCurve& self) { return gfjit_curve_name(self.handle.get()); });
  nb::class_<NativeMultiset>(module, "Multiset")
      .def(nb::init<const NativeCurve&, std::uint32_t, std::uint32_t>())
      .def_prop_ro("digest_bytes", [](Set self) { return gfjit_multiset_digest_bytes(self.get()); })
      .def("add", &NativeMultiset::add)
      .def("add_many", &NativeMultiset::add_many)
      .def("digest", &NativeMultiset::digest)
      .def("merge",
           [](Set self, Set other) { check(gfjit_multiset_merge(self.get(), other.get())); })
      .def("subtract",
           [](Set self, Set other) { check(gfjit_multiset_subtract(self.get(), other.get())); })
      .def("equals",
           [](Set self, Set other) {
             bool is_equal = false;
             check(gfjit_multiset_equal(self.get(), &is_equal, other.get()));
             return is_equal;
           })
      .def("save", [](Set self) { return text_from(gfjit_multiset_save, self.get()); })
      .def("resume",
           [](Set self, const std::string& text) {
             check(gfjit_multiset_resume(self.get(), text.data(), text.size()));
           })
      .def("load_digest", [](Set self, nb::handle digest) {
        const Buffer bytes(digest);
        check(gfjit_multiset_load_digest(self.get(), bytes.data(), bytes.size()));
      });
}

}  // namespace gfjit::python
