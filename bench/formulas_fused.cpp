// Formulas in ghash, against intrinsics, several array calls, and the kernels on single elements.
#include <algorithm>
#include <array>
#include <optional>

#include "bench/formulas.hpp"
#include "bench/ghash_by_hand.hpp"
#include "bench/report.hpp"
#include "cli/output.hpp"
#include "field/names/modulus.hpp"

namespace gfjit::bench {
namespace {

using Word = std::uint64_t;

constexpr std::size_t ghash_words = 2;
constexpr std::size_t long_count = 512;

class FusedContests {
 public:
  explicit FusedContests(const FormulaSetup& setup)
      : setup_(setup),
        field_(setup.builds.front(), "ghash", setup.options),
        methods_(ghash_by_hand(gfjit_isa_in_use(field_.get()),
                               may_use(GFJIT_FEATURE_VPCLMULQDQ, field_, setup.options),
                               may_use(GFJIT_FEATURE_GFNI, field_, setup.options))) {}

  void product(std::size_t count) {
    if (!enter("ghash a*b", "in a, b; out y; y = a*b", count)) return;
    add_by_hand("by hand", &HandKernels::product);
    add("array calls", [=, this] { gfjit_multiply_many(field_.get(), y_, a_, b_, count); });
    if (count == 1) add("element kernels", [this] { multiply_(y_, a_, b_); });
    hold();
  }

  // In the form that plug-ins have.
  void product_in_place() {
    constexpr std::size_t count = GFJIT_PEER_ARRAY_LENGTH;
    if (!enter("ghash a*b in place", "in a, b; out y; y = a*b", count)) return;
    inputs_[0] = y_;
    add_by_hand("by hand", &HandKernels::product);
    add("array calls", [this] { gfjit_multiply_many(field_.get(), y_, y_, b_, count); });
    for (const auto& [name, plugin] : setup_.peers) {
      const std::optional<PeerField> peer = plugin.open(field::parse_modulus("ghash"));
      const Steps steps = peer ? peer->steps_of("gfjit_peer_multiply_many") : Steps();
      if (!steps) continue;
      add_entrant(name, "", [steps, this](Word repeats) {
        Element x(y_, y_ + count * ghash_words);
        steps(x, Element(b_, b_ + count * ghash_words), repeats);
        std::ranges::copy(x, y_);
      });
    }
    hold();
  }

  // The array calls have no sum of arrays, so they scale by 1.
  void two_products(std::size_t count) {
    if (!enter("ghash a*b + c*d", "in a, b, c, d; out y; y = a*b + c*d", count)) return;
    add_by_hand("by hand", &HandKernels::two_products);
    add("array calls", [=, this] {
      gfjit_multiply_many(field_.get(), y_, a_, b_, count);
      gfjit_multiply_many(field_.get(), scratch_, c_, d_, count);
      gfjit_multiply_add_many(field_.get(), y_, scratch_, one_.data(), y_, count);
    });
    if (count == 1) {
      add("element kernels", [this] {
        multiply_(y_, a_, b_);
        multiply_(scratch_, c_, d_);
        add_(y_, y_, scratch_);
      });
    }
    hold();
  }

  // Here c is r. The array calls take y as (1 + r) a + r b.
  void fold(std::size_t count) {
    if (!enter("ghash fold", "in a, b; uniform r; out y; sum s; y = a + r*(b - a); s = y*y", count))
      return;
    add_by_hand("by hand, one square", &HandKernels::fold_one_square);
    add_by_hand("by hand, each row squared", &HandKernels::fold);
    add("array calls", [=, this] {
      const std::array<Word, ghash_words> complement{c_[0] ^ 1, c_[1]};
      gfjit_multiply_add_many(field_.get(), y_, a_, complement.data(), nullptr, count);
      gfjit_multiply_add_many(field_.get(), y_, b_, c_, y_, count);
      gfjit_dot(field_.get(), s_, y_, y_, count);
    });
    if (count == 1) {
      add("element kernels", [this, square = gfjit_square_fn(field_.get())] {
        add_(y_, a_, b_);
        multiply_(y_, y_, c_);
        add_(y_, y_, a_);
        square(s_, y_);
      });
    }
    hold();
  }

