// Curves' names, points and DER signatures. OpenSSL judges the last two.
#include <array>
#include <gfjit/curve.hpp>

#include "curve/parameters.hpp"
#include "curve/protocol/der.hpp"
#include "fuzz/targets.hpp"
#include "support/openssl_curve.hpp"

namespace gfjit::fuzz {
namespace {

bool check_curve_name(std::string_view name) {
  if (const auto parsed = unless_refused([&] { return curve::parse_curve(name); })) {
    const int degree = parsed->modulus.degree();
    EXPECT(degree % 2 == 1 && !parsed->b.is_zero());
    EXPECT(parsed->a[0].degree() < degree && parsed->b.degree() < degree);
    const curve::Parameters again = curve::parse_curve(parsed->name);
    EXPECT(again.name == parsed->name && again.modulus == parsed->modulus);
    EXPECT(again.a == parsed->a && again.b == parsed->b);
    return true;
  }
  if (name.find('\0') != std::string_view::npos) return false;
  int decoy = 0;
  auto* made = reinterpret_cast<gfjit_curve*>(&decoy);
  EXPECT(!succeeded(
      gfjit_curve_init(&made, std::string(name).c_str(), 0),
      {GFJIT_ERROR_ARGUMENT, GFJIT_ERROR_SYNTAX, GFJIT_ERROR_DEGREE, GFJIT_ERROR_REDUCIBLE}));
  EXPECT(made == nullptr);
  return false;
}

struct CurveAndPeer {
  explicit CurveAndPeer(const std::string& name) : own(name, estimated_options()), peer(name) {}

  Curve own;
  test::OpenSslCurve peer;
};

// Their cofactors are 2 and 4.
const std::array<CurveAndPeer, 2>& keyed_curves() {
  static const std::array curves{CurveAndPeer("sect163r2"), CurveAndPeer("sect233k1")};
  return curves;
}

bool check_point(std::string_view input) {
  const auto& [own, peer] = take_choice(input, keyed_curves());
  const Bytes given(input.begin(), input.end());
  const Bytes untouched(GFJIT_CURVE_MAX_BYTES, 0xa5);
  Bytes out = untouched;
  std::size_t size = out.size();
  const bool is_point =
      succeeded(gfjit_point_convert(own.get(), out.data(), &size, Curve::ByteView(given), 0),
                {GFJIT_ERROR_POINT});
  const bool is_key =
      succeeded(gfjit_key_check(own.get(), Curve::ByteView(given)), {GFJIT_ERROR_POINT});

  const test::OpenSslCurve::Point expected = peer.point(given);
  EXPECT(is_point == (expected != nullptr));
  if (!is_point) {
    EXPECT(!is_key && out == untouched && size == out.size());
    return false;
  }
  out.resize(size);
  EXPECT(out == peer.bytes_of(expected.get()));
  EXPECT(own.convert(out, GFJIT_POINT_COMPRESSED) ==
         peer.bytes_of(expected.get(), POINT_CONVERSION_COMPRESSED));
  EXPECT(is_key == (size > 1 && own.multiply_var(own.order(), out) == Bytes{0}));
  return true;
}

// OpenSSL reads some BER too, and leaves it to its caller to compare with what it would write.
bool is_der_to_openssl(const Bytes& bytes) {
  const std::uint8_t* next = bytes.data();
  const test::OpenSslCurve::Signature signature(d2i_ECDSA_SIG(nullptr, &next, std::ssize(bytes)),
                                                ECDSA_SIG_free);
  if (!signature || i2d_ECDSA_SIG(signature.get(), nullptr) != std::ssize(bytes)) return false;
  Bytes written(bytes.size());
  std::uint8_t* end = written.data();
  i2d_ECDSA_SIG(signature.get(), &end);
  return written == bytes;
}

Bytes signature_by_7(const Curve& curve) {
  Bytes signature(GFJIT_CURVE_MAX_BYTES);
  std::size_t size = signature.size();
  EXPECT(gfjit_ecdsa_sign(curve.get(), signature.data(), &size, {"\7", 1}, GFJIT_SHA256, {"", 0},
                          GFJIT_ECDSA_DER) == GFJIT_OK);
  signature.resize(size);
  return signature;
}

bool check_der(std::string_view input) {
  const Bytes given(input.begin(), input.end());
  const std::optional<curve::NumberPair> numbers = curve::read_der(given);
  EXPECT(numbers.has_value() == is_der_to_openssl(given));
  if (numbers && numbers->first.size() <= 120 && numbers->second.size() <= 120) {
    Bytes written(given.size());
    EXPECT(curve::write_der(written.data(), *numbers) == given.size() && written == given);
  }
  // The other valid signatures are out of a fuzzer's reach.
  const Curve& curve = keyed_curves()[0].own;
  static const Bytes key = curve.public_key(Bytes{7});
  static const Bytes valid = signature_by_7(curve);
  EXPECT(succeeded(gfjit_ecdsa_verify(curve.get(), Curve::ByteView(given), Curve::ByteView(key),
                                      GFJIT_SHA256, {"", 0}, GFJIT_ECDSA_DER),
                   {GFJIT_ERROR_SIGNATURE}) == (given == valid));
  return numbers.has_value();
}

}  // namespace

Target curve_name_target() {
  return {check_curve_name,
          {"17,3,a=1,b=2f", "GLS254", "k-163", "x^7+x+1, A=0x0, B=7F", "sect163k1,a=1,b=1"},
          {",a=", ",b=", "0x", "sect", "r1", "B-", "233", "gf(2^", "p="},
          96};
}

Target point_target() {
  Texts seeds{text_of({0, 0})};
  for (std::size_t i = 0; i < keyed_curves().size(); ++i) {
    const Curve& curve = keyed_curves()[i].own;
    Bytes of_order_2(1 + gfjit_bytes(gfjit_curve_field(curve.get())));
    of_order_2[0] = 2;
    for (const Bytes& point : {curve.public_key(Bytes{7}), of_order_2}) {
      for (const auto form : {GFJIT_POINT_COMPRESSED, GFJIT_POINT_UNCOMPRESSED})
        seeds.push_back(with_choice(i, text_of(curve.convert(point, form))));
    }
  }
  return {check_point, seeds, {}, 80};
}

// The reader takes lengths of one byte only, which is all that an input of this size can hold.
Target der_target() {
  return {
      check_der,
      {text_of(signature_by_7(keyed_curves()[0].own)), text_of({0x30, 7, 2, 1, 0, 2, 2, 0, 0x80}),
       text_of({0x30, 0x81, 0x84, 2, 1, 1, 2, 0x7f}) + std::string(0x7f, '\1')},
      {"\x02\x01", "\x02\x81", "\x30\x81", "\x30\x82", "\x30\x80"},
      258};
}

}  // namespace gfjit::fuzz
