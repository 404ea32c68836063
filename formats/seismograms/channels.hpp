#pragma once

#include <optional>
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

/// A seismogram as instruments give it. A motion is turned to true north, true east and up.
std::vector<Sensor> sensors_of(const Seismogram& seismogram, const Scenario& scenario,
                               const Vec3& position);
/// Turns those three back to the grid's axes, whose x has that azimuth.
void turn_to_grid(std::vector<Channel>& channels, double azimuth);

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

/// Nothing for a sensor that has none.
std::optional<Orientation> orientation_of(char code, const Receiver& receiver, const Frame& frame);

/// The way from a source to a receiver, on the ellipsoid if they have a place on the Earth.
struct Bearing {
  double distance = 0;  // m
  double azimuth = 0;   // this and the next in degrees, from 0 to 360
  double back_azimuth = 0;
  std::optional<double> arc;  // in degrees
};

/// What an instrument's metadata say of a receiver, beside its position.
struct Site {
  std::optional<LatLon> location;
  double burial = 0;   // m
  double azimuth = 0;  // of the components' x axis
  std::optional<Bearing> bearing;
};

Bearing bearing_between(const Frame& frame, const Vec3& source, const Vec3& receiver);

/// The date of t = 0. Files that need one get 1970 where the case has none.
inline Instant epoch_of(const Scenario& scenario) { return scenario.epoch.value_or(Instant()); }

}  // namespace starquake
