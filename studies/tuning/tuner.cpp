#include "studies/tuning/tuner.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "support/numerics/hash.hpp"

namespace starquake {
namespace {

using Stage = Tuned::Stage;

/// Of a small space, more than a tenth is timed.
constexpr std::size_t kLeastSample = 16;
/// Of a large one, longer runs are worth more than further settings.
constexpr std::size_t kMostSample = 80;
constexpr std::size_t kLeastForModels = 8;
/// The part of the search that comes before the predictions.
constexpr double kSampledShare = 0.5;
/// On a shared machine, one run may be 10% off. It takes this many to tell the best few apart.
constexpr double kFinalRuns = 46;
constexpr double kMostForFinals = 0.45;  // of the budget
/// No finalist has cost this much more than the default.
constexpr double kHopeless = 2;
/// A smaller gain over the default may be chance.
constexpr double kLeastGain = 0.01;

/// Beside the default, when that share of the finals is over.
double finalists_after(double share) {
  return share < 0.25 ? 5 : share < 0.42 ? 3 : share < 0.56 ? 2 : 1;
}

class Tuner {
 public:
  Tuner(const TuningSpace& space, const Search& search)
      : space_(space),
        search_(search),
        most_(std::min(space.candidates.size(),
                       search.sample.value_or(
                           std::clamp(space.candidates.size() / 10, kLeastSample, kMostSample)))),
        untried_(space.candidates.size()) {
    std::iota(untried_.begin(), untried_.end(), 0);
    std::ranges::sort(untried_, {}, [&](std::size_t n) { return hash_of(search.seed, n); });
  }

  Tuned run() {
    try_out(space_.baseline, Stage::baseline);
    const bool takes_all = most_ == space_.candidates.size();
    while (may_go_on(takes_all ? 1 : kSampledShare) ||
           (tuned_.trials.size() < kLeastForModels && may_go_on(1)))
      try_out(least_like_the_tried(), Stage::sample);

    tuned_.models = learn();
    if (tuned_.models) {
      analyse();
      follow_predictions(tuned_.models->used_two_layers);
    }
    hold_finals();
    tuned_.seconds = search_.clock();
    return tuned_;
  }

 private:
  [[nodiscard]] double mean_run_seconds() const { return seconds_in_runs_ / runs_; }

  /// Whether another run keeps within that part of the search.
  [[nodiscard]] bool may_go_on(double share) const {
    const double for_finals =
        std::min(kFinalRuns * mean_run_seconds(), kMostForFinals * search_.budget);
    return !untried_.empty() && tuned_.trials.size() < share * most_ &&
           search_.clock() + mean_run_seconds() <= share * (search_.budget - for_finals);
  }

  /// What the budget leaves for each run, beside its set-up.
  [[nodiscard]] double seconds_to_time() const {
    constexpr double kShortest = 0.03;
    constexpr double kLongest = 1;
    const double each =
        0.9 * (search_.budget - search_.clock()) / std::max(1.0, most_ + kFinalRuns - runs_);
    const double set_up = runs_ == 0 ? each / 2 : (seconds_in_runs_ - seconds_asked_) / runs_;
    return std::clamp(each - set_up, kShortest, kLongest);
  }

  bool measure(Tuned::Trial& trial) {
    const double seconds = seconds_to_time();
    seconds_asked_ += seconds;
    const double start = search_.clock();
    const std::optional<Measurement> run =
        search_.measure(space_.candidates[trial.candidate].settings, seconds);
    seconds_in_runs_ += search_.clock() - start;
    ++runs_;
    if (!run) return false;
    trial.runs.push_back(*run);
    trial.cost = trial.cost_by(search_.objective);
    return true;
  }

  void try_out(std::size_t candidate, Stage stage) {
    std::erase(untried_, candidate);
    for_each_pair(candidate, [](std::size_t& uses, std::size_t pairs) { uses += pairs; });
    Tuned::Trial trial{candidate, stage};
    if (measure(trial)) tuned_.trials.push_back(trial);
  }

  /// Calls visit(uses, pairs) for each two of a candidate's values, with the number of pairs that
  /// their flags have.
  template <class Visit>
  void for_each_pair(std::size_t candidate, const Visit& visit) {
    const std::vector<int>& levels = space_.candidates[candidate].levels;
    for (std::size_t a = 0; a < levels.size(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        visit(uses_[hash_of(a, b, levels[a], levels[b])],
              space_.axes[a].levels.size() * (a == b ? 1 : space_.axes[b].levels.size()));
      }
    }
  }

  /// This keeps the sample balanced, so that one flag's effect is not taken for another's.
  std::size_t least_like_the_tried() {
    constexpr std::size_t kMostLookedAt = 500;
    std::vector<std::size_t> sums(std::min(kMostLookedAt, untried_.size()));
    for (std::size_t n = 0; n < sums.size(); ++n)
      for_each_pair(untried_[n], [&](std::size_t uses, std::size_t) { sums[n] += uses; });
    return untried_[std::ranges::min_element(sums) - sums.begin()];
  }

  void follow_predictions(bool in_two_layers) {
    if (!may_go_on(1)) return;
    const Learner learner = in_two_layers ? learn_in_two_layers : learn_in_one_layer;
    while (may_go_on(1)) try_out(best_predicted(learner(examples())), Stage::prediction);
    tuned_.models = learn();
    tuned_.models.value().used_two_layers = in_two_layers;
  }

