#include "store/results/common_json.hpp"

#include "support/text/anonymous.hpp"
#include "support/version.hpp"

namespace starquake {

Json bytes_json(std::optional<double> bytes) {
  return bytes && *bytes < 9e18 ? Json(static_cast<std::int64_t>(*bytes)) : or_null(bytes);
}

Json meter_json(const MeterInfo& meter) {
  return {{"name", meter.name},
          {"covers", meter.covers},
          {"method", meter.sampled ? "sampled" : "counter"}};
}

Json versioned_json() { return {{"format", kJsonFormat}, {"version", kVersion}}; }

Json tuning_file_json(const std::filesystem::path& file) {
  return file.empty() ? Json() : Json((file.parent_path().filename() / file.filename()).string());
}

Json machine_json(const Machine& machine, int node) {
  Json gpus = Json::array();
  for (const GpuInfo& gpu : machine.gpus) {
    gpus.push_back({{"name", gpu.name},
                    {"memory_bytes", bytes_json(gpu.memory_bytes)},
                    {"free_bytes", bytes_json(gpu.free_bytes)},
                    {"multiprocessors", gpu.multiprocessors},
                    {"shares_host_memory", gpu.shares_host_memory},
                    {"bus_id", gpu.bus_id},
                    {"shared_by_ranks", gpu.sharers}});
  }
  return {{"host", node_name(node)},
          {"cpu", machine.cpu},
          {"cores", machine.cores},
          {"numa_nodes", machine.numa_nodes},
          {"caches",
           {{"l1_bytes", bytes_json(machine.cache_bytes[0])},
            {"l2_bytes", bytes_json(machine.cache_bytes[1])},
            {"l3_bytes", bytes_json(machine.cache_bytes[2])}}},
          {"memory_bytes", bytes_json(machine.memory_bytes)},
          {"gpus", gpus}};
}

}  // namespace starquake
