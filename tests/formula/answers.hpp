// Known answers for a formula's kernel, and a check of one call against them.
#pragma once

#include <gfjit/formula.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace gfjit::test {

// An operand's element in each row. A uniform repeats its own, and a sum has its terms.
struct Column {
  [[nodiscard]] bool is_array() const {
    return kind == GFJIT_OPERAND_IN || kind == GFJIT_OPERAND_OUT;
  }
  [[nodiscard]] std::span<const std::uint64_t> at(std::size_t row) const {
    return std::span(values).subspan(row * digits, digits);
  }

  std::string name;
  gfjit_operand_kind kind = GFJIT_OPERAND_IN;
  std::size_t digits = 1;  // integers in an element
  bool is_base = false;
  std::vector<std::uint64_t> values = {};
};

// The reference is slow, so a long call repeats a few rows in a random order.
struct Answers {
  [[nodiscard]] std::vector<std::size_t> any_rows(std::size_t count, std::mt19937_64& rng) const {
    std::vector<std::size_t> chosen(count);
    for (std::size_t& row : chosen) row = rng() % rows;
    return chosen;
  }

  std::uint64_t p = 2;
  std::size_t rows = 0;
  std::vector<Column> inputs = {};
  std::vector<Column> outputs = {};
};

// The input whose array an output takes, by their indices.
using Aliases = std::map<std::size_t, std::size_t>;

inline Aliases any_aliases(const Answers& answers, std::mt19937_64& rng) {
  Aliases aliases;
  std::vector<bool> is_taken(answers.inputs.size());
  for (std::size_t out = 0; out < answers.outputs.size() && !is_taken.empty(); ++out) {
    const std::size_t in = rng() % is_taken.size();
    const Column& input = answers.inputs[in];
    if (is_taken[in] || input.is_base || !input.is_array() || !answers.outputs[out].is_array())
      continue;
    is_taken[in] = true;
    aliases[out] = in;
  }
  return aliases;
}

// Room for one operand between inaccessible pages, with a copy of what it and its margins should
// hold.
class FencedRoom {
 public:
  FencedRoom() = default;
  FencedRoom(const FencedRoom&) = delete;
  FencedRoom& operator=(const FencedRoom&) = delete;
  ~FencedRoom() { release(); }

  // The operand touches either fence, or lies at any multiple of `alignment`.
  void place(std::size_t bytes, std::size_t alignment, std::mt19937_64& rng) {
    if (size_ < bytes + 2 * margin) grow(bytes + 2 * margin);
    const std::uint64_t choice = rng() % 4;
    const std::size_t offset = choice == 0   ? 0
                               : choice == 1 ? rng() % margin / alignment * alignment
                                             : size_ - bytes;
    data = start_ + offset;
    window_ = data - std::min(offset, margin);
    expected_.assign(std::min(offset, margin) + std::min(bytes + margin, size_ - offset), junk);
    std::memset(window_, junk, expected_.size());
  }
  void expect(const std::uint8_t* address, const std::vector<std::uint8_t>& bytes) {
    std::ranges::copy(bytes, expected_.begin() + (address - window_));
  }
  void store(std::uint8_t* address, const std::vector<std::uint8_t>& bytes) {
    std::ranges::copy(bytes, address);
    expect(address, bytes);
  }
  // Empty if there is none.
  [[nodiscard]] std::string first_fault() const {
    if (std::memcmp(window_, expected_.data(), expected_.size()) == 0) return "";
    const auto [wanted, found] = std::mismatch(expected_.begin(), expected_.end(), window_);
    return "byte " + std::to_string(found - data) + " is " + std::to_string(*found) + ", not " +
           std::to_string(*wanted);
  }

  std::uint8_t* data = nullptr;

 private:
  static constexpr std::size_t margin = 128;
  static constexpr std::uint8_t junk = 0xa5;

  void release() {
    if (start_ != nullptr) munmap(start_ - page_, size_ + 2 * page_);
  }
  void grow(std::size_t bytes) {
    release();
    size_ = (bytes + page_ - 1) / page_ * page_;
    void* const mapping =
        mmap(nullptr, size_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    start_ = mapping == MAP_FAILED ? nullptr : static_cast<std::uint8_t*>(mapping) + page_;
    if (start_ == nullptr || mprotect(start_, size_, PROT_READ | PROT_WRITE) != 0)
      throw std::runtime_error("cannot map room for an operand");
  }

  std::size_t page_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::uint8_t* start_ = nullptr;
  std::size_t size_ = 0;
  std::uint8_t* window_ = nullptr;
  std::vector<std::uint8_t> expected_;
};

inline constexpr const char* no_fault = "";

// Calls a kernel with its operands in awkward places. It keeps its pages from call to call.
class CallChecker {
 public:
  using Kernel = std::function<void(void* const*, const void* const*, std::size_t)>;

  CallChecker(const Answers& answers, std::mt19937_64& rng)
      : answers_(answers), rng_(rng), rooms_(answers.inputs.size() + answers.outputs.size()) {}

