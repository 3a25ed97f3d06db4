#include "runtime/api/c_boundary.hpp"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>
#include <stdexcept>
#include <system_error>

#include "field/names/modulus.hpp"
#include "profile/stored/files.hpp"
#include "runtime/api/last_error.hpp"

namespace gfjit::runtime {
namespace {

using field::ModulusError;

gfjit_status status_of(ModulusError::Kind kind) {
  if (kind == ModulusError::Kind::syntax) return GFJIT_ERROR_SYNTAX;
  return kind == ModulusError::Kind::degree ? GFJIT_ERROR_DEGREE : GFJIT_ERROR_REDUCIBLE;
}

}  // namespace

gfjit_status fail(gfjit_status status, const char* cause, const char* prefix) noexcept {
  set_last_error(prefix, cause);
  return status;
}

gfjit_status fail_with(gfjit_status status, const char* format, ...) noexcept {
  std::array<char, 200> cause{};
  std::va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(cause.data(), cause.size(), format, arguments);
  va_end(arguments);
  return fail(status, cause.data());
}

gfjit_status fail_by_exception() noexcept {
  try {
    throw;
  } catch (const ModulusError& error) {
    return fail(status_of(error.kind()), error.what());
  } catch (const std::invalid_argument& error) {
    return fail(GFJIT_ERROR_ARGUMENT, error.what());
  } catch (const Failure& error) {
    return fail(error.status(), error.what());
  } catch (const ProfileRequired& error) {
    return fail(GFJIT_ERROR_PROFILE, error.what());
  } catch (const profile::FileError& error) {
    return fail(GFJIT_ERROR_FILE, error.what());
  } catch (const std::bad_alloc&) {
    return fail(GFJIT_ERROR_MEMORY, "out of memory");
  } catch (const jit::CodeRefused& error) {
    return fail(GFJIT_ERROR_MEMORY, error.what());
  } catch (const std::system_error& error) {
    return fail(GFJIT_ERROR_MEMORY, error.what());
  } catch (const std::exception& error) {
    return fail(GFJIT_ERROR_INTERNAL, error.what(), "internal error: ");
  } catch (...) {
    return fail(GFJIT_ERROR_ARGUMENT, "a callback threw an exception");
  }
}

// If dlopen brought the C++ runtime in, glibc allocates its thread-local record of exceptions on
// first use, and ends the process if it cannot. Touch it while the heap has room, and not first
// when bad_alloc is thrown.
bool prepare_to_throw() noexcept {
  constexpr std::size_t ample_bytes = 4096;
  void* volatile room = std::malloc(ample_bytes);
  if (room == nullptr) return false;
  std::free(room);
  [[maybe_unused]] const volatile int in_flight = std::uncaught_exceptions();
  return true;
}

char* copy_of(const std::string& text) {
  char* copy = new char[text.size() + 1];
  std::memcpy(copy, text.c_str(), text.size() + 1);
  return copy;
}

gfjit_status fail_as_unreduced(const char* name) noexcept {
  return fail_with(GFJIT_ERROR_ARGUMENT, "the argument '%s' is not reduced: its degree is too high",
                   name);
}

bool is_not_binary(const gfjit_field& field, const char* what) noexcept {
  if (field.arithmetic().is_binary()) return false;
  fail_with(GFJIT_ERROR_ARGUMENT, "%s is only for binary fields, and this one is over an odd prime",
            what);
  return true;
}

void fail_for_digits(const gfjit_field& field, std::size_t bytes) noexcept {
  const field::ElementShape& shape = field.arithmetic().shape;
  if (field.arithmetic().is_binary()) {
    fail_with(GFJIT_ERROR_ARGUMENT, "an element of %sGF(2^%zu) is no %zu-bit integer",
              shape.parts == 1 ? "" : "the quadratic extension ", shape.degree(), 8 * bytes);
  } else if (bytes < sizeof(std::uint32_t)) {
    is_not_binary(field, "an array of 8- or 16-bit integers");
  } else {
    fail(GFJIT_ERROR_ARGUMENT, "p is above 2^32, so a coefficient is no 32-bit integer");
  }
}

void require(const void* pointer, const char* name) {
  if (pointer == nullptr)
    throw std::invalid_argument(std::string("the argument '") + name + "' is null");
}

ReadProfile profile_in_text(const char* text, std::size_t size) {
  if (size > 0) require(text, "text");
  return [=] { return std::string(text, text + std::min(size, profile::largest_saved_bytes + 1)); };
}

ReadProfile profile_in_file(const char* path) {
  require(path, "path");
  return [=] { return profile::read_file(path, profile::largest_saved_bytes); };
}

}  // namespace gfjit::runtime

const char* gfjit_error_message() { return gfjit::runtime::last_error(); }

const gfjit::runtime::CompiledField& gfjit_field::binary(const char* what) const {
  if (gfjit::runtime::is_not_binary(*this, what))
    throw std::invalid_argument(gfjit_error_message());
  return *compiled;
}
