// A level of d bytes is GF(2^8)[y], where y's conjugate over the level below is y + 1. The norm of
// a(y) is then a(y) a(y + 1): a polynomial in z = y^2 + y of degree below d. So its values at d
// points determine it, and each is one product of bytes. An element's *forms* are the factors of
// those products: its values at the d even bytes from 0 on, then its conjugate's. Either half is a
// set of coordinates. One linear map takes a level's products to the forms of the next.
#include "runtime/binary/tower.hpp"

#include <bit>
#include <string>
#include <utility>
#include <vector>

#include "field/subfield.hpp"
#include "jit/binary/map_space.hpp"

namespace gfjit::runtime {
namespace {

using field::Formula;
using field::Polynomial;
using Columns = std::vector<Polynomial>;

unsigned byte_product(unsigned a, unsigned b) {
  unsigned product = 0;
  for (; b != 0; b >>= 1, a = a << 1 ^ (a >> 7) * 0x11b) product ^= (b & 1) * a;
  return product;
}

// The values of factor * Y^power at the points, as bytes in a row.
Polynomial values_at(const std::vector<unsigned>& points, unsigned factor, int power) {
  Polynomial row;
  for (int place = 0; const unsigned point : points) {
    std::uint64_t value = factor;
    for (int i = 0; i < power; ++i) value = byte_product(static_cast<unsigned>(value), point);
    row.add_shifted(Polynomial({&value, 1}), 8 * place++);
  }
  return row;
}

struct Level {
  Level(const field::BinaryField& field, const Columns& byte_basis, int size) : bytes(size) {
    Polynomial y = Polynomial::monomial(0);
    if (bytes > 1) {
      const Polynomial generator = field::subfield_generator(field, 8 * bytes);
      y = field.multiply(generator,
                         field.invert(generator + field.frobenius(generator, 4 * bytes)));
    }
    const Columns ys = field.powers(y, bytes);
    const Columns zs = field.powers(field.square(y) + y, bytes);
    std::vector<unsigned> even;
    std::vector<unsigned> odd;
    std::vector<unsigned> both;
    for (unsigned point = 0; std::ssize(even) < bytes; point += 2) {
      even.push_back(point);
      odd.push_back(point + 1);
      both.push_back(byte_product(point, point + 1));
    }
    Columns elements, coordinates, forms, norms, products;
    for (int power = 0; power < bytes; ++power) {
      for (unsigned factor = 1; const Polynomial& scalar : byte_basis) {
        elements.push_back(field.multiply(scalar, ys[static_cast<std::size_t>(power)]));
        norms.push_back(field.multiply(scalar, zs[static_cast<std::size_t>(power)]));
        coordinates.push_back(values_at(even, factor, power));
        forms.push_back(coordinates.back() + (values_at(odd, factor, power) << 8 * bytes));
        products.push_back(values_at(both, factor, power));
        factor *= 2;
      }
    }
    to_forms = field::map_on_span(elements, bytes == 1 ? coordinates : forms).columns;
    from_coordinates = field::map_on_span(coordinates, elements).columns;
    from_products = field::map_on_span(products, norms).columns;
  }

  int bytes;
  Columns to_forms;
  Columns from_coordinates;
  Columns from_products;  // to the norm
};

// The image of a byte that is 1.
const Polynomial& of_byte(const Columns& map, int byte) {
  return map[8 * static_cast<std::size_t>(byte)];
}

Polynomial ones(int bytes) {
  return values_at(std::vector<unsigned>(static_cast<std::size_t>(bytes)), 1, 0);
}

class TowerWriter {
 public:
  TowerWriter(const field::BinaryField& field, int degree, const jit::Target& target)
      : field_(field),
        target_(target),
        byte_basis_(field::byte_field_basis(field)),
        top_(field, byte_basis_, degree / 8) {}

  Formula run() {
    const int bytes = top_.bytes;
    const Ref forms = change_basis(Formula::input, top_.to_forms, bytes == 1 ? 8 : 16 * bytes,
                                   name_of(top_) + " in the tower");
    const Ref inverse = bytes == 1 ? formula_.invert_bytes(forms, "1/n8 as a byte") : invert(forms);
    change_basis(inverse, top_.from_coordinates, field_.degree(), "1/" + name_of(top_));
    return std::move(formula_);
  }

