#pragma once

#include <tuple>

#include "scenario/results.hpp"

namespace starquake {

// What ranks send each other, for support/system/packing.hpp. Naming every member makes the
// compiler object when a class gains one.

inline auto members(GpuInfo& gpu) {
  auto& [name, memory, processors, bus, integrated, device, sharers, uuid, free, busy] = gpu;
  return std::tie(name, memory, processors, bus, integrated, device, sharers, uuid, free, busy);
}

inline auto members(ScratchFolder& folder) {
  auto& [path, free_bytes, in_memory] = folder;
  return std::tie(path, free_bytes, in_memory);
}

inline auto members(Machine& machine) {
  auto& [host, cpu, cores, numa, caches, per_l3, memory, gpus, why, scratch, sharers, out] =
      machine;
  return std::tie(host, cpu, cores, numa, caches, per_l3, memory, gpus, why, scratch, sharers, out);
}

inline auto members(RankShare& share) {
  auto& [machine, node, begin, end, size, blocks, cpus, gpus, outside, memory, seconds] = share;
  return std::tie(machine, node, begin, end, size, blocks, cpus, gpus, outside, memory, seconds);
}

inline auto members(MeterInfo& meter) {
  auto& [name, covers, sampled] = meter;
  return std::tie(name, covers, sampled);
}

inline auto members(Energy::Reading& reading) {
  auto& [meter, joules] = reading;
  return std::tie(meter, joules);
}

inline auto members(Energy& energy) {
  auto& [joules, assumed_watts, too_short, readings, note] = energy;
  return std::tie(joules, assumed_watts, too_short, readings, note);
}

inline auto members(Usage::Worker& worker) {
  auto& [name, busy_seconds] = worker;
  return std::tie(name, busy_seconds);
}

inline auto members(Usage::Transfer& transfer) {
  auto& [from, to, bytes] = transfer;
  return std::tie(from, to, bytes);
}

inline auto members(Usage& usage) {
  auto& [workers, transfers, peak_bytes, disk_seconds] = usage;
  return std::tie(workers, transfers, peak_bytes, disk_seconds);
}

inline auto members(TraceKey& key) {
  auto& [workers, memories, edges, ranks] = key;
  return std::tie(workers, memories, edges, ranks);
}

}  // namespace starquake
