#include "solver/placement.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "mesh/points.hpp"

namespace starquake {
namespace {

/// Where a value lies in its block.
struct Value {
  int i;
  int j;
  std::int64_t at;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 in a defaulted comparison
  auto operator<=>(const Value&) const = default;
};

class PhasePlacer {
 public:
  PhasePlacer(const Grid& grid, const Partition& partition, const Phase& phase)
      : grid_(grid), partition_(partition), phase_(phase), tables_(partition.count()) {}

  void add_source(const std::vector<Injection>& injections, const TimeFunction& g, int steps) {
    const StepIntegrals* integrals = nullptr;
    for (const Injection& injection : injections) {
      const auto field = std::find(phase_.fields.begin(), phase_.fields.end(), injection.field);
      if (field == phase_.fields.end()) continue;
      if (integrals == nullptr) integrals = &integrals_of(g, steps);
      if (integrals->values.empty()) return;

      const auto [block, value] = locate(field - phase_.fields.begin(), injection.point);
      PointTables& tables = tables_[block];
      const auto [series, fresh] =
          series_at_.try_emplace({block, integrals}, std::ssize(tables.amplitudes));
      if (fresh) {
        tables.amplitudes.insert(tables.amplitudes.end(), integrals->values.begin(),
                                 integrals->values.end());
      }
      terms_[block].push_back({value,
                               {static_cast<float>(injection.weight), integrals->first_step,
                                static_cast<int>(integrals->values.size()), series->second}});
    }
  }

  std::vector<Piece> add_channel(std::ptrdiff_t field, const Vec3& position, bool by_column) {
    const PointStencil stencil = point_stencil(grid_, phase_.fields[field], position);
    const auto& [x, y, z] = stencil;
    if (!by_column && partition_.owner(x.first, y.first) ==
                          partition_.owner(x.first + x.count - 1, y.first + y.count - 1)) {
      return {add_probe(field, stencil)};
    }
    std::vector<Piece> pieces;
    for (int a = 0; a < x.count; ++a) {
      for (int b = 0; b < y.count; ++b) {
        pieces.push_back(add_probe(field, {Interpolation{x.first + a, 1, {x.weights[a]}},
                                           Interpolation{y.first + b, 1, {y.weights[b]}}, z}));
      }
    }
    return pieces;
  }

  std::vector<PointTables> finish() {
    for (auto& [block, terms] : terms_) {
      // Sources that share a value add to it in the case's order, whatever the blocks.
      std::stable_sort(terms.begin(), terms.end(),
                       [](const auto& a, const auto& b) { return a.first < b.first; });
      PointTables& tables = tables_[block];
      for (const auto& [value, term] : terms) {
        if (tables.targets.empty() || tables.targets.back().at != value.at) {
          tables.targets.push_back({value.i, value.j, value.at, std::ssize(tables.terms), 0});
        }
        tables.terms.push_back(term);
        tables.targets.back().end_term = std::ssize(tables.terms);
      }
    }
    return std::move(tables_);
  }

 private:
  /// The block that holds a value, and its place there.
  [[nodiscard]] std::pair<std::int64_t, Value> locate(std::ptrdiff_t field,
                                                      const std::array<int, 3>& point) const {
    const std::int64_t owner = partition_.owner(point[0], point[1]);
    const Block block = partition_.block(owner);
    const Layout shape = block_shape(grid_, block, phase_);
    const int i = point[0] - block.begin[0];
    const int j = point[1] - block.begin[1];
    return {owner, {i, j, shape.column(i, j) + field * shape.stride + point[2]}};
  }

  const StepIntegrals& integrals_of(const TimeFunction& g, int steps) {
    const auto [entry, fresh] = integrals_.try_emplace(g);
    if (fresh) entry->second = integrate_over_steps(g, grid_.time_step, phase_.time_offset, steps);
    return entry->second;
  }

  Piece add_probe(std::ptrdiff_t field, const PointStencil& stencil) {
    const auto [block, first] =
        locate(field, {stencil[0].first, stencil[1].first, stencil[2].first});
    Probe probe{.i = first.i, .j = first.j, .at = first.at};
    for (int axis = 0; axis < 3; ++axis) {
      probe.count[axis] = stencil[axis].count;
      for (int n = 0; n < stencil[axis].count; ++n) {
        probe.weights[axis][n] = static_cast<float>(stencil[axis].weights[n]);
      }
    }
    std::vector<Probe>& probes = tables_[block].probes;
    probes.push_back(probe);
    return {block, static_cast<int>(probes.size() - 1)};
  }

  const Grid& grid_;
  const Partition& partition_;
  const Phase& phase_;
  std::vector<PointTables> tables_;
  std::map<TimeFunction, StepIntegrals> integrals_;
  std::map<std::pair<std::int64_t, const StepIntegrals*>, std::int64_t> series_at_;
  std::map<std::int64_t, std::vector<std::pair<Value, SourceTerm>>> terms_;  // by block
};

void sort_probes(Placement& placement) {
  std::vector<std::vector<int>> moved_to;  // [block][probe]
  for (PointTables& tables : placement.tables[0]) {
    const std::vector<Probe> probes = tables.probes;
    std::vector<int> order(probes.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
      return std::pair(probes[a].i, probes[a].j) < std::pair(probes[b].i, probes[b].j);
    });
    moved_to.emplace_back(probes.size());
    for (int n = 0; n < std::ssize(order); ++n) {
      tables.probes[n] = probes[order[n]];
      moved_to.back()[order[n]] = n;
    }
  }
  for (std::vector<Piece>& channel : placement.channels) {
    for (Piece& piece : channel) piece.probe = moved_to[piece.block][piece.probe];
  }
}

}  // namespace

Placement place_points(const Scenario& scenario, const Grid& grid, const Partition& partition,
                       const Equation& equation, bool probes_by_column) {
  static_assert(Probe::kWidth == kLagrangePoints);
  std::vector<PhasePlacer> placers;
  for (const Phase& phase : equation.phases()) placers.emplace_back(grid, partition, phase);

  for (const Source& source : scenario.sources) {
    const std::vector<Injection> injections = spread_source(grid, *scenario.medium, source);
    for (PhasePlacer& placer : placers) {
      placer.add_source(injections, source.time_function, scenario.steps);
    }
  }
  Placement placement;
  for (const Receiver& receiver : scenario.receivers) {
    for (std::ptrdiff_t field = 0; field < std::ssize(equation.phases()[0].fields); ++field) {
      placement.channels.push_back(
          placers[0].add_channel(field, receiver.position, probes_by_column));
    }
  }
  for (PhasePlacer& placer : placers) placement.tables.push_back(placer.finish());
  sort_probes(placement);
  return placement;
}

}  // namespace starquake
