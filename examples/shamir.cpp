// Splits a file into N shares, so that any K recover it and fewer reveal only its length.
//
//   shamir split FILE K N        writes FILE.share1 to FILE.shareN
//   shamir join OUTPUT SHARE...
//
// Each byte of the secret is the constant term of a random polynomial over GF(2^8), and share x
// holds the values at x. The secret is a random key, the file, and the file's checksum under that
// key, which shows whether a share was damaged. It never overwrites a file.
#include <sys/random.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <deque>
#include <filesystem>
#include <gfjit/element.hpp>
#include <string>
#include <system_error>
#include <vector>

namespace {

using gfjit::Element;
using gfjit::Span;
using Bytes = std::vector<std::uint8_t>;

constexpr std::size_t block_bytes = 1 << 16;
constexpr std::size_t key_bytes = 16;

// The start of a share.
struct Header {
  std::array<char, 13> name{"gfjit shamir"};
  std::uint8_t version = 1;
  std::uint8_t threshold = 0;
  std::uint8_t x = 0;
  std::array<std::uint8_t, 16> split{};  // random, and the same in all shares of one split
};

gfjit_options for_secrets() {
  gfjit_options options = GFJIT_OPTIONS_INIT;
  options.constant_time = 1;
  options.budget_bytes = 0;
  options.effort = GFJIT_EFFORT_ESTIMATE;
  return options;
}

void fill_randomly(std::uint8_t* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = getrandom(bytes + done, size - done, 0);
    if (count < 0 && errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "getrandom");
    done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
}

// A new file is removed again unless it is kept.
class File {
 public:
  File(std::string name, bool is_new)
      : path(std::move(name)),
        file_(std::fopen(path.c_str(), is_new ? "wbx" : "rb")),
        is_draft_(is_new) {
    require(file_ != nullptr);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    std::fclose(file_);
    if (is_draft_) std::remove(path.c_str());
  }

  // Fewer only at the end.
  Bytes read(std::size_t size) {
    Bytes bytes(size);
    bytes.resize(std::fread(bytes.data(), 1, size, file_));
    require(std::ferror(file_) == 0);
    return bytes;
  }
  void write(const void* bytes, std::size_t size) {
    require(std::fwrite(bytes, 1, size, file_) == size && std::fflush(file_) == 0);
  }
  void keep() { is_draft_ = false; }

  const std::string path;

 private:
  void require(bool has_worked) const {
    if (!has_worked) throw std::system_error(errno, std::generic_category(), path);
  }

  std::FILE* file_;
  bool is_draft_;
};

// A polynomial in the key over GF(2^128), whose coefficients are each block's length and contents.
class Checksum {
 public:
  explicit Checksum(const Bytes& key) {
    const Element base =
        Element::from_bytes(field_, key.data(), key.size(), GFJIT_ORDER_LITTLE_ENDIAN);
    for (std::size_t i = 0; i < powers_.size(); ++i) powers_.set(i, step_ *= base);
    step_ *= base;
  }

  void add(const Bytes& block) {
    std::vector<std::uint64_t> words(power_words_.size());
    for (std::size_t i = 0; i < block.size(); ++i)
      words[i / 8] |= std::uint64_t{block[i]} << i % 8 * 8;
    sum_ = (sum_ + Element(field_, block.size())) * step_ + powers_.dot(Span(field_, words));
  }
  [[nodiscard]] Bytes bytes() const { return sum_.to_bytes(GFJIT_ORDER_LITTLE_ENDIAN); }

