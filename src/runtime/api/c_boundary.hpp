// What every call of the C ABI does: check arguments, and turn exceptions into statuses.
#pragma once

#include <gfjit/gfjit.h>
#include <pthread.h>

#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "runtime/init/compiled_field.hpp"
#include "runtime/oef/compiled_oef.hpp"
#include "runtime/request/portable_fallback.hpp"

struct gfjit_field {
  explicit gfjit_field(gfjit::runtime::CompiledField&& field);
  explicit gfjit_field(gfjit::runtime::CompiledOef&& field);

  // Null for a binary field.
  [[nodiscard]] const gfjit::runtime::CompiledOef* oef() const noexcept {
    return std::get_if<gfjit::runtime::CompiledOef>(&compiled);
  }
  // Throws std::invalid_argument for any other, saying what is only for binary fields.
  [[nodiscard]] const gfjit::runtime::CompiledField& binary(const char* what) const;
  [[nodiscard]] const gfjit::runtime::Arithmetic& arithmetic() const noexcept {
    const auto* const field = std::get_if<gfjit::runtime::CompiledField>(&compiled);
    return field != nullptr ? field->operations.arithmetic() : oef()->arithmetic;
  }

  std::variant<gfjit::runtime::CompiledField, gfjit::runtime::CompiledOef> compiled;
  std::string name;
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

// Throws std::invalid_argument for a null pointer.
void require(const void* pointer, const char* name);

// For recall_field. They check their arguments at once.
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

// `make` gives a new handle for some settings, and `field_of` finds the field in it.
template <class Make, class FieldOf>
auto* new_handle(const Options& settings, Make make, FieldOf field_of) {
  return with_portable_fallback(
      [&] { return make(settings); },
      [&](const std::string& reason) {
        using Handle = std::remove_pointer_t<decltype(make(settings))>;
        std::unique_ptr<Handle> handle(make(capped_at_portable(settings)));
        std::visit([&](auto& compiled) { note_refusal(compiled, reason); },
                   field_of(*handle).compiled);
        return handle.release();
      });
}

}  // namespace gfjit::runtime
