#include "solver/watchdog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "codelets/equations/equation.hpp"

namespace starquake {
namespace {

/// Waves that travel have half their energy in the measured part, and those that meet may have all
/// of it there. This leaves as much again for what the measurements miss.
constexpr double kMostGrowth = 4;
/// Below this share of what the sources put in, rounding has energy of its own.
constexpr double kNegligible = 1e-5;

/// In steps: there and back across the domain at the lowest speed, and the layers at the highest.
double slowest_swing(const Scenario& scenario, const Equation& equation) {
  const SpeedRange speeds = scenario.physics->slow_speeds(scenario.medium->bounds());
  const double layer = equation.layer_thickness(scenario.boundaries.closed_sides ? 2 : 0);
  const std::array<int, 3>& nodes = scenario.domain.nodes;
  const double across =
      std::hypot(nodes[0], nodes[1], nodes[2]) / scenario.slowest_speed() + 2 * layer / speeds.most;
  return 2 * across * scenario.domain.spacing / scenario.time_step;
}

}  // namespace

Watchdog::Watchdog(const Scenario& scenario, const Equation& equation)
    : scenario_(scenario), slowest_swing_(slowest_swing(scenario, equation)) {
  for (const Source& source : scenario.sources) {
    const double end = scenario.step_at(source.time_function.end() + scenario.ringing());
    sources_end_ = std::max(sources_end_, end + Scenario::tail_steps(std::abs(end)));
  }
}

void Watchdog::resume(int step, const EnergyBounds& bounds) {
  last_sound_step_ = stretch_begin_ = step;
  bounds_ = bounds;
}

void Watchdog::check(const StepMeasures& now) {
  const auto failure = [&](const std::string& what) {
    return RunError(fmt::format(
        "the run blew up at step {} (t = {:.4g} s): the {}. It was still sound at step {}. Check "
        "the size of the sources and the units of the medium, or try a smaller time.step.",
        now.steps_done, scenario_.time_at(now.steps_done), what, last_sound_step_));
  };
  if (!std::isfinite(now.peak)) {
    throw failure(fmt::format("{} is {}", names_of(scenario_.output.field()).name,
                              std::isnan(now.peak) ? "NaN" : "infinite"));
  }

  if (!scenario_.sources.empty() && last_sound_step_ <= sources_end_) {
    bounds_.driven = bounds_.least = std::max(bounds_.driven, now.energy);
    stretch_begin_ = now.steps_done;
  } else {
    const double bound = std::max(bounds_.least, kNegligible * bounds_.driven);
    if (bound > 0 && now.energy > kMostGrowth * bound) {
      throw failure(fmt::format("waves' energy has grown {:.3g} times since the sources ended",
                                now.energy / bound));
    }
    // Ever longer stretches keep a swing from hiding between the measurements.
    most_in_stretch_ = std::max(most_in_stretch_, now.energy);
    if (now.steps_done - stretch_begin_ >=
        std::max(slowest_swing_, (stretch_begin_ - sources_end_) / 4)) {
      if (bounds_.driven == 0) bounds_.driven = bounds_.least = most_in_stretch_;
      bounds_.least = std::min(bounds_.least, most_in_stretch_);
      stretch_begin_ = now.steps_done;
      most_in_stretch_ = 0;
    }
  }
  last_sound_step_ = now.steps_done;
}

}  // namespace starquake
