#include "schedulers/planner/division.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "schedulers/planner/out_of_core.hpp"
#include "schedulers/split.hpp"
#include "support/error.hpp"
#include "support/numerics/hash.hpp"

namespace starquake {
namespace {

/// What a column on a border costs a rank beyond any other, in updates of such columns, for each
/// plane of the halo.
constexpr double kBorderColumns = 4;
/// Faces, tables and padding grow when a grid is cut.
constexpr double kLeftByFaces = 0.9;

/// Bands whose work is in proportion to the weights.
std::vector<Band> cut_axis(const Workload& workload, int axis, const std::vector<double>& weights) {
  const int planes = workload.grid[axis];
  const double plain = workload.effort - 2 * kAbsorbingEffort * workload.absorbing_cells / planes;
  const auto work_before = [&](int plane) {
    return plain * plane + kAbsorbingEffort * workload.absorbing_planes(axis, 0, plane);
  };
  const double unit = work_before(planes) / std::accumulate(weights.begin(), weights.end(), 0.0);
  std::vector<Band> bands;
  double wanted = 0;
  int begin = 0;
  for (const double weight : weights) {
    wanted += weight * unit;
    const int later = static_cast<int>(weights.size() - bands.size()) - 1;
    int high = planes - workload.halo * later;
    int low = later == 0 ? planes : begin + workload.halo;
    while (low < high) {
      const int middle = low + (high - low) / 2;
      if (work_before(middle) + work_before(middle + 1) < 2 * wanted) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    bands.push_back({low - begin, low - begin});
    begin = low;
  }
  return bands;
}

/// The memory to keep within: the workers' if all fits there, or else the hosts', or else none.
std::vector<double> room_for(double bytes, const std::vector<Offer>& offers) {
  for (const auto memory : {&Offer::fast_bytes, &Offer::host_bytes}) {
    std::vector<double> room;
    room.reserve(offers.size());
    for (const Offer& offer : offers) room.push_back(kLeftByFaces * offer.*memory);
    if (std::accumulate(room.begin(), room.end(), 0.0) >= bytes) return room;
  }
  std::vector<double> unlimited(offers.size(), HUGE_VAL);
  return unlimited;
}

}  // namespace

Offer offer_of(const Problem& problem, int ranks) {
  const auto& [workload, machine, rates, request, in_windows] = problem;
  const double points = workload.points() / ranks;
  const int gpus = std::min<int>(request.gpus.value_or(static_cast<int>(machine.gpus.size())),
                                 static_cast<int>(machine.gpus.size()));
  Offer offer{.host_bytes = host_limit(problem)};
  std::string kind =
      fmt::format("{} {}", machine.cpu, gpus > 0 ? 0 : request.cpus.value_or(machine.cores));
  for (int gpu = 0; gpu < gpus; ++gpu) {
    offer.rate +=
        rates.gpus[gpu].updates.at(points / gpus) / machine.gpus[gpu].sharers / workload.gpu_pace;
    offer.fast_bytes += machine.gpus[gpu].usable_bytes(request.gpu_memory);
    kind += fmt::format(" {} {}", machine.gpus[gpu].name, machine.gpus[gpu].sharers);
  }
  if (gpus == 0) {
    const int cpus = std::clamp(request.cpus.value_or(machine.cores), 1, machine.cores);
    offer.rate = cpus * rates.per_core(cpus, machine.cores, points) / workload.core_pace;
  }
  offer.fast_bytes = gpus > 0 ? std::min(offer.fast_bytes, offer.host_bytes) : offer.host_bytes;
  offer.kind = hash_text(kind);
  return offer;
}

void level_rates(std::vector<Offer>& offers) {
  constexpr double kNoise = 0.15;
  const auto level = [&](const auto& group_of, double tolerance) {
    std::map<std::pair<std::uint64_t, int>, std::vector<double>> groups;
    for (const Offer& offer : offers) groups[group_of(offer)].push_back(offer.rate);
    for (auto& [group, rates] : groups) std::sort(rates.begin(), rates.end());
    for (Offer& offer : offers) {
      const std::vector<double>& rates = groups[group_of(offer)];
      const double median = rates[rates.size() / 2];
      if (std::abs(offer.rate / median - 1) <= tolerance) offer.rate = median;
    }
  };
  level([](const Offer& offer) { return std::pair(offer.kind, offer.node); }, HUGE_VAL);
  level([](const Offer& offer) { return std::pair(offer.kind, 0); }, kNoise);
}

Division divide(const Workload& workload, const std::vector<Offer>& offers, bool side_by_side) {
  const auto ranks = static_cast<int>(offers.size());
  const double bytes = workload.bytes(workload.extent(), workload.extent());
  const std::vector<double> room = room_for(bytes, offers);
  std::vector<double> rates;
  rates.reserve(offers.size());
  for (const Offer& offer : offers) rates.push_back(offer.rate);
  const std::vector<double> shares = fill_by_rate(bytes, rates, room);

  std::optional<Division> best;
  std::pair<double, double> least;
  // Of equals, the one with more cuts across x, whose faces are contiguous.
  for (int along_x = side_by_side ? 1 : ranks; along_x > 0; --along_x) {
    const int along_y = ranks / along_x;
    if (ranks % along_x != 0 || (along_x > 1 && along_x * workload.halo > workload.grid[0]) ||
        (along_y > 1 && along_y * workload.halo > workload.grid[1])) {
      continue;
    }
    std::array weights{std::vector<double>(along_x), std::vector<double>(along_y)};
    for (int rank = 0; rank < ranks; ++rank) {
      weights[0][rank / along_y] += shares[rank];
      weights[1][rank % along_y] += shares[rank];
    }
    const Division division{{cut_axis(workload, 0, weights[0]), cut_axis(workload, 1, weights[1])}};
    std::pair<double, double> cost{1, 0};  // the fullest memory, if one overflows, and the time
    for (int rank = 0; rank < ranks; ++rank) {
      const Workload part = workload.share(division, rank);
      const double nx = part.grid[0];
      const double ny = part.grid[1];
      const double work = nx * ny * part.effort + kBorderColumns * workload.halo *
                                                      (part.borders[0] * ny + part.borders[1] * nx);
      cost = {std::max(cost.first,
                       kLeftByFaces * part.bytes(part.extent(), part.extent()) / room[rank]),
              std::max(cost.second, work / rates[rank])};
    }
    if (!best || cost < least) {
      best = division;
      least = cost;
    }
  }
  if (!best) {
    throw InputError(fmt::format(
        "a grid of {} x {} columns cannot be divided among {} ranks{}: each needs at least {} "
        "planes. Start fewer.",
        workload.grid[0], workload.grid[1], ranks, side_by_side ? " out of core" : "",
        workload.halo));
  }
  return *best;
}

}  // namespace starquake
