#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "studies/tuning/tuning_space.hpp"
#include "studies/tuning/variance.hpp"

namespace starquake {

/// One short run, per time step.
struct Measurement {
  double seconds = 0;
  std::optional<double> joules;
  Features middle;  // the logarithms of its counters

  /// The joules must be known if the objective needs them.
  [[nodiscard]] double cost(Objective objective) const;
};

struct Search {
  Objective objective = Objective::time;
  double budget = 60;  // seconds
  /// The most settings to time. By default a tenth of them.
  std::optional<std::size_t> sample;
  std::uint64_t seed = 1;

  /// Times a setting for about that many seconds; nothing if that fails. For the default it must
  /// throw instead.
  std::function<std::optional<Measurement>(const Settings&, double seconds)> measure;
  /// The seconds of the budget that have gone.
  std::function<double()> clock;
};

struct Tuned {
  enum class Stage : std::uint8_t { baseline, sample, prediction };

  struct Trial {
    std::size_t candidate = 0;
    Stage stage = Stage::sample;
    std::vector<Measurement> runs;  // more than one for a finalist
    double cost = 0;                // by the search's objective

    /// The geometric mean. A finalist's first does not count, since luck may have put it there.
    [[nodiscard]] double cost_by(Objective objective) const;
  };
  /// Both are of the logarithm of the cost.
  struct Models {
    Quality two_layers;
    Quality one_layer;
    Predictor by_two_layers;
    Predictor by_one_layer;
    bool used_two_layers = false;
  };
  struct MainEffect {
    std::size_t axis = 0;
    Effect effect;
  };
  struct PairEffect {
    std::array<std::size_t, 2> axes{};
    TwoWayEffects effects;
  };

  std::vector<Trial> trials;             // the default comes first
  std::size_t winner = 0;                // among those
  std::optional<Models> models;          // unless too few were timed
  std::vector<MainEffect> main_effects;  // the largest first
  std::vector<PairEffect> pair_effects;  // by their interactions, likewise
  double seconds = 0;

  /// The default's cost over the winner's.
  [[nodiscard]] double gain() const { return trials[0].cost / trials[winner].cost; }
};

/// Times a sample of the space, then what the better model predicts to be best, and then the best
/// of all again, in turns with the default. The winner is the default unless another clearly beat
/// it.
Tuned tune(const TuningSpace& space, const Search& search);

}  // namespace starquake
