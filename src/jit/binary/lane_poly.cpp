#include "jit/binary/lane_poly.hpp"

#include <algorithm>
#include <utility>

#include "jit/binary/byte_index.hpp"
#include "jit/binary/shuffle.hpp"
#include "jit/ir/scratch.hpp"

namespace gfjit::jit {
namespace {

using Term = LanePoly::Term;

// Packing first adds a level of shuffles and sums, which takes as long as this many shuffles.
constexpr int packing_delay_in_shuffles = 6;

void drop_unused_terms(LanePoly& poly) {
  std::erase_if(poly.terms, [](const Term& term) { return term.positions.used() == 0; });
}

// Terms can be added as they stand if, where their labels differ, all but one hold zero. If this
// one can join the sum, it lends its labels to the bytes that were zero.
bool join_sum(Positions& sum, ByteMask& sum_zeros, const Positions& term, ByteMask term_zeros) {
  if (!sum.agrees_with(term, ~(sum_zeros | term_zeros))) return false;
  const ByteMask relabelled = sum_zeros & ~(term_zeros & sum.used());
  sum.widen(term.width());
  if (!sum.agrees_with(term, relabelled)) {
    sum.clear(relabelled);
    term.for_each_run(relabelled, [&](Positions::Run run) { sum.set(run); });
  }
  sum_zeros &= term_zeros;
  return true;
}

Constant bytes_of(const field::Polynomial& polynomial, const Positions& request) {
  Constant known{.width = request.width()};
  request.for_each_run(request.used(), [&](Positions::Run run) {
    std::uint8_t* bytes = known.bytes.data() + run.byte;
    for (int i = 0; i < run.count; ++i) bytes[i] = polynomial.byte(run.position + i);
  });
  return known;
}

// The selections that meet each request.
class Route {
 public:
  Route(const ByteIndex& index, std::span<const Positions> requests) : requests_(requests) {
    selections_.reserve(4 * requests.size());
    ends_.reserve(requests.size());
    for (const Positions& request : requests) {
      index.select(request, selections_);
      ends_.push_back(selections_.size());
    }
  }

  [[nodiscard]] int shuffles() const { return static_cast<int>(selections_.size()); }

  std::vector<Value> emit(Builder& code, const field::Polynomial& constant) const {
    std::vector<Value> vectors;
    vectors.reserve(requests_.size());
    for (std::size_t first = 0; const Positions& request : requests_) {
      const std::size_t end = ends_[vectors.size()];
      std::array<Value, 2> parts{};
      std::size_t count = 0;
      if (first != end) {
        parts[count++] = sum_selections(code, std::span(selections_).subspan(first, end - first),
                                        request.width());
      }
      if (!constant.is_zero()) parts[count++] = code.constant(bytes_of(constant, request));
      vectors.push_back(code.sum(std::span(parts).first(count), request.width()));
      first = end;
    }
    return vectors;
  }

