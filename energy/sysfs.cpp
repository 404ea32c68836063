#include "energy/sysfs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/error.hpp"
#include "support/system/files.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

using ByName = std::map<std::string, Meter>;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return exists(symlink_status(path, ignored));
}

std::string word_in(const fs::path& file) { return std::string(trim(read_file(file))); }

double number_in(const fs::path& file) {
  const std::string word = word_in(file);
  if (const std::optional<double> value = parse_number(word)) return *value;
  throw InputError({file.string()}, fmt::format("'{}' is not a number", word));
}

/// All the meters that `scan` gives or, if one of them cannot be read, none and a hint.
Meters all_or_none(const std::function<ByName()>& scan, std::string_view kind,
                   std::string_view remedy) {
  try {
    Meters meters;
    for (const auto& [name, meter] : scan()) {
      meter.read();
      meters.found.push_back(meter);
    }
    return meters;
  } catch (const InputError& error) {
    return {.hints = {fmt::format("{} is not readable ({}); an administrator can allow it with: {}",
                                  kind, error.what(), remedy)}};
  }
}

Meter rapl_zone(const fs::path& zone, const std::string& name, const char* covers) {
  return {{"rapl:" + name, covers},
          [counter = zone / "energy_uj"] { return 1e-6 * number_in(counter); },
          /*period=*/1e-3,
          1e-6 * number_in(zone / "max_energy_range_uj")};
}

/// Zones are intel-rapl:N and their parts intel-rapl:N:M. intel-rapl-mmio shows the same packages
/// again. A package includes its core and uncore zones but not its DRAM, and psys includes all.
ByName scan_rapl(const fs::path& powercap, bool dies_share_a_counter) {
  ByName meters;
  for (const std::string control : {"intel-rapl:", "intel-rapl-mmio:"}) {
    for (const fs::path& zone : list_folder(powercap)) {
      const std::string id = zone.filename();
      if (!id.starts_with(control)) continue;
      const std::string top = id.substr(0, id.find(':', control.size()));
      std::string package = word_in(powercap / top / "name");
      if (!package.starts_with("package")) continue;
      if (dies_share_a_counter) package = package.substr(0, package.find("-die"));

      const bool is_dram = word_in(zone / "name") == "dram";
      const std::string name = is_dram ? package + "/dram" : package;
      if ((id == top || is_dram) && !meters.contains(name)) {
        meters[name] = rapl_zone(zone, name, is_dram ? "dram" : "cpu");
      }
    }
  }
  return meters;
}

/// A chip's three channels. The fourth current of hwmon's layout is their sum.
void scan_ina3221(const fs::path& folder, ByName& rails) {
  constexpr double kUsualPeriod = 0.1;
  const fs::path interval = folder / "update_interval";  // in ms
  const double period = std::max(kUsualPeriod, is_there(interval) ? 1e-3 * number_in(interval) : 0);
  const auto add = [&](const fs::path& label, const std::function<double()>& watts) {
    if (!is_there(label)) return;
    const std::string name = word_in(label);
    if (name != "NC") rails[name] = {{"ina3221:" + name, "board", /*sampled=*/true}, watts, period};
  };
  for (int channel = 0; channel < 3; ++channel) {
    add(folder / fmt::format("rail_name_{}", channel),
        [milliwatts = folder / fmt::format("in_power{}_input", channel)] {
          return 1e-3 * number_in(milliwatts);
        });
    const fs::path enabled = folder / fmt::format("in{}_enable", channel + 1);
    if (is_there(enabled) && number_in(enabled) == 0) continue;
    add(folder / fmt::format("in{}_label", channel + 1),
        [millivolts = folder / fmt::format("in{}_input", channel + 1),
         milliamperes = folder / fmt::format("curr{}_input", channel + 1)] {
          return 1e-6 * number_in(millivolts) * number_in(milliamperes);
        });
  }
}

ByName scan_jetson(const fs::path& drivers) {
  ByName rails;
  for (const char* driver : {"ina3221", "ina3221x"}) {
    for (const fs::path& chip : list_folder(drivers / driver)) {
      for (const fs::path& folder : list_folder(chip / "hwmon")) scan_ina3221(folder, rails);
      for (const fs::path& folder : list_folder(chip)) {
        if (folder.filename().string().starts_with("iio")) scan_ina3221(folder, rails);
      }
    }
  }
  for (const char* total : {"VDD_IN", "POM_5V_IN", "5V_IN"}) {
    if (rails.contains(total)) return {{total, rails[total]}};
  }
  if (rails.contains("VIN_SYS_5V0")) rails.erase("VDDQ_VDD2_1V8AO");  // which it feeds
  // Other boards use the same chip for anything.
  const bool is_jetson = std::any_of(rails.begin(), rails.end(), [](const auto& rail) {
    return rail.first.find("GPU") != std::string::npos;
  });
  return is_jetson ? rails : ByName{};
}

}  // namespace

Meters find_rapl(const fs::path& sysfs, bool dies_share_a_counter) {
  return all_or_none([&] { return scan_rapl(sysfs / "class/powercap", dies_share_a_counter); },
                     "RAPL", "chmod a+r /sys/class/powercap/intel-rapl*/energy_uj");
}

Meters find_jetson_rails(const fs::path& sysfs) {
  return all_or_none([&] { return scan_jetson(sysfs / "bus/i2c/drivers"); }, "The INA3221",
                     "chmod -R a+rX /sys/bus/i2c/drivers/ina3221*/*-00*/");
}

}  // namespace starquake
