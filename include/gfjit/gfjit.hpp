// A C++17 owner over the C API, whose rules in gfjit.h hold here too. All of it is inline, so only
// the C ABI crosses the library's boundary.
#ifndef GFJIT_GFJIT_HPP
#define GFJIT_GFJIT_HPP

#include <gfjit/gfjit.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gfjit {

// A failed call. what() names the cause.
class Error : public std::runtime_error {
 public:
  Error(gfjit_status status, const char* message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] gfjit_status status() const noexcept { return status_; }

 private:
  gfjit_status status_;
};

namespace detail {

inline void check(gfjit_status status) {
  if (status != GFJIT_OK) throw Error(status, gfjit_error_message());
}

struct Free {
  void operator()(gfjit_field* field) const noexcept { gfjit_free(field); }
  void operator()(gfjit_frontier* frontier) const noexcept { gfjit_frontier_free(frontier); }
  void operator()(gfjit_map* map) const noexcept { gfjit_map_free(map); }
  void operator()(char* text) const noexcept { gfjit_free_text(text); }
};

// Other headers specialise it for their objects.
template <class Object>
struct Owned : Free {};

template <class Object>
using Owner = std::unique_ptr<Object, Owned<Object>>;

// Owns what a call of the C API hands out through its first argument.
template <class Object, class... Parameters, class... Arguments>
Owner<Object> own(gfjit_status (*call)(Object**, Parameters...), Arguments... arguments) {
  Object* object = nullptr;
  check(call(&object, arguments...));
  return Owner<Object>(object);
}

// The C API would stop at a null character, and so mean another field or file.
inline const char* whole(const std::string& text, gfjit_status status, const char* fault) {
  if (text.find('\0') != std::string::npos) throw Error(status, fault);
  return text.c_str();
}
inline const char* whole_name(const std::string& name) {
  return whole(name, GFJIT_ERROR_SYNTAX, "the field's name holds a null character");
}
inline const char* whole_path(const std::string& path) {
  return whole(path, GFJIT_ERROR_ARGUMENT, "the path holds a null character");
}

}  // namespace detail

// Move-only. A move keeps the kernel pointers valid, and leaves the source a null field.
class Field {
 public:
  // As gfjit_init and its relatives. They throw Error.
  explicit Field(const char* name, std::size_t budget_bytes = GFJIT_DEFAULT_BUDGET)
      : field_(detail::own(gfjit_init, name, budget_bytes)) {}
  Field(const char* name, const gfjit_options& options)
      : field_(detail::own(gfjit_init_with, name, &options)) {}
  explicit Field(const std::string& name, std::size_t budget_bytes = GFJIT_DEFAULT_BUDGET)
      : Field(detail::whole_name(name), budget_bytes) {}
  Field(const std::string& name, const gfjit_options& options)
      : Field(detail::whole_name(name), options) {}

  static Field with_chain(const std::string& name, const std::vector<gfjit_step>& steps,
                          const gfjit_options& options = GFJIT_OPTIONS_INIT) {
    return Field(detail::own(gfjit_init_with_chain, detail::whole_name(name), &options,
                             steps.data(), steps.size()));
  }
  static Field from_profile(const std::string& name, std::string_view text,
                            const gfjit_options& options = GFJIT_OPTIONS_INIT) {
    return Field(detail::own(gfjit_init_from_profile, detail::whole_name(name), &options,
                             text.data(), text.size()));
  }
  static Field from_profile_file(const std::string& name, const std::string& path,
                                 const gfjit_options& options = GFJIT_OPTIONS_INIT) {
    return Field(detail::own(gfjit_init_from_profile_file, detail::whole_name(name), &options,
                             detail::whole_path(path)));
  }

  // As gfjit_field_name; empty for a null field.
  [[nodiscard]] std::string name() const { return get() == nullptr ? "" : gfjit_field_name(get()); }
  [[nodiscard]] std::size_t degree() const noexcept { return gfjit_degree(get()); }
  [[nodiscard]] std::uint64_t characteristic() const noexcept {
    return gfjit_characteristic(get());
  }
  [[nodiscard]] std::size_t words() const noexcept { return gfjit_words(get()); }
  [[nodiscard]] bool is_constant_time() const noexcept { return gfjit_is_constant_time(get()); }

