#include "codelets/acoustic.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/kernels/acoustic.hpp"

namespace starquake {
namespace {

using acoustic::kReach;

/// The weights of a node's neighbours in the density's term along one axis, from -kReach on.
using Weights = std::array<double, 2 * kReach + 1>;

/// They are those that the kernels apply to a field at rest, absorbing layers included. A constant
/// pressure is then a solution, and no solution near it can grow.
Weights weights_at_rest(const FluidDamping& damping) {
  const double share = damping.at_rest();
  Weights weights{};
  for (int distance = -kReach; distance <= kReach; ++distance) {
    const double first = std::copysign(1.0, distance) * acoustic::first(std::abs(distance));
    weights[kReach + distance] =
        share * (share * acoustic::second(std::abs(distance)) + damping.slope_at_rest() * first);
  }
  return weights;
}

/// s = 1 / gain at some columns, and at all the nodes that their stencils reach.
class Surroundings {
 public:
  /// With `gridded` false, the medium is the same in all columns.
  Surroundings(const Grid& grid, const FluidEdges& edges, const Rect& columns, bool gridded)
      : reach_(gridded ? kReach : 0),
        box_{columns.i0 - reach_, columns.i1 + reach_, columns.j0 - reach_, columns.j1 + reach_},
        mirrors_(grid.mirrors(2)),
        steps_{std::ptrdiff_t{box_.j1 - box_.j0} * (grid.size[2] + 2 * kReach),
               grid.size[2] + 2 * kReach, 1},
        first_{columns.i0, columns.j0, 0},
        values_(box_.count() * steps_[1]) {
    const std::array ends{columns.i1, columns.j1, grid.size[2]};
    for (int axis = gridded ? 0 : 2; axis < 3; ++axis) {
      for (int index = first_[axis]; index < ends[axis]; ++index)
        weights_[axis].push_back(
            weights_at_rest(edges.at(axis, std::min(index, grid.size[axis] - 1))));
    }
  }

  [[nodiscard]] const Rect& box() const { return box_; }

  void take(int i, int j, std::span<const FluidNode> column) {
    for (int k = -kReach; k < std::ssize(column) + kReach; ++k)
      values_[place(i, j, k)] = static_cast<float>(1 / column[mirrors_.of(k).index].gain);
  }

  /// -h^2 laplacian(s) / s
  [[nodiscard]] double restoring(int i, int j, int k) const {
    const std::array node{i, j, k};
    const float* here = &values_[place(i, j, k)];
    double sum = 0;
    for (int axis = reach_ > 0 ? 0 : 2; axis < 3; ++axis) {
      const Weights& weights = weights_[axis][node[axis] - first_[axis]];
      for (int n = -kReach; n <= kReach; ++n)
        sum += weights[kReach + n] * (here[n * steps_[axis]] - *here);
    }
    return -sum / *here;
  }

 private:
  [[nodiscard]] std::ptrdiff_t place(int i, int j, int k) const {
    return (i - box_.i0) * steps_[0] + (j - box_.j0) * steps_[1] + k + kReach;
  }

