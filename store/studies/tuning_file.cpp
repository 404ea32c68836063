#include "store/studies/tuning_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scenario/scenario.hpp"
#include "support/numerics/hash.hpp"
#include "support/system/files.hpp"

namespace starquake {
namespace {

constexpr int kTuningFormat = 1;

/// Of all but the seal itself, whatever the order of the keys and the spaces between them.
std::string seal_of(nlohmann::json json) {
  json.erase("seal");
  return fmt::format("{:016x}",
                     hash_text(json.dump(-1, ' ', false, Json::error_handler_t::replace)));
}

int count_of(const Json& number, const char* key, int least) {
  if (!number.is_number_integer() || number < least || number > kMaxAxisPoints)
    throw InputError(fmt::format("'{}' cannot hold {}", key, number.dump()));
  return number;
}

template <std::size_t kCount>
std::array<int, kCount> size_at(const Json& object, const char* key) {
  std::array<int, kCount> size{};
  for (std::size_t n = 0; n < kCount; ++n) size[n] = count_of(object.at(key).at(n), key, 1);
  return size;
}

Settings settings_of(const Json& json) {
  const auto count = [&](const char* key, int least) {
    return json.at(key).is_null() ? std::nullopt : std::optional(count_of(json[key], key, least));
  };
  Settings settings{.cpus = count("cpus", 0),
                    .gpus = count("gpus", 0),
                    .scheduler = optional_at<std::string>(json, "scheduler"),
                    .wavefront = count("wavefront", 0),
                    .cpu_tile = count("cpu_tile", 1)};
  if (!json.at("block_size").is_null()) settings.block_size = size_at<2>(json, "block_size");
  if (!json.at("halo").is_null()) settings.halo_tasks = json["halo"] == "tasks";
  return settings;
}

}  // namespace

Json settings_json(const Settings& settings) {
  return {{"block_size", or_null(settings.block_size)},
          {"cpu_tile", or_null(settings.cpu_tile)},
          {"scheduler", or_null(settings.scheduler)},
          {"cpus", or_null(settings.cpus)},
          {"gpus", or_null(settings.gpus)},
          {"halo", settings.halo_tasks ? Json(value_of(settings, "halo")) : Json()},
          {"wavefront", or_null(settings.wavefront)}};
}

void write_tuning_file(const std::filesystem::path& file, const Tuning& tuning) {
  Json json{{"format", kTuningFormat},
            {"machine", tuning.machine},
            {"kernel_revision", tuning.kernel_revision},
            {"problem", tuning.problem},
            {"objective", name_of(tuning.objective)},
            {"grid", tuning.grid},
            {"out_of_core", tuning.out_of_core},
            {"settings", settings_json(tuning.settings)},
            {"core_share", tuning.core_share}};
  json["seal"] = seal_of(json);
  replace_file(file, format_json(json));
}

Tuning read_tuning_file(const std::filesystem::path& file) {
  return interpret_json(file, kTuningFormat, "a tuning file", [](const Json& json) {
    if (json.at("seal") != seal_of(json)) throw InputError("it has changed since it was written");
    const auto* objective =
        std::ranges::find(kObjectiveNames, json.at("objective").get<std::string>());
    if (objective == kObjectiveNames.end()) throw InputError("its objective is unknown");
    return Tuning{.machine = json.at("machine"),
                  .kernel_revision = json.at("kernel_revision"),
                  .problem = json.at("problem"),
                  .objective = static_cast<Objective>(objective - kObjectiveNames.begin()),
                  .grid = size_at<3>(json, "grid"),
                  .out_of_core = json.at("out_of_core"),
                  .settings = settings_of(json.at("settings")),
                  .core_share = json.value("core_share", 1.0)};
  });
}

}  // namespace starquake
