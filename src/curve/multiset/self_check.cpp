#include "curve/multiset/self_check.hpp"

#include <blake2.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <stdexcept>
#include <vector>

#include "curve/multiset/batch.hpp"
#include "curve/multiset/blake2_block.hpp"
#include "curve/multiset/digest.hpp"
#include "curve/multiset/element_hash.hpp"

namespace gfjit::curve {
namespace {

void require_of_curve(bool holds, const char* fault) {
  if (!holds) throw std::logic_error(std::string("a curve failed its self-check: ") + fault);
}

// (lambda^2 + lambda + a) x^2 = (x^2 + sqrt(b))^2, by the field's kernels, which have been checked.
bool is_on_curve(const Curve& curve, const Word* image) {
  const runtime::Arithmetic& field = curve.arithmetic;
  runtime::ElementWords left{};
  runtime::ElementWords right{};
  field.square(left.data(), image + curve.words);
  field.add(left.data(), left.data(), image + curve.words);
  field.add(left.data(), left.data(), curve.a.data());
  field.square(right.data(), image);
  field.multiply(left.data(), left.data(), right.data());
  field.add(right.data(), right.data(), curve.root_of_b.data());
  field.square(right.data(), right.data());
  return left == right || field::mask_unless_zero(image, curve.words) == 0;
}

DigestBytes digest_of(const Curve& curve, const Record& point) {
  DigestBytes digest{};
  write_digest({digest.data(), curve.arithmetic.shape.bytes()}, curve, point.data());
  return digest;
}

// Each of the three ways to sum has formulas and code of its own. A batch takes its usual sum for
// whole groups, and the other one for a group that is not full.
void check_sums(const Curve& curve, std::mt19937_64& random) {
  const std::size_t group = std::max<std::size_t>(curve.affine_map().layout().group, 2);
  Batch batch(curve, 1);
  // On the heap, since the batch's inversion takes much of the stack that init may use.
  std::vector<Record> sums(3);
  Record& one_by_one = sums[0];
  Record& of_images = sums[1];
  Record& together = sums[2];
  runtime::ElementWords w{};
  for (const std::size_t count : {2 * group, group + 1}) {
    for (std::size_t i = 0; i < count; ++i) {
      // The second is the first again, for a doubling.
      for (std::size_t k = 0; k < curve.words && i != 1; ++k) w[k] = random();
      curve.arithmetic.shape.clear_excess(w.data());
      PointWords image;
      curve.map(image.data(), w.data());
      require_of_curve(is_on_curve(curve, image.data()), "an image is not on the curve");
      curve.add(of_images.data(), image.data());
      curve.add_image(one_by_one.data(), w.data());
      batch.push(w.data());
    }
    batch.drain(together.data());
  }
  const DigestBytes expected = digest_of(curve, of_images);
  require_of_curve(
      digest_of(curve, one_by_one) == expected && digest_of(curve, together) == expected,
      "its sums disagree");
}

std::array<Word, 8> by_library(Hash hash, Bytes message) {
  std::array<Word, 8> digest{};
  hash_by_library(digest.data(), hash, message);
  return digest;
}

void check_one_block(Hash hash, std::mt19937_64& random) {
  std::vector<std::uint8_t> message(Scheme{hash}.block_bytes() - 1);
  for (std::uint8_t& byte : message) byte = static_cast<std::uint8_t>(random());
  std::array<Word, 8> digest{};
  hash_one_block(digest.data(), hash, message);
  require_of_curve(digest == by_library(hash, message), "a hash is wrong");
}

void check_lanes(const runtime::LaneHash& lanes, Hash hash, std::mt19937_64& random) {
  using runtime::MessageBlock;
  const MessageBlock& block = lanes.block;
  const std::size_t lane = random() % MessageBlock::messages;
  const Word size = block.pieces * MessageBlock::piece_bytes;
  std::array<std::uint8_t, BLAKE2B_BLOCKBYTES> message{};
  const Buffer<std::uint8_t> bytes(block.bytes());
  for (std::size_t i = 0; i < size; ++i) {
    bytes.data()[MessageBlock::piece_offset(i / MessageBlock::piece_bytes, lane) +
                 i % MessageBlock::piece_bytes] = message[i] = static_cast<std::uint8_t>(random());
  }
  std::memcpy(bytes.data() + block.counter_offset(lane), &size, block.word_size);
  std::memset(bytes.data() + block.last_flag_offset(lane), 0xff, block.word_size);
  const Buffer<Word> digests(MessageBlock::most_output_words);
  lanes(digests.data(), bytes.data(), 1, MessageBlock::messages);

  const std::array expected = by_library(hash, {message.data(), size});
  for (std::size_t k = 0; k < Scheme{hash}.digest_bytes() / sizeof(Word); ++k)
    require_of_curve(digests.data()[k * MessageBlock::messages + lane] == expected[k],
                     "a hash is wrong");
}

}  // namespace

void check_curve(const Curve& curve) {
  std::mt19937_64 random(curve.words);
  check_sums(curve, random);
  for (const Hash hash : {Hash::blake2s, Hash::blake2b}) {
    check_one_block(hash, random);
    for (const runtime::LaneHash& lanes : curve.lane_hashes(hash)) check_lanes(lanes, hash, random);
  }
}

}  // namespace gfjit::curve
