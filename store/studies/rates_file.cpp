#include "store/studies/rates_file.hpp"

#include <stdexcept>

#include "support/text/json_file.hpp"

namespace starquake {
namespace {

constexpr int kFormat = 1;

Json curve_json(const Curve& curve) {
  Json samples = Json::array();
  for (const auto& [points, rate] : curve.samples) {
    samples.push_back({{"points", points}, {"updates_per_second", rate}});
  }
  return samples;
}

double positive(const Json& object, const char* key) {
  const double value = object.at(key);
  if (!(value > 1e-30 && value < 1e30)) throw std::out_of_range(key);
  return value;
}

Curve curve_of(const Json& samples) {
  Curve curve;
  for (const Json& sample : samples) {
    curve.samples.push_back({positive(sample, "points"), positive(sample, "updates_per_second")});
  }
  if (curve.samples.empty()) throw std::out_of_range("no samples");
  return curve;
}

}  // namespace

std::string format_rates(const Rates& rates) {
  Json gpus = Json::array();
  for (const GpuRates& gpu : rates.gpus) {
    gpus.push_back({{"updates", curve_json(gpu.updates)},
                    {"task_seconds", gpu.task_seconds},
                    {"bus_bytes_per_second", gpu.bus_bytes_per_second},
                    {"was_busy", gpu.was_busy}});
  }
  return format_json({{"format", kFormat},
                      {"one_core", curve_json(rates.one_core)},
                      {"all_cores", curve_json(rates.all_cores)},
                      {"gpus", gpus},
                      {"disk_bytes_per_second", rates.disk_bytes_per_second},
                      {"tiles_in_l3", rates.tiles_in_l3},
                      {"core_share", rates.calibration.core_share},
                      {"date", rates.calibration.date},
                      {"repeated", rates.calibration.is_repeated},
                      {"doubted", rates.calibration.is_doubted}});
}

std::optional<Rates> parse_rates(const std::string& text) {
  try {
    const Json json = Json::parse(text);
    if (json.at("format") != kFormat) return std::nullopt;
    Rates rates{.one_core = curve_of(json.at("one_core")),
                .all_cores = curve_of(json.at("all_cores")),
                .disk_bytes_per_second = positive(json, "disk_bytes_per_second"),
                .tiles_in_l3 = json.at("tiles_in_l3"),
                .calibration = {json.value("core_share", 0.0), json.value("date", 0.0),
                                json.value("repeated", false), json.value("doubted", false)}};
    for (const Json& gpu : json.at("gpus")) {
      rates.gpus.push_back({curve_of(gpu.at("updates")), positive(gpu, "task_seconds"),
                            positive(gpu, "bus_bytes_per_second"), gpu.value("was_busy", false)});
    }
    return rates;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace starquake
