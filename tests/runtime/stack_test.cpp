// Measures how deep calls go on a small thread stack, against what the dump and the manual state.
#include <pthread.h>
#include <sys/mman.h>

#include <functional>
#include <gfjit/gfjit.hpp>

#include "field/memory/mapping.hpp"
#include "runtime/handle.hpp"
#include "runtime/process.hpp"
#include "runtime/subjects.hpp"

namespace gfjit::test {
namespace {

constexpr std::size_t small_stack_bytes = 128 << 10;
// What a call that takes the field may need beside the kernels' own.
constexpr std::size_t call_allowance = 48 << 10;
// What any other call may need, an init included.
constexpr std::size_t init_allowance = 112 << 10;

thread_local volatile char* stack_bottom = nullptr;

// Below the stack lies as much again that cannot be touched.
void on_small_stack(const std::function<void()>& work) {
  const field::Mapping region(
      mmap(nullptr, 2 * small_stack_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
      2 * small_stack_bytes);
  std::byte* const stack = region.start() + small_stack_bytes;
  REQUIRE(mprotect(stack, small_stack_bytes, PROT_READ | PROT_WRITE) == 0);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  REQUIRE(pthread_attr_setstack(&attributes, stack, small_stack_bytes) == 0);
  std::function<void()> whole = [&] {
    stack_bottom = reinterpret_cast<char*>(stack);
    work();
  };
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  REQUIRE(pthread_create(&thread, &attributes, start, &whole) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

// A few bytes below the caller's stack pointer.
[[gnu::noinline]] char* callee_frame() { return static_cast<char*>(__builtin_frame_address(0)); }

// The stack is painted, and searched afterwards for the lowest byte that has changed.
template <class Function, class... Arguments>
[[gnu::noinline, gnu::no_sanitize_address]] std::size_t depth_of(Function* function,
                                                                 Arguments... arguments) {
  constexpr char paint = 0x5a;
  constexpr std::size_t frame_record_bytes = 2 * sizeof(void*);
  volatile char* const bottom = stack_bottom;
  volatile char* const top = callee_frame();
  for (volatile char* byte = bottom; byte < top; ++byte) *byte = paint;
  function(arguments...);
  const volatile char* lowest = bottom;
  while (lowest < top && *lowest == paint) ++lowest;
  return static_cast<std::size_t>(top - lowest) + frame_record_bytes;
}

struct Depths {
  std::size_t kernels = 0;
  std::size_t calls = 0;
  bool inverts = false;
};

Depths depths_in(const gfjit_field* field) {
  constexpr std::size_t count = 19;  // whole groups and a part, on every target
  const std::size_t words = gfjit_words(field);
  const std::vector<std::uint64_t> inputs(count * words, 3);
  std::vector<std::uint64_t> outputs(inputs.size());
  std::vector<char> text(words * GFJIT_DECIMAL_BYTES);
  const std::uint64_t* const a = inputs.data();
  std::uint64_t* const out = outputs.data();
  const std::uint64_t exponent = 0xb7;

  Depths depths;
  for (const gfjit_unary_fn kernel : {gfjit_square_fn(field), gfjit_sqrt_fn(field),
                                      gfjit_half_trace_fn(field), gfjit_invert_fn(field)}) {
    if (kernel != nullptr) depths.kernels = std::max(depths.kernels, depth_of(kernel, out, a));
  }
  for (const gfjit_binary_fn kernel : {gfjit_multiply_fn(field), gfjit_add_fn(field)})
    depths.kernels = std::max(depths.kernels, depth_of(kernel, out + words, out, a));
  gfjit_multiply_fn(field)(out, out, a);
  depths.inverts = out[0] == 1 && std::all_of(out + 1, out + words, std::logical_not());

  const auto call = [&](auto* function, auto... arguments) {
    depths.calls = std::max(depths.calls, depth_of(function, field, arguments...));
  };
  call(gfjit_divide, out, a, a);
  call(gfjit_power, out, a, &exponent, std::size_t{1});
  call(gfjit_frobenius, out, a, -1);
  call(gfjit_trace, a);
  call(gfjit_norm, a);
  call(gfjit_trace_residue, a);
  call(gfjit_sqrt, out, a);
  call(gfjit_solve_quadratic, out, a);
  call(gfjit_invert_blinded, out, a, nullptr, nullptr);
  call(gfjit_to_bytes, text.data(), gfjit_bytes(field), a, GFJIT_ORDER_GHASH);
  call(gfjit_from_bytes, out, text.data(), gfjit_bytes(field), GFJIT_ORDER_GHASH);
  call(gfjit_to_hex, text.data(), text.size(), a);
  call(gfjit_from_hex, out, "1f", std::size_t{2});
  call(gfjit_to_decimal, text.data(), text.size(), a);
  call(gfjit_invert_many, out, a, count);
  call(gfjit_multiply_many, out, a, a, count);
  call(gfjit_multiply_add_many, out, a, a, a, count);
  call(gfjit_dot, out, a, a, count);
  call(gfjit_check_many, nullptr, a, count);
  return depths;
}

void check_stack(const char* name, const gfjit_options& options) {
  const Handle handle(name, options);
  const nlohmann::json plan = handle.plan();
  const auto stated = plan.at("stack_bytes").get<std::size_t>();
  Depths depths;
  on_small_stack([&] { depths = depths_in(handle.get()); });
  CAPTURE(name, plan["isa"], options.quadratic, stated, depths.kernels, depths.calls);
  CHECK(depths.inverts);
  if (is_sanitized) return;  // its frames are larger, and may lie elsewhere
  CHECK(depths.kernels <= stated);
  CHECK(depths.calls <= stated + call_allowance);
  CHECK(depths.calls > depths.kernels);
  CHECK(stated <= 24 << 10);
}

TEST_CASE("every call on the largest field runs on a 128 KiB stack, within its stated bound") {
  for (const gfjit_options& options : on_every_target(estimating(0))) check_stack("4096", options);
}

TEST_CASE("the stated bound holds with tables, in lanes and in extensions") {
  for (gfjit_options options : on_every_target(estimating())) {
    options.operations = GFJIT_OPERATION_ARRAYS;
    check_stack("p=2^64-2^32+1,m=64,w=7", options);
    options.operations = every_operation;
    check_stack("B-571", options);
    options.quadratic = 1;
    options.constant_time = 1;
    check_stack("127,63", options);
  }
}

TEST_CASE("a chain that keeps as many values as it may still keeps to the bound") {
  std::vector<gfjit_step> steps;
  for (std::uint32_t sum = 2; sum <= 29; ++sum) steps.push_back({sum, 0, GFJIT_METHOD_SQUARINGS});
  steps.push_back({58, 29, GFJIT_METHOD_MAP});
  for (std::uint32_t shift = 28; shift > 1; --shift)
    steps.push_back({steps.back().sum + shift, shift, GFJIT_METHOD_SQUARINGS});
  // The sum is now 463, and was 113 and 274 on the way.
  for (const std::uint32_t sum : {926U, 1852U, 3704U, 3978U, 4091U, 4095U})
    steps.push_back({sum, 0, 0});
  const Field field = Field::with_chain("4096", steps, estimating(4 << 20));
  const auto stated = nlohmann::json::parse(field.dump(GFJIT_FORMAT_JSON))["stack_bytes"];
  Depths depths;
  on_small_stack([&] { depths = depths_in(field.get()); });
  CHECK(depths.inverts);
  CHECK(stated <= 24 << 10);
  CHECK((is_sanitized || depths.kernels <= stated));
}

void check_init_depth(const std::string& what, const std::function<bool()>& work) {
  bool has_worked = false;
  std::size_t depth = 0;
  const auto call = [](const std::function<bool()>* it, bool* result) { *result = (*it)(); };
  on_small_stack([&] { depth = depth_of(+call, &work, &has_worked); });
  CAPTURE(what);
  CHECK(has_worked);
  CHECK(depth <= init_allowance);
}

TEST_CASE("every kind of handle is made, used and freed within the stated stack") {
  if (is_sanitized) SKIP_TEST("the sanitizers' frames are larger");
  gfjit_options measuring = estimating();
  measuring.effort = GFJIT_EFFORT_MEASURE;
  std::vector<gfjit_options> all = on_every_target(estimating());
  if (!is_under_qemu) all.push_back(measuring);
  for (const gfjit_options& options : all) {
    for (const Subject& subject : subjects()) {
      check_init_depth(subject.name, [&] {
        const Outcome outcome = subject.make_use_and_free(options, "time");
        return outcome.status == GFJIT_OK && outcome.is_right;
      });
    }
  }
  for (const char* name : {"4093", "p=2^64-2^32+1,m=64,w=7"}) {
    check_init_depth(name, [&] {
      const Field field =
          Field::from_profile(name, Field(name, estimating()).save_profile(), estimating());
      return field.profile_outcome() == GFJIT_PROFILE_USED && !field.dump(GFJIT_FORMAT_ASM).empty();
    });
  }
  check_init_depth("a frontier",
                   [&] { return Frontier(Field("31", estimating())).compile(1).degree() == 31; });
}

}  // namespace
}  // namespace gfjit::test
