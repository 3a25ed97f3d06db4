// Hashing elements, and the laws of multisets.
#include <blake2.h>

#include <gfjit/curve.hpp>
#include <thread>

#include "curve/reference.hpp"
#include "runtime/handle.hpp"
#include "support/text_stream.hpp"
#include "support/thinning.hpp"

namespace gfjit::test {
namespace {

std::string random_text(std::mt19937_64& rng, std::size_t size) {
  std::string text(size, '\0');
  for (char& byte : text) byte = static_cast<char>(rng());
  return text;
}

// Each length around a piece, a block and the longest queue; and enough of some to fill every lane.
std::vector<std::string> elements_of_every_shape(std::mt19937_64& rng) {
  std::vector<std::string> elements;
  for (std::size_t size = 0; size < 600; ++size) {
    if (size < 20 || (size + 3) % 64 < 5 || rng() % 32 == 0)
      elements.push_back(random_text(rng, size));
  }
  for (std::size_t i = 0; i < 99; ++i)
    elements.push_back(random_text(rng, std::array{9U, 40U, 200U}[i % 3] + rng() % 6));
  std::ranges::shuffle(elements, rng);
  return elements;
}

// The degrees take one digest of either hash, and two or three.
TEST_CASE("in lanes, alone or in pieces, elements of every length hash as libb2 has it") {
  std::mt19937_64 rng(1);
  const std::vector<std::string> elements = elements_of_every_shape(rng);
  for (const std::string name : {"61,a=1,b=1", "513,a=0,b=1"}) {
    const ReferenceCurve reference(name);
    const curve::CurveField field = ProcessorCurve::field_of(name);
    std::array<ReferenceCurve::Point, 2> expected;
    const std::array<curve::Scheme, 2> schemes{
        {{curve::Hash::blake2s, false}, {curve::Hash::blake2b, true}}};
    const std::size_t count = is_thinned ? 70 : elements.size();
    for (std::size_t i = 0; i < 2 * count; ++i) {
      const ReferenceCurve::Point image = reference.image_of(elements[i / 2], schemes[i % 2]);
      expected[i % 2] =
          reference.add(expected[i % 2], i / 2 % 3 == 0 ? reference.negated(image) : image);
    }
    for (const Processor& processor : processors()) {
      if (!processor.is_native && is_thinned_out(rng, 6)) continue;
      const ProcessorCurve compiled(name, field, processor, {});
      for (const std::size_t which : {0U, 1U}) {
        for (const bool is_in_pieces : {false, true}) {
          if (is_in_pieces && processor.target != plainest_target) continue;
          INFO(name << " on " << describe(processor));
          CAPTURE(which, is_in_pieces);
          curve::Multiset set(compiled.curve, schemes[which], true);
          for (std::size_t i = 0; i < count; ++i) {
            curve::Bytes rest = bytes_of(elements[i]);
            while (is_in_pieces && rng() % 4 != 0) {
              const std::size_t size = rng() % (rest.size() + 1);
              set.append(rest.first(size));
              rest = rest.subspan(size);
            }
            set.add(rest, i % 3 == 0);
          }
          REQUIRE(digest_of(compiled.curve, set.sum()) == reference.digest(expected[which]));
        }
      }
    }
  }
}

TEST_CASE("long elements share the lanes, whatever their lengths") {
  std::mt19937_64 rng(3);
  std::vector<std::string> elements;
  for (const std::size_t size : {1023U, 1024U, 1025U, 4096U, 4097U, 8192U, 20'000U, 20'001U})
    elements.push_back(random_text(rng, size));
  for (int i = 0; i < 36; ++i)
    elements.push_back(random_text(rng, rng() % (i % 2 == 0 ? 2000 : 9000)));
  std::vector<gfjit_slice> slices;
  slices.reserve(elements.size());
  for (const std::string& element : elements) slices.push_back({element.data(), element.size()});
  for (const std::string name : {"61,a=1,b=1", "513,a=0,b=1"}) {
    const curve::CurveField field = ProcessorCurve::field_of(name);
    for (const Processor& processor : processors()) {
      if (!processor.is_native && is_thinned_out(rng, 6)) continue;
      const ProcessorCurve compiled(name, field, processor, {});
      for (const curve::Hash hash : {curve::Hash::blake2s, curve::Hash::blake2b}) {
        INFO(name << " on " << describe(processor));
        // With no buffers, libb2 hashes each.
        const auto digest = [&](bool is_buffered, bool is_streamed) {
          curve::Multiset set(compiled.curve, {hash, false}, is_buffered);
          std::vector<TextStream> texts(elements.size());
          std::vector<gfjit_stream> streams(elements.size());
          for (std::size_t i = 0; i < texts.size(); ++i) {
            texts[i] = {elements[i], i % 3 == 0 ? 777 : SIZE_MAX};
            streams[i] = texts[i].stream();
          }
          set.add(bytes_of(elements[2]), false);
          set.append(bytes_of(elements.back()));
          if (is_streamed) {
            CHECK(set.add_streams(streams) == nullptr);
          } else {
            set.add_many(slices);
          }
          set.add(bytes_of(elements[1]), true);
          set.add_many(std::span(slices).subspan(6, 1));
          return digest_of(compiled.curve, set.sum());
        };
        const auto expected = digest(false, false);
        CHECK(digest(true, false) == expected);
        CHECK(digest(true, true) == expected);
        CHECK(digest(false, true) == expected);
      }
    }
  }
}

TEST_CASE("the lanes count the bytes of BLAKE2s beyond 4 GiB") {
  const curve::CurveField field = ProcessorCurve::field_of("61,a=1,b=1");
  blake2s_state state;
  blake2s_init(&state, sizeof state.h);
  state.t[1] = 3;
  const std::array<std::uint8_t, BLAKE2S_BLOCKBYTES> zeros{};
  blake2s_update(&state, zeros.data(), zeros.size());
  std::array<std::uint64_t, 4> expected{};
  blake2s_final(&state, reinterpret_cast<std::uint8_t*>(expected.data()), sizeof expected);
  for (const Processor& processor : processors()) {
    const ProcessorCurve compiled("61,a=1,b=1", field, processor, {});
    const std::span lanes = compiled.curve.lane_hashes(curve::Hash::blake2s);
    if (lanes.empty()) continue;
    const runtime::MessageBlock& block = lanes[1].block;
    const curve::Buffer<std::uint8_t> bytes(block.bytes());
    const curve::Buffer<std::uint64_t> digests(runtime::MessageBlock::most_output_words);
    block.write_word(bytes.data() + block.counter_offset(1), zeros.size());
    block.write_word(bytes.data() + block.carry_offset(1), 3);
    block.write_word(bytes.data() + block.last_flag_offset(1), UINT32_MAX);
    lanes[1](digests.data(), bytes.data(), 1, 2);
    CHECK(digests.data()[1] == expected[0]);
  }
}

TEST_CASE("if a stream fails, none is added") {
  const Curve curve("K-163", estimating(0));
  const std::string text(30'000, 'x');
  for (const std::uint32_t flags : {0U, GFJIT_MULTISET_UNBUFFERED}) {
    for (const std::size_t size : {std::size_t{0}, std::size_t{5000}, text.size()}) {
      Multiset set(curve, GFJIT_MULTISET_BLAKE2S, flags);
      Multiset expected(curve);
      for (Multiset* each : {&set, &expected}) each->add(text.substr(0, 1000));
      std::array texts{TextStream{"short"}, TextStream{text},
                       TextStream{std::string_view(text).substr(0, size), SIZE_MAX, true},
                       TextStream{text}};
      std::array<gfjit_stream, texts.size()> streams{};
      std::ranges::transform(texts, streams.begin(), &TextStream::stream);
      CHECK(gfjit_multiset_add_streams(set.get(), streams.data(), streams.size()) ==
            GFJIT_ERROR_FILE);
      CHECK(gfjit_error_message() == std::string("stream 2 could not be read"));
      CHECK(set.equals(expected));
    }
  }
}

TEST_CASE("order, batching, sharding, threads and options never change a digest") {
  std::mt19937_64 rng(2);
  std::vector<std::string> elements(is_thinned ? 1200 : 3000);
  for (std::string& element : elements)
    element = random_text(rng, rng() % 4 == 0 ? rng() % 150 : rng() % 3);
  for (const std::string name : {"GLS254", "K-283"}) {
    const Curve first(name, estimating());
    Multiset one_by_one(first, GFJIT_MULTISET_BLAKE2S, GFJIT_MULTISET_UNBUFFERED);
    one_by_one.add_many(elements);
    const Multiset::Digest expected = one_by_one.digest();
    for (gfjit_options options : on_every_target(estimating())) {
      options.constant_time = rng() % 2 == 0;
      options.budget_bytes = rng() % 3 == 0 ? 0 : 48 << 10;
      if (options.max_isa == plainest_isa) options.effort = GFJIT_EFFORT_MEASURE;
      if (is_thinned_out(rng, 4)) continue;
      CAPTURE(name, options.max_isa, options.constant_time, options.budget_bytes);
      const Curve curve(name, options);
      CHECK(nlohmann::json::parse(curve.dump(GFJIT_FORMAT_JSON)).at("mapped_bytes") <=
            options.budget_bytes);
      std::ranges::shuffle(elements, rng);
      const std::size_t cut = 600 + rng() % 500;
      std::array shards{Multiset(curve), Multiset(curve)};
      std::thread other([&] {
        std::vector<gfjit_slice> slices;
        slices.reserve(cut);
        for (const std::string& element : std::span(elements).first(cut))
          slices.push_back({element.data(), element.size()});
        gfjit_multiset_add_many(shards[0].get(), slices.data(), slices.size());
      });
      for (const std::string& element : std::span(elements).subspan(cut)) {
        shards[1].add(element);
        if (rng() % 700 == 0) shards[1].resume(shards[1].save());
      }
      other.join();
      shards[0].merge(shards[1]);
      CHECK(shards[0].digest() == expected);
      CHECK(shards[0].equals(one_by_one));
      CHECK_FALSE(shards[1].equals(one_by_one));
      for (const std::string& element : elements) shards[0].remove(element);
      CHECK(shards[0].digest() == Multiset::Digest(expected.size()));
    }
  }
}

TEST_CASE("a multiplicity is so many copies, of either sign and any size") {
  const Curve curve("GLS254", estimating());
  for (const std::uint32_t flags : {0U, GFJIT_MULTISET_COMPATIBLE | GFJIT_MULTISET_UNBUFFERED}) {
    const auto fresh = [&] { return Multiset(curve, GFJIT_MULTISET_BLAKE2B, flags); };
    for (const int count : {0, 1, 2, 3, 1100, -1, -2, -1030}) {
      Multiset at_once = fresh();
      Multiset by_copies = fresh();
      at_once.append("co");
      at_once.add_times("py", count);
      at_once.add("other");
      by_copies.add("other");
      for (int i = 0; i < std::abs(count); ++i)
        count < 0 ? by_copies.remove("copy") : by_copies.add("copy");
      CAPTURE(flags, count);
      CHECK(at_once.equals(by_copies));
    }
    Multiset doubled = fresh();
    doubled.remove("x");
    for (int i = 0; i < 63; ++i) doubled.merge(doubled);
    Multiset least = fresh();
    least.add_times("x", INT64_MIN);
    CHECK(least.equals(doubled));
    least.add_times("x", INT64_MAX);
    Multiset one = fresh();
    one.add("x");
    Multiset minus_one = fresh();
    minus_one.subtract(one);
    CHECK(least.equals(minus_one));
    CHECK_FALSE(one.equals(minus_one));
  }
}

}  // namespace
}  // namespace gfjit::test
