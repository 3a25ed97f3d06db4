#include "jit/binary/word_products.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "jit/binary/byte_index.hpp"
#include "jit/ir/hash_index.hpp"

namespace gfjit::jit {
namespace {

constexpr std::size_t max_lanes = max_vector_bytes / lane_bytes;
constexpr Slice any_word{Positions::none, 0};
constexpr Slice zero_word{Positions::zero, 0};

// One operand of a multiply instruction: a word in each lane.
struct Operand {
  int lanes = 0;
  std::array<Slice, max_lanes> words{any_word, any_word, any_word, any_word};

  friend bool operator==(const Operand&, const Operand&) = default;

  void request(Positions& positions, int half) const {
    for (int lane = 0; lane < lanes; ++lane) {
      const Slice& word = words[static_cast<std::size_t>(lane)];
      if (word == any_word) continue;
      const int byte = lane * lane_bytes + half * word_bytes;
      positions.require_zeros(byte_range(byte, word_bytes));
      positions.set({byte, (word.bits + 7) / 8, word.first_byte});
    }
  }
};

// An instruction reads either half of each lane, so one vector serves two operands.
class Operands {
 public:
  using Place = HalfLanes;

  // Gives the operand's number.
  std::size_t add(const Operand& operand) {
    const std::size_t number =
        numbers_.find_or_add(hash_words(std::as_bytes(std::span(operand.words))), operands_.size(),
                             [&](std::size_t known) { return operands_[known] == operand; });
    if (number == operands_.size()) operands_.push_back(operand);
    return number;
  }

  // The place of each operand, by its number.
  std::vector<Place> fetch(Builder& code, const LanePoly& source) const {
    LanePoly poly = merged(code, source);
    std::vector<Place> places(operands_.size());
    if (poly.constant.is_zero()) {
      const ByteIndex index(code, poly);
      for (std::size_t i = 0; i < places.size(); ++i)
        places[i] = find_in_place(index, operands_[i]);
    }

    std::vector<Positions> requests;
    std::vector<std::pair<Place*, std::size_t>> gathered;
    requests.reserve(places.size() / 2 + 2);
    gathered.reserve(places.size());
    bool has_free_half = false;
    for (std::size_t i = 0; i < places.size(); ++i) {
      Place& place = places[i];
      if (place.vector != no_value) continue;
      const int width = operands_[i].lanes * lane_bytes;
      place.half = has_free_half && requests.back().width() == width ? 1 : 0;
      has_free_half = place.half == 0;
      if (has_free_half) requests.emplace_back(width);
      operands_[i].request(requests.back(), place.half);
      gathered.emplace_back(&place, requests.size() - 1);
    }
    const std::vector<Value> vectors = gather(code, std::move(poly), requests);
    for (const auto& [place, request] : gathered) place->vector = vectors[request];
    return places;
  }

 private:
  static Place find_in_place(const ByteIndex& index, const Operand& operand) {
    for (const int half : {0, 1}) {
      Positions request(operand.lanes * lane_bytes);
      operand.request(request, half);
      if (const Value found = index.find_in_place(request); found != no_value) return {found, half};
    }
    return {};
  }

