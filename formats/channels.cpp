#include "formats/channels.hpp"

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace starquake {
namespace {

constexpr const char* kSynthetic = "SY";

bool fits(const std::string& code, std::size_t letters) {
  return code.size() <= letters && std::all_of(code.begin(), code.end(), [](char letter) {
           return letter > ' ' && letter <= '~' && letter != '.';
         });
}

std::string numbered(std::size_t number) {
  constexpr std::string_view kDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const std::size_t base = number < 100'000 ? 10 : kDigits.size();
  std::string code(5, '0');
  for (auto digit = code.rbegin(); digit != code.rend(); ++digit, number /= base)
    *digit = kDigits[number % base];
  return code;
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
  const Names parts = split(name, '.');
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty()) return {kSynthetic, name};
  return {std::string(parts[0]), std::string(parts[1])};
}

std::vector<StationCode> seed_codes(const std::vector<Receiver>& receivers) {
  std::vector<StationCode> codes;
  std::set<std::string> taken;
  for (const Receiver& receiver : receivers) {
    const StationCode code = code_of(receiver.name);
    codes.push_back(fits(code.network, 2) && fits(code.station, 5) &&
                            taken.insert(code.text()).second
                        ? code
                        : StationCode{});
  }
  std::size_t number = 0;
  for (std::size_t n = 0; n < codes.size(); ++n) {
    if (!codes[n].station.empty()) continue;
    do {
      number = std::max(number, n) + 1;
      codes[n] = {kSynthetic, numbered(number)};
    } while (!taken.insert(codes[n].text()).second);
  }
  return codes;
}

}  // namespace starquake
