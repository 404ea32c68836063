#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

struct SeismogramPlot {
  std::string caption;
  std::string markup;
};

/// The three components side by side, with the receivers in the order of their distance from the
/// source. Of many, it shows an even choice as a record section.
SeismogramPlot seismogram_plot(const Scenario& scenario,
                               const std::vector<Seismogram>& seismograms);

}  // namespace starquake
