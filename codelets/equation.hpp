#pragma once

#include <span>
#include <string>
#include <vector>

#include "codelets/kernels/cpu.hpp"
#include "codelets/kernels/cuda.hpp"
#include "codelets/kernels/layout.hpp"
#include "mesh/block.hpp"
#include "mesh/edges.hpp"

namespace starquake {

/// A part of a time step: it advances its own fields from the derivatives of another phase's.
struct Phase {
  std::string name;
  std::vector<Field> fields;  // in the order of storage
  FieldSet layout;
  int inner_fields = 0;   // which no other point reads, and no checksum covers
  int medium_arrays = 0;  // of a gridded medium
  int medium_tables = 0;  // along z, of a layered one
  /// Floating-point operations at a point, with a fused multiply-add as two. Averaging a gridded
  /// medium and absorbing are left out, so that all runs count alike.
  int operations = 0;
  int input = 0;           // the phase that it differentiates
  double time_offset = 0;  // step n takes it from (n + time_offset) dt to one dt later
  double EdgeCoefficients::*keep = nullptr;
  Coefficients coefficients{};
  bool follows_motion = false;  // of its input, at the top of the domain
  cpu::RowKernel cpu = nullptr;
  cuda::RectKernel cuda = nullptr;
  std::string variant;  // tells apart the performance models of a phase's kernels
};

/// All that the solver knows of the physics. Receivers record the first phase's fields.
class Equation {
 public:
  virtual ~Equation() = default;

  [[nodiscard]] virtual const std::vector<Phase>& phases() const = 0;

  /// Writes the part of every phase's material that belongs to the block's plane i. Called from
  /// any thread, once for each i up to and including the block's size.
  virtual void fill_medium(const Block& block, const Layout& layout, int i,
                           std::span<float* const> per_phase) const = 0;
};

}  // namespace starquake
