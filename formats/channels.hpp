#pragma once

#include <array>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"
#include "scenario/seismogram.hpp"

namespace starquake {

/// One channel of an instrument.
struct Sensor {
  char code;  // the last letter of SEED's channel
  std::vector<float> samples;
};

/// A seismogram as instruments give it: true north, true east and up, or a hydrophone's pressure.
std::vector<Sensor> sensors_of(const Seismogram& seismogram, const Frame& frame,
                               const Vec3& position);

struct StationCode {
  std::string network;
  std::string station;

  [[nodiscard]] std::string text() const { return network + "." + station; }
};

/// From NET.STA. Any other name is a station of SY, the FDSN's network for synthetics.
StationCode code_of(const std::string& name);

/// Codes that SEED can hold, and that differ. A name that gives none is numbered instead.
std::vector<StationCode> seed_codes(const std::vector<Receiver>& receivers);

/// The date of t = 0. Files that need one get 1970 where the case has none.
inline Instant epoch_of(const Scenario& scenario) { return scenario.epoch.value_or(Instant()); }

}  // namespace starquake
