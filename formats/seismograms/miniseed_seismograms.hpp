#pragma once

#include <filesystem>
#include <vector>

#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

/// Float32 records of the north, east and upward channels. Throws RunError.
void write_miniseed(const std::filesystem::path& path, const Scenario& scenario,
                    const std::vector<Seismogram>& seismograms);

/// A seismogram of one channel for each trace, in the file's order. Times count from the `epoch`.
/// Throws InputError.
std::vector<Seismogram> read_miniseed(const std::filesystem::path& path, Instant epoch);

}  // namespace starquake