 private:
  std::span<const Positions> requests_;
  std::vector<Selection> selections_;
  std::vector<std::size_t> ends_;  // of each request's selections
};

std::vector<Positions> packing_requests(const LanePoly& poly, int width, int first) {
  std::vector<Positions> requests;
  requests.reserve(static_cast<std::size_t>(std::max(poly.bytes() - first, 0) / width) + 1);
  for (; first < poly.bytes(); first += width) {
    requests.push_back(Positions::run(vector_for(poly.bytes() - first, width), first));
  }
  return requests;
}

LanePoly labelled(std::span<const Value> vectors, std::span<const Positions> positions, int bits) {
  LanePoly poly;
  poly.terms.reserve(vectors.size());
  for (std::size_t i = 0; i < vectors.size(); ++i) poly.terms.push_back({vectors[i], positions[i]});
  poly.bits = bits;
  return poly;
}

}  // namespace

LanePoly& LanePoly::operator+=(const LanePoly& other) {
  // Bytes beyond a bound cancel only among the terms of their own polynomial, and so still do.
  terms.insert(terms.end(), other.terms.begin(), other.terms.end());
  constant += other.constant;
  bits = std::max(bits, other.bits);
  return *this;
}

LanePoly from_constant(field::Polynomial constant) {
  LanePoly poly;
  poly.bits = constant.degree() + 1;
  poly.constant = std::move(constant);
  return poly;
}

LanePoly from_vectors(Builder& code, std::span<const Value> vectors, int bits) {
  LanePoly poly;
  poly.bits = bits;
  poly.terms.reserve(vectors.size());
  int first = 0;
  for (const Value vector : vectors) {
    poly.terms.push_back({vector, Positions::run(code.width(vector), first)});
    code.declare_zeros(vector, ~first_bytes(std::max(poly.bytes() - first, 0)));
    first += code.width(vector);
  }
  return poly;
}

LanePoly only_bytes(LanePoly poly, int first, int end) {
  poly.bits = first < poly.bytes() ? std::min(poly.bits, 8 * end) : 0;
  poly.constant = poly.constant.low(poly.bits) >> 8 * first << 8 * first;
  for (Term& term : poly.terms) term.positions.clear(~term.positions.between(first, poly.bytes()));
  drop_unused_terms(poly);
  return poly;
}

LanePoly moved(LanePoly poly, int bytes) {
  poly.bits = poly.bits == 0 ? 0 : std::max(poly.bits + 8 * bytes, 0);
  poly.constant = bytes >= 0 ? poly.constant << 8 * bytes : poly.constant >> -8 * bytes;
  for (Term& term : poly.terms) term.positions.move(bytes);
  drop_unused_terms(poly);
  return poly;
}

LanePoly bounded(LanePoly poly, int bits) {
  poly.bits = std::min(poly.bits, bits);
  const int end = poly.bytes();
  return only_bytes(std::move(poly), 0, end);
}

LanePoly merged(Builder& code, LanePoly poly) {
  // The sums take the places of the first terms, and each has a chain of its members.
  struct Member {
    Value value;
    const Member* previous;
  };
  struct Sum {
    ByteMask zeros;
    const Member* last;
  };
  std::vector<Term>& terms = poly.terms;
  Scratch scratch;
  auto members = scratch.list<Member>(terms.size());
  auto sums = scratch.list<Sum>(terms.size());
  for (const Term& term : terms) {
    const ByteMask zeros = code.zeros(term.value);
    if ((term.positions.used() & ~zeros) == 0) continue;
    std::size_t k = 0;
    while (k < sums.size() && !join_sum(terms[k].positions, sums[k].zeros, term.positions, zeros))
      ++k;
    if (k == sums.size()) {
      sums.push_back({zeros, nullptr});
      if (&terms[k] != &term) terms[k] = term;
    }
    members.push_back({term.value, sums[k].last});
    sums[k].last = &members.back();
  }
  terms.erase(terms.begin() + std::ssize(sums), terms.end());
  if (members.size() == sums.size()) return poly;

  auto values = scratch.list<Value>(members.size());
  for (std::size_t k = 0; k < sums.size(); ++k) {
    values.clear();
    for (const Member* member = sums[k].last; member != nullptr; member = member->previous)
      values.push_back(member->value);
    terms[k].value = code.sum(values, std::max(terms[k].positions.width(), lane_bytes));
  }
  return poly;
}

int depth(const Builder& code, const LanePoly& poly) { return ByteIndex(code, poly).depth(); }

std::vector<Value> gather(Builder& code, LanePoly poly, std::span<const Positions> requests) {
  poly = merged(code, std::move(poly));
  if (requests.empty()) return {};
  const ByteIndex index(code, poly);
  const Route direct(index, requests);
  const auto count = static_cast<int>(requests.size());
  if (direct.shuffles() > count + packing_delay_in_shuffles) {
    int width = lane_bytes;
    for (const Term& term : poly.terms) width = std::max(width, term.positions.width());
    const std::vector<Positions> packing = packing_requests(poly, width, 0);
    const Route to_packed(index, packing);
    const int least_after_packing = count * std::min<int>(2, static_cast<int>(packing.size()));
    if (direct.shuffles() > to_packed.shuffles() + std::min(least_after_packing, 3 * count / 2) +
                                packing_delay_in_shuffles) {
      poly = labelled(to_packed.emit(code, poly.constant), packing, poly.bits);
      return Route(ByteIndex(code, poly), requests).emit(code, {});
    }
  }
  return direct.emit(code, poly.constant);
}

LanePoly packed(Builder& code, LanePoly poly, int width, int first) {
  poly = merged(code, std::move(poly));
  const std::vector<Positions> requests = packing_requests(poly, width, first);
  return labelled(Route(ByteIndex(code, poly), requests).emit(code, poly.constant), requests,
                  poly.bits);
}

}  // namespace gfjit::jit
