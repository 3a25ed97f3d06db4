// What every call of the C ABI does: check arguments, and turn exceptions into statuses.
#pragma once

#include <gfjit/gfjit.h>
#include <pthread.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "runtime/init/compiled_field.hpp"
#include "runtime/request/portable_fallback.hpp"

// A finished field. Nothing changes it.
struct gfjit_field {
  // What is built on the field has written its tables by now, and may add to its reports.
  explicit gfjit_field(std::unique_ptr<gfjit::runtime::CompiledField> made,
                       std::function<void(gfjit::runtime::Report&)> add_to_report = {});

  [[nodiscard]] const gfjit::runtime::Arithmetic& arithmetic() const noexcept {
    return compiled->arithmetic;
  }
  [[nodiscard]] const gfjit::runtime::ArrayCalls& arrays() const noexcept {
    return compiled->arrays;
  }
  // Throws std::invalid_argument for any other, saying what is only for binary fields.
  [[nodiscard]] const gfjit::runtime::CompiledField& binary(const char* what) const;
  [[nodiscard]] gfjit::runtime::Report report() const;

  std::unique_ptr<const gfjit::runtime::CompiledField> compiled;
  std::string name;

 private:
  std::function<void(gfjit::runtime::Report&)> add_to_report_;
  double init_ms_ = 0;
};

namespace gfjit::runtime {

// A fault that has a status of its own.
class Failure : public std::runtime_error {
 public:
  Failure(gfjit_status status, const std::string& cause)
      : std::runtime_error(cause), status_(status) {}
  [[nodiscard]] gfjit_status status() const { return status_; }

 private:
  gfjit_status status_;
};

// Records the cause for gfjit_error_message.
gfjit_status fail(gfjit_status status, const char* cause, const char* prefix = "") noexcept;
[[gnu::format(printf, 2, 3)]] gfjit_status fail_with(gfjit_status status, const char* format,
                                                     ...) noexcept;
// For the exception that is being handled.
gfjit_status fail_by_exception() noexcept;

// False if memory is too short even for that.
bool prepare_to_throw() noexcept;

// For gfjit_free_text.
char* copy_of(const std::string& text);

gfjit_status fail_as_unreduced(const char* name) noexcept;

// As gfjit_field::binary, for calls that do not throw: it records the cause.
bool is_not_binary(const gfjit_field& field, const char* what) noexcept;

// Records why the field has no arrays of such integers.
void fail_for_digits(const gfjit_field& field, std::size_t bytes) noexcept;
inline bool lacks_digits(const gfjit_field& field, std::size_t bytes) noexcept {
  if (field.arithmetic().allows_digits(bytes)) return false;
  fail_for_digits(field, bytes);
  return true;
}

// Throws std::invalid_argument for a null pointer.
void require(const void* pointer, const char* name);

// As gfjit_formula_init, but it throws.
class UserFormula;
std::unique_ptr<UserFormula> compile_formula(const gfjit_field* field, const char* text,
                                             std::uint32_t bits);

// They check their arguments at once.
ReadProfile profile_in_text(const char* text, std::size_t size);
ReadProfile profile_in_file(const char* path);

// As `require`, for calls that do not throw: it records the cause.
inline bool has_null(
    std::initializer_list<std::pair<const void*, const char*>> arguments) noexcept {
  for (const auto& [pointer, name] : arguments) {
    if (pointer != nullptr) continue;
    fail_with(GFJIT_ERROR_ARGUMENT, "the argument '%s' is null", name);
    return true;
  }
  return false;
}

// Cancellation unwinds the stack, which would end the process at a noexcept frame. A request waits
// for the caller's next cancellation point.
class DeferredCancellation {
 public:
  DeferredCancellation() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &previous_); }
  DeferredCancellation(const DeferredCancellation&) = delete;
  DeferredCancellation& operator=(const DeferredCancellation&) = delete;
  ~DeferredCancellation() { pthread_setcancelstate(previous_, &previous_); }

 private:
  int previous_ = PTHREAD_CANCEL_ENABLE;
};

template <class Work>
gfjit_status guarded(Work work) noexcept {
  const DeferredCancellation deferred;
  if (!prepare_to_throw()) return fail(GFJIT_ERROR_MEMORY, "out of memory");
  try {
    work();
    return GFJIT_OK;
  } catch (...) {
    return fail_by_exception();
  }
}

// For a call that hands out an object: *out is what `make` gives, or null on failure.
template <class Object, class Make>
gfjit_status hand_out(Object** out, const char* name, Make make) noexcept {
  if (out != nullptr) *out = nullptr;
  return guarded([&] {
    require(static_cast<const void*>(out), name);
    *out = make();
  });
}

}  // namespace gfjit::runtime
