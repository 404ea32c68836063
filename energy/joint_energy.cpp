#include "energy/joint_energy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>

namespace starquake {
namespace {

/// Equal on all the ranks of a node that read this meter.
std::string identity_of(const MeterInfo& meter, const std::vector<GpuInfo>& gpus) {
  for (std::size_t gpu = 0; gpu < gpus.size(); ++gpu) {
    if (meter.name.ends_with(fmt::format(":cuda{}", gpu))) return gpus[gpu].bus_id;
  }
  return meter.name;
}

}  // namespace

Energy merge_energy(const std::vector<RankEnergy>& ranks) {
  Energy all;
  std::map<int, std::set<std::string>> counted;  // by node
  std::vector<std::string> notes;
  const auto add_note = [&](const std::string& note) {
    if (std::count(notes.begin(), notes.end(), note) == 0) notes.push_back(note);
  };
  for (int rank = 0; rank < std::ssize(ranks); ++rank) {
    const auto& [node, energy, gpus] = ranks[rank];
    std::set<std::string>& seen = counted[node];
    for (Energy::Reading reading : energy.readings) {
      if (!seen.insert(identity_of(reading.meter, gpus)).second) continue;
      reading.meter.name = on_rank(reading.meter.name, rank);
      all.readings.push_back(reading);
      all.too_short = all.too_short || energy.too_short;
      add_note(energy.note);
    }
  }
  bool is_whole = std::ranges::all_of(
      all.readings, [](const Energy::Reading& reading) { return reading.joules.has_value(); });
  for (const auto& [node, meters] : counted) {
    if (!meters.empty()) continue;
    is_whole = false;
    add_note((all.readings.empty() ? "" : fmt::format("On the node of rank {}: ", node)) +
             ranks[node].energy.note);
    if (!all.readings.empty()) break;  // one example is enough
  }
  double joules = 0;
  for (const Energy::Reading& reading : all.readings) joules += reading.joules.value_or(0);
  if (is_whole && joules > 0) {
    all.joules = joules;
    add_note("Each node counts once, and the network not at all.");
  }
  for (const std::string& note : notes) all.note += (all.note.empty() ? "" : " ") + note;
  return all;
}

Energy gather_energy(const Energy& own, const Machine& machine, const Ranks& ranks) {
  if (ranks.is_alone()) return own;
  std::vector<RankEnergy> all;
  for (const auto& [energy, gpus] : ranks.gather(std::pair(own, machine.gpus))) {
    all.push_back({ranks.node_of(static_cast<int>(all.size())), energy, gpus});
  }
  return merge_energy(all);
}

}  // namespace starquake
