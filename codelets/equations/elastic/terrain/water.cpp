#include "codelets/equations/elastic/terrain/water.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/equations/elastic/fields.hpp"
#include "codelets/equations/elastic/footprint.hpp"
#include "codelets/equations/elastic/interfaces.hpp"
#include "codelets/equations/elastic/tables.hpp"
#include "codelets/equations/elastic/terrain/kernels.hpp"
#include "codelets/equations/elastic/terrain/slides.hpp"
#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {
namespace {

using elastic::kPressure;
using elastic::kPressureUnit;

/// Like kVelocities, at the two times.
constexpr std::array kPressures{Field{11}, Field{12}};

/// Step n takes the pressure from (n + 1) dt to (n + 2) dt, and subtracts what this adds.
class AirGun final : public SpreadSource {
 public:
  AirGun(const PointStencil& weights, double strength)
      : SpreadSource({.offset = 0.5}), weights_(weights), strength_(strength) {}

  [[nodiscard]] NodeBox box() const override { return box_of(weights_); }

  void in_plane(Field field, int i, const Add& add) const override {
    const auto& [x, y, z] = weights_;
    for (int b = 0; field == kPressures[0] && b < y.count; ++b)
      add(y.first + b, strength_ * weight_at(x, i) * y.weights[b], z, 0);
  }

 private:
  PointStencil weights_;
  double strength_;
};

Phase water_phase(const Scenario& scenario, const Grid& grid) {
  Phase phase{.name = "velocity",
              .layout = {elastic::kWaterFields, /*copies=*/2},
              .inputs = {{0, elastic::kStepReach, /*has_corners=*/true}},
              .has_memory = true,
              .memory_reach = 1,
              .edge_margin = elastic::kStepReach,
              .is_staggered = true,
              .medium = {.arrays = kPressure + 1,
                         .before = elastic::kDifferenceReach,
                         .after = elastic::kDifferenceReach,
                         .inertia = Inertia::inverse},
              .time_offset = -0.5,
              .cpu = elastic::cpu_water_kernel(),
              .variant = "water"};
#if STARQUAKE_CUDA
  phase.cuda = elastic::cuda_water_kernel();
#endif
  for (int copy = 0; copy < 2; ++copy) {
    for (int c = 0; c < 3; ++c) phase.fields.push_back(kVelocities[3 * copy + c]);
    phase.fields.push_back(kPressures[copy]);
  }
  add_differences(grid, phase);
  const MediumBounds water = scenario.domain.terrain->water->bounds();
  float* coefficients = phase.coefficients.of[0];
  coefficients[elastic::floor_gain] = static_cast<float>(kPressureUnit / kHorizontalNear);
  coefficients[elastic::slope_of_tilt] = static_cast<float>(1 / elastic::kTiltUnit);
  coefficients[elastic::filter_speed] =
      static_cast<float>(std::pow(kPressureUnit, 2) / (water.density_max * water.vp_max));
  coefficients[elastic::is_tilted] = scenario.zoning.is_curved ? 1 : 0;
  return phase;
}

}  // namespace

WaterEquation::WaterEquation(const Scenario& scenario)
    : scenario_(scenario),
      grid_(scenario),
      shapes_(scenario, grid_),
      shallows_(grid_),
      water_(shapes_.flattened(scenario.domain.terrain->water)) {
  std::vector phases{water_phase(scenario, grid_)};
  std::vector<Amendment> amendments = add_interfaces(grid_, phases);
  add_slides(grid_, phases[0]);
  set_phases(std::move(phases), /*recorded=*/0, std::move(amendments));
}

Equation::EdgeRows WaterEquation::edges_at(int /*phase*/, int axis, int index) const {
  return edge_rows(grid_, axis, index, [](bool /*half*/, int /*k*/) { return 1.0; });
}