 private:
  // Starts a contest with the formula as its first entrant, if it is wanted.
  bool enter(const std::string& name, const std::string& text, std::size_t count) {
    name_ = name + " " + std::to_string(count);
    if (!setup_.wants(name_)) return false;
    count_ = count;
    inputs_ = {a_, b_, c_, d_};
    entrants_.clear();
    notes_.clear();
    add_entrant("gfjit", "", calling(gfjit_formula_fn(formula_.emplace(field_, text, 64).get())));
    return true;
  }

  [[nodiscard]] Workload calling(gfjit_array_fn kernel) const {
    return repeat_kernel(kernel, outputs_.data(), inputs_.data(), count_);
  }

  void add_entrant(const std::string& name, const std::string& note, Workload work) {
    entrants_.push_back({name, std::move(work)});
    notes_.push_back(note);
  }

  template <class Call>
  void add(const std::string& name, Call call) {
    add_entrant(name, "", repeat(std::move(call)));
  }

  void add_by_hand(const std::string& name, gfjit_array_fn HandKernels::*kernel) {
    if (count_ == 1) return;
    for (const HandKernels& each : methods_) add_entrant(name, each.method, calling(each.*kernel));
  }

  // Of the entrants that share a name, only the quickest is shown.
  void hold() {
    const double seconds = setup_.seconds * static_cast<double>(entrants_.size()) / 2;
    const std::vector<Timing> timings =
        check_and_race(name_, entrants_, arrays_.range(0, 2), seconds);
    std::string text = name_ + ": cycles for each element\n" + row("", {"cycles", "ratio"});
    for (std::size_t i = 0; i < entrants_.size();) {
      std::size_t best = i;
      for (; i < entrants_.size() && entrants_[i].name == entrants_[best].name; ++i) {
        if (timings[i].cycles < timings[best].cycles) best = i;
      }
      const double cycles = timings[best].cycles;
      text +=
          row(entrants_[best].name,
              {figure(cycles / static_cast<double>(count_)), fixed(cycles / timings[0].cycles, 2)},
              notes_[best]);
    }
    if (count_ > 1 && methods_.empty())
      text += row("by hand", {"-", "-"}, "only for x86's vectors");
    cli::write_output(text + "\n");
    cli::flush_output();
  }

  const FormulaSetup& setup_;
  BuiltField field_;
  std::vector<HandKernels> methods_;
  gfjit_binary_fn multiply_ = gfjit_multiply_fn(field_.get());
  gfjit_binary_fn add_ = gfjit_add_fn(field_.get());
  std::array<Word, ghash_words> one_{1, 0};

  // Any 16 bytes are an element.
  Arrays arrays_{7, sizeof(Word) * ghash_words* long_count};
  Word* y_ = arrays_.at<Word>(0);
  Word* s_ = arrays_.at<Word>(1);
  Word* scratch_ = arrays_.at<Word>(2);
  const Word* a_ = arrays_.at<Word>(3);
  const Word* b_ = arrays_.at<Word>(4);
  const Word* c_ = arrays_.at<Word>(5);
  const Word* d_ = arrays_.at<Word>(6);
  std::array<void*, 2> outputs_{y_, s_};

  // Of the contest under way.
  std::string name_;
  std::size_t count_ = 0;
  std::array<const void*, 4> inputs_{};
  std::optional<BuiltFormula> formula_;
  std::vector<Entrant> entrants_;
  std::vector<std::string> notes_;
};

}  // namespace

void time_fused_formulas(const FormulaSetup& setup) {
  FusedContests contests(setup);
  contests.product_in_place();
  for (const std::size_t count : {long_count, std::size_t{1}}) {
    contests.product(count);
    contests.two_products(count);
    contests.fold(count);
  }
}

}  // namespace gfjit::bench
