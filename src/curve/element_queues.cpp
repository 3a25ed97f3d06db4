#include "curve/element_queues.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace gfjit::curve {
namespace {

// The queues grow with its square, and most rows and keys are shorter.
constexpr std::size_t longest_queued = 512;
constexpr std::size_t piece_bytes = Messages::piece_bytes;
constexpr std::size_t piece_stride = Messages::most * piece_bytes;

template <class Integer>
std::uint64_t load_bytes(const std::uint8_t* bytes) {
  Integer value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

// Up to a piece, padded with zeros. Loads overlap, so as to read nothing beyond the bytes.
void copy_padded(std::uint8_t* piece, const std::uint8_t* bytes, std::size_t size) {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  if (size > 8) {
    low = load_bytes<std::uint64_t>(bytes);
    high = load_bytes<std::uint64_t>(bytes + size - 8) >> 8 * (16 - size);
  } else if (size >= 4) {
    low = load_bytes<std::uint32_t>(bytes) | load_bytes<std::uint32_t>(bytes + size - 4)
                                                 << 8 * (size - 4);
  } else if (size > 0) {
    for (const std::size_t i : {std::size_t{0}, size / 2, size - 1})
      low |= std::uint64_t{bytes[i]} << 8 * i;
  }
  std::memcpy(piece, &low, sizeof low);
  std::memcpy(piece + sizeof low, &high, sizeof high);
}

std::size_t bytes_of_all_queues(std::size_t block_bytes) {
  const std::size_t most_blocks = longest_queued / block_bytes;
  return Messages::most * (piece_bytes + block_bytes * most_blocks * (most_blocks + 1) / 2);
}

}  // namespace

ElementQueues::ElementQueues(const ElementHash& hash, LaneHash in_lanes, Batch& batch)
    : hash_(hash),
      in_lanes_(in_lanes),
      batch_(batch),
      block_shift_(std::countr_zero(hash.scheme.block_bytes())),
      queues_(1 + (longest_queued >> block_shift_)),
      pieces_(bytes_of_all_queues(hash.scheme.block_bytes())),
      digests_(hash.digests * hash.scheme.digest_bytes() / sizeof(Word) * Messages::most) {
  std::uint8_t* pieces = pieces_.data();
  for (std::size_t blocks = 0; Queue & queue : queues_) {
    queue = {pieces, blocks, std::max<std::size_t>((blocks << block_shift_) / piece_bytes, 1)};
    pieces += queue.piece_count * piece_stride;
    ++blocks;
  }
}

// With several digests, the queues up to one block hold tagged messages and the others long
// elements.
bool ElementQueues::push(Bytes element, bool negates) noexcept {
  if (element.size() > longest_queued) return false;
  if (hash_.digests == 1 || element.size() > hash_.scheme.block_bytes()) {
    enqueue(element, negates);
    return true;
  }
  if (!hash_.is_short(element.size())) return false;
  enqueue_tagged(ElementHash::short_tag, element, negates);
  return true;
}

void ElementQueues::enqueue(Bytes message, bool negates) noexcept {
  std::size_t size = message.size();
  Queue& queue = queues_[size <= piece_bytes ? 0 : ((size - 1) >> block_shift_) + 1];
  const std::size_t place = queue.count++;
  queue.sizes[place] = static_cast<std::uint32_t>(size);
  queue.signs[place] = negates ? 1 : 0;
  std::uint8_t* piece = queue.pieces + place * piece_bytes;
  const std::uint8_t* const end = piece + queue.piece_count * piece_stride;
  const std::uint8_t* bytes = message.data();
  for (; size > piece_bytes; size -= piece_bytes, bytes += piece_bytes, piece += piece_stride)
    std::memcpy(piece, bytes, piece_bytes);
  copy_padded(piece, bytes, size);
  while ((piece += piece_stride) != end) std::memset(piece, 0, piece_bytes);
  if (place + 1 == Messages::most) empty(queue);
}

void ElementQueues::enqueue_tagged(std::uint8_t tag, Bytes body, bool negates) noexcept {
  std::array<std::uint8_t, BLAKE2B_BLOCKBYTES> message;
  message[0] = tag;
  message[1] = 0;
  std::ranges::copy(body, message.begin() + ElementHash::header_bytes);
  enqueue({message.data(), ElementHash::header_bytes + body.size()}, negates);
}

void ElementQueues::empty(Queue& queue) noexcept {
  const std::size_t count = std::exchange(queue.count, 0);
  const Messages messages{queue.pieces, queue.sizes.data(), count, queue.blocks};
  const std::size_t digest_words = hash_.scheme.digest_bytes() / sizeof(Word);
  if (hash_.digests > 1 && queue.blocks > 1) {
    std::array<Word, 8 * Messages::most> inner;
    in_lanes_(inner.data(), messages);
    for (std::size_t i = 0; i < count; ++i) {
      std::array<Word, 8> digest;
      for (std::size_t k = 0; k < digest_words; ++k) digest[k] = inner[k * Messages::most + i];
      enqueue_tagged(
          ElementHash::long_tag,
          {reinterpret_cast<const std::uint8_t*>(digest.data()), hash_.scheme.digest_bytes()},
          queue.signs[i] != 0);
    }
    return;
  }
  Word* const words = digests_.data();
  for (std::size_t number = 0; number < hash_.digests; ++number) {
    for (std::size_t i = 0; number > 0 && i < count; ++i)
      queue.pieces[i * piece_bytes + 1] = static_cast<std::uint8_t>(number);
    in_lanes_(words + number * digest_words * Messages::most, messages);
  }
  for (std::size_t k = 0; k < hash_.shape.words(); ++k) {
    const Word mask = hash_.mask_of(k);
    for (std::size_t i = 0; ~mask != 0 && i < Messages::most; ++i)
      words[k * Messages::most + i] &= mask;
  }
  for (std::size_t i = 0; i < Messages::most; ++i) words[i] ^= queue.signs[i];
  batch_.push(words, count, Messages::most);
}

// The long ones first, since they feed the short ones.
void ElementQueues::flush() noexcept {
  for (std::size_t i = queues_.size(); i-- > 0;) {
    if (queues_[i].count > 0) empty(queues_[i]);
  }
}

}  // namespace gfjit::curve