// Levels that are stretched carry that much more water sideways. A film carries it as one full
// level does, which is of no account and keeps the tilts bounded.
ColumnShape WaterEquation::shape_at(int i, int j) const {
  const auto shrinking = [&](int x, int y) {
    return 1 / std::max(1.0, shallows_.column(shapes_.span(2 * x, 2 * y)).stretch);
  };
  ColumnShape shape = shapes_.column(i, j);
  for (int axis = 0; axis < 2; ++axis) {
    const auto factor =
        static_cast<float>((shrinking(i, j) + shrinking(i + axis - 1, j - axis)) / 2);
    ColumnShape::Place& place = shape.at[before_in_x + axis];
    place.thickness /= factor;
    for (float* value : {&place.inverse, &place.tilts[axis], &place.bottom_tilts[axis]})
      *value *= factor;
  }
  return shape;
}

double WaterEquation::layer_thickness(int axis) const { return stretched_cells(grid_, axis); }

void WaterEquation::fill_medium(const Block& block, const Layout& layout, int i,
                                float* medium) const {
  const double scale = kHorizontalNear * grid_.time_step / grid_.spacing;
  const double unit = std::pow(kPressureUnit, 2);
  const int top = grid_.first(2);
  const int floor = grid_.last(2);
  const int x = block.begin[0] + i;
  std::vector<Material> nodes(floor - top + 1);
  for (int j = -layout.medium.before; j < layout.ny + layout.medium.after; ++j) {
    const int y = block.begin[1] + j;
    water_->sample({grid_.position(grid_.in_domain(0, x), grid_.in_domain(1, y), top),
                    grid_.level_spacing(top) * grid_.spacing,
                    {1, 1, floor - top + 1}},
                   nodes);
    const auto [wet, stretch] = shallows_.column(shapes_.span(2 * x, 2 * y));
    // A film keeps its mass, but is as soft as the time step needs.
    const double softening =
        std::min(stretch, 1 / stretch) / shapes_.thickness_at(elastic::vz, x, y);
    const auto at = [&](int k) { return nodes[grid_.in_domain(2, k) - top]; };
    for (int k = 0; k < layout.nz; ++k) {
      const auto set = [&](int array, double value) {
        medium[layout.medium.at(i, j, array) + k] = static_cast<float>(value);
      };
      for (const int c : {elastic::vx, elastic::vy}) set(c, scale * unit / at(k).density);
      set(elastic::vz, 2 * scale * unit / ((at(k).density + at(k + 1).density) * stretch));
      const bool is_dry = grid_.boundaries.free_surface && k <= floor - wet;
      // What the ghost level keeps must not count as energy.
      set(kPressure, k > floor ? 1 / kGhostPresence
                     : is_dry  ? kGhostPresence
                               : scale / unit * at(k).p_modulus() * softening);
    }
  }
}

PointStencil WaterEquation::weights_of(int field, const Vec3& position) const {
  const auto across = [&](int axis) {
    return stencil_along(grid_, *water_, axis, field == axis, position);
  };
  const std::array<double, 2> span =
      scenario_.zoning.span_under(0, scenario_.domain.ground_at(position));
  return {across(0), across(1), shallows_.stencil(span, position[2], field == elastic::vz)};
}

std::vector<int> WaterEquation::channels() const {
  if (scenario_.output.has_hydrophones) return {kPressure};
  return {elastic::vx, elastic::vy, elastic::vz};
}

PointStencil WaterEquation::stencil(const Grid& /*grid*/, Field field, const Vec3& position) const {
  if (field != kPressures[0]) return weights_of(component_of(field), position);
  PointStencil weights = weights_of(kPressure, position);
  for (double& weight : weights[2].weights) weight *= kPressureUnit;
  return weights;
}

SpreadSources WaterEquation::spread(const Source& source) const {
  PointStencil weights = weights_of(kPressure, source.position);
  for (int axis = 0; axis < 3; ++axis)
    weights[axis] = per_length(grid_, axis, false, weights[axis]);
  const double density = scenario_.domain.terrain->water->at_point(source.position).density;
  SpreadSources all;
  all.push_back(std::make_unique<AirGun>(
      weights, -source.pressure * kPressureUnit * grid_.spacing / (kHorizontalNear * density)));
  return all;
}

}  // namespace starquake
