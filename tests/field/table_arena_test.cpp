#include "field/memory/table_arena.hpp"

#include "field/memory/page_facts.hpp"
#include "support/catch.hpp"

namespace gfjit::test {
namespace {

TEST_CASE("claims share one budget, and get spaces that lie apart") {
  const std::size_t page = field::small_page_size();
  field::TableArena arena(3 * page + 1, field::PagePolicy::small_only);
  const field::TableArena::Claim first = arena.claim(128);
  CHECK(arena.left() == 3 * page - 128);
  CHECK_THROWS_AS(arena.claim(3 * page - 64), std::invalid_argument);
  CHECK(field::TableArena(arena).claim(64).earlier == 128);
  const field::TableArena::Claim last = arena.claim(2 * page);
  arena.map();
  CHECK(arena.pages().mapped_bytes() == 3 * page);

  const std::byte* const start = arena.pages().bytes().data();
  CHECK(arena.space_of(last).take(2 * page).data() == start);
  field::TableSpace space = arena.space_of(first);
  CHECK(space.take(1).data() == start + 2 * page);
  CHECK_THROWS_AS(space.take(65), std::logic_error);
  CHECK(space.take(64).data() == start + 2 * page + 64);
}

}  // namespace
}  // namespace gfjit::test
