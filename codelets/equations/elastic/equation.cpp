#include "codelets/equations/elastic/equation.hpp"

#include <cmath>

#include "codelets/equations/elastic/edges.hpp"
#include "codelets/equations/elastic/points.hpp"
#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {
namespace {

using elastic::Rule;
using elastic::Storage;

enum PhaseIndex : std::uint8_t { kVelocity, kStress };

/// The operations of a phase's nine differences. The rest are those of its rule's apply().
constexpr int kDifferences = 9 * 4;
/// Those of a mechanism: its share of the stiffness, and four for each memory variable.
constexpr int kMechanismOperations = 16 + 6 * 4;

/// In the order of elastic::Modulus.
std::array<double, elastic::moduli> listed(const Moduli& c) {
  return {c.along[0], c.between[2], c.between[1], c.along[2], c.shear[0],
          c.shear[2], c.along[1],   c.between[0], c.shear[1]};
}

Storage storage_for(const Scenario& scenario) {
  if (!scenario.medium->layers().empty()) return Storage::layered;
  return scenario.has_sharp_model() ? Storage::sharp : Storage::gridded;
}

void add_differences(const Grid& grid, Phase& phase) {
  const auto scaled = [&](double weight) {
    return static_cast<float>(weight / horizontal_near(grid));
  };
  float* weights = phase.coefficients.of[elastic::kWeights];
  weights[elastic::horizontal_far] = scaled((1 - horizontal_near(grid)) / 3);
  weights[elastic::vertical_near] = scaled(kVerticalNear);
  weights[elastic::vertical_far] = scaled(kVerticalFar);
  for (const auto coefficient : {backward_coefficient, forward_coefficient}) {
    for (int tap = 0; tap < kSurfaceLevels; ++tap) {
      for (int level = 0; level < kMaxLanes; ++level)
        phase.table.push_back(level < kSurfaceLevels ? scaled(coefficient(grid, level, tap)) : 0);
    }
  }
}

Phase with_kernel(Phase phase, Rule rule, Storage storage) {
  phase.medium_arrays = elastic::medium_arrays(rule, storage);
  if (storage != Storage::layered) phase.medium_tables = 0;
  phase.cpu = elastic::cpu_kernel({rule, storage});
#if STARQUAKE_CUDA
  phase.cuda = elastic::cuda_kernel({rule, storage});
  phase.cuda_step = elastic::cuda_step_kernel({rule, storage});
#endif
  phase.variant = std::array{"layered", "gridded", "sharp"}[static_cast<int>(storage)];
  return phase;
}

}  // namespace

ElasticEquation::ElasticEquation(const Scenario& scenario)
    : scenario_(scenario),
      grid_(scenario),
      attenuation_(scenario.attenuation),
      storage_(storage_for(scenario)),
      scale_(horizontal_near(grid_) * grid_.time_step / grid_.spacing) {
  using F = SolidField;
  Phase velocity = with_kernel(
      {.name = "velocity",
       .fields = {F::vx, F::vy, F::vz},
       .layout = elastic::velocity_fields(),
       .inputs = {{kStress, kStaggeredHalo}},
       .memory = Memory::reads,
       .inertia = storage_ == Storage::gridded ? Inertia::proportional : Inertia::inverse,
       .medium_tables = elastic::velocity_tables,
       .operations = kDifferences + 3 * 4,
       .time_offset = -0.5,
       .source_offset = -0.5},
      Rule::velocity, storage_);
  Phase stress =
      with_kernel({.name = "stress",
                   .fields = {F::sxx, F::sxz, F::sxy, F::syz, F::syy, F::szz},
                   .layout = elastic::stress_fields(),
                   .inputs = {{kVelocity, kStaggeredHalo}},
                   .memory = Memory::shares,
                   .medium_tables = elastic::stress_tables,
                   .operations = kDifferences + 1 + 3 * 5 + 3 * 3,
                   .time_offset = 0,
                   .motion_steps = scenario.output.peak_motion ? scenario.steps_in_duration : 0},
                  attenuation_ ? Rule::viscoelastic : Rule::stress, storage_);
  add_differences(grid_, velocity);
  add_differences(grid_, stress);
  if (attenuation_) add_attenuation(stress);
  set_phases({std::move(velocity), std::move(stress)}, /*recorded=*/kVelocity);
}

