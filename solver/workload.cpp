#include "solver/workload.hpp"

#include <cmath>

#include "solver/simulation.hpp"

namespace starquake {
namespace {

/// What an absorbing layer adds to an update's time, per axis.
constexpr double kAbsorbingEffort = 0.7;

/// A source spreads over a box of each field. Its time function is copied to each block that it
/// touches, and shared there with sources that have the same.
double source_bytes(const Scenario& scenario, double fields) {
  constexpr double kBox = Probe::kWidth * Probe::kWidth * Probe::kWidth;
  return static_cast<double>(scenario.sources.size()) *
         (fields * kBox * (sizeof(SourceTarget) + sizeof(SourceTerm)) +
          4.0 * scenario.steps * sizeof(float));
}

}  // namespace

Workload workload_of(const Scenario& scenario) {
  constexpr double kPadding = 48 * sizeof(float);  // on average, of an array in a plane
  const Grid grid(scenario);
  const std::unique_ptr<Equation> equation = make_equation(scenario);
  const std::vector<Phase>& phases = equation->phases();
  Workload workload{.grid = grid.size,
                    .steps = std::max(1, scenario.steps),
                    .phases = static_cast<int>(phases.size()),
                    .absorbing_cells = grid.boundaries.cells_after()};

  const double array = 1.0 * column_pitch(grid.size[2]) * sizeof(float);  // one column of it
  double fields = 0;
  for (int phase = 0; phase < workload.phases; ++phase) {
    const SizedLayout column = lay_out(grid, {{0, 0}, {1, 1}}, *equation, phase, {});
    const double medium = phases[phase].medium_arrays;
    fields += column.fields.count;
    workload.operations += phases[phase].operations;
    workload.column_bytes += (column.fields.count + medium) * array +
                             1.0 * kMemoryFields * column.axes[2].absorbing * sizeof(float);
    workload.absorbing_column_bytes += kMemoryFields * array;
    workload.face_column_bytes += column.fields.in_face * array;
    workload.border_column_bytes += medium * array;
    workload.plane_bytes += (column.fields.count + medium) * kPadding;
    workload.block_bytes += static_cast<double>(column.constant_floats * sizeof(float)) + (8 << 10);
  }
  workload.written_share = 1 - workload.border_column_bytes / workload.column_bytes;

  for (int axis = 0; axis < 3; ++axis) {
    const double cells = grid.boundaries.cells_before(axis) + grid.boundaries.cells_after();
    workload.effort += kAbsorbingEffort * cells / grid.size[axis];
  }
  if (workload.border_column_bytes == 0) workload.effort *= 0.9;  // a layered medium moves less

  workload.source_bytes = source_bytes(scenario, fields);
  workload.channels = static_cast<double>(scenario.receivers.size() * phases[0].fields.size());
  workload.seismogram_bytes =
      workload.channels * (1.0 * scenario.steps + scenario.output_samples) * sizeof(float);
  return workload;
}

}  // namespace starquake
