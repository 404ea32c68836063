#pragma once

#include <filesystem>
#include <vector>

#include "formats/seismograms/recorded_trace.hpp"
#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

/// Float32 records of the north, east and upward channels. Throws RunError.
void write_miniseed(const std::filesystem::path& path, const Scenario& scenario,
                    const std::vector<Seismogram>& seismograms);

/// A trace for each stretch without a gap, in the order of their first records. Throws InputError.
std::vector<RecordedTrace> read_miniseed(const std::filesystem::path& path);

}  // namespace starquake