Costs ElasticEquation::costs() const {
  // Both as measured, and near the ratios of the bytes that the updates move.
  const double pace = storage_ == Storage::sharp ? 1.3 : 1;
  constexpr double kWithAttenuation = 2.4;
  return {.on_core = pace,
          .on_gpu = pace,
          .more_effort = attenuation_ ? kWithAttenuation - 1 : 0,
          .stencil_points = kLagrangePoints,
          .source_fields = 6};
}

std::unique_ptr<SpreadSource> ElasticEquation::spread(const Source& source, int phase) const {
  const auto drives = [&](Field field) { return strength_of(source, field) != 0; };
  if (std::ranges::none_of(phases()[phase].fields, drives)) return nullptr;
  return std::make_unique<SolidSource>(grid_, solid(), source);
}

PointStencil ElasticEquation::stencil(const Grid& grid, Field field, const Vec3& position) const {
  return staggered_stencil(grid, field, position);
}

void ElasticEquation::add_attenuation(Phase& stress) const {
  static_assert(elastic::kMechanisms == Attenuation::kMechanisms);
  stress.variant += "_q";
  stress.inner_fields = elastic::kMechanisms * stress.layout.count;
  stress.medium_tables *= 1 + elastic::kMechanisms;
  stress.operations += elastic::kMechanisms * kMechanismOperations;
  for (int l = 0; l < elastic::kMechanisms; ++l) {
    float* coefficients = stress.coefficients.of[l];
    coefficients[elastic::decay] = static_cast<float>(1 - 2 * drive_factor(l));
    for (int n = 0; n < 3; ++n) {
      coefficients[elastic::first_weight + n] =
          static_cast<float>(drive_factor(l) * attenuation_->polynomial(l)[n]);
    }
  }
}

double ElasticEquation::drive_factor(int mechanism) const {
  const double half_step = attenuation_->rate(mechanism) * grid_.time_step / 2;
  return half_step / (1 + half_step);
}

const Solid& ElasticEquation::solid() const {
  std::call_once(solid_is_made_, [&] { solid_.emplace(scenario_); });
  return *solid_;
}

const std::vector<SolidCell>& ElasticEquation::levels() const {
  std::call_once(levels_are_made_, [&] { levels_ = unrelaxed_cells({{}, {1, 1, grid_.size[2]}}); });
  return levels_;
}

Equation::EdgeRows ElasticEquation::edges_at(int phase, int axis, int index) const {
  EdgeRows rows{};
  for (const bool half : {false, true}) {
    const EdgeCoefficients here = edge_at(grid_, axis, index, half);
    const int row = half ? 1 : 0;
    rows[elastic::inverse_stretch + row] = 1 / here.stretch;
    rows[elastic::filter + row] =
        phase == kVelocity ? filter_response(axis, index, half) / here.stretch : here.filter;
    rows[AxisLayout::keep + row] = phase == kVelocity ? here.keep_velocity : here.keep_stress;
  }
  return rows;
}

double ElasticEquation::layer_thickness(int axis) const {
  double cells = 0;
  for (int index = 0; index < grid_.boundaries.cells_before(axis); ++index)
    cells += edge_at(grid_, axis, index, true).stretch;
  return cells;
}

double ElasticEquation::filter_response(int axis, int index, bool half) const {
  if (axis < 2) return 1 / horizontal_near(grid_);
  // The filter only ever takes energy if it divides by a point's mass. The kernel has the root of
  // the density, which is enough where that is the same all through a layer.
  const double response = 1 / (horizontal_near(grid_) * level_weight(grid_, half, index));
  if (storage_ != Storage::layered) return response;
  const std::span<const Layer> layers = scenario_.medium->layers();
  const bool is_above = !grid_.boundaries.free_surface && index <= grid_.in_domain(2, 0);
  return response * std::sqrt((is_above ? layers.front() : layers.back()).material.density /
                              levels()[index].density[half ? 2 : 0]);
}

void ElasticEquation::fill_medium(const Block& block, const Layout& layout, int i,
                                  std::span<float* const> per_phase) const {
  if (storage_ == Storage::gridded)
    return fill_nodes(block, layout, i, per_phase[kVelocity], per_phase[kStress]);
  if (storage_ == Storage::sharp) {
    constexpr std::array kTile{16, 16, 64};
    return for_each_tile({layout.nx + 1, layout.ny + 1, layout.nz}, kTile, i,
                         [&](const NodeBox& box) {
                           fill_cells(block, layout, box, per_phase[kVelocity], per_phase[kStress]);
                         });
  }
  if (i == 0) fill_tables(layout.pitch, per_phase);
}

