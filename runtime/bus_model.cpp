#include "runtime/bus_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <starpu.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <numeric>
#include <vector>

#include "runtime/bandwidth.hpp"
#include "support/system/files.hpp"

// The formats are those of StarPU 1.4's perfmodel_bus.c.

namespace starquake {
namespace {

constexpr double kTypicalBytesPerSecond = 2e10;
constexpr double kLatencyMicroseconds = 10;

/// By the memories' numbers: the NUMA nodes, and then the GPUs.
std::string matrix_of(const std::function<double(int, int)>& between) {
  std::string text;
  for (int from = 0; from < STARPU_MAXNODES; ++from) {
    for (int to = 0; to < STARPU_MAXNODES; ++to)
      text += fmt::format("{:e}\t", from == to ? 0 : between(from, to));
    text += '\n';
  }
  return text;
}

/// 0 where Linux does not say.
int numa_node_of(const GpuInfo& gpu) {
  constexpr std::size_t kExtraDigits = 4;  // of the PCI domain
  int node = 0;
  std::ifstream("/sys/bus/pci/devices/" + gpu.bus_id.substr(kExtraDigits) + "/numa_node") >> node;
  return node;
}

/// For each GPU the NUMA nodes, with its own first. Its worker is bound there.
std::string affinities_of(const Hardware& seen, std::span<const GpuInfo> in_use) {
  std::string text = "# GPU\tNUMA0\t\n";
  for (int device = 0; device < seen.gpus; ++device) {
    const auto gpu = std::ranges::find(in_use, device, &GpuInfo::device);
    const int own = gpu == in_use.end() ? 0 : numa_node_of(*gpu);
    std::vector<int> nodes(seen.numa_nodes);
    std::iota(nodes.begin(), nodes.end(), 0);
    if (own > 0 && own < seen.numa_nodes) std::swap(nodes[0], nodes[own]);
    text += fmt::format("{}\t{}\t\n", device, fmt::join(nodes, "\t"));
  }
  return text;
}

}  // namespace

void write_bus_model(const std::filesystem::path& folder, const std::string& tag,
                     const Hardware& seen, std::span<const GpuInfo> in_use) {
  std::vector<double> rates(STARPU_MAXNODES, kTypicalBytesPerSecond);
  for (const GpuInfo& gpu : in_use)
    rates.at(seen.numa_nodes + gpu.device) = bus_bandwidth(gpu.device);

  std::string config = fmt::format("{}\n", seen.cores);
  for (int kind = STARPU_CPU_RAM; kind < STARPU_NRAM; ++kind) {
    config += fmt::format("{}\n", kind == STARPU_CPU_RAM    ? seen.numa_nodes
                                  : kind == STARPU_CUDA_RAM ? seen.gpus
                                                            : 0);
  }
  create_directories(folder);
  const auto write = [&](const char* ending, const std::string& text) {
    write_file(folder / (tag + ending), text);
  };
  write(".config", config);
  write(".affinity", affinities_of(seen, in_use));
  write(".latency", matrix_of([](int, int) { return kLatencyMicroseconds; }));
  write(".bandwidth", matrix_of([&](int from, int to) {
          const auto [low, high] = std::minmax(from, to);
          const bool joins_gpus = low >= seen.numa_nodes;
          return (joins_gpus ? std::min(rates[low], rates[high]) : rates[high]) / 1e6;
        }));
  // These are for SimGrid, and only have to exist.
  write(".platform.xml", "");
  write(".platform.v4.xml", "");
}

}  // namespace starquake
