#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "formats/seismograms/recorded_trace.hpp"
#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

/// What all of a scenario's SAC files say of its sources.
struct SacEvent {
  explicit SacEvent(const Scenario& scenario);

  Vec3 position;
  double origin_time;  // s after time 0
  double moment;
};

/// A file for each of a receiver's sensors.
std::vector<std::string> format_sac(const Scenario& scenario, const SacEvent& event,
                                    const Receiver& receiver, const StationCode& code,
                                    const Seismogram& seismogram);

/// Whether a file is binary where a SAC file gives its version.
bool is_sac(const std::filesystem::path& path);

/// An evenly sampled SAC file in either byte order. Its times count from its reference time.
/// Throws InputError.
/// A `site` gets the place and the bearing that the header has.
Seismogram read_sac(const std::filesystem::path& path, Site* site = nullptr);
/// The same with its labels.
RecordedTrace read_sac_trace(const std::filesystem::path& path, Site* site = nullptr);

}  // namespace starquake
