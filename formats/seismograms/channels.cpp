#include "formats/seismograms/channels.hpp"

#include <algorithm>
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

std::vector<Sensor> sensors_of(const Seismogram& seismogram, const Frame& frame,
                               const Vec3& position) {
  if (seismogram.channels.size() == 1) return {{'H', seismogram.channels[0].samples}};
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
