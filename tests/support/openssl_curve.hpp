// A standard curve in OpenSSL, on the same bytes as gfjit's calls. Link peers::openssl.
#pragma once

// EC_KEY is the shortest way to its arithmetic, and spares a benchmark the providers' overhead.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/ec.h>
#include <openssl/ecdh.h>
#include <openssl/ecdsa.h>
#include <openssl/objects.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace gfjit::test {

class OpenSslCurve {
 public:
  using Bytes = std::vector<std::uint8_t>;
  using Number = std::shared_ptr<BIGNUM>;
  using Point = std::shared_ptr<EC_POINT>;
  using Key = std::shared_ptr<EC_KEY>;
  using Signature = std::shared_ptr<ECDSA_SIG>;

  explicit OpenSslCurve(const std::string& sec_name)
      : group_(EC_GROUP_new_by_curve_name(OBJ_sn2nid(sec_name.c_str())), EC_GROUP_free) {
    expect(group_ != nullptr);
  }

  static void expect(bool holds) {
    if (!holds) throw std::runtime_error("a call of OpenSSL failed");
  }
  static Number number(const Bytes& bytes) {
    return {BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), nullptr), BN_free};
  }
  static Bytes bytes_of(const BIGNUM* number, int size) {
    Bytes bytes(static_cast<std::size_t>(size));
    expect(BN_bn2binpad(number, bytes.data(), size) == size);
    return bytes;
  }

  [[nodiscard]] const EC_GROUP* group() const { return group_.get(); }
  [[nodiscard]] BN_CTX* context() const { return context_.get(); }
  [[nodiscard]] int scalar_bytes() const { return BN_num_bytes(EC_GROUP_get0_order(group())); }
  [[nodiscard]] Bytes order() const {
    return bytes_of(EC_GROUP_get0_order(group()), scalar_bytes());
  }

  // Null if the bytes are no point on the curve.
  [[nodiscard]] Point point(const Bytes& bytes = {0}) const {
    Point made(EC_POINT_new(group()), EC_POINT_free);
    return EC_POINT_oct2point(group(), made.get(), bytes.data(), bytes.size(), context()) == 1
               ? made
               : nullptr;
  }
  [[nodiscard]] Bytes bytes_of(const EC_POINT* point,
                               point_conversion_form_t form = POINT_CONVERSION_UNCOMPRESSED) const {
    Bytes bytes(200);
    bytes.resize(EC_POINT_point2oct(group(), point, form, bytes.data(), bytes.size(), context()));
    return bytes;
  }

  [[nodiscard]] Bytes add(const Bytes& p, const Bytes& q) const {
    const Point sum = point(p);
    expect(EC_POINT_add(group(), sum.get(), sum.get(), point(q).get(), context()) == 1);
    return bytes_of(sum.get());
  }
  // product = kG + lQ, where either number may be null.
  void multiply(const Point& product, const Number& k, const Number& l, const Point& q) const {
    expect(EC_POINT_mul(group(), product.get(), k.get(), q.get(), l.get(), context()) == 1);
  }

  // Either half may be empty.
  [[nodiscard]] Key key(const Bytes& private_key, const Bytes& public_key) const {
    Key made(EC_KEY_new(), EC_KEY_free);
    expect(EC_KEY_set_group(made.get(), group()) == 1);
    EC_KEY_set_flags(made.get(), EC_FLAG_COFACTOR_ECDH);
    expect(private_key.empty() ||
           EC_KEY_set_private_key(made.get(), number(private_key).get()) == 1);
    expect(public_key.empty() || EC_KEY_set_public_key(made.get(), point(public_key).get()) == 1);
    return made;
  }
  [[nodiscard]] Bytes ecdh(const Key& own, const Point& other) const {
    Bytes secret(static_cast<std::size_t>(EC_GROUP_get_degree(group()) + 7) / 8);
    expect(ECDH_compute_key(secret.data(), secret.size(), other.get(), own.get(), nullptr) > 0);
    return secret;
  }

  static Signature sign(const Key& key, const Bytes& digest) {
    return {ECDSA_do_sign(digest.data(), static_cast<int>(digest.size()), key.get()),
            ECDSA_SIG_free};
  }
  static bool verify(const Signature& signature, const Key& key, const Bytes& digest) {
    return ECDSA_do_verify(digest.data(), static_cast<int>(digest.size()), signature.get(),
                           key.get()) == 1;
  }
  // From and to r and s, side by side.
  [[nodiscard]] Signature signature(const Bytes& raw) const {
    Signature made(ECDSA_SIG_new(), ECDSA_SIG_free);
    const int size = scalar_bytes();
    expect(ECDSA_SIG_set0(made.get(), BN_bin2bn(raw.data(), size, nullptr),
                          BN_bin2bn(raw.data() + size, size, nullptr)) == 1);
    return made;
  }
  [[nodiscard]] Bytes bytes_of(const Signature& signature) const {
    Bytes raw = bytes_of(ECDSA_SIG_get0_r(signature.get()), scalar_bytes());
    for (const std::uint8_t byte : bytes_of(ECDSA_SIG_get0_s(signature.get()), scalar_bytes()))
      raw.push_back(byte);
    return raw;
  }

 private:
  std::shared_ptr<EC_GROUP> group_;
  std::shared_ptr<BN_CTX> context_{BN_CTX_new(), BN_CTX_free};
};

}  // namespace gfjit::test
