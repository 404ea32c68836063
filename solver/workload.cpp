#include "solver/workload.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "codelets/block_layout.hpp"
#include "codelets/equations/schemes.hpp"
#include "mesh/blocks.hpp"
#include "mesh/step_dispersion.hpp"
#include "solver/snapshot_taker.hpp"

namespace starquake {
namespace {

/// A source spreads over a box of each of its fields, and sources close together share theirs.
double source_bytes(const Scenario& scenario, const Costs& costs) {
  const double values = std::pow(costs.stencil_points, 3) * costs.source_boxes;
  constexpr double kMostBoxes = 2.5;  // that the sources within one reach, along a fault
  struct Cluster {
    double sources = 0;
    double begin = HUGE_VAL;
    double end = -HUGE_VAL;
    double series_steps = 0;
  };
  const StepDispersion dispersion(scenario);
  const auto steps_between = [&](double begin, double end) {
    const auto [first, last] = dispersion.reach(scenario.step_at(begin - scenario.ringing()),
                                                scenario.step_at(end + scenario.ringing()));
    return std::clamp<double>(last - first, 0, scenario.steps);
  };
  std::map<Vec3, Cluster> clusters;
  for (const Source& source : scenario.sources) {
    Vec3 box = source.position;
    for (double& along : box)
      along = std::floor(along / (costs.stencil_points * scenario.domain.spacing));
    Cluster& cluster = clusters[box];
    const double end = source.time_function.end();
    cluster = {cluster.sources + 1, std::min(cluster.begin, source.begin()),
               std::max(cluster.end, end),
               cluster.series_steps + steps_between(source.begin(), end)};
  }
  double bytes = 0;
  for (const auto& [box, cluster] : clusters) {
    const double targets = values * std::min(cluster.sources, kMostBoxes);
    const double as_terms = values * cluster.sources * sizeof(SourceTerm);
    const double as_sums = targets * steps_between(cluster.begin, cluster.end) * sizeof(float);
    bytes += targets * (sizeof(SourceTarget) + sizeof(SourceSeries)) +
             std::min(as_sums, 6 * as_terms) + 2 * cluster.series_steps * sizeof(float);
  }
  return bytes;
}

void add_snapshots(const Scenario& scenario, Workload& workload) {
  const double node_bytes = 1.0 * scenario.output.shown_components() * sizeof(float);
  double frame_bytes = 0;
  for (const View& view : scenario.output.snapshots.views) {
    frame_bytes += view.nodes() * node_bytes;
    if (view.across) {
      workload.source_bytes += view.nodes() * node_bytes;
    } else {
      workload.column_bytes += std::pow(workload.widest_ratio, 2) * view.count[2] * node_bytes;
    }
  }
  workload.result_bytes += std::min(frame_bytes, SnapshotTaker::kQueueBytes);
}

/// Adds a zone's part of what each column of the last zone takes. Returns that of its medium.
double add_zone(const Scheme& scheme, Workload& workload) {
  constexpr double kPadding = 48 * sizeof(float);  // on average, of an array in a plane
  const auto& [grid, equation] = scheme;
  const double along = grid.fineness;
  const double columns = along * along;
  double medium_bytes = 0;
  for (int phase = 0; phase < std::ssize(equation->phases()); ++phase) {
    const SizedLayout column = lay_out(grid, {{0, 0}, {1, 1}}, *equation, phase, {});
    const Phase& own = equation->phases()[phase];
    const double array = 1.0 * column.pitch * sizeof(float);  // one column of it
    const double medium = own.holds_medium ? own.medium.arrays : 0;
    const double arrays = column.fields.count + column.inner.arrays + medium;
    const double motion = own.motion_steps > 0 ? column.motion.values() : 0;
    const double memories = own.has_memory ? kMemoryFields : 0;
    workload.copies = std::max(workload.copies, column.fields.copies);
    medium_bytes += columns * medium * array;
    workload.column_bytes += columns * (arrays * array + motion * sizeof(float) +
                                        memories * column.axes[2].absorbing * sizeof(float));
    if (column.has_shapes) workload.column_bytes += columns * sizeof(ColumnShape);
    workload.absorbing_column_bytes += columns * memories * array;
    workload.face_column_bytes +=
        along * column.fields.components() * array * column.face_width / workload.halo;
    workload.border_column_bytes +=
        along * (medium * column.medium.around(0) + column.inner.arrays * column.inner.around(0)) *
        array;
    workload.margin = std::max(workload.margin, column.medium.around(0));
    workload.plane_bytes += along * arrays * kPadding;
    workload.block_bytes += static_cast<double>(column.constant_floats * sizeof(float)) + (8 << 10);
    ++workload.phases;
  }
  return medium_bytes;
}

}  // namespace

Workload workload_of(const Scenario& scenario, const Options& request) {
  constexpr double kInterfaceLevels = 8;  // that an end's columns cost
  constexpr double kCurvedEffort = 1.2;
  const Schemes schemes = make_schemes(scenario, request.wavefront == 0);
  const auto& [grid, equation] = schemes.back();
  const Costs costs = schemes[scenario.zoning.ground_zone()].equation->costs();
  Workload workload{.grid = {grid.size[0], grid.size[1], 0},
                    .widest_ratio = grid.ratio,
                    .steps = std::max(1, scenario.steps),
                    .turns = equation->turns(),
                    .phases = 0,
                    .halo = equation->halo(),
                    .least_wavefront = costs.can_split ? 1 : 0,
                    .absorbing_cells = grid.boundaries.cells_after(),
                    .core_pace = costs.on_core,
                    .gpu_pace = costs.on_gpu,
                    .waiting = costs.waiting,
                    .face_effort = costs.in_face,
                    .probe_columns = std::pow(costs.stencil_points, 2)};
  for (const Phase& phase : equation->phases()) workload.operations += phase.operations;

  double medium_bytes = 0;
  double more_levels = 0;
  for (const Scheme& scheme : schemes) {
    const Grid& own = scheme.grid;
    const int columns = own.fineness * own.fineness;
    medium_bytes += add_zone(scheme, workload);
    workload.grid[2] += columns * own.size[2];
    more_levels +=
        columns * ((own.is_curved ? kCurvedEffort * own.size[2] : 0) +
                   kAbsorbingEffort * (own.absorbing[2][0] + own.absorbing[2][1]) +
                   kInterfaceLevels * static_cast<double>(std::ranges::count(own.is_open, true)));
  }
  workload.written_share = 1 - medium_bytes / workload.column_bytes;

  for (int axis = 0; axis < 2; ++axis)
    workload.effort +=
        kAbsorbingEffort * (grid.absorbing[axis][0] + grid.absorbing[axis][1]) / grid.size[axis];
  workload.effort += more_levels / workload.grid[2];
  if (!scenario.medium->layers().empty()) workload.effort *= 0.9;  // a layered medium moves less
  workload.effort += costs.more_effort;

  workload.source_bytes = source_bytes(scenario, costs);
  workload.channels = static_cast<double>(scenario.receivers.size() * scenario.output.components());
  workload.result_bytes =
      workload.channels * (1.0 * scenario.steps + scenario.output_samples) * sizeof(float);
  if (scenario.output.is_strain()) {
    // It is always read column by column. A fibre may take three components, and more as it grows.
    workload.channels = 0;
    for (const auto& [name, position, gauge] : scenario.receivers) {
      workload.channels +=
          costs.strain_columns *
          (gauge ? 3 + gauge->length / scenario.domain.spacing : scenario.output.components());
    }
    workload.probe_columns = 1;
  }
  if (scenario.output.peak_motion)
    workload.result_bytes += (3.0 + static_cast<double>(scenario.output.periods.size())) *
                             sizeof(float) * schemes[0].grid.size[0] * schemes[0].grid.size[1];
  add_snapshots(scenario, workload);
  return workload;
}

}  // namespace starquake