 private:
  gfjit::Field field_{"ghash", for_secrets()};
  std::vector<std::uint64_t> power_words_ = std::vector<std::uint64_t>(block_bytes / 8);
  Span<std::uint64_t> powers_{field_, power_words_};
  Element step_{field_, 1};
  Element sum_{field_};
};

void split(const std::string& path, std::uint8_t threshold, std::uint8_t count) {
  if (threshold < 2 || threshold > count) throw std::runtime_error("K must be from 2 to N");
  const gfjit::Field field("aes", for_secrets());
  File input(path, false);
  Header header;
  header.threshold = threshold;
  fill_randomly(header.split.data(), header.split.size());
  std::deque<File> shares;
  while (header.x < count) {
    ++header.x;
    shares.emplace_back(path + ".share" + std::to_string(header.x), true)
        .write(&header, sizeof header);
  }

  const auto share_out = [&](const Bytes& secret) {
    std::vector<Bytes> coefficients(threshold, secret);  // the highest first
    for (std::size_t i = 0; i + 1 < threshold; ++i)
      fill_randomly(coefficients[i].data(), secret.size());
    for (std::size_t x = 1; x <= count; ++x) {
      Bytes bytes(secret.size());
      const Span values(field, bytes);
      for (const Bytes& coefficient : coefficients)
        values.multiply_add(values, Element(field, x), Span(field, coefficient));
      shares[x - 1].write(bytes.data(), bytes.size());
    }
  };
  Bytes key(key_bytes);
  fill_randomly(key.data(), key.size());
  share_out(key);
  Checksum checksum(key);
  for (Bytes block; !(block = input.read(block_bytes)).empty(); checksum.add(block))
    share_out(block);
  share_out(checksum.bytes());
  for (File& share : shares) share.keep();
}

Header read_header(File& share) {
  Header header;
  const Bytes bytes = share.read(sizeof header);
  if (bytes.size() == sizeof header)
    std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
  if (header.x == 0 || header.name != Header().name)
    throw std::runtime_error(share.path + " is not a share");
  if (header.version != Header().version)
    throw std::runtime_error(share.path + " has an unknown version");
  return header;
}

void join(const std::string& path, const std::vector<std::string>& share_paths) {
  const gfjit::Field field("aes", for_secrets());
  std::deque<File> shares;
  std::vector<Element> xs;
  Header first;
  std::uintmax_t size = 0;
  for (const std::string& share_path : share_paths) {
    const Header header = read_header(shares.emplace_back(share_path, false));
    if (xs.empty()) {
      first = header;
      size = std::filesystem::file_size(share_path);
    }
    if (header.split != first.split)
      throw std::runtime_error(share_path + " is from another split");
    if (std::filesystem::file_size(share_path) != size || size < sizeof header + 2 * key_bytes)
      throw std::runtime_error(share_path + " or " + share_paths[0] + " has the wrong length");
    if (std::count(xs.begin(), xs.end(), Element(field, header.x)) != 0)
      throw std::runtime_error(share_path + " repeats an earlier share");
    xs.emplace_back(field, header.x);
  }
  if (xs.size() < first.threshold)
    throw std::runtime_error("it takes " + std::to_string(first.threshold) + " shares");

  // Lagrange's weights for the value at 0.
  std::vector<Element> weights(xs.size(), Element(field, 1));
  for (std::size_t i = 0; i < xs.size(); ++i) {
    for (const Element& x : xs) {
      if (x != xs[i]) weights[i] *= x / (x - xs[i]);
    }
  }
  const auto recover = [&](std::size_t length) {
    Bytes bytes(length);
    const Span secret(field, bytes);
    for (std::size_t i = 0; i < xs.size(); ++i) {
      const Bytes values = shares[i].read(length);
      secret.multiply_add(Span(field, values), weights[i], secret);
    }
    return bytes;
  };
  File output(path, true);
  Checksum checksum(recover(key_bytes));
  for (std::uintmax_t left = size - sizeof first - 2 * key_bytes; left > 0;) {
    const Bytes block =
        recover(static_cast<std::size_t>(std::min<std::uintmax_t>(left, block_bytes)));
    checksum.add(block);
    output.write(block.data(), block.size());
    left -= block.size();
  }
  if (recover(key_bytes) != checksum.bytes()) throw std::runtime_error("a share is damaged");
  output.keep();
}

std::uint8_t parse_count(const std::string& text) {
  std::uint8_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || *end != '\0')
    throw std::runtime_error("'" + text + "' is not a number up to 255");
  return count;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  umask(S_IRWXG | S_IRWXO);
  if (words.size() == 5 && words[1] == "split") {
    split(words[2], parse_count(words[3]), parse_count(words[4]));
  } else if (words.size() >= 4 && words[1] == "join") {
    join(words[2], {words.begin() + 3, words.end()});
  } else {
    std::fputs("usage: shamir split FILE K N\n       shamir join OUTPUT SHARE...\n", stderr);
    return 2;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "shamir: %s\n", error.what());
  return 1;
}