  // The pointers die with the field, so a temporary gives none. element.hpp has the other
  // operations.
  [[nodiscard]] gfjit_binary_fn add_fn() const& noexcept { return gfjit_add_fn(get()); }
  [[nodiscard]] gfjit_binary_fn subtract_fn() const& noexcept { return gfjit_subtract_fn(get()); }
  [[nodiscard]] gfjit_unary_fn negate_fn() const& noexcept { return gfjit_negate_fn(get()); }
  [[nodiscard]] gfjit_binary_fn multiply_fn() const& noexcept { return gfjit_multiply_fn(get()); }
  [[nodiscard]] gfjit_unary_fn square_fn() const& noexcept { return gfjit_square_fn(get()); }
  [[nodiscard]] gfjit_unary_fn sqrt_fn() const& noexcept { return gfjit_sqrt_fn(get()); }
  [[nodiscard]] gfjit_unary_fn invert_fn() const& noexcept { return gfjit_invert_fn(get()); }
  [[nodiscard]] gfjit_unary_fn half_trace_fn() const& noexcept {
    return gfjit_half_trace_fn(get());
  }
  [[nodiscard]] gfjit_binary_u64_fn multiply_u64_fn() const& noexcept {
    return gfjit_multiply_u64_fn(get());
  }
  [[nodiscard]] gfjit_unary_u64_fn invert_u64_fn() const& noexcept {
    return gfjit_invert_u64_fn(get());
  }
  void add_fn() const&& = delete;
  void subtract_fn() const&& = delete;
  void negate_fn() const&& = delete;
  void multiply_fn() const&& = delete;
  void square_fn() const&& = delete;
  void sqrt_fn() const&& = delete;
  void invert_fn() const&& = delete;
  void half_trace_fn() const&& = delete;
  void multiply_u64_fn() const&& = delete;
  void invert_u64_fn() const&& = delete;

  // As gfjit_invert_blinded. Throws Error.
  void invert_blinded(std::uint64_t* out, const std::uint64_t* a, gfjit_random_fn random = nullptr,
                      void* context = nullptr) const {
    detail::check(gfjit_invert_blinded(get(), out, a, random, context));
  }

  // Describes what init chose. Throws Error.
  [[nodiscard]] std::string dump(gfjit_format format = GFJIT_FORMAT_TEXT) const {
    return detail::own(gfjit_dump, get(), format).get();
  }

  // What init measured and decided. They throw Error.
  [[nodiscard]] std::string save_profile() const {
    return detail::own(gfjit_save_profile, get()).get();
  }
  void save_profile_file(const std::string& path) const {
    detail::check(gfjit_save_profile_file(get(), detail::whole_path(path)));
  }

  // What became of the profile that init was given, and why it was not used.
  [[nodiscard]] gfjit_profile_state profile_outcome() const noexcept {
    return gfjit_profile_outcome(nullptr, get());
  }
  [[nodiscard]] std::string profile_reason() const {
    const char* reason = nullptr;
    gfjit_profile_outcome(&reason, get());
    return reason;
  }

  // For the rest of the C API. The handle stays this object's.
  [[nodiscard]] const gfjit_field* get() const noexcept { return field_.get(); }

 private:
  friend class Frontier;
  explicit Field(detail::Owner<gfjit_field>&& field) : field_(std::move(field)) {}

  detail::Owner<gfjit_field> field_;
};

// Move-only.
class Frontier {
 public:
  // As gfjit_frontier_init. Throws Error.
  explicit Frontier(const Field& field, gfjit_progress_fn progress = nullptr,
                    void* context = nullptr)
      : frontier_(detail::own(gfjit_frontier_init, field.get(), progress, context)) {}

  // By rising memory. Their texts die with the frontier, so a temporary gives none.
  [[nodiscard]] std::vector<gfjit_tradeoff> points() const& {
    std::vector<gfjit_tradeoff> all;
    while (const gfjit_tradeoff* point = gfjit_frontier_point(get(), all.size()))
      all.push_back(*point);
    return all;
  }
  void points() const&& = delete;

  // As gfjit_init_from_frontier, by default within the point's own budget. They throw Error.
  [[nodiscard]] Field compile(std::size_t index, std::size_t budget_bytes) const {
    return Field(detail::own(gfjit_init_from_frontier, get(), index, budget_bytes));
  }
  [[nodiscard]] Field compile(std::size_t index) const {
    const gfjit_tradeoff* point = gfjit_frontier_point(get(), index);
    return compile(index, point == nullptr ? 0 : static_cast<std::size_t>(point->budget_bytes));
  }

  [[nodiscard]] const gfjit_frontier* get() const noexcept { return frontier_.get(); }

 private:
  detail::Owner<gfjit_frontier> frontier_;
};

}  // namespace gfjit

#endif