 private:
  using Ref = Formula::Ref;

  static std::string name_of(const Level& level) { return "n" + std::to_string(8 * level.bytes); }

  Ref change_basis(Ref a, const Columns& columns, int output_bits, std::string label) {
    const field::LinearMap map{.columns = columns};
    return formula_.map(
        a, map, jit::unsplit_layout({field::MapMethod::bit_matrix}, map, output_bits, target_),
        std::move(label));
  }

  // column(i) is what byte i, of `inputs`, is multiplied by.
  template <class Column>
  Ref mix(Ref a, int inputs, int outputs, Column column, std::string label) {
    Polynomial matrix;
    for (int i = 0; i < inputs; ++i) matrix.add_shifted(column(i), 8 * outputs * i);
    return formula_.mix_bytes(a, std::move(matrix), outputs, std::move(label));
  }

  Ref slice(Ref a, int first, int count, std::string label) {
    const auto column = [&](int i) {
      return i < first ? Polynomial() : Polynomial::monomial(8 * (i - first));
    };
    return mix(a, first + count, count, column, std::move(label));
  }

  // The cofactor times the conjugate in a lower level's forms. The cofactor is ready first, so it
  // is multiplied by that level's basis in the meantime.
  Ref extend(Ref cofactor, Ref forms, const Level& level) {
    const int bytes = top_.bytes;
    const auto times_basis = [&](int i) {
      Polynomial column;
      for (int k = 0; k < level.bytes; ++k) {
        const Polynomial product =
            field_.multiply(of_byte(top_.from_coordinates, i), of_byte(level.from_coordinates, k));
        column.add_shifted(field::image_under(top_.to_forms, product).low(8 * bytes),
                           8 * bytes * k);
      }
      return column;
    };
    const Ref rows =
        mix(cofactor, bytes, bytes * level.bytes, times_basis, "the rows for " + name_of(level));
    Ref sum = 0;
    for (int k = 0; k < level.bytes; ++k) {
      const std::string of_level = " " + std::to_string(k) + " for " + name_of(level);
      const auto spread = [&](int i) { return i == level.bytes + k ? ones(bytes) : Polynomial(); };
      const Ref term = formula_.multiply_bytes(
          mix(forms, 2 * level.bytes, bytes, spread, "byte" + of_level),
          slice(rows, bytes * k, bytes, "row" + of_level), "term" + of_level);
      sum = k == 0 ? term : formula_.add(sum, term, "the sum to term" + of_level);
    }
    return sum;
  }

  // 1/a is the product of the conjugates of a and of each norm, over the last norm.
  Ref invert(Ref forms) {
    Ref conjugate = slice(forms, top_.bytes, top_.bytes, name_of(top_) + "'s conjugate");
    Ref cofactor = conjugate;
    for (Level level = top_;;) {
      const Ref products =
          formula_.multiply_bytes(forms, conjugate, "the values of " + name_of(level) + "'s norm");
      Level lower(field_, byte_basis_, level.bytes / 2);
      const auto to_forms = [&](int i) {
        return field::image_under(lower.to_forms, of_byte(level.from_products, i));
      };
      if (lower.bytes == 1) {
        const auto to_copies = [&](int i) { return to_forms(i) * ones(top_.bytes); };
        const Ref norm = mix(products, 2, top_.bytes, to_copies, "n8 as a byte");
        return formula_.multiply_bytes(formula_.invert_bytes(norm, "1/n8 as a byte"), cofactor,
                                       "1/" + name_of(top_) + " in the tower");
      }
      forms = mix(products, level.bytes, level.bytes, to_forms, name_of(lower) + " in the tower");
      conjugate = slice(forms, lower.bytes, lower.bytes, name_of(lower) + "'s conjugate");
      cofactor = extend(cofactor, forms, lower);
      level = std::move(lower);
    }
  }

  const field::BinaryField& field_;
  jit::Target target_;
  Columns byte_basis_;
  Level top_;
  Formula formula_;
};

}  // namespace

bool is_tower_degree(int degree) {
  return degree >= 8 && degree <= highest_tower_degree &&
         std::has_single_bit(static_cast<unsigned>(degree));
}

Formula tower_inversion(const field::BinaryField& field, int degree, const jit::Target& target) {
  return TowerWriter(field, degree, target).run();
}

}  // namespace gfjit::runtime