  std::vector<Operand> operands_;
  HashIndex numbers_;
};

struct Product {
  Operand digits;
  Operand factors;
  std::size_t digits_number = 0;  // among all the digits' operands
  std::size_t factors_number = 0;
};

// Products that add up lane by lane. Lane l belongs to column first + l % columns: with fewer
// columns than lanes, the spare lanes share their work.
struct Accumulator {
  int first = 0;
  int columns = 0;
  std::vector<Product> products;
};

// Word `index` of a row's factor; zero_word if it has none there.
Slice factor_word(const LanePoly& factors, const Row& row, int index) {
  if (index < 0 || 64 * index >= row.factor.bits) return zero_word;
  Slice word{row.factor.first_byte + word_bytes * index,
             std::min(64, row.factor.bits - 64 * index)};
  if (factors.terms.empty()) {
    int used_bytes = (word.bits + 7) / 8;
    while (used_bytes > 0 && factors.constant.byte(word.first_byte + used_bytes - 1) == 0)
      --used_bytes;
    word.bits = std::min(word.bits, 8 * used_bytes);
  }
  return word.bits == 0 ? zero_word : word;
}

// Each row goes into the first product whose lanes it finds free, so sparse rows share one.
std::vector<Product> stack_rows(const LanePoly& factors, std::span<const Row> rows, int first,
                                std::size_t columns) {
  std::vector<Product> products;
  products.reserve(rows.size());
  for (const Row& row : rows) {
    std::array<Slice, max_lanes> words{};
    bool is_used = false;
    for (std::size_t lane = 0; lane < columns; ++lane) {
      words[lane] = factor_word(factors, row, first + static_cast<int>(lane) - row.column);
      is_used = is_used || words[lane] != zero_word;
    }
    if (!is_used) continue;
    auto product = std::ranges::find_if(products, [&](const Product& taken) {
      for (std::size_t lane = 0; lane < columns; ++lane) {
        if (words[lane] != zero_word && taken.factors.words[lane] != zero_word) return false;
      }
      return true;
    });
    if (product == products.end()) {
      // The digit goes to idle lanes too, so that all accumulators can share its vector.
      product = products.emplace(product);
      std::fill_n(product->digits.words.begin(), columns, row.digit);
      std::fill_n(product->factors.words.begin(), columns, zero_word);
    }
    for (std::size_t lane = 0; lane < columns; ++lane) {
      if (words[lane] == zero_word) continue;
      product->digits.words[lane] = row.digit;
      product->factors.words[lane] = words[lane];
    }
  }
  return products;
}

Accumulator plan_accumulator(const LanePoly& factors, std::span<const Row> rows, int first,
                             int columns, int lanes) {
  const auto stride = static_cast<std::size_t>(columns);
  const std::vector<Product> stacked = stack_rows(factors, rows, first, stride);
  const auto copies =
      static_cast<std::size_t>(copies_of_columns(columns, static_cast<int>(stacked.size()), lanes));
  const int used_lanes =
      vector_for(static_cast<int>(copies) * columns * lane_bytes, max_vector_bytes) / lane_bytes;
  Accumulator accumulator{first, columns, {}};
  accumulator.products.resize((stacked.size() + copies - 1) / copies);
  for (std::size_t i = 0; i < accumulator.products.size() * copies; ++i) {
    Product& product = accumulator.products[i / copies];
    product.digits.lanes = product.factors.lanes = used_lanes;
    for (std::size_t column = 0; column < stride; ++column) {
      const std::size_t lane = i % copies * stride + column;
      product.digits.words[lane] = i < stacked.size() ? stacked[i].digits.words[column] : any_word;
      product.factors.words[lane] =
          i < stacked.size() ? stacked[i].factors.words[column] : zero_word;
    }
  }
  return accumulator;
}

Value multiply(Builder& code, const Product& product, Operands::Place a, Operands::Place b) {
  const Value result = code.clmul(product.digits.lanes * lane_bytes, a, b);
  for (std::size_t lane = 0; lane < max_lanes; ++lane) {
    const Slice& factor = product.factors.words[lane];
    if (factor == any_word) continue;
    const int bits = factor == zero_word ? 0 : product.digits.words[lane].bits + factor.bits - 1;
    code.declare_zeros(result, (0xffff & ~first_bytes((bits + 7) / 8)) << lane * lane_bytes);
  }
  return result;
}

Positions positions_of(const Accumulator& accumulator) {
  const Operand& factors = accumulator.products.front().factors;
  Positions positions(factors.lanes * lane_bytes);
  for (int lane = 0; lane < factors.lanes; ++lane) {
    if (factors.words[static_cast<std::size_t>(lane)] == any_word) continue;
    positions.set({lane * lane_bytes, lane_bytes,
                   (accumulator.first + lane % accumulator.columns) * word_bytes});
  }
  return positions;
}

}  // namespace

int copies_of_columns(int columns, int rows, int lanes) {
  // Each copy has to be added in later, which must be paid for in products saved.
  int copies = 1;
  while (2 * copies * columns <= lanes && rows >= 4 * copies * copies) copies *= 2;
  return copies;
}

LanePoly sum_of_rows(Builder& code, const LanePoly& digits, const LanePoly& factors,
                     std::span<const Row> rows, int width, Columns needed) {
  LanePoly total;
  int end = 0;
  for (const Row& row : rows) {
    if (row.factor.bits == 0) continue;
    total.bits = std::max(total.bits, 64 * row.column + row.digit.bits + row.factor.bits - 1);
    end = std::max(end, row.column + (row.factor.bits + 63) / 64);
  }
  end = std::min(end, needed.end);

  const int lanes = width / lane_bytes;
  std::vector<Accumulator> accumulators;
  // A product reaches into the word above its column.
  for (int first = std::max(needed.first - 1, 0); first < end; first += lanes) {
    Accumulator accumulator =
        plan_accumulator(factors, rows, first, std::min(lanes, end - first), lanes);
    if (!accumulator.products.empty()) accumulators.push_back(std::move(accumulator));
  }
  Operands digit_operands;
  Operands factor_operands;
  for (Accumulator& accumulator : accumulators) {
    for (Product& product : accumulator.products) {
      product.digits_number = digit_operands.add(product.digits);
      product.factors_number = factor_operands.add(product.factors);
    }
  }
  const std::vector<Operands::Place> factor_places = factor_operands.fetch(code, factors);
  const std::vector<Operands::Place> digit_places = digit_operands.fetch(code, digits);

  // Products go in the order of their rows, whose digits may come one by one, and the high columns
  // lead, since a reduction waits for them. Many accumulators at once would not fit the registers.
  std::ranges::reverse(accumulators);
  constexpr std::size_t at_once = 3;
  const std::size_t pending = code.target().has_xor3() ? 4 : 2;
  std::array<std::vector<Value>, at_once> sums;
  for (std::vector<Value>& sum : sums) sum.reserve(pending + 1);
  total.terms.reserve(pending * accumulators.size());
  for (std::size_t first = 0; first < accumulators.size(); first += at_once) {
    const std::span group =
        std::span(accumulators).subspan(first, std::min(at_once, accumulators.size() - first));
    std::array<std::size_t, at_once> done{};
    for (std::size_t turn = 1; turn <= rows.size(); ++turn) {
      for (std::size_t k = 0; k < group.size(); ++k) {
        for (; done[k] * rows.size() < turn * group[k].products.size(); ++done[k]) {
          const Product& product = group[k].products[done[k]];
          sums[k].push_back(multiply(code, product, digit_places[product.digits_number],
                                     factor_places[product.factors_number]));
          code.shorten_sum(sums[k], product.digits.lanes * lane_bytes, pending);
        }
      }
    }
    // Left as terms, these can join those of other sums in one tree.
    for (std::size_t k = 0; k < group.size(); ++k) {
      const Positions positions = positions_of(group[k]);
      for (const Value part : sums[k]) total.terms.push_back({part, positions});
      sums[k].clear();
    }
  }
  return total;
}

}  // namespace gfjit::jit
