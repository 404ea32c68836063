#pragma once

// The elastic kernels, and the order of the fields and material arrays that they expect.

#include "codelets/kernels/cpu.hpp"
#include "codelets/kernels/cuda.hpp"
#include "codelets/kernels/layout.hpp"

namespace starquake::elastic {

enum Velocity : std::uint8_t { vx, vy, vz };
/// In this order, the stresses on an x face and those on a y face are each consecutive.
enum Stress : std::uint8_t { sxx, sxz, sxy, syz, syy, szz };

STARQUAKE_INLINE constexpr FieldSet velocity_fields() { return {3, 3, vx, vx}; }
STARQUAKE_INLINE constexpr FieldSet stress_fields() { return {6, 3, sxx, sxy}; }

// Buoyancies and moduli carry the factor s = (9/8) dt / h.

/// A layered medium is a few tables along z, each `pitch` long. With attenuation, each
/// mechanism has another set of stress tables.
enum VelocityTable : std::uint8_t { node_buoyancy, half_buoyancy, velocity_tables };
enum StressTable : std::uint8_t { c11, c12, c13, c33, c44, c66, stress_tables };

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

enum class Kernel : std::uint8_t {
  layered_velocity,
  layered_stress,
  gridded_velocity,
  gridded_stress,
  layered_viscoelastic,
  gridded_viscoelastic,
};

/// For the best instruction set that this processor has.
cpu::RectKernel cpu_kernel(Kernel kernel);

/// Only in a build with CUDA.
cuda::RectKernel cuda_kernel(Kernel kernel);
/// Likewise: that of a stress kernel together with the velocities before it, or null.
cuda::StepKernel cuda_step_kernel(Kernel kernel);

}  // namespace starquake::elastic
