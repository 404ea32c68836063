#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

/// In s. Readers take its 16 bits of microseconds as signed.
inline constexpr double kLongestSegyInterval = 0.032;

/// Why SEG-Y cannot hold the scenario's seismograms, if it cannot.
std::optional<std::string> segy_fault(const Scenario& scenario);

/// Three traces for each receiver: along x, y and z. Throws RunError.
void write_segy(const std::filesystem::path& path, const Scenario& scenario,
                const std::vector<Seismogram>& seismograms);

}  // namespace starquake
