#include "profile/variant_search.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "profile/workloads.hpp"
#include "search/search.hpp"

namespace gfjit::profile {
namespace {

using jit::Reduction;
using jit::Variant;

constexpr int timed_squarings = 12;
constexpr int simulated_squarings = 3;
constexpr double entry_margin = 1.25;
constexpr std::size_t usual_finalists = 4;
constexpr std::size_t thorough_finalists = 12;
// Of one width and working length, so that near copies do not crowd out the others.
constexpr int most_alike = 2;
constexpr double close_margin = 1.08;
constexpr std::size_t most_runners_up = 3;

// A few steps, in the proportions of the likely chain.
struct Mix {
  std::size_t map_steps = 0;
  int squaring_steps = 2;
  int squarings = 1;  // in each of those
};

Mix likely_mix(const Profile& guess, const field::BinaryField& field) {
  const search::Plan plan = search::quick_plan(
      field.degree(), guess.costs(guess.maps.empty() ? MapCosts() : guess.maps.front()));
  int squaring_steps = 1;  // the final squaring counts as one
  int squarings = 1;
  for (const search::Step& step : plan.steps) {
    if (step.method == search::Method::table) continue;
    ++squaring_steps;
    squarings += step.shift;
  }
  const bool has_maps = squaring_steps <= std::ssize(plan.steps);
  // In a large field the maps dwarf the products, and would only add noise.
  const std::size_t map_steps = !has_maps || field.words() > 10 ? 0 : field.words() > 5 ? 1 : 2;
  return {map_steps, 2, std::min((squarings + squaring_steps / 2) / squaring_steps, 24)};
}

// The first rounds try squares and products with every reduction, which takes only short code. The
// last tries the leaders among maps.
class VariantSearch {
 public:
  VariantSearch(FormulaTimer& timer, const Profile& guess, Effort effort)
      : timer_(timer),
        care_(effort == Effort::thorough ? thorough_care : by_model),
        finalists_(effort == Effort::thorough ? thorough_finalists : usual_finalists),
        problem_(timer.problem),
        guess_(guess),
        mix_(likely_mix(guess, problem_.field)),
        space_(problem_.field, problem_.target) {}

  std::vector<Variant> run() {
    if (!space_.is_emitted) return {guess_.variant};
    std::vector<Variant> leaders =
        simulates() ? leaders_by_model()
                    : race(with_best_squarings(representations(space_.vector_bytes)),
                           Mix{0, 2, mix_.squarings}, entry_margin, finalists_);
    for (const bool prepares : {false, true}) add_other_lengths(leaders, prepares);
    for (const int width : space_.vector_bytes) add_other_splits(leaders, width);
    return race(leaders, mix_, close_margin, simulates() ? most_runners_up : 1 + most_runners_up);
  }

 private:
  [[nodiscard]] bool simulates() const { return care_.simulates(); }

  // One choice after another, since nearly all the time goes into lowering the trials.
  std::vector<Variant> leaders_by_model() {
    constexpr Mix one_step{0, 1, 1};
    std::vector<Variant> leaders =
        race(representations({space_.vector_bytes.front()}), one_step, entry_margin, finalists_);
    if (space_.vector_bytes.size() > 1) {
      Variant narrow = leaders.front();
      narrow.vector_bytes = space_.vector_bytes.back();
      narrow.schoolbook_words = space_.usual_schoolbook_words(narrow.vector_bytes);
      if (race({leaders.front(), narrow}, one_step, 1, 1).front() == narrow) {
        // Narrow vectors favour other reductions, so where they lead they get a round of their own.
        std::vector<Variant> all = representations({narrow.vector_bytes});
        all.push_back(leaders.front());
        leaders = race(all, one_step, entry_margin, finalists_);
      } else {
        leaders.push_back(narrow);
      }
    }
    return with_best_squarings(std::move(leaders));
  }

  // Every choice that bears on a product but the Karatsuba limit, which follows the width.
  [[nodiscard]] std::vector<Variant> representations(const std::vector<int>& widths) const {
    std::vector<Variant> all;
    Variant variant = guess_.variant;
    for (const int width : widths) {
      variant.vector_bytes = width;
      variant.schoolbook_words = space_.usual_schoolbook_words(width);
      for (const bool prepares : {false, true}) {
        variant.prepares = prepares;
        for (const int bits : prepares ? space_.prepared_bits : space_.working_bits) {
          variant.working_bits = bits;
          for (const Reduction reduction : space_.reductions) {
            // Shifts like whole words, and folds a few spare bytes.
            const int kept_bits = prepares ? bits - 63 : bits;
            if (kept_bits % (reduction == Reduction::folds ? 8 : 64) != 0) continue;
            // Preparing rows is one short reduction after another, where a quotient saves nothing.
            const bool is_barrett =
                reduction == Reduction::barrett || reduction == Reduction::barrett_shifts;
            if (simulates() && prepares && is_barrett &&
                space_.reductions.front() == Reduction::shifts)
              continue;
            all.emplace_back(variant).after_product = reduction;
          }
        }
      }
    }
    return all;
  }

