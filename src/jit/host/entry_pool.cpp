#include "jit/host/entry_pool.hpp"

#include <array>
#include <string>
#include <system_error>
#include <utility>

namespace gfjit::jit {
namespace {

using Word = std::uint64_t;

constexpr std::size_t portable_fields = 512;
constexpr std::size_t portable_formulas = 1024;
// Where each type's slots start. A binary field takes 4, 2, 1 and 1 of the first four types, and
// any other 3 and 3. The last is for formulas.
constexpr std::array<std::size_t, 6> first_slots{0,
                                                 4 * portable_fields,
                                                 6 * portable_fields,
                                                 7 * portable_fields,
                                                 8 * portable_fields,
                                                 8 * portable_fields + portable_formulas};
constexpr std::size_t array_type = 4;

// No lock and no constructor, so the pool works after a fork and during static initialisation.
constinit std::array<std::atomic<const void*>, first_slots.back()> owners{};

[[gnu::noinline]] void run_slot(Word* out, const Word* a, const Word* b, std::size_t slot) {
  (*static_cast<const Interpreted*>(owners[slot].load(std::memory_order_acquire)))(out, a, b);
}

[[gnu::noinline]] void run_slot(void* const* outputs, const void* const* inputs, std::size_t count,
                                std::size_t slot) {
  const auto& bound =
      *static_cast<const BoundArrayFunction*>(owners[slot].load(std::memory_order_acquire));
  bound.function(outputs, inputs, count, bound.context);
}

[[gnu::noinline]] Word run_slot(Word a, Word b, std::size_t slot) {
  run_slot(&a, &a, &b, slot);
  return a;
}

template <std::size_t slot>
void unary_entry(Word* out, const Word* a) {
  run_slot(out, a, a, slot);
}
template <std::size_t slot>
void binary_entry(Word* out, const Word* a, const Word* b) {
  run_slot(out, a, b, slot);
}
template <std::size_t slot>
Word unary_word_entry(Word a) {
  return run_slot(a, a, slot);
}
template <std::size_t slot>
Word binary_word_entry(Word a, Word b) {
  return run_slot(a, b, slot);
}

template <std::size_t slot>
void array_entry(void* const* outputs, const void* const* inputs, std::size_t count) {
  run_slot(outputs, inputs, count, slot);
}

template <std::size_t type, std::size_t... indices>
AnyFunction entry_at(std::size_t index, std::index_sequence<indices...>) {
  static constexpr auto entries = [] {
    constexpr std::size_t first = first_slots[type];
    if constexpr (type == 0) {
      return std::array<UnaryFunction, sizeof...(indices)>{unary_entry<first + indices>...};
    } else if constexpr (type == 1) {
      return std::array<BinaryFunction, sizeof...(indices)>{binary_entry<first + indices>...};
    } else if constexpr (type == 2) {
      return std::array<UnaryWordFunction, sizeof...(indices)>{
          unary_word_entry<first + indices>...};
    } else if constexpr (type == array_type) {
      return std::array<ArrayFunction, sizeof...(indices)>{array_entry<first + indices>...};
    } else {
      return std::array<BinaryWordFunction, sizeof...(indices)>{
          binary_word_entry<first + indices>...};
    }
  }();
  return reinterpret_cast<AnyFunction>(entries[index]);
}

template <std::size_t type>
AnyFunction entry_at(std::size_t index) {
  return entry_at<type>(index,
                        std::make_index_sequence<first_slots[type + 1] - first_slots[type]>());
}

[[noreturn]] void refuse_entry(std::size_t count, const char* things) {
  throw std::system_error(std::make_error_code(std::errc::not_enough_memory),
                          "the portable path's entry points, enough for " + std::to_string(count) +
                              " " + things + ", are all in use");
}

}  // namespace

bool PooledEntry::take(std::size_t type, const void* target) {
  constexpr std::array<AnyFunction (*)(std::size_t), 5> finders{
      entry_at<0>, entry_at<1>, entry_at<2>, entry_at<3>, entry_at<array_type>};
  for (std::size_t slot = first_slots.at(type); slot < first_slots.at(type + 1); ++slot) {
    const void* vacant = nullptr;
    if (owners[slot].load() != nullptr || !owners[slot].compare_exchange_strong(vacant, target))
      continue;
    owner_ = &owners[slot];
    function_ = finders[type](slot - first_slots[type]);
    return true;
  }
  return false;
}

PooledEntry::PooledEntry(Interpreted interpreter, std::size_t operands, Convention convention)
    : interpreter_(std::move(interpreter)) {
  if (!take((convention == Convention::words ? 2 : 0) + operands - 1, &interpreter_))
    refuse_entry(portable_fields, "fields");
}

PooledEntry::PooledEntry(const BoundArrayFunction& bound) : bound_(bound) {
  if (!take(array_type, &bound_)) refuse_entry(portable_formulas, "formulas");
}

PooledEntry::~PooledEntry() { owner_->store(nullptr); }

}  // namespace gfjit::jit