std::vector<SolidCell> ElasticEquation::unrelaxed_cells(const NodeBox& box) const {
  std::vector<SolidCell> cells = solid().cells(box);
  if (attenuation_) {
    for (SolidCell& cell : cells) cell = cell.unrelaxed(*attenuation_);
  }
  return cells;
}

void ElasticEquation::fill_tables(int pitch, std::span<float* const> per_phase) const {
  for (int k = 0; k < pitch; ++k) {
    const SolidCell& level = levels()[std::min(k, grid_.size[2] - 1)];
    const auto set = [&](int phase, std::size_t table, double value) {
      per_phase[phase][table * pitch + k] = static_cast<float>(scale_ * value);
    };
    const auto set_moduli = [&](int set_number, const Moduli& moduli, double factor) {
      for (int table = 0; table < elastic::stress_tables; ++table)
        set(kStress, set_number * elastic::stress_tables + table, factor * listed(moduli)[table]);
    };
    set(kVelocity, elastic::node_buoyancy, 1 / level.density[0]);
    set(kVelocity, elastic::half_buoyancy, 1 / level.density[2]);
    set_moduli(0, level.moduli, 1);
    for (int l = 0; attenuation_ && l < elastic::kMechanisms; ++l)
      set_moduli(l + 1, level.share(*attenuation_, l), drive_factor(l));
  }
}

void ElasticEquation::fill_cells(const Block& block, const Layout& layout, const NodeBox& box,
                                 float* velocity, float* stress) const {
  const std::vector<SolidCell> cells = unrelaxed_cells(
      {{block.begin[0] + box.first[0], block.begin[1] + box.first[1], box.first[2]}, box.count});
  box.for_each([&](int i, int j, int k) {
    const SolidCell& cell = cells[box.place(i, j, k)];
    const auto set = [&](int phase, int array, double value) {
      (phase == kVelocity ? velocity
                          : stress)[layout.medium.column(i, j, phases()[phase].medium_arrays) +
                                    array * layout.medium.stride + k] = static_cast<float>(value);
    };
    const auto set_moduli = [&](int array, const Moduli& moduli) {
      for (const double modulus : listed(moduli)) set(kStress, array++, scale_ * modulus);
    };
    for (int axis = 0; axis < 3; ++axis) set(kVelocity, axis, scale_ / cell.density[axis]);
    set_moduli(0, cell.moduli);
    if (!attenuation_) return;
    set_moduli(elastic::first_loss, cell.losses);
    set(kStress, elastic::cell_pressure_loss, cell.pressure_loss);
    set(kStress, elastic::cell_shear_loss, cell.shear_loss);
  });
}

void ElasticEquation::fill_nodes(const Block& block, const Layout& layout, int i, float* velocity,
                                 float* stress) const {
  std::vector<Material> column(layout.nz);
  for (int j = 0; j <= layout.ny; ++j) {
    solid().sample_nodes(block.begin[0] + i, block.begin[1] + j, 0, column);
    float* inertia = velocity + layout.medium.column(i, j, elastic::velocity_arrays);
    float* moduli = stress + layout.medium.column(i, j, phases()[kStress].medium_arrays);
    if (attenuation_) {
      for (Material& material : column) material = attenuation_->unrelaxed(material);
    }
    for (int k = 0; k < layout.pitch; ++k) {
      const Material& material = column[std::min(k, layout.nz - 1)];
      const auto set = [&](float* arrays, int array, double value) {
        arrays[array * layout.medium.stride + k] = static_cast<float>(value);
      };
      set(inertia, elastic::half_density, material.density / (2 * scale_));
      set(moduli, elastic::lambda, material.lambda() * scale_);
      const double compliance = 1 / (4 * material.mu() * scale_);
      set(moduli, elastic::quarter_compliance, compliance);
      if (!attenuation_) continue;
      set(moduli, elastic::pressure_loss, 1 / material.qp);
      set(moduli, elastic::shear_loss, compliance / material.qs);
    }
  }
}

}  // namespace starquake
