#pragma once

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
  std::string location;

  [[nodiscard]] std::string text() const {
    return network + "." + station + (location.empty() ? "" : "." + location);
  }
};

/// From NET.STA or NET.STA.LOC. Any other name is a station of SY, the FDSN's network for
/// synthetics.
StationCode code_of(const std::string& name);

/// Codes that differ, of SEED's capitals and digits. A name that gives none is numbered instead.
std::vector<StationCode> seed_codes(const std::vector<Receiver>& receivers);

/// Codes that differ within SAC's eight letters. A name that gives none gets its SEED code.
std::vector<StationCode> sac_codes(const std::vector<Receiver>& receivers);

/// Where a sensor points, in degrees.
struct Orientation {
  double azimuth;
  double dip;  // down from the horizontal
};

/// Of the sensor N, E or Z.
constexpr Orientation orientation_of(char code) {
  return {code == 'E' ? 90.0 : 0.0, code == 'Z' ? -90.0 : 0.0};
}

/// The date of t = 0. Files that need one get 1970 where the case has none.
inline Instant epoch_of(const Scenario& scenario) { return scenario.epoch.value_or(Instant()); }

}  // namespace starquake
