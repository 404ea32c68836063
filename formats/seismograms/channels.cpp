#include "formats/seismograms/channels.hpp"

#include <GeographicLib/Geodesic.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "support/text/text.hpp"

namespace starquake {
namespace {

constexpr const char* kSynthetic = "SY";
constexpr std::string_view kSeedLetters = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

bool fits_seed(const StationCode& code) {
  const auto fits = [](const std::string& part, std::size_t least, std::size_t most) {
    return part.size() >= least && part.size() <= most &&
           part.find_first_not_of(kSeedLetters) == std::string::npos;
  };
  return fits(code.network, 1, 2) && fits(code.station, 1, 5) && fits(code.location, 0, 2);
}

/// Readers trim blanks, join the codes with dots, and take -12345 for no value.
bool fits_sac(const StationCode& code) {
  const auto fits = [](const std::string& part) {
    return part.size() <= 8 && trim(part) == part && !part.starts_with("-12345") &&
           std::ranges::all_of(part, [](char c) { return c >= ' ' && c <= '~' && c != '.'; });
  };
  return fits(code.network) && fits(code.station) && fits(code.location);
}

/// In capitals, without blanks and punctuation. Letters beyond ASCII stay, and so do not fit.
StationCode respelled(StationCode code) {
  for (std::string* part : {&code.network, &code.station, &code.location}) {
    for (char& c : *part) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    std::erase_if(*part, [](unsigned char c) {
      return c <= '~' && kSeedLetters.find(static_cast<char>(c)) == std::string_view::npos;
    });
  }
  return code;
}

std::string numbered(std::size_t number) {
  const std::size_t base = number < 100'000 ? 10 : kSeedLetters.size();
  std::string code(5, '0');
  for (auto digit = code.rbegin(); digit != code.rend(); ++digit, number /= base)
    *digit = kSeedLetters[number % base];
  return code;
}

/// Each receiver gets its own code if that fits and is free, or else its second choice, or else a
/// number.
std::vector<StationCode> distinct_codes(const std::vector<Receiver>& receivers,
                                        bool (*fits)(const StationCode&),
                                        const std::function<StationCode(std::size_t)>& second) {
  std::vector<StationCode> codes(receivers.size());
  std::set<std::string> taken;
  const auto offer = [&](std::size_t n, const StationCode& code) {
    if (codes[n].station.empty() && fits(code) && taken.insert(code.text()).second) codes[n] = code;
  };
  for (std::size_t n = 0; n < codes.size(); ++n) offer(n, code_of(receivers[n].name));
  for (std::size_t n = 0; n < codes.size(); ++n) offer(n, second(n));
  std::size_t number = 0;
  for (std::size_t n = 0; n < codes.size(); ++n) {
    while (codes[n].station.empty()) {
      number = std::max(number, n) + 1;
      offer(n, {kSynthetic, numbered(number)});
    }
  }
  return codes;
}

}  // namespace

std::vector<Sensor> sensors_of(const Seismogram& seismogram, const Scenario& scenario,
                               const Vec3& position) {
  if (const std::string_view codes = names_of(scenario.output.quantity).sensors; codes != "NEZ") {
    std::vector<Sensor> same;
    for (const Channel& channel : seismogram.channels)
      same.push_back({codes[same.size()], channel.samples});
    return same;
  }
  const Frame& frame = scenario.domain.frame;
  const auto [cosine, sine] = to_north_east({1, 0}, frame.azimuth_at({position[0], position[1]}));
  std::vector<Sensor> turned{{'N'}, {'E'}, {'Z'}};
  for (std::size_t n = 0; n < seismogram.samples(); ++n) {
    const double x = seismogram.channels[0].samples[n];
    const double y = seismogram.channels[1].samples[n];
    turned[0].samples.push_back(static_cast<float>(x * cosine - y * sine));
    turned[1].samples.push_back(static_cast<float>(x * sine + y * cosine));
    turned[2].samples.push_back(-seismogram.channels[2].samples[n]);
  }
  return turned;
}

void turn_to_grid(std::vector<Channel>& channels, double azimuth) {
  const auto [cosine, sine] = to_north_east({1, 0}, azimuth);
  for (std::size_t n = 0; n < channels[0].samples.size(); ++n) {
    const double north = channels[0].samples[n];
    const double east = channels[1].samples[n];
    channels[0].samples[n] = static_cast<float>(north * cosine + east * sine);
    channels[1].samples[n] = static_cast<float>(east * cosine - north * sine);
    channels[2].samples[n] = -channels[2].samples[n];
  }
}

std::optional<Orientation> orientation_of(char code, const Receiver& receiver, const Frame& frame) {
  using GeographicLib::Math;
  if (receiver.gauge) {
    const auto [x, y, z] = receiver.gauge->direction;
    const double azimuth =
        Math::atan2d(y, x) + frame.azimuth_at({receiver.position[0], receiver.position[1]});
    return {{std::fmod(azimuth + 720, 360), Math::atan2d(z, std::hypot(x, y))}};
  }
  if (code != 'N' && code != 'E' && code != 'Z') return std::nullopt;
  return {{code == 'E' ? 90.0 : 0.0, code == 'Z' ? -90.0 : 0.0}};
}

Bearing bearing_between(const Frame& frame, const Vec3& source, const Vec3& receiver) {
  const Vec2 way{receiver[0] - source[0], receiver[1] - source[1]};
  Bearing bearing{std::hypot(way[0], way[1])};
  double leaving = GeographicLib::Math::atan2d(way[1], way[0]) + frame.azimuth_at({});
  double arriving = leaving;
  if (frame.origin()) {
    const LatLon from = frame.to_geographic({source[0], source[1]});
    const LatLon to = frame.to_geographic({receiver[0], receiver[1]});
    bearing.arc =
        GeographicLib::Geodesic::WGS84().Inverse(from.latitude, from.longitude, to.latitude,
                                                 to.longitude, bearing.distance, leaving, arriving);
  }
  bearing.azimuth = std::remainder(leaving - 180, 360) + 180;
  bearing.back_azimuth = std::remainder(arriving, 360) + 180;
  return bearing;
}

StationCode code_of(const std::string& name) {
  Names parts = split(name, '.');
  if (parts.size() < 2 || parts.size() > 3 || parts[0].empty() || parts[1].empty())
    return {kSynthetic, name};
  parts.resize(3);
  return {std::string(parts[0]), std::string(parts[1]), std::string(parts[2])};
}

std::vector<StationCode> seed_codes(const std::vector<Receiver>& receivers) {
  return distinct_codes(receivers, fits_seed,
                        [&](std::size_t n) { return respelled(code_of(receivers[n].name)); });
}

std::vector<StationCode> sac_codes(const std::vector<Receiver>& receivers) {
  const std::vector<StationCode> in_seed = seed_codes(receivers);
  return distinct_codes(receivers, fits_sac, [&](std::size_t n) { return in_seed[n]; });
}

}  // namespace starquake
