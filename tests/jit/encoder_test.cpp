// What the encoders owe the ABI, and programs too large for an instruction's short fields.
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

#include "jit/ir/builder.hpp"
#include "jit/module.hpp"
#include "support/catch.hpp"
#include "support/kernels.hpp"

namespace gfjit::test {
namespace {

using jit::Builder;
using jit::lane_bytes;
using jit::Op;
using jit::Routine;
using jit::Value;

std::vector<jit::Target> emitting_targets() {
  std::vector<jit::Target> targets = host_targets();
  std::erase(targets, jit::Target{});
  return targets;
}

// write(code, out, a) makes the body of a kernel.
class WrittenKernel {
 public:
  template <class Write>
  WrittenKernel(const jit::Target& target, Write write) {
    jit::Program program;
    Builder code(program, target);
    const auto [out, a] = code.integer_parameters<2>();
    write(code, out, a);
    program.routines.push_back(code.finish("kernel", {}, Routine::Kind::kernel));
    const std::size_t offset = bundle.add(program, target).front();
    bundle.seal();
    function = reinterpret_cast<jit::UnaryFunction>(bundle.at(offset));
  }

  jit::CodeBundle bundle{SIZE_MAX};
  jit::UnaryFunction function = nullptr;
};

TEST_CASE("a loop of more than a megabyte runs, and reaches its constants") {
  constexpr std::uint64_t steps = 160'000;
  constexpr std::uint64_t passes = 3;
  const auto addend = [](std::uint64_t step) { return 0x0123456789abcdef * (step % 1000 + 1); };
  std::uint64_t expected = 5;
  for (std::uint64_t step = 0; step < steps * passes; ++step) expected += addend(step);

  for (const jit::Target& target : emitting_targets()) {
    const WrittenKernel kernel(target, [&](Builder& code, Value out, Value a) {
      Builder body(code.program(), target);
      body.parameter(0);
      Value sum = body.parameter(lane_bytes);
      for (std::uint64_t step = 0; step < steps; ++step)
        sum =
            body.emit(Op::add_64, lane_bytes, {sum, body.in_every_word(addend(step), lane_bytes)});
      code.program().routines.push_back(body.finish("sums", {sum}, Routine::Kind::loop));
      const Value count = code.emit(Op::integer, 0, {}, passes);
      code.store(
          lane_bytes, out, 0,
          code.call(0, {count, code.load_unaligned(lane_bytes, a, 0)}, passes).vectors.front());
    });
    std::array<std::uint64_t, 2> x{5, 6};
    kernel.function(x.data(), x.data());
    INFO(describe(target));
    CHECK(kernel.bundle.size().instructions > 1 << 20);
    CHECK(x == std::array{expected, expected + 1});
  }
}

// It reverses an array of lanes, each doubled, and holds them all before it stores one.
WrittenKernel reversal(const jit::Target& target, std::size_t lanes) {
  return {target, [&](Builder& code, Value out, Value a) {
            std::vector<Value> values(lanes);
            std::vector<Value> addresses(lanes);
            for (std::size_t i = 0; i < lanes; ++i) {
              values[i] = code.shift_left(code.load_unaligned(lane_bytes, a, i * lane_bytes), 1);
              addresses[i] = code.emit(Op::advance, 0, {out}, i % 40 * lane_bytes);
            }
            for (std::size_t i = 0; i < lanes; ++i)
              code.store(lane_bytes, addresses[i], (i - i % 40) * lane_bytes,
                         values[lanes - 1 - i]);
          }};
}

TEST_CASE("a frame and operands of more than 64 KiB are reached throughout") {
  constexpr std::size_t lanes = 5000;
  for (const jit::Target& target : emitting_targets()) {
    std::vector<std::uint64_t> words(2 * lanes);
    std::iota(words.begin(), words.end(), 0);
    std::vector<std::uint64_t> expected(words.size());
    for (std::size_t i = 0; i < words.size(); ++i) expected[i] = 2 * ((words.size() - 1 - i) ^ 1);
    const WrittenKernel kernel = reversal(target, lanes);
    kernel.function(words.data(), words.data());
    INFO(describe(target));
    CHECK(kernel.bundle.stack_bytes() > 64 << 10);
    CHECK((words == expected));
  }
}

// On x86 the emulator checks this at every call.
#ifdef __aarch64__
TEST_CASE("a kernel that needs every register leaves its caller's as they were") {
  constexpr std::size_t lanes = 100;
  for (const jit::Target& target : emitting_targets()) {
    const WrittenKernel kernel = reversal(target, lanes);
    std::vector<std::uint64_t> words(2 * lanes);
    std::uint64_t* const operand = words.data();
    const jit::UnaryFunction function = kernel.function;
    std::uint64_t changed = 0;
    asm volatile(
        "ldr x0, %[words]\n mov x1, x0\n ldr x2, %[function]\n"
        ".irp i, 8,9,10,11,12,13,14,15\n mov x3, \\i\n fmov d\\i, x3\n .endr\n"
        ".irp i, 18,19,20,21,22,23,24,25,26,27,28\n mov x\\i, \\i\n .endr\n"
        "blr x2\n mov x0, 0\n"
        ".irp i, 8,9,10,11,12,13,14,15\n fmov x3, d\\i\n cmp x3, \\i\n cinc x0, x0, ne\n .endr\n"
        ".irp i, 18,19,20,21,22,23,24,25,26,27,28\n cmp x\\i, \\i\n cinc x0, x0, ne\n .endr\n"
        "str x0, %[changed]"
        : [changed] "=m"(changed)
        : [words] "m"(operand), [function] "m"(function)
        : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13",
          "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26",
          "x27", "x28", "x30", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10",
          "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23",
          "v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31", "cc", "memory");
    INFO(describe(target));
    CHECK(changed == 0);
  }
}
#endif

}  // namespace
}  // namespace gfjit::test
