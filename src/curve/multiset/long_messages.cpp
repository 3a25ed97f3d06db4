#include "curve/multiset/long_messages.hpp"

#include <blake2.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace gfjit::curve {
namespace {

// Enough to make little of a call, and few enough to stay in the first cache.
constexpr std::size_t blocks_at_once = 8;
// The lanes share it equally, and there are at most 16.
constexpr std::size_t room_for_copies = 16 * LongMessages::longest_copied;

}  // namespace

LongMessages::LongMessages(const runtime::LaneHash& hash, Take take)
    : hash_(hash),
      take_(std::move(take)),
      block_bytes_(hash.block.pieces * runtime::MessageBlock::piece_bytes),
      lanes_(hash.lanes()),
      blocks_(blocks_at_once * hash.block.bytes()),
      digests_(runtime::MessageBlock::most_output_words),
      copies_(room_for_copies) {}

void LongMessages::push(Bytes message, bool tag) noexcept { start(message).tag = tag; }

void LongMessages::push(Bytes first, const gfjit_stream& stream, StreamReader& reader) noexcept {
  Lane& lane = start(first);
  lane.stream = &stream;
  lane.reader = &reader;
}

LongMessages::Lane& LongMessages::start(Bytes message) noexcept {
  while (busy_ == lanes_.size()) advance();
  std::size_t lane = 0;
  while (!lanes_[lane].rest.empty()) ++lane;
  hash_.restart(digests_.data(), lane);
  ++busy_;
  if (message.size() <= longest_copied) {
    std::memcpy(room_of(lane).data(), message.data(), message.size());
    message = room_of(lane).first(message.size());
  }
  return lanes_[lane] = {message};
}

std::span<std::uint8_t> LongMessages::room_of(std::size_t lane) noexcept {
  const std::size_t size = room_for_copies / lanes_.size();
  return {copies_.data() + lane * size, size};
}

void LongMessages::read_more(std::size_t lane) noexcept {
  Lane& own = lanes_[lane];
  const std::span room = room_of(lane);
  std::memmove(room.data(), own.rest.data(), own.rest.size());
  own.rest = own.reader->fill(*own.stream, room, own.rest.size());
  if (own.rest.size() < room.size()) own.stream = nullptr;
}

template <class State>
void LongMessages::finish_alone(std::size_t lane, int (*init)(State*, std::size_t),
                                int (*update)(State*, const std::uint8_t*, std::size_t),
                                int (*end)(State*, std::uint8_t*, std::size_t)) noexcept {
  Lane& own = lanes_[lane];
  alignas(16) State state;
  init(&state, sizeof state.h);
  for (std::size_t word = 0; word < std::size(state.h); ++word)
    std::memcpy(&state.h[word], hash_.state_word(digests_.data(), word, lane),
                sizeof state.h[word]);
  std::memcpy(state.t, &own.hashed, sizeof own.hashed);
  for (;; read_more(lane)) {
    update(&state, own.rest.data(), own.rest.size());
    own.rest = own.rest.last(0);
    if (own.stream == nullptr) break;
  }
  std::array<std::uint64_t, sizeof state.h / 8> digest;
  end(&state, reinterpret_cast<std::uint8_t*>(digest.data()), sizeof digest);
  explicit_bzero(&state, sizeof state);
  for (std::size_t k = 0; k < digest.size(); ++k)
    digests_.data()[k * runtime::MessageBlock::messages] = digest[k];
  take_(digests_.data(), own.tag);
}

void LongMessages::finish() noexcept {
  while (busy_ > 1) advance();
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    if (lanes_[lane].rest.empty()) continue;
    if (block_bytes_ == BLAKE2S_BLOCKBYTES) {
      finish_alone(lane, blake2s_init, blake2s_update, blake2s_final);
    } else {
      finish_alone(lane, blake2b_init, blake2b_update, blake2b_final);
    }
  }
  busy_ = 0;
}

template <std::size_t word_size>
void LongMessages::lay_out(std::size_t lane, std::size_t blocks) noexcept {
  Lane& own = lanes_[lane];
  using runtime::MessageBlock;
  constexpr std::size_t block_bytes = 16 * word_size;
  constexpr MessageBlock block{word_size, block_bytes / MessageBlock::piece_bytes};
  Bytes rest = own.rest;
  std::uint64_t hashed = own.hashed;
  std::array<std::uint8_t, block_bytes> padded;
  for (std::uint8_t* out = blocks_.data(); blocks-- > 0; out += block.bytes()) {
    const std::size_t size = std::min(rest.size(), block_bytes);
    const std::uint8_t* in = rest.data();
    if (size < block_bytes) {
      padded = {};
      std::memcpy(padded.data(), in, size);
      in = padded.data();
    }
    for (std::size_t piece = 0; piece < block.pieces; ++piece, in += MessageBlock::piece_bytes)
      std::memcpy(out + MessageBlock::piece_offset(piece, lane), in, MessageBlock::piece_bytes);
    rest = rest.subspan(size);
    block.write_word(out + block.counter_offset(lane), hashed += size);
    if (block.has_carry()) block.write_word(out + block.carry_offset(lane), hashed >> 32);
    block.write_word(out + block.last_flag_offset(lane), rest.empty() ? ~std::uint64_t{0} : 0);
  }
  own.rest = rest;
  own.hashed = hashed;
}

void LongMessages::advance() noexcept {
  std::size_t fewest_bytes = blocks_at_once * block_bytes_;
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    const Lane& own = lanes_[lane];
    // So a lane runs out only where its message ends, which is how the last block is known.
    if (own.stream != nullptr && own.rest.size() <= blocks_at_once * block_bytes_) read_more(lane);
    if (!own.rest.empty()) fewest_bytes = std::min(fewest_bytes, own.rest.size());
  }
  const std::size_t blocks = (fewest_bytes + block_bytes_ - 1) / block_bytes_;
  std::uint32_t ending = 0;  // a bit for each lane
  for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
    if (lanes_[lane].rest.empty()) continue;
    if (block_bytes_ == BLAKE2S_BLOCKBYTES) {
      lay_out<4>(lane, blocks);
    } else {
      lay_out<8>(lane, blocks);
    }
    if (lanes_[lane].rest.empty()) ending |= 1U << lane;
  }
  hash_.go_on(digests_.data(), blocks_.data(), blocks, lanes_.size());
  for (; ending != 0; ending &= ending - 1, --busy_) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(ending));
    take_(digests_.data() + lane, lanes_[lane].tag);
  }
}

}  // namespace gfjit::curve
