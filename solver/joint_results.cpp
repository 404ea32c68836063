#include "solver/joint_results.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "energy/joint_energy.hpp"

namespace starquake {
namespace {

Usage merge_usage(const std::vector<Usage>& ranks) {
  Usage all;
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    const Usage& usage = ranks[rank];
    const auto named = [&](const std::string& name) {
      return name.find('@') == std::string::npos ? on_rank(name, rank) : name;
    };
    for (const auto& [name, busy] : usage.workers) all.workers.push_back({named(name), busy});
    for (const auto& [from, to, bytes] : usage.transfers)
      all.transfers.push_back({named(from), named(to), bytes});
    for (const auto& [name, bytes] : usage.peak_bytes) {
      all.peak_bytes[named(name)] = bytes;
      all.peak_bytes[name] = std::max(all.peak_bytes[name], bytes);
    }
    all.disk_seconds += usage.disk_seconds;
  }
  return all;
}

TraceKey merge_keys(const std::vector<TraceKey>& ranks) {
  TraceKey all;
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    all.edges = ranks[rank].edges;
    all.ranks.push_back(
        {static_cast<int>(all.workers.size()), static_cast<int>(all.memories.size())});
    for (const std::string& name : ranks[rank].workers) all.workers.push_back(on_rank(name, rank));
    for (const std::string& name : ranks[rank].memories)
      all.memories.push_back(on_rank(name, rank));
  }
  return all;
}

}  // namespace

TraceKey gather_key(const TraceKey& own, const Ranks& ranks) {
  return ranks.is_alone() ? own : merge_keys(ranks.gather(own));
}

void gather_results(Results& results, const Machine& machine, const Ranks& ranks) {
  if (ranks.is_alone()) return;
  const auto sum = [&](auto own) {
    const auto all = ranks.gather(own);
    return std::accumulate(all.begin(), all.end(), decltype(own){0});
  };
  results.checksum = sum(results.checksum);
  results.rebalances = sum(results.rebalances);
  results.energy = gather_energy(results.energy, machine, ranks);
  results.usage = merge_usage(ranks.gather(results.usage));
  results.trace_key = gather_key(results.trace_key, ranks);
  for (const auto& tasks : ranks.gather(std::exchange(results.tasks, {}))) {
    for (const auto& [name, count] : tasks) {
      results.tasks[name].cpu += count.cpu;
      results.tasks[name].cuda += count.cuda;
    }
  }
}

}  // namespace starquake
