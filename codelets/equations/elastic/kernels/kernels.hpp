#pragma once

// The elastic kernels, and the order of the fields and material arrays that they expect.

#include <type_traits>

#include "codelets/kernels/cpu/cpu.hpp"
#include "codelets/kernels/cuda/cuda.hpp"
#include "codelets/kernels/layout.hpp"

namespace starquake {

/// How far a fourth-order staggered difference reaches.
inline constexpr int kStaggeredHalo = 2;
/// The first levels of a z derivative are a matrix over the first levels of a field. A phase's
/// table has it as [backward, forward][tap][lane].
inline constexpr int kSurfaceLevels = 8;

}  // namespace starquake

namespace starquake::elastic {

enum Velocity : std::uint8_t { vx, vy, vz };
/// In this order, the stresses on an x face and those on a y face are each consecutive.
enum Stress : std::uint8_t { sxx, sxz, sxy, syz, syy, szz };

STARQUAKE_INLINE constexpr FieldSet velocity_fields() { return {3, 3, vx, vx}; }
STARQUAKE_INLINE constexpr FieldSet stress_fields() { return {6, 3, sxx, sxy}; }

/// The rows of the edge tables. The filter's has the factor of this phase's third difference.
enum EdgeRow : std::uint8_t { inverse_stretch = AxisLayout::a, filter = AxisLayout::b };

/// How a medium is stored. Buoyancies and moduli carry the factor s = w dt / h, where w is
/// horizontal_near().
enum class Storage : std::uint8_t { layered, gridded, sharp };

/// A layered medium is a few tables along z, each `pitch` long. With attenuation, each
/// mechanism has another set of stress tables. A sharp one has an array for each modulus.
enum VelocityTable : std::uint8_t { node_buoyancy, half_buoyancy, velocity_tables };
enum Modulus : std::uint8_t {
  c11,
  c12,
  c13,
  c33,
  c44,
  c66,
  stress_tables,
  c22 = stress_tables,
  c23,
  c55,
  moduli
};

/// With attenuation the moduli of a sharp medium are followed by their losses, each a modulus over
/// its Q, and by those of the whole cell.
enum SharpArray : std::uint8_t {
  first_loss = moduli,
  cell_pressure_loss = 2 * moduli,  // 1 / Qp
  cell_shear_loss,                  // 1 / Qs
  sharp_viscoelastic_arrays
};

/// A gridded medium is arrays at the nodes, in the form that makes each average the reciprocal of
/// a sum: density / 2s, and 1 / (4 mu s).
enum VelocityArray : std::uint8_t { half_density, velocity_arrays };
enum StressArray : std::uint8_t {
  lambda,
  quarter_compliance,
  stress_arrays,
  pressure_loss = stress_arrays,  // 1 / Qp
  shear_loss,                     // quarter_compliance / Qs
  viscoelastic_arrays,
};

inline constexpr int kMechanisms = 3;
/// A mechanism's Coefficients: what a step leaves of its memory, and the polynomial of its weight.
enum Coefficient : std::uint8_t { decay, first_weight };

/// The Coefficients after the mechanisms': a staggered difference's weights, over that of the
/// nearer points along x and y, which the material carries.
inline constexpr int kWeights = kMechanisms;
enum Weight : std::uint8_t { horizontal_far, vertical_near, vertical_far };

enum class Rule : std::uint8_t { velocity, stress, viscoelastic };

struct Kernel {
  Rule rule;
  Storage storage;
};

/// The arrays of the medium that a kernel reads. A sharp one has a buoyancy for each velocity.
STARQUAKE_INLINE constexpr int medium_arrays(Rule rule, Storage storage) {
  if (storage == Storage::layered) return 0;
  const bool sharp = storage == Storage::sharp;
  if (rule == Rule::velocity) return sharp ? 3 : int{velocity_arrays};
  if (rule == Rule::stress) return sharp ? int{moduli} : int{stress_arrays};
  return sharp ? int{sharp_viscoelastic_arrays} : int{viscoelastic_arrays};
}

/// Returns pick(storage), with the storage as a compile-time constant.
template <class Pick>
auto for_storage(Storage storage, const Pick& pick) {
  if (storage == Storage::layered) return pick(std::integral_constant<Storage, Storage::layered>());
  if (storage == Storage::gridded) return pick(std::integral_constant<Storage, Storage::gridded>());
  return pick(std::integral_constant<Storage, Storage::sharp>());
}

/// For the best instruction set that this processor has.
cpu::RectKernel cpu_kernel(Kernel kernel);

/// Only in a build with CUDA.
cuda::RectKernel cuda_kernel(Kernel kernel);
/// Likewise: that of a stress kernel together with the velocities before it, or null.
cuda::StepKernel cuda_step_kernel(Kernel kernel);

}  // namespace starquake::elastic