  // Says which operand the call left wrong, or else gives no_fault.
  std::string fault_of(const Kernel& kernel, std::uint32_t bits, std::vector<std::size_t> rows,
                       const Aliases& aliases = {}) {
    digit_bytes_ = bits / 8;
    rows_ = std::move(rows);
    places_.assign(rooms_.size(), {});
    const std::size_t first_output = answers_.inputs.size();
    for (std::size_t i = 0; i < rooms_.size(); ++i) {
      const std::size_t elements = column(i).is_array() ? rows_.size() : 1;
      rooms_[i].place(elements * element_bytes(i), digit_bytes_, rng_);
      places_[i] = {&rooms_[i], rooms_[i].data};
    }
    for (const auto& [out, in] : aliases) places_[first_output + out] = places_[in];

    for_each(GFJIT_OPERAND_IN, [&](std::size_t i) { places_[i].store(packed(i, rows_)); });
    const bool hides_scalars = !rows_.empty() && rng_() % 2 == 0;
    if (hides_scalars) hide_uniforms();
    for_each(GFJIT_OPERAND_UNIFORM, [&](std::size_t i) { places_[i].store(packed(i, {0})); });
    if (hides_scalars) hide_sums();
    for_each(GFJIT_OPERAND_OUT, [&](std::size_t i) { places_[i].expect(packed(i, rows_)); });
    for_each(GFJIT_OPERAND_SUM, [&](std::size_t i) { places_[i].expect(packed_total(i)); });

    std::vector<void*> addresses(places_.size());
    for (std::size_t i = 0; i < places_.size(); ++i) {
      if (!rows_.empty() || column(i).kind == GFJIT_OPERAND_SUM) addresses[i] = places_[i].address;
    }
    kernel(addresses.data() + first_output, addresses.data(), rows_.size());
    for (std::size_t i = 0; i < rooms_.size(); ++i) {
      const std::string fault = rooms_[i].first_fault();
      if (!fault.empty()) return "in the room of " + column(i).name + ", " + fault + guests_of(i);
    }
    return no_fault;
  }

 private:
  using Bytes = std::vector<std::uint8_t>;

  struct Place {
    void store(const Bytes& bytes) const { room->store(address, bytes); }
    void expect(const Bytes& bytes) const { room->expect(address, bytes); }

    FencedRoom* room = nullptr;
    std::uint8_t* address = nullptr;
  };

  // Operands are numbered through the inputs and then the outputs.
  [[nodiscard]] const Column& column(std::size_t i) const {
    const std::size_t inputs = answers_.inputs.size();
    return i < inputs ? answers_.inputs[i] : answers_.outputs[i - inputs];
  }
  [[nodiscard]] std::size_t element_bytes(std::size_t i) const {
    return column(i).digits * digit_bytes_;
  }
  void for_each(gfjit_operand_kind kind, const std::function<void(std::size_t)>& visit) const {
    for (std::size_t i = 0; i < rooms_.size(); ++i) {
      if (column(i).kind == kind) visit(i);
    }
  }

  std::uint8_t* pack(std::uint8_t* next, std::span<const std::uint64_t> digits) const {
    for (const std::uint64_t digit : digits) {
      for (std::size_t i = 0; i < digit_bytes_; ++i)
        *next++ = static_cast<std::uint8_t>(digit >> 8 * i);
    }
    return next;
  }
  [[nodiscard]] Bytes packed(std::size_t i, const std::vector<std::size_t>& rows) const {
    Bytes bytes(rows.size() * element_bytes(i));
    const Column& source = column(i);
    for (std::uint8_t* next = bytes.data(); const std::size_t row : rows)
      next = pack(next, source.at(row));
    return bytes;
  }
  [[nodiscard]] Bytes packed_total(std::size_t i) const {
    const std::uint64_t p = answers_.p;
    std::vector<std::uint64_t> total(column(i).digits);
    for (const std::size_t row : rows_) {
      for (std::uint64_t* digit = total.data(); const std::uint64_t term : column(i).at(row)) {
        *digit = p == 2 ? *digit ^ term : *digit >= p - term ? *digit - (p - term) : *digit + term;
        ++digit;
      }
    }
    Bytes bytes(element_bytes(i));
    pack(bytes.data(), total);
    return bytes;
  }

  [[nodiscard]] Place element_of(std::size_t array, std::size_t index) const {
    return {places_[array].room, places_[array].address + index * element_bytes(array)};
  }

  // Each goes to an input's element that equals it, or else into an output that is no input.
  void hide_uniforms() {
    std::size_t next_index = 0;
    for_each(GFJIT_OPERAND_UNIFORM, [&](std::size_t uniform) {
      const std::size_t host = rng_() % rooms_.size();
      if (column(host).kind == GFJIT_OPERAND_IN) {
        const auto equal = std::ranges::find_if(rows_, [&](std::size_t row) {
          return std::ranges::equal(column(host).at(row), column(uniform).at(0));
        });
        if (equal != rows_.end())
          places_[uniform] = element_of(host, static_cast<std::size_t>(equal - rows_.begin()));
      } else if (column(host).kind == GFJIT_OPERAND_OUT && places_[host].room == &rooms_[host] &&
                 next_index < rows_.size()) {
        places_[uniform] = element_of(host, next_index++);
      }
    });
  }

  // Each goes over an element of another operand, but never over another sum.
  void hide_sums() {
    for_each(GFJIT_OPERAND_SUM, [&](std::size_t sum) {
      const std::size_t host = rng_() % rooms_.size();
      if (column(host).is_base) return;
      const Place place = element_of(host, column(host).is_array() ? rng_() % rows_.size() : 0);
      bool is_free = true;
      for_each(GFJIT_OPERAND_SUM,
               [&](std::size_t other) { is_free &= places_[other].address != place.address; });
      if (is_free) places_[sum] = place;
    });
  }

  [[nodiscard]] std::string guests_of(std::size_t host) const {
    std::string text;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      if (i == host || places_[i].room != &rooms_[host]) continue;
      text += "; " + column(i).name + " starts at its byte " +
              std::to_string(places_[i].address - rooms_[host].data);
    }
    return text;
  }

  const Answers& answers_;
  std::mt19937_64& rng_;
  std::deque<FencedRoom> rooms_;
  std::vector<Place> places_;
  std::vector<std::size_t> rows_;
  std::size_t digit_bytes_ = 0;
};

}  // namespace gfjit::test
