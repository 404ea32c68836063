#include "solver/watchdog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace starquake {
namespace {

/// Focusing and soft layers amplify a wave by far less than this.
constexpr double kMaxGrowth = 1e4;

}  // namespace

Watchdog::Watchdog(const Scenario& scenario) : scenario_(scenario) {
  for (const Source& source : scenario.sources) {
    sources_end_ = std::max(sources_end_, source.time_function.end() + scenario.ringing());
  }
}

void Watchdog::check(const Peak& peak) {
  const QuantityNames field = names_of(scenario_.output.field());
  const auto failure = [&](const std::string& what) {
    return RunError(fmt::format(
        "the run blew up at step {} (t = {:.4g} s): the {} {}. It was still sound at step "
        "{}. Check the size of the sources and the units of the medium, or try a smaller time.step "
        "or more absorbing_cells.",
        peak.steps_done, scenario_.time_at(peak.steps_done), field.name, what, last_sound_step_));
  };
  if (!std::isfinite(peak.value)) throw failure(std::isnan(peak.value) ? "is NaN" : "is infinite");
  if (scenario_.time_at(last_sound_step_) <= sources_end_ || driven_peak_ == 0) {
    driven_peak_ = std::max(driven_peak_, peak.value);
  } else if (peak.value > kMaxGrowth * driven_peak_) {
    throw failure(fmt::format("has grown from {:.3g} to {:.3g} {} since the sources ended",
                              driven_peak_, peak.value, field.unit));
  }
  last_sound_step_ = peak.steps_done;
}

}  // namespace starquake