  // Fewer bits make smaller maps, which may turn the order of the two kinds of product.
  void add_other_lengths(std::vector<Variant>& leaders, bool prepares) const {
    const auto leader = std::ranges::find(leaders, prepares, &Variant::prepares);
    if (leader == leaders.end()) return;
    Variant variant = *leader;
    for (const int bits : prepares ? space_.prepared_bits : space_.working_bits) {
      variant.working_bits = bits;
      if (std::ranges::find(leaders, variant) == leaders.end()) leaders.push_back(variant);
    }
  }

  void add_other_splits(std::vector<Variant>& leaders, int width) const {
    const auto leader = std::ranges::find(leaders, width, &Variant::vector_bytes);
    if (leader == leaders.end() || leader->prepares) return;
    Variant variant = *leader;
    for (const int words : space_.schoolbook_words) {
      variant.schoolbook_words = words;
      // Narrow vectors want Karatsuba sooner than wide ones.
      const int usual = space_.usual_schoolbook_words(width);
      if (words != usual && words <= 2 * usual && usual <= 2 * words) leaders.push_back(variant);
    }
  }

  // A square depends only on the width and the working length.
  std::vector<Variant> with_best_squarings(std::vector<Variant> variants) {
    const auto key_of = [](const Variant& variant) {
      return std::pair(variant.vector_bytes, variant.working_bits);
    };
    // After a product, since a fully reduced input is quicker to square.
    const field::Formula squarings =
        simulates() ? Workload().products(1).squarings(simulated_squarings).formula()
                    : Workload().squarings(timed_squarings).formula();
    std::map<std::pair<int, int>, Variant> best;
    std::vector<Trial> trials;
    for (Variant variant : variants) {
      if (!best.try_emplace(key_of(variant), variant).second) continue;
      variant.squarings_at_once = 1;
      variant.squares_by_gfni = space_.can_square_by_gfni;
      if (variant.squares_by_gfni) trials.push_back({squarings, variant});
      variant.squares_by_gfni = false;
      for (const Reduction reduction : space_.reductions) {
        // A way that suits no leading product is unlikely to suit a square.
        if (simulates() && std::ranges::count(variants, reduction, &Variant::after_product) == 0)
          continue;
        variant.after_square = reduction;
        trials.push_back({squarings, variant});
      }
    }
    best.clear();
    for (const std::size_t i : timer_.rank(trials, care_).order)
      best.try_emplace(key_of(trials[i].variant), trials[i].variant);
    for (Variant& variant : variants) {
      const Variant& squaring = best.at(key_of(variant));
      variant.after_square = squaring.after_square;
      variant.squares_by_gfni = squaring.squares_by_gfni;
      variant.squarings_at_once = 1;
    }
    return variants;
  }

  // The maps are left out if the budget cannot hold them at every working length.
  [[nodiscard]] std::vector<Trial> trials_of(const std::vector<Variant>& variants,
                                             const Mix& mix) const {
    std::vector<Trial> trials;
    for (const Variant& variant : variants) {
      Workload steps;
      // A first step is quicker than the rest, for its input is fully reduced.
      if (mix.squaring_steps == 1) steps.products(1);
      steps.squaring_steps(mix.squaring_steps, mix.squarings);
      if (mix.map_steps > 0)
        steps.map_steps(
            mix.map_steps,
            jit::layout_of(guess_.maps.front().shape, problem_.field, variant, problem_.target), 1);
      if (steps.formula().table_bytes() > problem_.allowance)
        return trials_of(variants, {0, mix.squaring_steps, mix.squarings});
      trials.push_back({steps.formula(), variant});
    }
    return trials;
  }

  // The quickest, in order.
  std::vector<Variant> race(const std::vector<Variant>& variants, const Mix& mix, double margin,
                            std::size_t most) {
    if (variants.size() == 1) return variants;
    const Ranking ranking = timer_.rank(trials_of(variants, mix), care_);
    std::vector<Variant> close;
    for (const std::size_t i : ranking.order) {
      const Variant& variant = variants[i];
      const auto is_alike = [bits = variant.working_bits, prepares = variant.prepares,
                             width = variant.vector_bytes](const Variant& kept) {
        return kept.working_bits == bits && kept.prepares == prepares && kept.vector_bytes == width;
      };
      if (close.size() < most && ranking.scores[i] <= margin * ranking.scores[ranking.order[0]] &&
          std::ranges::count_if(close, is_alike) < most_alike)
        close.push_back(variant);
    }
    return close;
  }

  FormulaTimer& timer_;
  const Care& care_;
  std::size_t finalists_;
  const Problem& problem_;
  const Profile& guess_;
  Mix mix_;
  jit::VariantSpace space_;
};

}  // namespace

std::vector<Variant> best_variants(FormulaTimer& timer, const Profile& guess, Effort effort) {
  return VariantSearch(timer, guess, effort).run();
}

}  // namespace gfjit::profile
