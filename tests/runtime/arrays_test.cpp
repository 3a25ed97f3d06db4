// The array calls, through the public API, against NTL's arithmetic.
#include <pthread.h>

#include <gfjit/element.hpp>

#include "runtime/handle.hpp"
#include "support/array_checks.hpp"
#include "support/inverts.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

void check_lengths(const field::Polynomial& modulus, const gfjit_options& options,
                   const std::vector<std::size_t>& lengths, std::mt19937_64& rng) {
  INFO(modulus.to_string().substr(0, 60));
  CAPTURE(options.max_isa, options.disabled_features, options.quadratic);
  const Field field("0x" + modulus.to_hex(), options);
  const NtlField ntl(modulus, options.quadratic != 0);
  for_each_digit(ntl.shape, [&]<class Digit>(Digit) {
    for (const std::size_t count : lengths)
      check_array_calls<Digit, detail::ArrayCalls<Digit>>(ntl, field.get(), count, rng);
  });
}

TEST_CASE("arrays of every short length equal NTL's") {
  std::mt19937_64 rng(1);
  for (const auto& [name, longest] : {std::pair("aes", 70U), {"32", 36U}, {"B-163", 20U}}) {
    std::vector<std::size_t> lengths(longest);
    std::iota(lengths.begin(), lengths.end(), 0);
    for (const gfjit_options& options : on_every_target(estimating())) {
      if (!is_thinned_out(rng, 4)) check_lengths(field::parse_modulus(name), options, lengths, rng);
    }
  }
}

TEST_CASE("arrays equal NTL's in fields of every size, and in their extensions") {
  std::mt19937_64 rng(2);
  for (const int degree : {2,   3,   7,   9,   12,  16,  17,  31,  33,  63,  64,   65,
                           127, 128, 191, 193, 233, 256, 283, 384, 409, 571, 1023, 1025}) {
    for (const auto& modulus :
         {field::low_weight_modulus(degree), random_dense_modulus(rng, degree)}) {
      for (gfjit_options options : on_every_target(estimating(32 << 10))) {
        options.quadratic = degree % 2 == 1 && rng() % 3 == 0 ? 1 : 0;
        if (!is_thinned_out(rng, 20))
          check_lengths(modulus, options, {degree <= 16 ? 64 + rng() % 64 : 11 + rng() % 16}, rng);
      }
    }
  }
}

TEST_CASE("arrays that are longer than a batch equal NTL's") {
  std::mt19937_64 rng(3);
  for (const auto& [name, length] :
       {std::pair("13", 4096 + 1U), {"B-233", 2 * 1024 + 13U}, {"2047", 128 + 3U}}) {
    for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
      gfjit_options options = estimating();
      options.max_isa = isa;
      if (!is_thinned_out(rng, 2))
        check_lengths(field::parse_modulus(name), options, {length}, rng);
    }
  }
}

TEST_CASE("a batch of zeros stays zero, and empty arrays may be null") {
  const Field field("B-163", estimating());
  Words zeros(40 * field.words());
  gfjit_invert_many(field.get(), zeros.data(), zeros.data(), 40);
  CHECK(zeros == Words(zeros.size()));
  Words sum(3, 1);
  gfjit_invert_many(field.get(), nullptr, nullptr, 0);
  gfjit_multiply_many(field.get(), nullptr, nullptr, nullptr, 0);
  gfjit_multiply_add_many(field.get(), nullptr, nullptr, sum.data(), nullptr, 0);
  gfjit_dot(field.get(), sum.data(), nullptr, nullptr, 0);
  CHECK(sum == Words(3));
}

TEST_CASE("the constant factor may be an element of the output") {
  for (const gfjit_options& options : on_every_target(estimating())) {
    const Field field("64", options);
    Words row(23);
    std::iota(row.begin(), row.end(), 2);
    gfjit_multiply_add_many(field.get(), row.data(), row.data(), row.data(), nullptr, row.size());
    for (std::size_t i = 0; i < row.size(); ++i) REQUIRE(row[i] == 2 * (i + 2));
  }
}

TEST_CASE("the check finds the first unreduced element") {
  gfjit_options options = estimating();
  const Field small("7", options);
  std::vector<std::uint8_t> bytes(100, 127);
  CHECK_FALSE(Span(small, bytes).find_unreduced());
  bytes[70] = bytes[99] = 128;
  CHECK(Span(small, bytes).find_unreduced() == 70);
  CHECK(contains(gfjit_error_message(), "element 70 is not reduced"));

  options.quadratic = 1;
  const Field wide("127,63", options);
  for (const std::size_t word : {13U, 15U}) {
    Words words(20, ~std::uint64_t{0} >> 1);
    words[0] = words[2] = words[word] = ~std::uint64_t{0};
    CHECK(Span(wide, words).find_unreduced() == 3);
    std::size_t index = 0;
    CHECK(gfjit_check_many(wide.get(), &index, words.data(), 3) == GFJIT_OK);
    CHECK(index == 3);
  }
  CHECK(gfjit_check_many(wide.get(), nullptr, nullptr, 1) == GFJIT_ERROR_ARGUMENT);
}

TEST_CASE("integers that are too narrow for the field are refused, and left alone") {
  const Field field("9", estimating());
  std::uint8_t byte = 3;
  CHECK(gfjit_invert_many_u8(field.get(), &byte, &byte, 1) == GFJIT_ERROR_ARGUMENT);
  CHECK(contains(gfjit_error_message(), "GF(2^9) is no 8-bit integer"));
  CHECK(gfjit_multiply_many_u8(field.get(), &byte, &byte, &byte, 1) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_multiply_add_many_u8(field.get(), &byte, &byte, 2, &byte, 1) == GFJIT_ERROR_ARGUMENT);
  CHECK(gfjit_dot_u8(nullptr, &byte, &byte, &byte, 1) == GFJIT_ERROR_ARGUMENT);
  CHECK(byte == 3);
}

TEST_CASE("a batch and a power in the largest field run on a 128 KiB stack") {
  if (is_sanitized) SKIP_TEST("the sanitizers enlarge the stack");
  for (const gfjit_isa isa : {GFJIT_ISA_PORTABLE, GFJIT_ISA_BEST}) {
    gfjit_options options = estimating(1 << 20);
    options.max_isa = isa;
    const Field field("4096", options);
    Words words(3 * field.words(), 5);
    Span array(field, words);
    const Element expected = array.get(2).inverse();
    const auto work = [](void* context) -> void* {
      const auto& span = *static_cast<Span<std::uint64_t>*>(context);
      span.invert(span);
      span.set(0, span.get(0).power(UINT64_MAX));
      return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, 128 << 10) == 0);
    pthread_t thread{};
    REQUIRE(pthread_create(&thread, &attributes, work, &array) == 0);
    pthread_join(thread, nullptr);
    pthread_attr_destroy(&attributes);
    CHECK(array.get(2) == expected);
  }
}

}  // namespace
}  // namespace gfjit::test
