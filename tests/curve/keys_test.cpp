// Keys, shared secrets and signatures, both ways with OpenSSL.
#include "curve/standard.hpp"
#include "support/openssl_curve.hpp"
// After the header that allows its calls.
#include <openssl/evp.h>

namespace gfjit::test {
namespace {

Octets digest_by_openssl(gfjit_sha hash, const Octets& message) {
  const std::array kinds{EVP_sha1(), EVP_sha224(), EVP_sha256(), EVP_sha384(), EVP_sha512()};
  Octets digest(EVP_MAX_MD_SIZE);
  unsigned size = 0;
  EVP_Digest(message.data(), message.size(), digest.data(), &size, kinds.at(hash - 1U), nullptr);
  digest.resize(size);
  return digest;
}

Octets der_by_openssl(const OpenSslCurve::Signature& signature) {
  Octets der(200);
  std::uint8_t* end = der.data();
  der.resize(static_cast<std::size_t>(i2d_ECDSA_SIG(signature.get(), &end)));
  return der;
}

TEST_CASE("keys, shared secrets and signatures go both ways with OpenSSL") {
  std::mt19937_64 rng(1);
  const std::vector<gfjit_options> targets = on_every_target(estimating());
  for (std::size_t turn = 0; const std::string& name : standard_names()) {
    CAPTURE(name);
    const Curve curve(name, targets[turn++ % targets.size()]);
    const OpenSslCurve peer(name);
    const Octets ours = curve.generate_key();
    const Octets our_point = curve.public_key(ours);
    CHECK(EC_KEY_check_key(peer.key(ours, our_point).get()) == 1);
    const OpenSslCurve::Key theirs = peer.key({}, {});
    REQUIRE(EC_KEY_generate_key(theirs.get()) == 1);
    const Octets their_key =
        OpenSslCurve::bytes_of(EC_KEY_get0_private_key(theirs.get()), peer.scalar_bytes());
    const Octets their_point =
        peer.bytes_of(EC_KEY_get0_public_key(theirs.get()), POINT_CONVERSION_COMPRESSED);
    CAPTURE(ours, their_key);
    CHECK(curve.convert(curve.public_key(their_key), GFJIT_POINT_COMPRESSED) == their_point);
    CHECK(curve.ecdh(ours, their_point) == peer.ecdh(theirs, peer.point(our_point)));
    EC_KEY_clear_flags(theirs.get(), EC_FLAG_COFACTOR_ECDH);
    CHECK(curve.ecdh_plain(ours, their_point) == peer.ecdh(theirs, peer.point(our_point)));

    for (const gfjit_sha hash :
         {GFJIT_SHA1, GFJIT_SHA224, GFJIT_SHA256, GFJIT_SHA384, GFJIT_SHA512}) {
      Octets message = random_octets(rng, hash == GFJIT_SHA1 ? 0 : rng() % 300);
      const Octets digest = digest_by_openssl(hash, message);
      const Octets raw = curve.sign(ours, hash, message);
      CHECK(OpenSslCurve::verify(peer.signature(raw), peer.key({}, our_point), digest));
      CHECK(curve.sign(ours, hash, digest, GFJIT_ECDSA_PREHASHED | GFJIT_ECDSA_DER) ==
            der_by_openssl(peer.signature(raw)));

      const OpenSslCurve::Signature signature = OpenSslCurve::sign(theirs, digest);
      CHECK(
          curve.verify(peer.bytes_of(signature), their_point, hash, digest, GFJIT_ECDSA_PREHASHED));
      CHECK(curve.verify(der_by_openssl(signature), their_point, hash, message, GFJIT_ECDSA_DER));
      CHECK_FALSE(curve.verify(peer.bytes_of(signature), our_point, hash, message));
      message.push_back(0);
      CHECK_FALSE(curve.verify(peer.bytes_of(signature), their_point, hash, message));
    }
  }
}

TEST_CASE("no change to a signature verifies, and only strict DER is read") {
  for (const std::string name : {"sect163k1", "sect571k1"}) {
    if (is_thinned && name != "sect163k1") continue;
    const Curve curve(name, estimating());
    const Octets key{0x77};
    const Octets point = curve.public_key(key);
    const auto verifies = [&](const Octets& signature, std::uint32_t flags) {
      return curve.verify(signature, point, GFJIT_SHA256, key, flags);
    };
    for (const std::uint32_t flags : {0U, GFJIT_ECDSA_DER}) {
      const Octets signature = curve.sign(key, GFJIT_SHA256, key, flags);
      REQUIRE(verifies(signature, flags));
      int accepted = 0;
      for (std::size_t i = 0; i < signature.size(); ++i) {
        for (const int change : {0x01, 0x80}) {
          Octets changed = signature;
          changed[i] ^= static_cast<std::uint8_t>(change);
          accepted += verifies(changed, flags);
        }
        const auto place = signature.begin() + static_cast<std::ptrdiff_t>(i);
        accepted += verifies({signature.begin(), place}, flags);
        Octets longer(signature.begin(), place + 1);
        longer.push_back(0);
        longer.insert(longer.end(), place + 1, signature.end());
        accepted += verifies(longer, flags);
      }
      CHECK(accepted == 0);
    }

    const auto cause_for = [&](const std::string& der) {
      CHECK_FALSE(verifies(from_hex(der), GFJIT_ECDSA_DER));
      return std::string(gfjit_error_message());
    };
    for (const char* der : {"3006020101020101", "300702020080020101"})
      CHECK(cause_for(der) == "the signature does not match the message and the key");
    for (const char* der : {"3006020100020101", "3006020101020100"})
      CHECK(cause_for(der) == "the signature's r or s is 0, or not below the group's order");
    // Padded, negative, empty, long in form, indefinite, with a third integer, and with only one.
    for (const char* der :
         {"300702020001020101", "3006020181020101", "30050200020101", "308106020101020101",
          "300702810101020101", "30800201010201010000", "3009020101020101020101", "3003020101"})
      CHECK(cause_for(der) == "the signature is not two integers in strict DER");
  }
}

TEST_CASE("a signature whose r or s is raised by n, or whose point is O, is refused") {
  const Curve curve("K-163", estimating(0));
  const OpenSslCurve peer("sect163k1");
  const Octets one{1};
  const Octets signature = curve.sign(one, GFJIT_SHA1, one);
  for (const std::ptrdiff_t start : {0, 21}) {
    const OpenSslCurve::Number half =
        OpenSslCurve::number({signature.begin() + start, signature.begin() + start + 21});
    BN_add(half.get(), half.get(), EC_GROUP_get0_order(peer.group()));
    Octets raised = signature;
    std::ranges::copy(OpenSslCurve::bytes_of(half.get(), 21), raised.begin() + start);
    CHECK_FALSE(curve.verify(raised, curve.public_key(one), GFJIT_SHA1, one));
  }
  // With e = r = s = 1 and Q = -G, the point is G - G.
  Octets minus_one = curve.order();
  --minus_one.back();
  CHECK_FALSE(curve.verify(from_hex("3006020101020101"), curve.public_key(minus_one), GFJIT_SHA1,
                           from_hex(at_width("1", 40)), GFJIT_ECDSA_DER | GFJIT_ECDSA_PREHASHED));
}

TEST_CASE("a bad key, hash or flag is refused with its cause") {
  const Curve curve("K-233", estimating(0));
  const Octets one{0, 0, 1};
  const Octets generator = curve.public_key(one);
  Octets too_long(40);
  too_long.front() = too_long.back() = 1;
  for (const Octets& key : {Octets{}, Octets(29), curve.order(), Octets(29, 0xff), too_long}) {
    const std::string cause = "15: the private key is 0, or not below the group's order";
    CHECK(refusal_of([&] { return curve.public_key(key); }) == cause);
    CHECK(refusal_of([&] { return curve.ecdh(key, generator); }) == cause);
    CHECK(refusal_of([&] { return curve.sign(key, GFJIT_SHA256, one); }) == cause);
  }
  too_long.front() = 0;
  CHECK(curve.public_key(too_long) == generator);
  const unsigned char with_zero[]{'a', 0, 'b'};  // NOLINT(modernize-avoid-c-arrays)
  CHECK(curve.sign(std::array{std::byte{1}}, GFJIT_SHA1, with_zero) ==
        curve.sign(gfjit_slice{"\1", 1}, GFJIT_SHA1, std::string_view("a\0b", 3)));
  static_assert(!std::is_convertible_v<const char*, Curve::ByteView> &&
                !std::is_convertible_v<decltype("text"), Curve::ByteView>);
  CHECK((curve.scalar_bytes() == 29 && curve.ecdh(one, generator).size() == 30));

  const Octets signature = curve.sign(one, GFJIT_SHA256, one);
  const Octets outside = curve.add(generator, from_hex("02" + at_width("0", 60)));
  for (const auto& [point, cause] :
       {std::pair(Octets{0}, "the public key is the point at infinity"),
        {outside, "the public key is not in the subgroup of prime order"}}) {
    CHECK(refusal_of([&, &bad = point] { return curve.ecdh(one, bad); }) ==
          std::string("14: ") + cause);
    CHECK_FALSE(curve.verify(signature, point, GFJIT_SHA256, one));
    CHECK(gfjit_error_message() == std::string(cause));
  }
  for (const std::uint32_t hash : {0U, 6U}) {
    CHECK(gfjit_ecdsa_verify(curve.get(), {}, {}, hash, {}, 0) == GFJIT_ERROR_ARGUMENT);
    CHECK(gfjit_error_message() == std::string("the hash is no gfjit_sha"));
  }
  CHECK(refusal_of([&] { return curve.verify(signature, generator, GFJIT_SHA256, one, 4); }) ==
        "1: a flag is unknown");
  CHECK(refusal_of([&] { return curve.sign(one, GFJIT_SHA256, one, GFJIT_ECDSA_PREHASHED); }) ==
        "1: a digest of that hash has 32 bytes, but this one has 3");
}

TEST_CASE("a new key is the first draw that is in range, and a bad source is an error") {
  const Curve curve("K-163", estimating(0));
  const auto key_from = [&](std::vector<int> fills) {
    const gfjit_random_fn source = [](void* bytes, std::size_t size, void* context) {
      auto& left = *static_cast<std::vector<int>*>(context);
      if (left.empty()) return 1;
      std::memset(bytes, left.front(), size);
      left.erase(left.begin());
      return 0;
    };
    return curve.generate_key(source, &fills);
  };
  CHECK(key_from({0xff, 0, 0x20, 0x40}) == Octets(21, 1));
  CHECK(refusal_of([&] { return key_from({0xff}); }) == "7: the source of randomness failed");
  CHECK(refusal_of([&] { return key_from(std::vector<int>(1000)); }) ==
        "7: the source of randomness gave no valid key");
  CHECK(curve.generate_key() != curve.generate_key());
}

}  // namespace
}  // namespace gfjit::test
