#pragma once

#include <filesystem>
#include <vector>

#include "scenario/results.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

// Both throw RunError.

void write_netcdf_seismograms(const std::filesystem::path& path, const Scenario& scenario,
                              const std::vector<Seismogram>& seismograms);

void write_peak_motion(const std::filesystem::path& path, const Scenario& scenario,
                       const PeakMotion& peaks);

}  // namespace starquake
