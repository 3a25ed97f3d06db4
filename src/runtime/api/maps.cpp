// The C ABI of a caller's own linear maps.
#include <gfjit/gfjit.h>

#include "runtime/api/c_boundary.hpp"
#include "runtime/extend/user_map.hpp"

using namespace gfjit::runtime;

struct gfjit_map {
  UserMap compiled;
};

namespace {

gfjit_status init_from_images(gfjit_map** map, const gfjit_field* field, const uint64_t* images,
                              bool is_inverted, size_t budget_bytes) {
  return hand_out(map, "map", [&] {
    require(field, "field");
    require(images, "images");
    return new gfjit_map{
        compile_matrix(field->binary("a linear map"), images, is_inverted, budget_bytes)};
  });
}

}  // namespace

gfjit_status gfjit_map_init(gfjit_map** map, const gfjit_field* field, const uint64_t* images,
                            size_t budget_bytes) {
  return init_from_images(map, field, images, false, budget_bytes);
}

gfjit_status gfjit_map_init_inverse(gfjit_map** map, const gfjit_field* field,
                                    const uint64_t* images, size_t budget_bytes) {
  return init_from_images(map, field, images, true, budget_bytes);
}

gfjit_status gfjit_map_init_frobenius(gfjit_map** map, const gfjit_field* field, int64_t k,
                                      size_t budget_bytes) {
  return hand_out(map, "map", [&] {
    require(field, "field");
    return new gfjit_map{compile_frobenius(field->binary("a linear map"), k, budget_bytes)};
  });
}

void gfjit_map_free(gfjit_map* map) {
  const DeferredCancellation deferred;
  delete map;
}

gfjit_unary_fn gfjit_map_fn(const gfjit_map* map) {
  return map == nullptr ? nullptr : map->compiled.function;
}

size_t gfjit_map_table_bytes(const gfjit_map* map) {
  return map == nullptr ? 0 : map->compiled.budget.pages().mapped_bytes();
}

bool gfjit_map_is_constant_time(const gfjit_map* map) {
  return map != nullptr && map->compiled.is_constant_time;
}
