// A call on a secret leaves the same stack and registers behind, whatever the secret was.

#include <ucontext.h>

#include <csignal>
#include <functional>

#include "curve/standard.hpp"

namespace gfjit::test {
namespace {

struct Scene {
  std::function<void()> call;
  std::array<std::uint8_t, 128 << 10> stack;
  std::array<std::uint8_t, 64 << 10> signal_stack;
  void* saved_context = nullptr;
} scene;

// Which registers hold a secret is the compiler's choice, so all that carry no argument are given
// one. Else a register that is not wiped would show only with some compilers and flags.
[[gnu::always_inline]] inline void spread_over_registers(const std::uint8_t* secret) {
#if defined(__x86_64__)
  asm volatile(
      ".irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\nmovups (%0), %%xmm\\i\n.endr\n"
      "mov (%0), %%r10" ::"r"(secret)
      : "r10", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
        "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory");
#elif defined(__aarch64__)
  asm volatile(
      ".irp i, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\nldr q\\i, [%0]\n.endr\n"
      ".irp i, 9,10,11,12,13,14,15,18\nldr x\\i, [%0]\n.endr" ::"r"(secret)
      : "x9", "x10", "x11", "x12", "x13", "x14", "x15", "x18", "v16", "v17", "v18", "v19", "v20",
        "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31", "memory");
#endif
}

// The kernel writes every register to the stack of a signal's handler.
void call_and_dump_registers() {
  scene.call();
  raise(SIGUSR1);
}

// It runs on a small stack of its own.
Octets traces_of(std::function<void()> call) {
  scene.call = std::move(call);
  std::ranges::fill(scene.stack, 0);
  std::ranges::fill(scene.signal_stack, 0);
  const stack_t alternate{scene.signal_stack.data(), 0, scene.signal_stack.size()};
  struct sigaction action {};
  action.sa_sigaction = [](int, siginfo_t*, void* context) { scene.saved_context = context; };
  action.sa_flags = SA_ONSTACK | SA_SIGINFO;
  static ucontext_t caller;
  static ucontext_t start;
  // One start for all calls, since a callee saves the registers that it finds.
  static const bool has_start = getcontext(&start) == 0;
  REQUIRE((has_start && sigaltstack(&alternate, nullptr) == 0 &&
           sigaction(SIGUSR1, &action, nullptr) == 0));
  start.uc_stack = {scene.stack.data(), 0, scene.stack.size()};
  start.uc_link = &caller;
  makecontext(&start, call_and_dump_registers, 0);
  REQUIRE(swapcontext(&caller, &start) == 0);
#ifdef __x86_64__
  // XSAVE notes which kinds of register are in use, and a task switch may change that for zeros.
  const auto* const context = static_cast<ucontext_t*>(scene.saved_context);
  std::fill_n(reinterpret_cast<std::uint8_t*>(context->uc_mcontext.fpregs + 1), 8, 0);
#endif
  Octets traces(scene.stack.begin(), scene.stack.end());
  traces.insert(traces.end(), scene.signal_stack.begin(), scene.signal_stack.end());
  return traces;
}

TEST_CASE("calls on secret scalars leave no trace of them on the stack or in registers") {
  if (is_sanitized) SKIP_TEST("the sanitizers keep frames of their own");
  std::mt19937_64 rng(1);
  for (const std::string name : {"K-163", "K-571", "B-283"}) {
    for (const gfjit_options& options : on_every_target(estimating(128 << 10))) {
      if (is_under_qemu ? name != "K-163" : name != "K-571" && rng() % 2 == 0) continue;
      CAPTURE(name, options.max_isa, options.disabled_features);
      const Curve curve(name, options);
      const Octets point = curve.multiply_base_var(Octets{7});
      Octets secret(curve.order().size());
      Octets out(GFJIT_CURVE_MAX_BYTES);
      const auto leaves_traces = [&](auto call, auto... others) {
        std::array<Octets, 3> traces;  // the first call may bind symbols
        for (Octets& left : traces) {
          std::ranges::copy(random_octets(rng, secret.size() - 1), secret.begin() + 1);
          static std::size_t size;
          size = out.size();
          left = traces_of([&] {
            spread_over_registers(&secret[1]);
            detail::check(call(curve.get(), out.data(), &size, Curve::ByteView(secret), others...));
          });
        }
        return traces[1] != traces[2];
      };
      const gfjit_slice public_bytes = Curve::ByteView(point);
      CHECK_FALSE(leaves_traces(gfjit_point_multiply, public_bytes));
      CHECK_FALSE(leaves_traces(gfjit_point_multiply_base));
      CHECK_FALSE(leaves_traces(gfjit_key_public));
      CHECK_FALSE(leaves_traces(gfjit_ecdh, public_bytes));
      CHECK_FALSE(leaves_traces(gfjit_ecdh_plain, public_bytes));
      CHECK_FALSE(leaves_traces(gfjit_ecdsa_sign, GFJIT_SHA512, public_bytes, GFJIT_ECDSA_DER));
      CHECK_FALSE(leaves_traces([](auto* of, void* key, std::size_t* size, gfjit_slice) {
        return gfjit_key_generate(of, key, size, nullptr, nullptr);
      }));
      CHECK(leaves_traces(gfjit_point_multiply_var, public_bytes));
    }
  }
}

}  // namespace
}  // namespace gfjit::test
