// Verifies an ECDSA signature with SHA-256 that the openssl command made:
//
//   openssl ecparam -name sect283k1 -genkey -noout -out key.pem
//   openssl ec -in key.pem -pubout -out public.pem
//   openssl dgst -sha256 -sign key.pem -out letter.sig letter.txt
//   verify public.pem letter.sig letter.txt
#include <fstream>
#include <gfjit/curve.hpp>
#include <iostream>
#include <iterator>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

std::string read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

// A file that is not PEM is taken to be DER already.
std::string der_of(const std::string& file) {
  constexpr std::string_view header = "-----BEGIN PUBLIC KEY-----";
  constexpr std::string_view base64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::size_t start = file.find(header);
  if (start == std::string::npos) return file;
  std::string der;
  std::size_t pending = 0;
  int bits = 0;
  for (std::size_t i = start + header.size(); i < file.size() && file[i] != '-'; ++i) {
    const std::size_t digit = base64.find(file[i]);
    if (digit == std::string_view::npos) continue;
    pending = pending << 6 | digit;
    bits += 6;
    if (bits < 8) continue;
    bits -= 8;
    der += static_cast<char>(pending >> bits);
  }
  return der;
}

struct PublicKey {
  std::string curve;
  std::string point;
};

// In RFC 5480, the curve's identifier 1.3.132.0.N comes right before a string of bits with the
// point.
PublicKey parse_key(const std::string& der) {
  const std::map<char, std::string> curves{{1, "sect163k1"},  {3, "sect239k1"},  {15, "sect163r2"},
                                           {16, "sect283k1"}, {17, "sect283r1"}, {24, "sect193r1"},
                                           {26, "sect233k1"}, {27, "sect233r1"}, {36, "sect409k1"},
                                           {37, "sect409r1"}, {38, "sect571k1"}, {39, "sect571r1"}};
  constexpr std::string_view identifier("\x06\x05\x2b\x81\x04\x00", 6);
  const std::size_t found = der.find(identifier);
  const std::string rest = found == std::string::npos ? "" : der.substr(found + identifier.size());
  if (rest.size() < 5 || curves.count(rest[0]) == 0 || rest[1] != '\x03')
    throw std::runtime_error("the key is no public key on a named binary curve");
  // After N come the tag, a length of one or two bytes, and the number of unused bits.
  return {curves.at(rest[0]), rest.substr(rest[2] == '\x81' ? 5 : 4)};
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: verify PUBLIC_KEY SIGNATURE FILE\n";
    return 2;
  }
  try {
    const PublicKey key = parse_key(der_of(read_file(argv[1])));
    // One signature does not repay tables, or timing the host.
    gfjit_options options = GFJIT_OPTIONS_INIT;
    options.effort = GFJIT_EFFORT_ESTIMATE;
    options.budget_bytes = 0;
    const gfjit::Curve curve(key.curve, options);
    if (curve.verify(read_file(argv[2]), key.point, GFJIT_SHA256, read_file(argv[3]),
                     GFJIT_ECDSA_DER)) {
      std::cout << "valid\n";
      return 0;
    }
    std::cout << "invalid: " << gfjit_error_message() << "\n";
  } catch (const std::exception& error) {
    std::cerr << "verify: " << error.what() << "\n";
  }
  return 1;
}
