#include "curve/group/comb.hpp"

#include <algorithm>
#include <stdexcept>

#include "runtime/calls/batch_inversion.hpp"

namespace gfjit::curve {
namespace {

struct alignas(jit::max_vector_bytes) LaneSelectors : std::array<Word, most_lanes> {};

// A scalar, as the entry that each lane adds in each column.
class CombColumns {
 public:
  CombColumns(const CombShape& shape, const SignRecoding& recoding, const Integer& k)
      : shape_(shape) {
    Signs signs{};
    recoding(signs, k);
    const std::size_t gap = shape.gap();
    // Whole blocks go to the vector units. The last runs over, into places that are not read.
    constexpr std::size_t block = 16;
    for (std::size_t first = 0; first < gap; first += block) {
      // An entry's bit says that a tooth's sign differs from the first's.
      std::array<std::uint16_t, block> bits{};
      for (std::size_t tooth = shape.teeth; tooth-- > 1;) {
        const std::uint8_t* row = &signs[tooth * gap + first];
#pragma GCC unroll 1
        for (std::size_t i = 0; i < block; ++i)
          bits[i] = static_cast<std::uint16_t>(2 * (bits[i] + (row[i] ^ signs[first + i])));
      }
      for (std::size_t i = 0; i < block; ++i)
        selectors_[first + i] = static_cast<std::uint16_t>(bits[i] + (signs[first + i] ^ 1));
    }
  }

  LaneSelectors operator[](std::size_t column) const {
    LaneSelectors lanes;
    for (std::size_t lane = 0; lane < shape_.lanes; ++lane)
      lanes[lane] = selectors_[lane * shape_.columns + column];
    return lanes;
  }