  [[nodiscard]] std::size_t best_predicted(const Predictor& predict) const {
    std::vector<double> costs;
    for (const std::size_t candidate : untried_)
      costs.push_back(predict(space_.candidates[candidate].features));
    return untried_[std::ranges::min_element(costs) - costs.begin()];
  }

  [[nodiscard]] Examples examples() const {
    Examples all;
    for (const Tuned::Trial& trial : tuned_.trials) {
      all.push_back({space_.candidates[trial.candidate].features, trial.runs[0].middle,
                     std::log(trial.cost)});
    }
    return all;
  }

  [[nodiscard]] std::optional<Tuned::Models> learn() const {
    if (tuned_.trials.size() < kLeastForModels) return std::nullopt;
    const Examples all = examples();
    Tuned::Models models{held_out_quality(learn_in_two_layers, all),
                         held_out_quality(learn_in_one_layer, all)};
    models.by_two_layers = learn_in_two_layers(all);
    models.by_one_layer = learn_in_one_layer(all);
    models.used_two_layers = models.two_layers.rmse < models.one_layer.rmse;
    return models;
  }

  /// Of the sample alone, since the predictions' settings are not balanced.
  void analyse() {
    std::vector<double> values;
    std::vector<Levels> factors(space_.axes.size());
    for (const Tuned::Trial& trial : tuned_.trials) {
      const std::vector<int>& levels = space_.candidates[trial.candidate].levels;
      if (levels.empty()) continue;
      values.push_back(std::log(trial.cost));
      for (std::size_t axis = 0; axis < levels.size(); ++axis)
        factors[axis].push_back(levels[axis]);
    }
    for (std::size_t axis = 0; axis < factors.size(); ++axis) {
      const std::optional<Effect> effect = one_way_anova(factors[axis], values);
      if (!effect) continue;
      for (const Tuned::MainEffect& other : tuned_.main_effects) {
        const TwoWayEffects effects = two_way_anova(factors[other.axis], factors[axis], values);
        if (effects.interaction) tuned_.pair_effects.push_back({{other.axis, axis}, effects});
      }
      tuned_.main_effects.push_back({axis, *effect});
    }
    std::ranges::sort(tuned_.main_effects, std::greater(),
                      [](const Tuned::MainEffect& main) { return main.effect.share; });
    std::ranges::sort(tuned_.pair_effects, {},
                      [](const Tuned::PairEffect& pair) { return pair.effects.interaction->p; });
  }

  /// Only these runs decide, since they take turns with the default's.
  void hold_finals() {
    std::vector<Tuned::Trial>& trials = tuned_.trials;
    const auto cost = [&](std::size_t trial) { return trials[trial].cost; };
    std::vector<std::size_t> finalists(trials.size() - 1);
    std::iota(finalists.begin(), finalists.end(), 1);
    std::ranges::sort(finalists, {}, cost);
    std::erase_if(finalists, [&](std::size_t trial) { return cost(trial) > kHopeless * cost(0); });
    const auto affordable = [&] { return (search_.budget - search_.clock()) / mean_run_seconds(); };
    const double all = std::min(kFinalRuns, affordable());
    for (const int before = runs_; runs_ - before < all;) {
      const double wanted = std::min(finalists_after((runs_ - before) / all), affordable() - 1);
      finalists.resize(static_cast<std::size_t>(std::clamp<double>(wanted, 0, finalists.size())));
      if (finalists.empty()) break;
      measure(trials[0]);
      std::erase_if(finalists, [&](std::size_t trial) { return !measure(trials[trial]); });
      std::ranges::sort(finalists, {}, cost);
      tuned_.winner =
          !finalists.empty() && beats_the_default(trials[finalists[0]]) ? finalists[0] : 0;
    }
  }

  /// Round by round, and by more than the standard error of that.
  [[nodiscard]] bool beats_the_default(const Tuned::Trial& trial) const {
    constexpr double kAssumedNoise = 0.05;  // which only a few rounds could not show
    const Tuned::Trial& usual = tuned_.trials[0];
    const double gain = std::log(usual.cost / trial.cost);
    double squares = kAssumedNoise * kAssumedNoise;
    for (std::size_t n = 1; n < trial.runs.size(); ++n) {
      const double ratio =
          usual.runs.at(n).cost(search_.objective) / trial.runs[n].cost(search_.objective);
      squares += std::pow(std::log(ratio) - gain, 2);
    }
    return gain >
           std::max(kLeastGain, std::sqrt(squares) / static_cast<double>(trial.runs.size() - 1));
  }

  const TuningSpace& space_;
  const Search& search_;
  std::size_t most_;
  std::vector<std::size_t> untried_;                     // shuffled
  std::unordered_map<std::uint64_t, std::size_t> uses_;  // of each pair of values, weighted
  double seconds_in_runs_ = 0;
  double seconds_asked_ = 0;
  int runs_ = 0;
  Tuned tuned_;
};

}  // namespace

double Measurement::cost(Objective objective) const {
  if (objective == Objective::time) return seconds;
  return joules.value() * (objective == Objective::edp ? seconds : 1);
}

double Tuned::Trial::cost_by(Objective objective) const {
  const std::size_t first = runs.size() > 1 ? 1 : 0;
  double sum = 0;
  for (std::size_t n = first; n < runs.size(); ++n) sum += std::log(runs[n].cost(objective));
  return std::exp(sum / static_cast<double>(runs.size() - first));
}

Tuned tune(const TuningSpace& space, const Search& search) { return Tuner(space, search).run(); }

}  // namespace starquake
