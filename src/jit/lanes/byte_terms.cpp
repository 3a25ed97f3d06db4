#include "jit/lanes/byte_terms.hpp"

#include <algorithm>
#include <utility>

#include "jit/binary/bytewise.hpp"

namespace gfjit::jit {
namespace {

using field::Small;
using field::SmallMap;
using TermKind = ByteTerm::Kind;

SmallMap low_bytes(SmallMap map) {
  for (Small& column : map.columns) column &= 0xff;
  return map;
}

bool is_own_image(const ByteTerm& term) {
  return term.kind == TermKind::linear &&
         term.images == field::small_map(8, [&](int i) { return term.possible & 1 << i; });
}

}  // namespace

ByteTerms mapped(ByteTerms a, const SmallMap& map) {
  for (ByteTerm& term : a) {
    for (Small& image : term.images.columns) image = map(image);
  }
  std::erase_if(a, [](const ByteTerm& term) { return term.images == SmallMap(); });
  return a;
}

ByteTerms ByteWriter::from_planes(const std::vector<Value>& bytes) const {
  ByteTerms terms;
  for (int first = 0; first < field.degree; first += 8) {
    const int bits = std::min(8, field.degree - first);
    terms.push_back({.value = bytes[terms.size()],
                     .possible = static_cast<std::uint8_t>((1 << bits) - 1),
                     .images = field::small_map(bits, [&](int i) { return 1 << (first + i); })});
  }
  return terms;
}

std::vector<Value> ByteWriter::planes_of(const ByteTerms& a) {
  std::vector<Value> bytes;
  for (int first = 0; first < field.degree; first += 8)
    bytes.push_back(byte_of(a, field::small_map(16, [&](int i) { return 1 << i >> first; })));
  return bytes;
}

ByteTerms ByteWriter::add(ByteTerms a, const ByteTerms& b) {
  for (const ByteTerm& term : b) {
    const auto match = std::ranges::find_if(a, [&](const ByteTerm& other) {
      return other.kind == term.kind &&
             (other.value == term.value ||
              (term.kind == TermKind::linear && other.images == term.images));
    });
    if (match == a.end()) {
      a.push_back(term);
    } else if (match->value == term.value) {
      for (std::size_t i = 0; Small & image : match->images.columns)
        image ^= term.images.columns[i++];
      match->possible |= term.possible;
    } else {
      match->value = sum({match->value, term.value});
      match->possible |= term.possible;
    }
  }
  // A sum of three fills one instruction. Without GFNI, each waiting term holds two registers.
  const std::size_t most = (code.target().gfni || code.target().has_xor3() ? 3 : 2) * planes;
  return a.size() < most || a.size() <= b.size() ? a : from_planes(planes_of(a));
}

Value ByteWriter::byte_of(const ByteTerms& a, const SmallMap& map) {
  std::vector<Value> images;
  for (const ByteTerm& term : mapped(a, low_bytes(map))) {
    images.push_back(image_of(term));
    code.shorten_sum(images, width, 2);
  }
  return sum(std::move(images));
}

int ByteWriter::cost_of(const ByteTerms& a, const SmallMap& map) {
  int cost = 0;
  for (const ByteTerm& term : mapped(a, low_bytes(map))) {
    if (!is_own_image(term)) cost += term.kind == TermKind::linear && term.possible > 0xf ? 2 : 1;
  }
  return cost;
}

Value ByteWriter::image_of(const ByteTerm& term) {
  const auto& images = term.images.columns;
  if (is_own_image(term)) return term.value;
  if (term.kind == TermKind::constant) return repeated(images[0]);
  if (term.kind == TermKind::lookup)
    return look_up(term.value, [&](int i) { return images[static_cast<std::size_t>(i)]; });
  if (term.possible <= 0xf && !code.target().gfni)
    return look_up(term.value, [&](int i) { return term.images(static_cast<Small>(i)); });
  ByteMatrix matrix{};
  for (std::size_t i = 0; i < matrix.size(); ++i) matrix[i] = static_cast<std::uint8_t>(images[i]);
  if (term.kind == TermKind::linear) return map_bytes(code, term.value, matrix, width);
  return code.emit(Op::invert_affine, width, {term.value, gfni_matrix(code, matrix, width)});
}

}  // namespace gfjit::jit