 private:
  const CombShape& shape_;
  std::array<std::uint16_t, Signs().size() / 2> selectors_;
};

// Adds the lanes up in a tree. `advance(point, lanes)` moves a sum so many lanes' worth of columns
// on. Lanes that have been added hold anything from then on.
template <class Advance>
void sum_lanes(const PointCode& code, Point& total, LanePoints<>& sums, LanePoints<>& spare,
               Advance advance) {
  const std::size_t point_words = 4 * code.words;
  const runtime::RecordLayout& layout = code.extended_lanes;
  std::size_t stride = 1;
  for (; stride < code.lanes && adds_in_lanes(code, code.lanes / (2 * stride)); stride *= 2) {
    for (std::size_t lane = 0; lane < code.lanes; lane += 2 * stride) {
      layout.read(total.data(), sums.data(), lane + stride, 0, point_words);
      advance(total.data(), stride);
      layout.write(spare.data(), lane, 0, total.data(), point_words);
    }
    code.add_in_lanes(sums.data(), sums.data(), spare.data());
  }
  const auto point = [&](std::size_t lane) { return &spare[lane * point_words]; };
  for (std::size_t lane = 0; lane < code.lanes; lane += stride)
    layout.read(point(lane), sums.data(), lane, 0, point_words);
  for (; stride < code.lanes; stride *= 2) {
    for (std::size_t lane = 0; lane < code.lanes; lane += 2 * stride) {
      advance(point(lane + stride), stride);
      code.add(point(lane), point(lane), point(lane + stride));
    }
  }
  std::copy_n(point(0), point_words, total.begin());
}

}  // namespace

CombShape::CombShape(const PointCode& code, const Scalars& scalars, std::size_t comb_teeth)
    : teeth(comb_teeth),
      lanes(code.lanes),
      columns((SignRecoding::fewest_signs(scalars, code.base) - 1) / (teeth * lanes) + 1) {}

bool adds_in_lanes(const PointCode& code, std::size_t sums) {
  return static_cast<double>(sums) > code.sums_in_lanes;
}

jit::LaneLookup PointComb::lookup_for(const PointCode& code, const CombShape& shape) {
  return {shape.entries(), 4, code.words, true};
}

PointComb::PointComb(const PointCode& code, const Scalars& scalars, BasePowers& powers,
                     runtime::FieldExtras& extras, std::size_t teeth)
    : code_(code),
      powers_(powers),
      shape_(code, scalars, teeth),
      recoding_(scalars, code.base, teeth * shape_.gap()),
      look_up_(extras.compile(lookup_for(code, shape_))) {
  // The shortest come first, since they can stand in for the others.
  for (std::size_t lanes = 1; lanes <= code.lanes; lanes *= 2)
    powers.prepare(lanes * shape_.columns);
}

// One round gives the sum and the difference of each pair of teeth, and an entry is then a sum of
// those. The same lookup moves points between lanes for both.
void PointComb::make_table(Table& table, const Word* point) const noexcept {
  const std::size_t point_words = 4 * code_.words;
  const std::size_t paired = shape_.teeth + shape_.teeth % 2;
  Point tooth;
  code_.affine_to_normalised(tooth.data(), point);
  code_.extend(tooth.data());
  for (std::size_t i = 0; i < paired; ++i) {
    if (i == shape_.teeth) tooth = code_.identity;
    code_.extended_lanes.write(table.data(), i, 0, tooth.data(), point_words);
    if (i + 1 < shape_.teeth) powers_.advance_normalised(tooth.data(), shape_.gap());
  }

  LanePoints<> term;
  // Record i of `out` is the sum of the records selector_of(i, t) of `in`, over each t.
  const auto add_up = [&](Table& out, const Table& in, std::size_t records, std::size_t terms,
                          auto selector_of) {
    for (std::size_t first = 0; first < records; first += code_.lanes) {
      Word* const sums = &out[first * point_words];
      for (std::size_t t = 0; t < terms; ++t) {
        LaneSelectors selectors;
        for (std::size_t lane = 0; lane < code_.lanes; ++lane)
          selectors[lane] = selector_of(std::min(first + lane, records - 1), t);
        look_up_(t == 0 ? sums : term.data(), in.data(), selectors.data());
        if (t > 0) code_.add_in_lanes(sums, sums, term.data());
      }
    }
  };
  Table pairs;
  add_up(pairs, table, paired, 2,
         [](std::size_t i, std::size_t t) { return 2 * (i / 2 * 2 + t) + (i & t); });
  add_up(table, pairs, shape_.entries(), paired / 2, [](std::size_t entry, std::size_t pair) {
    const std::size_t minus = 2 * entry >> 2 * pair;
    return 2 * (2 * pair + ((minus ^ minus >> 1) & 1)) + (minus & 1);
  });
}

void PointComb::multiply(Point& product, const Integer& k, const Word* point) const noexcept {
  Table table;
  make_table(table, point);
  const CombColumns columns(shape_, recoding_, k);
  LanePoints<> sums;
  LanePoints<> entries;
  look_up_(sums.data(), table.data(), columns[shape_.columns - 1].data());
  for (std::size_t column = shape_.columns - 1; column-- > 0;) {
    const LaneSelectors selectors = columns[column];
    code_.step_in_lanes(sums.data(), sums.data());
    look_up_(entries.data(), table.data(), selectors.data());
    code_.add_in_lanes(sums.data(), sums.data(), entries.data());
  }
  sum_lanes(code_, product, sums, entries,
            [&](Word* sum, std::size_t lanes) { powers_.advance(sum, lanes * shape_.columns); });
}

jit::LaneLookup FixedComb::lookup_for(const PointCode& code, const CombShape& shape) {
  return {shape.entries(), 2, code.words, false};
}

std::size_t FixedComb::table_bytes(const PointCode& code, const CombShape& shape) {
  return shape.entries() * shape.lanes * 2 * code.words * sizeof(Word);
}

FixedComb::FixedComb(const PointCode& code, const Scalars& scalars, const BasePowers& powers,
                     runtime::FieldExtras& extras, std::size_t teeth, runtime::Secrecy secrecy,
                     const Word* point)
    : code_(code),
      shape_(code, scalars, teeth),
      recoding_(scalars, code.base, teeth * shape_.gap()),
      look_up_(secrecy == runtime::Secrecy::secret ? &extras.compile(lookup_for(code, shape_))
                                                   : nullptr),
      layout_{look_up_ != nullptr ? code.lanes : 1, code.words, 2} {
  auto* const table = reinterpret_cast<Word*>(extras.tables.take(table_bytes(code, shape_)).data());
  write_table(table, powers, point);
  table_ = table;
}

// Setting an entry's bit subtracts that tooth twice.
void FixedComb::write_table(Word* table, const BasePowers& powers, const Word* point) const {
  const std::size_t words = code_.words;
  std::vector<Point> teeth(shape_.teeth * shape_.lanes);
  code_.affine_to_normalised(teeth[0].data(), point);
  code_.extend(teeth[0].data());
  for (std::size_t i = 1; i < teeth.size(); ++i) {
    teeth[i] = teeth[i - 1];
    powers.advance_normalised(teeth[i].data(), shape_.columns);
  }
  std::vector<Point> entries(shape_.entries());
  std::vector<Word> inverses((entries.size() + 3) * words);
  for (std::size_t lane = 0; lane < shape_.lanes; ++lane) {
    entries[0] = teeth[lane];
    for (std::size_t i = 1; i < shape_.teeth; ++i)
      code_.add(entries[0].data(), entries[0].data(), teeth[i * shape_.lanes + lane].data());
    for (std::size_t i = 1, made = 1; i < shape_.teeth; ++i, made *= 2) {
      Point change = teeth[i * shape_.lanes + lane];
      code_.add(change.data(), change.data(), change.data());
      code_.negate(change.data());
      for (std::size_t e = 0; e < made; ++e)
        code_.add(entries[made + e].data(), entries[e].data(), change.data());
    }
    for (std::size_t e = 0; e < entries.size(); ++e)
      std::copy_n(&entries[e][3 * words], words, &inverses[e * words]);
    runtime::invert_batch(code_.field, inverses.data(), inverses.data(), entries.size());
    for (std::size_t e = 0; e < entries.size(); ++e) {
      if (field::mask_unless_zero(&inverses[e * words], words) == 0)
        throw std::logic_error("an entry of a comb is the identity");
      code_.normalise(entries[e].data(), entries[e].data(), &inverses[e * words]);
      layout_.write(table, e * shape_.lanes + lane, 0, entries[e].data(), 2 * words);
    }
  }
}

void FixedComb::fetch(Word* entries, const Word* selectors) const noexcept {
  if (look_up_ != nullptr) return (*look_up_)(entries, table_, selectors);
  const std::size_t words = code_.words;
  const std::size_t lanes = shape_.lanes;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const Word* entry = table_ + (selectors[lane] / 2 * lanes + lane) * 2 * words;
    const Word is_negative = 0 - (selectors[lane] & 1);
    for (std::size_t i = 0; i < words; ++i) {
      entries[i * lanes + lane] = entry[i] ^ (entry[words + i] & is_negative);
      entries[(words + i) * lanes + lane] = entry[words + i];
    }
  }
}

void FixedComb::multiply(Point& product, const Integer& k) const noexcept {
  const CombColumns columns(shape_, recoding_, k);
  LanePoints<> sums;
  LanePoints<> entries;
  fetch(sums.data(), columns[shape_.columns - 1].data());
  code_.extend(sums.data(), code_.lanes);
  for (std::size_t column = shape_.columns - 1; column-- > 0;) {
    fetch(entries.data(), columns[column].data());
    code_.step_in_lanes(sums.data(), sums.data());
    code_.add_normalised_in_lanes(sums.data(), sums.data(), entries.data());
  }
  sum_lanes(code_, product, sums, entries, [](Word*, std::size_t) {});
}

}  // namespace gfjit::curve
