// Splits a file into K shards of data and P of parity, so that any K of them repair it.
//
//   shards split FILE K P          writes FILE.shard0, FILE.shard1 and so on
//   shards repair OUTPUT SHARD...
//
// It is a Reed-Solomon code with the field and the Cauchy matrix of ISA-L, so the parity is the
// same. It never overwrites a file.
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <gfjit/formula.hpp>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "files.hpp"
#include "format.hpp"

namespace shards {
namespace {

using gfjit::Formula;

constexpr std::size_t most_shards = 256;

// The rows of the code's matrix for these shards: the identity, and below it 1/(i + j).
Words rows_for(const gfjit::Field& field, const std::vector<std::size_t>& shards, std::size_t k) {
  Words entries;
  for (const std::size_t i : shards) {
    for (std::size_t j = 0; j < k; ++j)
      entries.push_back(i < k ? i == j : *Element(field, i ^ j).inverse().data());
  }
  return entries;
}

// A block for each input of a matrix, and then one for each output.
class Blocks {
 public:
  Blocks(const gfjit::Field& field, const Words& entries, std::size_t columns)
      : field_(field),
        columns_(columns),
        product_(Formula::matrix(Span(field, entries), entries.size() / columns, columns, 8)),
        blocks_(columns + entries.size() / columns) {}

  // Zeroes the blocks for the next part of a payload, and gives their size.
  std::size_t start(std::uint64_t bytes_left) {
    const std::size_t size = std::min<std::uint64_t>(bytes_left, block_bytes);
    for (Words& block : blocks_) block.assign(size / 8, 0);
    return size;
  }
  Words& operator[](std::size_t index) { return blocks_[index]; }
  void multiply() {
    std::vector<Span<std::uint8_t>> spans;
    spans.reserve(blocks_.size());
    for (Words& block : blocks_)
      spans.emplace_back(field_, reinterpret_cast<std::uint8_t*>(block.data()), 8 * block.size());
    const auto outputs = spans.begin() + static_cast<std::ptrdiff_t>(columns_);
    product_({outputs, spans.end()}, {spans.begin(), outputs});
  }

 private:
  gfjit::FieldView field_;
  std::size_t columns_;
  Formula product_;
  std::vector<Words> blocks_;
};

void split(const std::string& path, std::uint8_t k, std::uint8_t p) {
  Header header;
  header.k = k;
  header.p = p;
  if (header.shards() > most_shards) throw std::runtime_error("K + P must be at most 256");
  const File input(path);
  const auto last_written = std::filesystem::last_write_time(path);
  header.file_bytes = input.size();
  std::deque<Draft> shards;
  while (shards.size() < header.shards())
    shards.emplace_back(path + ".shard" + std::to_string(shards.size()));

  const gfjit::Field field("0x11d", untimed());
  std::vector<std::size_t> parity(p);
  std::iota(parity.begin(), parity.end(), k);
  Blocks blocks(field, rows_for(field, parity, k), k);

  const Checksum checksum;
  Words sums(shards.size());
  const std::uint64_t length = header.payload_bytes();
  for (std::uint64_t done = 0; done < length; done += block_bytes) {
    const std::size_t size = blocks.start(length - done);
    for (std::size_t i = 0; i < k; ++i) {
      const std::uint64_t offset = i * length + done;
      input.read(blocks[i].data(), header.unpadded(offset, size), offset);
      header.file_checksum ^= checksum.of(blocks[i], offset);
    }
    blocks.multiply();
    for (std::size_t i = 0; i < shards.size(); ++i) {
      shards[i].write(blocks[i].data(), size, sizeof header + done);
      sums[i] ^= checksum.of(blocks[i], sizeof header + done);
    }
  }
  if (!input.ends_at(header.file_bytes) || std::filesystem::last_write_time(path) != last_written)
    throw std::runtime_error(path + " changed while it was in use");

  for (std::size_t i = 0; i < shards.size(); ++i) {
    header.index = static_cast<std::uint8_t>(i);
    header.checksum = sums[i] ^ checksum.of(header);
    shards[i].write(&header, sizeof header, 0);
  }
  for (Draft& shard : shards) shard.publish();
  shards.front().sync_folder();
  for (Draft& shard : shards) shard.keep();
}

// At least K sound shards of one split.
struct Survivors {
  Survivors(const std::vector<std::string>& paths, const Checksum& checksum) {
    for (const std::string& path : paths) add(path, checksum);
    if (files.empty()) throw std::runtime_error("there is no sound shard");
    std::string lost;
    for (std::size_t i = 0; i < header.shards(); ++i) {
      if (files.count(i) == 0) lost += " " + std::to_string(i);
    }
    if (!lost.empty()) std::fprintf(stderr, "shards: missing or unusable:%s\n", lost.c_str());
    if (files.size() < header.k) {
      throw std::runtime_error("it takes " + std::to_string(header.k) + " sound shards, and has " +
                               std::to_string(files.size()));
    }
  }

