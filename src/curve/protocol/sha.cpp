#include "curve/protocol/sha.hpp"

// The EVP calls would use the heap, read a configuration file and register exit handlers.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <algorithm>

namespace gfjit::curve {
namespace {

struct ShaCalls {
  std::size_t block_bytes;
  void (*start)(void* context);
  void (*update)(void* context, const void* bytes, std::size_t size);
  void (*finish)(void* context, std::uint8_t* digest);
};

// None of these can fail.
template <class Context, auto start, auto update, auto finish>
constexpr ShaCalls sha_calls(std::size_t block_bytes) {
  static_assert(sizeof(Context) <= sizeof(ShaState) - sizeof(std::uint64_t));
  return {
      block_bytes, [](void* context) { start(static_cast<Context*>(context)); },
      [](void* context, const void* bytes, std::size_t size) {
        update(static_cast<Context*>(context), bytes, size);
      },
      [](void* context, std::uint8_t* digest) { finish(digest, static_cast<Context*>(context)); }};
}

const ShaCalls& calls_of(Sha sha) {
  static constexpr std::array calls{
      sha_calls<SHA_CTX, SHA1_Init, SHA1_Update, SHA1_Final>(SHA_CBLOCK),
      sha_calls<SHA256_CTX, SHA224_Init, SHA224_Update, SHA224_Final>(SHA256_CBLOCK),
      sha_calls<SHA256_CTX, SHA256_Init, SHA256_Update, SHA256_Final>(SHA256_CBLOCK),
      sha_calls<SHA512_CTX, SHA384_Init, SHA384_Update, SHA384_Final>(SHA512_CBLOCK),
      sha_calls<SHA512_CTX, SHA512_Init, SHA512_Update, SHA512_Final>(SHA512_CBLOCK)};
  return calls[static_cast<std::size_t>(sha)];
}

ShaState keyed_state(Sha sha, ByteSpan key, std::uint8_t padding) {
  std::array<std::uint8_t, SHA512_CBLOCK> block;
  block.fill(padding);
  std::ranges::transform(key, block.begin(), [&](std::uint8_t byte) { return byte ^ padding; });
  ShaState state(sha);
  state.update({block.data(), calls_of(sha).block_bytes});
  return state;
}

}  // namespace

ShaState::ShaState(Sha sha) noexcept : sha_(sha) { calls_of(sha).start(context_.data()); }

void ShaState::update(ByteSpan bytes) noexcept {
  calls_of(sha_).update(context_.data(), bytes.data(), bytes.size());
}

ShaOutput ShaState::finish() noexcept {
  ShaOutput digest;
  digest.size = sha_digest_bytes[static_cast<std::size_t>(sha_)];
  calls_of(sha_).finish(context_.data(), digest.room.data());
  return digest;
}

ShaOutput hash_of(Sha sha, ByteSpan message) noexcept {
  ShaState state(sha);
  state.update(message);
  return state.finish();
}

// RFC 2104.
Hmac::Hmac(Sha sha, ByteSpan key) noexcept
    : inner_(keyed_state(sha, key, 0x36)), outer_(keyed_state(sha, key, 0x5c)) {}

ShaOutput Hmac::operator()(std::initializer_list<ByteSpan> pieces) const noexcept {
  ShaState state = inner_;
  for (const ByteSpan piece : pieces) state.update(piece);
  const ShaOutput inner = state.finish();
  state = outer_;
  state.update(inner.bytes());
  return state.finish();
}

}  // namespace gfjit::curve
