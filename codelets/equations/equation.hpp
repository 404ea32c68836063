#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "codelets/kernels/cpu/cpu.hpp"
#include "codelets/kernels/cuda/cuda.hpp"
#include "codelets/kernels/layout.hpp"
#include "mesh/block.hpp"
#include "mesh/grid.hpp"
#include "mesh/points.hpp"
#include "scenario/scenario.hpp"

namespace starquake {

/// How a phase reads another, or itself, as that was last written.
struct Stencil {
  int phase;
  int reach;  // in columns along x and y
  /// Whether it reaches along both at once. The faces across x and y must then hold the same
  /// fields.
  bool has_corners = false;
};

/// A part of a time step: it advances its own fields from those of its inputs.
struct Phase {
  std::string name;
  std::vector<Field> fields;  // in the order of storage
  FieldSet layout;
  std::vector<Stencil> inputs;  // Memory::reads means those of the first
  int inner_fields = 0;         // which no other point reads, and no checksum covers
  Memory memory = Memory::none;
  Inertia inertia = Inertia::unrelated;
  int medium_arrays = 0;  // of a gridded medium
  int medium_tables = 0;  // along z, of a layered one
  int gain = -1;          // as in MediumLayout
  /// Floating-point operations at a point, with a fused multiply-add as two. Averaging a gridded
  /// medium and absorbing are left out, so that all runs count alike.
  int operations = 0;
  bool overwrites = false;   // its fields, without reading them
  double time_offset = 0;    // step n takes it from (n + time_offset) dt to one dt later
  double source_offset = 0;  // likewise, the span over which the step integrates the sources
  Coefficients coefficients{};
  std::vector<float> table;  // more such numbers, in each block's constants
  int motion_steps = 0;  // in which it follows the motion of its first input, at the domain's top
  cpu::RectKernel cpu = nullptr;
  cuda::RectKernel cuda = nullptr;
  cuda::StepKernel cuda_step = nullptr;  // for the phase before and this one, if there is one
  int cpu_planes = 1;                    // that its kernel takes best at once
  std::string variant;                   // tells apart the performance models of a phase's kernels
  // Equation::set_phases() finds these from the stencils that read it.
  int face_width = 0;
  bool has_corners = false;

  [[nodiscard]] bool has_memory() const {
    return memory == Memory::keeps || memory == Memory::shares;
  }
  /// The larger of its faces' width and of how far it reads.
  [[nodiscard]] int halo() const;
  /// The fields that receivers record.
  [[nodiscard]] int components() const { return layout.count / layout.copies; }
};

/// What the planner needs beside the phases.
struct Costs {
  /// The time of a plain update, where that of the default equation in a gridded medium is 1.
  double on_core = 1;
  double on_gpu = 1;
  /// What a column adds on a core if it lies in a face across x, and across y, in updates.
  std::array<double, 2> in_face{1.1, 0.4};
  double more_effort = 0;                    // that this variant adds to each update, in plain ones
  int stencil_points = kMostLagrangePoints;  // of sources and receivers, along each axis
  int source_fields = 1;                     // that a source drives
};

/// A scalar after the latest even and odd number of steps.
inline constexpr Field kEven{9};
inline constexpr Field kOdd{10};

/// The scalar kernels take the columns beside a y face one by one.
inline constexpr std::array kScalarFaceCosts{0.6, 1.3};

/// All that the solver knows of the physics.
class Equation {
 public:
  using EdgeRows = std::array<double, AxisLayout::rows>;

  virtual ~Equation() = default;

  /// In the order of a step.
  [[nodiscard]] const std::vector<Phase>& phases() const { return phases_; }
  /// The phase whose fields receivers, snapshots and the watchdog see.
  [[nodiscard]] int recorded() const { return recorded_; }
  /// The phase that takes the snapshots: the first whose first input is the recorded one.
  [[nodiscard]] int viewer() const;
  /// The widest of all phases.
  [[nodiscard]] int halo() const;

  [[nodiscard]] virtual Costs costs() const { return {}; }

  /// A phase's entries in the edge table of an axis, at an index of the grid.
  [[nodiscard]] virtual EdgeRows edges_at(int /*phase*/, int /*axis*/, int /*index*/) const {
    return {};
  }

  /// How thick an absorbing layer before the domain is to a slow wave, in cells.
  [[nodiscard]] virtual double layer_thickness(int /*axis*/) const { return 0; }

  /// Writes the part of every phase's material that belongs to the block's plane i, or leaves it to
  /// the call for another plane. Called from any thread, once for each i up to and including the
  /// block's size.
  virtual void fill_medium(const Block& /*block*/, const Layout& /*layout*/, int /*i*/,
                           std::span<float* const> /*per_phase*/) const {}
  /// Whether a column's material depends on no other, so that a part can be cut from a whole.
  [[nodiscard]] virtual bool has_local_medium() const { return true; }

  /// A source's weights, or null if it drives none of a phase's fields. The source must outlive
  /// them. Called from any thread.
  [[nodiscard]] virtual std::unique_ptr<SpreadSource> spread(const Source& /*source*/,
                                                             int /*phase*/) const {
    return nullptr;
  }
  /// The weights that read a field between its points.
  [[nodiscard]] virtual PointStencil stencil(const Grid& grid, Field /*field*/,
                                             const Vec3& position) const {
    return nodal_stencil(grid, position);
  }
  /// What receivers multiply the stored field by, at the nodes of a box.
  [[nodiscard]] virtual std::vector<double> gains(const NodeBox& box) const {
    return std::vector<double>(box.size(), 1);
  }

 protected:
  void set_phases(std::vector<Phase> phases, int recorded);

 private:
  std::vector<Phase> phases_;
  int recorded_ = 0;
};

/// For a fill_medium() that reads all around each point. It cuts all the points into boxes up
/// to that size, and calls body(box) for plane i's share of them.
void for_each_tile(const std::array<int, 3>& all, const std::array<int, 3>& size, int i,
                   const std::function<void(const NodeBox&)>& body);

/// For Physics::make_equation.
template <class Own>
std::unique_ptr<Equation> make(const Scenario& scenario) {
  return std::make_unique<Own>(scenario);
}

/// The one that a scenario calls for. The scenario must outlive it.
inline std::unique_ptr<Equation> make_equation(const Scenario& scenario) {
  return scenario.physics->make_equation(scenario);
}

}  // namespace starquake