  void add(const std::string& path, const Checksum& checksum) {
    std::unique_ptr<File> file;
    Header found;
    try {
      file = std::make_unique<File>(path);
      found = checked_header(*file, checksum);
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "shards: %s\n", error.what());
      return;
    }
    // To go on would be to guess which file is wanted.
    if (!files.empty() && !found.has_split_of(header)) {
      throw std::runtime_error(path + " and " + files.begin()->second->path +
                               " are from different splits");
    }
    header = found;
    if (!files.emplace(found.index, std::move(file)).second)
      std::fprintf(stderr, "shards: %s repeats shard %d\n", path.c_str(), found.index);
  }

  Header header;
  std::map<std::size_t, std::unique_ptr<File>> files;  // by index
};

void repair(const std::string& path, const std::vector<std::string>& shard_paths) {
  Draft output(path);
  const Checksum checksum;
  const Survivors survivors(shard_paths, checksum);
  const Header& header = survivors.header;
  const std::size_t k = header.k;

  // Shards of data come first, and their rows of the inverse cost no product.
  std::vector<std::size_t> chosen;
  for (auto shard = survivors.files.begin(); chosen.size() < k; ++shard)
    chosen.push_back(shard->first);
  const gfjit::Field field("0x11d", untimed());
  Words entries = rows_for(field, chosen, k);
  gfjit::invert_matrix(Span(field, entries), Span(field, entries), k);
  Blocks blocks(field, entries, k);

  std::uint64_t sum = 0;
  const std::uint64_t length = header.payload_bytes();
  for (std::uint64_t done = 0; done < length; done += block_bytes) {
    const std::size_t size = blocks.start(length - done);
    for (std::size_t i = 0; i < k; ++i)
      survivors.files.at(chosen[i])->read(blocks[i].data(), size, sizeof header + done);
    blocks.multiply();
    for (std::size_t i = 0; i < k; ++i) {
      const std::uint64_t offset = i * length + done;
      output.write(blocks[k + i].data(), header.unpadded(offset, size), offset);
      sum ^= checksum.of(blocks[k + i], offset);
    }
  }
  if (sum != header.file_checksum)
    throw std::runtime_error("the repaired file does not match its checksum");
  output.publish();
  output.sync_folder();
  output.keep();
}

std::uint8_t parse_count(const std::string& text) {
  std::uint8_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || *end != '\0' || count == 0)
    throw std::runtime_error("'" + text + "' is not a number from 1 to 255");
  return count;
}

}  // namespace
}  // namespace shards

int main(int argc, char** argv) try {
  using namespace shards;
  const std::vector<std::string> words(argv, argv + argc);
  if (words.size() == 5 && words[1] == "split") {
    split(words[2], parse_count(words[3]), parse_count(words[4]));
  } else if (words.size() >= 4 && words[1] == "repair") {
    repair(words[2], {words.begin() + 3, words.end()});
  } else {
    std::fputs("usage: shards split FILE K P\n       shards repair OUTPUT SHARD...\n", stderr);
    return 2;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "shards: %s\n", error.what());
  return 1;
}