  int reach_;  // along x and y
  Rect box_;
  Mirrors mirrors_;
  std::array<std::ptrdiff_t, 3> steps_;
  std::array<int, 3> first_;
  std::array<std::vector<Weights>, 3> weights_;
  std::vector<float> values_;
};

/// A spread interface overshoots, which a step at the limit has no room for. Leapfrog is stable
/// while no node's Courant number squared, times its highest eigenvalue, exceeds 4.
double within_stability(double courant_squared, double restoring) {
  constexpr double kHighest = 3 * 7.07295;
  return std::min(courant_squared, 3.99 / (kHighest + std::max(0.0, -restoring)));
}

}  // namespace

AcousticEquation::AcousticEquation(const Scenario& scenario)
    : scenario_(scenario),
      grid_(scenario),
      edges_(grid_, scenario.medium->bounds()),
      gridded_(scenario.medium->layers().empty()),
      with_density_(scenario.has_density_term()) {
  const bool with_gain = with_density_ && !scenario.output.snapshots.views.empty();
  const int media = 1 + (with_density_ ? 1 : 0) + (with_gain ? 1 : 0);
  const acoustic::Kernel kernel{gridded_, with_density_};
  phases_.push_back({
    .name = "pressure", .fields = {Field::even, Field::odd}, .layout = kScalarFields,
    .halo = kReach, .medium_arrays = gridded_ ? media : 0, .medium_tables = gridded_ ? 0 : media,
    .gain = with_gain ? acoustic::gain : -1,
    .operations = 1 + 3 * 3 * kReach + 2 + 4 + (with_density_ ? 2 : 0), .source_offset = -0.5,
    .cpu = acoustic::cpu_kernel(kernel),
#if STARQUAKE_CUDA
    .cuda = acoustic::cuda_kernel(kernel),
#endif
    .cpu_planes = cpu::kScalarPlanes,
    .variant = std::string(gridded_ ? "gridded" : "layered") + (with_density_ ? "_density" : "")
  });
}

Pace AcousticEquation::pace() const {
  return gridded_ && with_density_ ? Pace{0.3, 0.19, kScalarFaceCosts}
                                   : Pace{0.24, 0.165, kScalarFaceCosts};
}

const Fluid& AcousticEquation::fluid() const {
  std::call_once(fluid_is_made_, [&] { fluid_.emplace(scenario_); });
  return *fluid_;
}

Equation::EdgeRows AcousticEquation::edges_at(int /*phase*/, int axis, int index) const {
  const FluidDamping damping = edges_.at(axis, index);
  return {damping.a, damping.a_slope, damping.b, damping.b_slope};
}

void AcousticEquation::fill_medium(const Block& block, const Layout& layout, int i,
                                   std::span<float* const> per_phase) const {
  // The density's term reads the medium all around, so it takes many planes at a time.
  constexpr int kColumns = 64;
  const int planes = with_density_ ? 24 : 1;
  const Rect all = gridded_ ? Rect{0, layout.nx + 1, 0, layout.ny + 1} : Rect{0, 1, 0, 1};
  for (int j = 0; i % planes == 0 && i < all.i1 && j < all.j1; j += kColumns)
    fill_columns(block, layout, Rect{i, i + planes, j, j + kColumns}.within(all), per_phase[0]);
}

void AcousticEquation::fill_columns(const Block& block, const Layout& layout, const Rect& columns,
                                    float* medium) const {
  const auto [x, y] = block.begin;
  const Rect own{columns.i0 + x, columns.i1 + x, columns.j0 + y, columns.j1 + y};
  const auto array_of = [&, x = x, y = y](int i, int j, int array) {
    return medium + layout.in_medium(i - x, j - y, array);
  };
  std::optional<Surroundings> around;
  if (with_density_) around.emplace(grid_, edges_, own, gridded_);

  const Rect box = around ? around->box() : own;
  std::vector<FluidNode> nodes(layout.nz);
  for (int i = box.i0; i < box.i1; ++i) {
    for (int j = box.j0; j < box.j1; ++j) {
      if (!own.holds(i, own.j0) && !own.holds(own.i0, j)) continue;  // a corner
      fluid().sample(i, j, 0, nodes);
      if (around) around->take(i, j, nodes);
      for (int k = 0; own.holds(i, j) && k < layout.nz; ++k) {
        const double courant = nodes[k].vp * grid_.time_step / grid_.spacing;
        array_of(i, j, acoustic::courant_squared)[k] = static_cast<float>(courant * courant);
        if (phases_[0].gain >= 0)
          array_of(i, j, acoustic::gain)[k] = static_cast<float>(nodes[k].gain);
      }
    }
  }
  for (int i = own.i0; i < own.i1; ++i) {
    for (int j = own.j0; j < own.j1; ++j) {
      float* courant_squared = array_of(i, j, acoustic::courant_squared);
      for (int k = 0; k < layout.nz; ++k) {
        const double restoring = around ? around->restoring(i, j, k) : 0;
        if (around) array_of(i, j, acoustic::restoring)[k] = static_cast<float>(restoring);
        courant_squared[k] = static_cast<float>(within_stability(courant_squared[k], restoring));
      }
    }
  }
}

void AcousticEquation::find_gains(int i, int j, int first, std::span<double> gains) const {
  std::vector<FluidNode> nodes(gains.size());
  if (with_density_) fluid().sample(i, j, first, nodes);
  std::ranges::transform(nodes, gains.begin(), &FluidNode::gain);
}

}  // namespace starquake
