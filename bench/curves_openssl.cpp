// OpenSSL's inputs are parsed beforehand, and it validates no key, so it does less than gfjit.
#include <memory>

#include "bench/curves.hpp"
#include "tests/support/openssl_curve.hpp"
// After the header that allows its calls.
#include <openssl/sha.h>

namespace gfjit::bench {
namespace {

using test::OpenSslCurve;

struct OpenSslState {
  struct Parsed {
    OpenSslCurve::Number k;
    OpenSslCurve::Number l;
    OpenSslCurve::Point point;
    OpenSslCurve::Key private_key;
    OpenSslCurve::Key public_key;
    OpenSslCurve::Signature signature;
  };

  OpenSslCurve curve;
  std::vector<Parsed> inputs = {};
  OpenSslCurve::Point product = curve.point();
  OpenSslCurve::Signature signature = {};
  Curve::Bytes bytes = {};
};

Curve::Bytes sha256_of(const Curve::Bytes& message) {
  Curve::Bytes digest(SHA256_DIGEST_LENGTH);
  SHA256(message.data(), message.size(), digest.data());
  return digest;
}

}  // namespace

CurveOperations openssl_operations(const std::string& curve,
                                   const std::vector<CurveInputs>& inputs) {
  const auto state = std::make_shared<OpenSslState>(OpenSslState{OpenSslCurve(curve)});
  for (const CurveInputs& in : inputs) {
    const OpenSslCurve& of = state->curve;
    state->inputs.push_back({OpenSslCurve::number(in.k), OpenSslCurve::number(in.l),
                             of.point(in.point), of.key(in.k, {}), of.key({}, in.point),
                             of.signature(in.signature)});
  }
  const auto product = [state] { return state->curve.bytes_of(state->product.get()); };
  const auto bytes = [state] { return state->bytes; };
  const CurveOperation any_point{
      [state](std::size_t i) {
        state->curve.multiply(state->product, nullptr, state->inputs[i].k, state->inputs[i].point);
      },
      product};
  const CurveOperation generator{[state](std::size_t i) {
                                   state->curve.multiply(state->product, state->inputs[i].k,
                                                         nullptr, nullptr);
                                 },
                                 product};
  const auto both = [state](std::size_t i) {
    const OpenSslState::Parsed& in = state->inputs[i];
    state->curve.multiply(state->product, in.k, in.l, in.point);
  };
  const auto verify = [state, &inputs](std::size_t i) {
    const OpenSslState::Parsed& in = state->inputs[i];
    state->bytes = {
        OpenSslCurve::verify(in.signature, in.public_key, sha256_of(inputs[i].message))};
  };
  const auto ecdh = [state](std::size_t i) {
    state->bytes = state->curve.ecdh(state->inputs[i].private_key, state->inputs[i].point);
  };
  const auto sign = [state, &inputs](std::size_t i) {
    state->signature =
        OpenSslCurve::sign(state->inputs[i].private_key, sha256_of(inputs[i].message));
  };
  return {{any_point,
           generator,
           {both, product},
           {verify, bytes},
           {ecdh, bytes},
           {sign, [state] { return state->curve.bytes_of(state->signature); }},
           any_point,
           generator}};
}

}  // namespace gfjit::bench
