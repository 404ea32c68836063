#include "codelets/elastic.hpp"

#include "codelets/kernels/elastic.hpp"
#include "mesh/averaging.hpp"

namespace starquake {
namespace {

enum PhaseIndex : std::uint8_t { kVelocity, kStress };

/// The operations of a phase's nine differences. The rest are those of its rule's apply().
constexpr int kDifferences = 9 * 4;

Phase with_kernel(Phase phase, elastic::Kernel kernel, bool gridded) {
  phase.cpu = elastic::cpu_kernel(kernel);
#if STARQUAKE_CUDA
  phase.cuda = elastic::cuda_kernel(kernel);
#endif
  phase.variant = gridded ? "gridded" : "layered";
  return phase;
}

}  // namespace

ElasticEquation::ElasticEquation(const Grid& grid, const Medium& medium)
    : grid_(grid),
      medium_(medium),
      gridded_(medium.layers().empty()),
      scale_(9.0 / 8 * grid.time_step / grid.spacing) {
  using enum Field;
  using enum elastic::Kernel;
  phases_.push_back(with_kernel({.name = "velocity",
                                 .fields = {vx, vy, vz},
                                 .layout = elastic::velocity_fields(),
                                 .medium_arrays = gridded_ ? elastic::velocity_arrays : 0,
                                 .medium_tables = gridded_ ? 0 : elastic::velocity_tables,
                                 .operations = kDifferences + 3 * 4,
                                 .input = kStress,
                                 .time_offset = -0.5,
                                 .keep = &EdgeCoefficients::keep_velocity},
                                gridded_ ? gridded_velocity : layered_velocity, gridded_));
  phases_.push_back(with_kernel({.name = "stress",
                                 .fields = {sxx, sxz, sxy, syz, syy, szz},
                                 .layout = elastic::stress_fields(),
                                 .medium_arrays = gridded_ ? elastic::stress_arrays : 0,
                                 .medium_tables = gridded_ ? 0 : elastic::stress_tables,
                                 .operations = kDifferences + 1 + 3 * 5 + 3 * 3,
                                 .input = kVelocity,
                                 .time_offset = 0,
                                 .keep = &EdgeCoefficients::keep_stress},
                                gridded_ ? gridded_stress : layered_stress, gridded_));
}

void ElasticEquation::fill_medium(const Block& block, const Layout& layout, int i,
                                  std::span<float* const> per_phase) const {
  if (gridded_) {
    fill_arrays(block, layout, i, per_phase[kVelocity], per_phase[kStress]);
  } else if (i == 0) {
    fill_tables(layout.pitch, per_phase[kVelocity], per_phase[kStress]);
  }
}

void ElasticEquation::fill_tables(int pitch, float* velocity, float* stress) const {
  for (int k = 0; k < pitch; ++k) {
    const EffectiveMaterial node = level_material(grid_, medium_.layers(), false, k);
    const EffectiveMaterial half = level_material(grid_, medium_.layers(), true, k);
    const auto set = [&](float* tables, int table, double value) {
      tables[table * pitch + k] = static_cast<float>(scale_ * value);
    };
    set(velocity, elastic::node_buoyancy, 1 / node.density);
    set(velocity, elastic::half_buoyancy, 1 / half.density);
    set(stress, elastic::c11, node.c11);
    set(stress, elastic::c12, node.c11 - 2 * node.c66);
    set(stress, elastic::c13, node.c13);
    set(stress, elastic::c33, node.c33);
    set(stress, elastic::c44, half.c44);
    set(stress, elastic::c66, node.c66);
  }
}

void ElasticEquation::fill_arrays(const Block& block, const Layout& layout, int i, float* velocity,
                                  float* stress) const {
  std::vector<Material> column(layout.nz);
  for (int j = 0; j <= layout.ny; ++j) {
    const Vec3 top = grid_.position(block.begin[0] + i, block.begin[1] + j, 0);
    medium_.sample({top, grid_.spacing, {1, 1, layout.nz}}, column);
    float* inertia = velocity + layout.medium_column(i, j, elastic::velocity_arrays);
    float* moduli = stress + layout.medium_column(i, j, elastic::stress_arrays);
    for (int k = 0; k < layout.pitch; ++k) {
      const Material& material = column[std::min(k, layout.nz - 1)];
      const auto set = [&](float* arrays, int array, double value) {
        arrays[array * layout.medium_stride + k] = static_cast<float>(value);
      };
      set(inertia, elastic::half_density, material.density / (2 * scale_));
      set(moduli, elastic::lambda, material.lambda() * scale_);
      set(moduli, elastic::quarter_compliance, 1 / (4 * material.mu() * scale_));
    }
  }
}

}  // namespace starquake
