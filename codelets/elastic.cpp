#include "codelets/elastic.hpp"

#include "codelets/kernels/elastic.hpp"
#include "mesh/averaging.hpp"

namespace starquake {
namespace {

enum PhaseIndex : std::uint8_t { kVelocity, kStress };

/// The operations of a phase's nine differences. The rest are those of its rule's apply().
constexpr int kDifferences = 9 * 4;
/// Those of a mechanism: its share of the stiffness, and four for each memory variable.
constexpr int kMechanismOperations = 16 + 6 * 4;

std::vector<double> stiffness_tables(const Grid& grid, std::span<const Layer> layers, int pitch) {
  std::vector<double> tables(std::size_t{elastic::stress_tables} * pitch);
  for (int k = 0; k < pitch; ++k) {
    const EffectiveMaterial node = level_material(grid, layers, false, k);
    const auto set = [&](std::size_t table, double value) { tables[table * pitch + k] = value; };
    set(elastic::c11, node.c11);
    set(elastic::c12, node.c11 - 2 * node.c66);
    set(elastic::c13, node.c13);
    set(elastic::c33, node.c33);
    set(elastic::c44, level_material(grid, layers, true, k).c44);
    set(elastic::c66, node.c66);
  }
  return tables;
}

Phase with_kernel(Phase phase, elastic::Kernel kernel, bool gridded) {
  phase.cpu = elastic::cpu_kernel(kernel);
#if STARQUAKE_CUDA
  phase.cuda = elastic::cuda_kernel(kernel);
  phase.cuda_step = elastic::cuda_step_kernel(kernel);
#endif
  phase.variant = gridded ? "gridded" : "layered";
  return phase;
}

}  // namespace

ElasticEquation::ElasticEquation(const Scenario& scenario)
    : grid_(scenario),
      medium_(*scenario.medium),
      edges_(grid_, medium_.bounds()),
      attenuation_(scenario.attenuation),
      gridded_(medium_.layers().empty()),
      scale_(9.0 / 8 * grid_.time_step / grid_.spacing) {
  using enum Field;
  using enum elastic::Kernel;
  phases_.push_back(with_kernel({.name = "velocity",
                                 .fields = {vx, vy, vz},
                                 .layout = elastic::velocity_fields(),
                                 .halo = kStaggeredHalo,
                                 .medium_arrays = gridded_ ? elastic::velocity_arrays : 0,
                                 .medium_tables = gridded_ ? 0 : elastic::velocity_tables,
                                 .operations = kDifferences + 3 * 4,
                                 .input = kStress,
                                 .time_offset = -0.5,
                                 .source_offset = -0.5},
                                gridded_ ? gridded_velocity : layered_velocity, gridded_));
  phases_.push_back(with_kernel({.name = "stress",
                                 .fields = {sxx, sxz, sxy, syz, syy, szz},
                                 .layout = elastic::stress_fields(),
                                 .halo = kStaggeredHalo,
                                 .medium_arrays = gridded_ ? elastic::stress_arrays : 0,
                                 .medium_tables = gridded_ ? 0 : elastic::stress_tables,
                                 .operations = kDifferences + 1 + 3 * 5 + 3 * 3,
                                 .input = kVelocity,
                                 .time_offset = 0,
                                 .follows_motion = scenario.output.peak_motion},
                                gridded_ ? gridded_stress : layered_stress, gridded_));
  if (attenuation_) add_attenuation(phases_[kStress]);
}

void ElasticEquation::add_attenuation(Phase& stress) const {
  static_assert(elastic::kMechanisms == Attenuation::kMechanisms);
  using enum elastic::Kernel;
  stress = with_kernel(stress, gridded_ ? gridded_viscoelastic : layered_viscoelastic, gridded_);
  stress.variant += "_q";
  stress.inner_fields = elastic::kMechanisms * stress.layout.count;
  stress.medium_arrays = gridded_ ? elastic::viscoelastic_arrays : 0;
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

Equation::EdgeRows ElasticEquation::edges_at(int phase, int axis, int index) const {
  EdgeRows rows{};
  for (const int half : {0, 1}) {
    const EdgeCoefficients here = edges_.at(axis, index, half == 1);
    rows[AxisLayout::a + half] = here.a;
    rows[AxisLayout::b + half] = here.b;
    rows[AxisLayout::keep + half] = phase == kVelocity ? here.keep_velocity : here.keep_stress;
  }
  return rows;
}

void ElasticEquation::fill_medium(const Block& block, const Layout& layout, int i,
                                  std::span<float* const> per_phase) const {
  if (gridded_) return fill_arrays(block, layout, i, per_phase[kVelocity], per_phase[kStress]);
  if (i > 0) return;
  std::call_once(tables_are_made_, [&] { make_tables(layout.pitch); });
  for (const int phase : {kVelocity, kStress})
    std::copy(tables_[phase].begin(), tables_[phase].end(), per_phase[phase]);
}

void ElasticEquation::make_tables(int pitch) const {
  const auto changed = [&](const auto& change) {
    std::vector<Layer> layers(medium_.layers().begin(), medium_.layers().end());
    for (Layer& layer : layers) layer.material = change(layer.material);
    return layers;
  };
  const auto append = [&](int phase, const std::vector<double>& values, double factor) {
    for (const double value : values) tables_[phase].push_back(static_cast<float>(factor * value));
  };

  for (const bool half : {false, true}) {
    std::vector<double> buoyancy(pitch);
    for (int k = 0; k < pitch; ++k)
      buoyancy[k] = 1 / level_material(grid_, medium_.layers(), half, k).density;
    append(kVelocity, buoyancy, scale_);
  }
  const std::vector<double> unrelaxed = stiffness_tables(
      grid_,
      changed([&](const Material& m) { return attenuation_ ? attenuation_->unrelaxed(m) : m; }),
      pitch);
  append(kStress, unrelaxed, scale_);
  for (int l = 0; attenuation_ && l < elastic::kMechanisms; ++l) {
    std::vector<double> share = stiffness_tables(
        grid_, changed([&](const Material& m) { return attenuation_->relaxed(m, l); }), pitch);
    for (std::size_t n = 0; n < share.size(); ++n) share[n] = unrelaxed[n] - share[n];
    append(kStress, share, scale_ * drive_factor(l));
  }
}

void ElasticEquation::fill_arrays(const Block& block, const Layout& layout, int i, float* velocity,
                                  float* stress) const {
  std::vector<Material> column(layout.nz);
  for (int j = 0; j <= layout.ny; ++j) {
    const Vec3 top = grid_.position(block.begin[0] + i, block.begin[1] + j, 0);
    medium_.sample({top, grid_.spacing, {1, 1, layout.nz}}, column);
    float* inertia = velocity + layout.medium_column(i, j, elastic::velocity_arrays);
    float* moduli = stress + layout.medium_column(i, j, phases_[kStress].medium_arrays);
    if (attenuation_) {
      for (Material& material : column) material = attenuation_->unrelaxed(material);
    }
    for (int k = 0; k < layout.pitch; ++k) {
      const Material& material = column[std::min(k, layout.nz - 1)];
      const auto set = [&](float* arrays, int array, double value) {
        arrays[array * layout.medium_stride + k] = static_cast<float>(value);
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
