#pragma once

// The elastic kernels, and the order of the fields and material arrays that they expect.
//
// A step keeps the velocity at two times, and no stress. From the newer it finds the stresses'
// rates g = C D v, and then replaces the older by 2 v - older + B D g.
//
// Cell (i, j, k) has the normal stresses of that node, and the shear stresses that lie half a cell
// before it along x and y, and half a cell below it. It thus reads the velocities from 2 before it
// to 1 after it, along x and y alike, and a velocity reads the cells from 1 before to 2 after.

#include <type_traits>

#include "codelets/equations/elastic/differences.hpp"
#include "codelets/kernels/cpu/cpu.hpp"
#include "codelets/kernels/cuda/cuda.hpp"
#include "codelets/kernels/layout.hpp"

namespace starquake::elastic {

/// How far a fourth-order staggered difference reaches, and how far a whole step does.
inline constexpr int kDifferenceReach = 2;
inline constexpr int kStepReach = 3;
/// At the top, and at a bottom that is open, a z derivative gains a matrix over that many levels of
/// a field. A phase's table has a row for each tap, with a lane for each level: those of the top
/// from 0, and those of the bottom from kBottomLane. The other lanes, which a vector may cover, are
/// 0.
inline constexpr int kSurfaceLevels = 8;
inline constexpr int kBottomLane = 20;
inline constexpr int kClosureLanes = 40;
inline constexpr int kClosureFloats = 4 * kSurfaceLevels * kClosureLanes;

STARQUAKE_INLINE constexpr int closure_row(bool of_velocity, bool to_half, int tap) {
  return (((of_velocity ? 2 : 0) + (to_half ? 1 : 0)) * kSurfaceLevels + tap) * kClosureLanes;
}
/// The first levels have the matrix alone, since their differences would reach above the grid.
STARQUAKE_INLINE constexpr int replaced_rows(bool to_half) {
  return to_half ? kClosureRows : kClosureNodes;
}

enum Velocity : std::uint8_t { vx, vy, vz };
enum Stress : std::uint8_t { sxy, syy, syz, sxz, szz, sxx, stresses };

/// The rows of the edge tables. The first two are 1 / kappa on nodes and on half nodes, and 0
/// beyond the walls. Then come the filter's weights for the nodes and for the half nodes.
enum EdgeRow : std::uint8_t { inverse_stretch = AxisLayout::a, first_filter_weight = 2 };
/// They are those of the points from 3 before to 3 after, but for the point itself.
inline constexpr int kFilterWeights = 2 * kStepReach;

/// How a medium is stored. Buoyancies and moduli carry the factor s = w dt / h, where w is
/// horizontal_near().
enum class Storage : std::uint8_t { nodes, cells };

/// A smooth model is arrays at the nodes, in the form that makes each average the reciprocal of a
/// sum: density / 2s, and 1 / (4 mu s).
enum NodeArray : std::uint8_t {
  half_density,
  lambda,
  quarter_compliance,
  elastic_node_arrays,
  pressure_loss = elastic_node_arrays,  // 1 / Qp
  shear_loss,                           // quarter_compliance / Qs
  lossy_node_arrays,
};

enum Modulus : std::uint8_t { c11, c22, c33, c23, c13, c12, c44, c55, c66, moduli };
/// A sharp model has each value where its field lies, and layers have the same as tables along z.
enum CellArray : std::uint8_t {
  first_buoyancy,
  first_modulus = 3,
  elastic_cell_arrays = first_modulus + int{moduli},
  first_loss = elastic_cell_arrays,               // each modulus over its Q
  cell_pressure_loss = first_loss + int{moduli},  // 1 / Qp
  cell_shear_loss,                                // 1 / Qs
  lossy_cell_arrays
};

STARQUAKE_INLINE constexpr int medium_arrays(Storage storage, bool is_lossy) {
  if (storage == Storage::nodes) return is_lossy ? lossy_node_arrays : elastic_node_arrays;
  return is_lossy ? lossy_cell_arrays : elastic_cell_arrays;
}

/// A mechanism has a memory variable for each stress, and two of those share a word. All six have
/// one exponent, which gives each six bits more than bfloat16 has: with so few, a long source's
/// near field would ring. A variable is the upper 14 bits of the mantissa of its sum with 1.5 times
/// that power of two. A word holds one of those in its place, and another turned right by kTurn
/// bits. The spare bits of the first two words have the exponent's lower and upper half.
inline constexpr int kMechanismWords = stresses / 2;
inline constexpr std::uint32_t kExponentBits = 0x7F800000;
inline constexpr std::uint32_t kKeptBits = 0x007FFE00;
inline constexpr std::uint32_t kSpareBits = 0x07800000;
inline constexpr int kTurn = 14;
inline constexpr std::uint32_t kHalfBit = 0x00400000;
/// The exponent is that of the largest variable times this, so that no sum leaves its binade.
inline constexpr float kHeadroom = 4.01F;
inline constexpr int kMostMechanisms = 3;
/// Where even that is too coarse, each of three mechanisms' variables is a float: variable n of
/// mechanism l is word 6 l + n.
inline constexpr int kWideWords = kMostMechanisms * int{stresses};
/// A mechanism's Coefficients: what a step leaves of its memory, the polynomial of its weight, and
/// on a chequerboard what its colour adds to a modulus, over the mechanism's drive.
enum Coefficient : std::uint8_t { decay, first_weight, stiffening = first_weight + 3 };
/// The Coefficients after the mechanisms': a difference's far weight, over its near one.
inline constexpr int kWeights = kMostMechanisms;
enum Weight : std::uint8_t { horizontal_far, vertical_far };

/// What a kernel does of a step.
enum class Work : std::uint8_t { step, stress, velocity };

struct Kernel {
  Work work;
  Storage storage;
  int mechanisms;  // at each point: 0, 1 on a chequerboard of two, or kMostMechanisms

  /// Returns make(storage, mechanisms), with both as compile-time constants.
  template <class Make>
  [[nodiscard]] auto pick(const Make& make) const {
    const auto with = [&](auto stored) {
      if (mechanisms == 0) return make(stored, std::integral_constant<int, 0>());
      if (mechanisms == 1) return make(stored, std::integral_constant<int, 1>());
      return make(stored, std::integral_constant<int, kMostMechanisms>());
    };
    if (storage == Storage::nodes) return with(std::integral_constant<Storage, Storage::nodes>());
    return with(std::integral_constant<Storage, Storage::cells>());
  }
};

/// For the best instruction set that this processor has.
cpu::RectKernel cpu_kernel(Kernel kernel);
/// Only in a build with CUDA.
cuda::RectKernel cuda_kernel(Kernel kernel);

}  // namespace starquake::elastic
