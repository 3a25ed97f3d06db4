#include "curve/multiset/element_queues.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace gfjit::curve {
namespace {

// The queues grow with its square, and most rows and keys are shorter.
constexpr std::size_t longest_queued = 512;
constexpr std::size_t queue_length = runtime::MessageBlock::messages;
constexpr std::size_t piece_bytes = runtime::MessageBlock::piece_bytes;

}  // namespace

ElementQueues::ElementQueues(const ElementHash& hash, std::span<const runtime::LaneHash> lanes,
                             Batch& batch)
    : long_messages(lanes[1],
                    [this](const Word* digest, bool negates) { take_digest(digest, negates); }),
      hash_(hash),
      batch_(batch),
      shortest_other_(hash.digests == 1 ? piece_bytes + 1 : 0),
      block_shift_(std::countr_zero(hash.scheme.block_bytes())),
      queues_(1 + (longest_queued >> block_shift_)),
      blocks_(lanes[0].block.bytes() +
              lanes[1].block.bytes() * queues_.size() * (queues_.size() - 1) / 2),
      digests_(hash.digests * hash.scheme.digest_bytes() / sizeof(Word) * queue_length +
               MessageBlock::most_output_words) {
  std::uint8_t* next = blocks_.data();
  for (std::size_t i = 0; i < queues_.size(); ++i) {
    const Queue& queue = queues_[i] = {&lanes[i == 0 ? 0 : 1], next, std::max<std::size_t>(i, 1)};
    const MessageBlock& block = queue.hash->block;
    for (std::size_t done = 1; done <= queue.block_count; ++done, next += block.bytes()) {
      for (std::size_t message = 0; message < queue_length; ++message) {
        block.write_word(next + block.counter_offset(message), done << block_shift_);
        block.write_word(next + block.last_flag_offset(message),
                         done == queue.block_count ? ~Word{0} : 0);
      }
    }
  }
}

// With several digests, the queues up to one block hold tagged messages and the others long
// elements.
bool ElementQueues::push_other(Bytes element, bool negates) noexcept {
  if (element.size() > LongMessages::longest_copied) return false;
  if (element.size() > longest_queued) {
    long_messages.push(element, negates);
    return true;
  }
  if (hash_.digests == 1 || element.size() > hash_.scheme.block_bytes()) {
    enqueue(element, negates);
    return true;
  }
  if (!hash_.is_short(element.size())) return false;
  enqueue_tagged(ElementHash::short_tag, element, negates);
  return true;
}

void ElementQueues::enqueue(Bytes message, bool negates) noexcept {
  const std::size_t size = message.size();
  Queue& queue = queues_[size <= piece_bytes ? 0 : ((size - 1) >> block_shift_) + 1];
  const MessageBlock block = queue.hash->block;
  std::uint8_t* first = queue.blocks + MessageBlock::piece_offset(0, queue.count);
  for (std::size_t left = queue.block_count; left > 0; --left, first += block.bytes()) {
    for (std::size_t piece = 0; piece < block.pieces; ++piece) {
      std::uint8_t* const place = first + MessageBlock::piece_offset(piece, 0);
      if (message.size() >= piece_bytes) {
        std::memcpy(place, message.data(), piece_bytes);
        message = message.subspan(piece_bytes);
      } else {
        copy_padded(place, std::exchange(message, {}));
      }
    }
  }
  admit(queue, size, negates);
}

void ElementQueues::enqueue_tagged(std::uint8_t tag, Bytes body, bool negates) noexcept {
  std::array<std::uint8_t, BLAKE2B_BLOCKBYTES> message;
  message[0] = tag;
  message[1] = 0;
  if (!body.empty()) std::memcpy(&message[ElementHash::header_bytes], body.data(), body.size());
  enqueue({message.data(), ElementHash::header_bytes + body.size()}, negates);
}

void ElementQueues::take_digest(const Word* words, bool negates) noexcept {
  const std::size_t size = hash_.scheme.digest_bytes();
  std::array<Word, 8> digest;
  for (std::size_t k = 0; k < size / sizeof(Word); ++k) digest[k] = words[k * queue_length];
  if (hash_.digests > 1) {
    return enqueue_tagged(ElementHash::long_tag,
                          {reinterpret_cast<const std::uint8_t*>(digest.data()), size}, negates);
  }
  for (std::size_t k = 0; k < hash_.shape.words(); ++k) digest[k] &= hash_.mask_of(k);
  digest[0] ^= negates ? 1 : 0;
  batch_.push(digest.data());
}

void ElementQueues::pass_on_digests(const Queue& queue, std::size_t count) noexcept {
  // The tagged messages may fill their own queue, which then takes the usual place for digests.
  std::array<Word, MessageBlock::most_output_words> digests;
  (*queue.hash)(digests.data(), queue.blocks, queue.block_count, count);
  for (std::size_t i = 0; i < count; ++i) take_digest(&digests[i], queue.signs[i] != 0);
}

void ElementQueues::empty(Queue& queue) noexcept {
  const std::size_t count = std::exchange(queue.count, 0);
  const MessageBlock block = queue.hash->block;
  std::uint8_t* const counters =
      queue.blocks + (queue.block_count - 1) * block.bytes() + block.counter_offset(0);
  if (block.word_size == sizeof queue.sizes[0]) {
    std::memcpy(counters, queue.sizes.data(), sizeof queue.sizes);
  } else {
    for (std::size_t i = 0; i < queue_length; ++i)
      block.write_word(counters + i * sizeof(Word), queue.sizes[i]);
  }
  if (hash_.digests > 1 && queue.block_count > 1) return pass_on_digests(queue, count);

  Word* const words = digests_.data();
  const std::size_t digest_words = hash_.scheme.digest_bytes() / sizeof(Word);
  for (std::size_t number = 0; number < hash_.digests; ++number) {
    for (std::size_t i = 0; number > 0 && i < count; ++i)
      queue.blocks[MessageBlock::piece_offset(0, i) + 1] = static_cast<std::uint8_t>(number);
    (*queue.hash)(words + number * digest_words * queue_length, queue.blocks, queue.block_count,
                  count);
  }
  for (std::size_t k = 0; k < hash_.shape.words(); ++k) {
    const Word mask = hash_.mask_of(k);
    if (~mask == 0) continue;
    for (std::size_t i = 0; i < queue_length; ++i) words[k * queue_length + i] &= mask;
  }
  for (std::size_t i = 0; i < queue_length; ++i) words[i] ^= queue.signs[i];
  batch_.push(words, count, queue_length);
}

// The long ones first, since they feed the short ones.
void ElementQueues::flush() noexcept {
  long_messages.finish();
  for (std::size_t i = queues_.size(); i-- > 0;) {
    if (queues_[i].count > 0) empty(queues_[i]);
  }
}

}  // namespace gfjit::curve
