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
#include "scenario/strain_parts.hpp"
#include "support/numerics/response_spectrum.hpp"

namespace starquake {

/// How a phase reads another, or itself, as that was last written.
struct Stencil {
  int phase;
  int reach;                 // in columns along x and y
  bool has_corners = false;  // whether it reaches along both at once
  int zones_down = 0;        // to the one that has the phase; the reach counts in its columns
};

/// How an equation's medium is stored. All phases read the same one, which the recorded phase
/// holds.
struct MediumForm {
  int arrays = 0;  // of a gridded medium
  int tables = 0;  // along z, of a layered one
  int before = 0;  // these four as in MediumLayout
  int after = 1;
  int gain = -1;
  Inertia inertia = Inertia::unrelated;
};

/// A part of a time step: it advances its own fields from those of its inputs.
struct Phase {
  std::string name;
  /// In the order of storage. There are none if what it stores serves only the rest of the step.
  std::vector<Field> fields;
  FieldSet layout;
  std::vector<Stencil> inputs;
  /// Floats at each point that no other phase reads and no checksum covers. A block has them at two
  /// times, and also for so many columns around it.
  int inner_fields = 0;
  int inner_margin = 0;
  /// Whether it has memory variables in the absorbing layers, and in so many of the domain's nodes.
  bool has_memory = false;
  int memory_reach = 0;
  int edge_margin = 0;  // the indices beyond a block, in x and y, that its edge tables cover
  /// Whether its fields are a velocity, with each component on the half nodes of its own axis. The
  /// buoyancy then multiplies what sources add, and receivers see the copy that a step starts from.
  bool is_staggered = false;
  MediumForm medium;
  /// Floating-point operations at a point, with a fused multiply-add as two. Averaging a gridded
  /// medium and absorbing are left out, so that all runs count alike.
  int operations = 0;
  bool overwrites = false;  // its fields, without reading them
  double time_offset = 0;   // receivers see it at (n + 1 + time_offset) dt in step n
  Coefficients coefficients{};
  std::vector<float> table;  // more such numbers, in each block's constants
  int motion_steps = 0;  // in which it follows the motion of its first input, at the domain's top
  std::vector<Oscillator> oscillators;  // that this motion drives
  cpu::RectKernel cpu = nullptr;
  cuda::RectKernel cuda = nullptr;

  int cpu_planes = 1;   // that its kernel takes best at once
  std::string variant;  // tells apart the performance models of a phase's kernels
  int levels = 0;       // if they are not the grid's
  /// The phases and amendments of one turn in a step make one task. By default each phase has its
  /// own.
  int turn = -1;
  // Equation::set_phases() finds these from the stencils of its zone that read it.
  int face_width = 0;
  bool has_corners = false;
  bool holds_medium = false;

  /// The larger of its faces' width and of how far it reads.
  [[nodiscard]] int halo() const;
  /// The fields at one time.
  [[nodiscard]] int components() const { return layout.components(); }
};

/// A change to the fields that a phase has just written, in a later turn of the step. It comes
/// before the phases of that turn. The faces are packed after the last.
struct Amendment {
  std::string name;
  int phase;
  int turn;
  std::vector<Stencil> inputs;
  cpu::RectKernel cpu = nullptr;
  cuda::RectKernel cuda = nullptr;
};

/// What the planner needs beside the phases.
struct Costs {
  /// The time of a plain update, where that of the default equation in a gridded medium is 1.
  double on_core = 1;
  double on_gpu = 1;
  /// What a column adds on a core if it lies in a face across x, and across y, in updates.
  std::array<double, 2> in_face{1.1, 0.4};
  double waiting = 0.3;    // the share of a lone core's time that it would save with all in cache
  double more_effort = 0;  // that this variant adds to each update, in plain ones
  int stencil_points = kMostLagrangePoints;  // of sources and receivers, along each axis
  int strain_columns = 0;  // that a strain's component reads at a point, on average
  int source_boxes = 1;    // of that size, that a source drives
  /// Whether `--wavefront 0` would split its step, so that any other plan must have a wavefront.
  bool can_split = false;
};

/// A scalar after the latest even and odd number of steps.
inline constexpr Field kEven{9};
inline constexpr Field kOdd{10};

/// The scalar kernels take the columns beside a y face one by one.
inline constexpr std::array kScalarFaceCosts{0.6, 1.3};

/// The floats of a column in a checkpoint.
struct StoredSizes {
  std::int64_t column = 0;
  std::int64_t absorbing = 0;  // more, for each of x and y along which it has memory variables
  int memory_reach = 0;
};

/// Turns a checkpoint of an earlier format into the state that the equation has now.
class Migration {
 public:
  /// A column of the grid as it was stored; null outside the grid.
  using Columns = std::function<std::span<const float>(int i, int j)>;

  virtual ~Migration() = default;
  [[nodiscard]] virtual StoredSizes sizes() const = 0;
  /// Writes a plane of a block's phases, whose constants are complete. They are as the step after
  /// the checkpoint will find them. It may read columns within the halo. Called from any thread.
  virtual void restore(const Columns& stored, const Block& block, int i,
                       std::span<const Update> phases) const = 0;
};

class Adjoint;

/// All that the solver knows of the physics in one zone.
class Equation {
 public:
  using EdgeRows = std::array<double, AxisLayout::rows>;

  virtual ~Equation() = default;

  /// In the order of a step.
  [[nodiscard]] const std::vector<Phase>& phases() const { return phases_; }
  [[nodiscard]] const std::vector<Amendment>& amendments() const { return amendments_; }
  [[nodiscard]] int turns() const;
  /// That after which a phase's fields are complete.
  [[nodiscard]] int last_turn(int phase) const;
  /// The phase whose fields receivers, snapshots and the watchdog see.
  [[nodiscard]] int recorded() const { return recorded_; }
  /// The phase that takes the snapshots: the last with the grid's levels whose first input is the
  /// recorded one.
  [[nodiscard]] int viewer() const;
  /// The widest of all phases.
  [[nodiscard]] int halo() const;

  [[nodiscard]] virtual Costs costs() const { return {}; }

  /// A phase's entries in the edge table of an axis, at an index of the grid.
  [[nodiscard]] virtual EdgeRows edges_at(int /*phase*/, int /*axis*/, int /*index*/) const {
    return {};
  }

  /// Only for a grid that has shapes. Called from any thread.
  [[nodiscard]] virtual ColumnShape shape_at(int /*i*/, int /*j*/) const { return {}; }

  /// How thick an absorbing layer before the domain is to a slow wave, in cells.
  [[nodiscard]] virtual double layer_thickness(int /*axis*/) const { return 0; }

  /// Writes the medium's plane i, or leaves it to the call for another plane. Called from any
  /// thread, once for each plane that the layout has, from -MediumForm::before on.
  virtual void fill_medium(const Block& /*block*/, const Layout& /*layout*/, int /*i*/,
                           float* /*medium*/) const {}

  /// Writes a field's column of the grid before the first step. Called from any thread.
  virtual void start(const InitialState& initial, Field field, int i, int j,
                     std::span<float> column) const {
    initial(field, i, j, column);
  }

  /// Null if a checkpoint of that format is laid out as one of today's.
  [[nodiscard]] virtual std::unique_ptr<Migration> migration(int /*format*/, int /*step*/) const {
    return nullptr;
  }
  /// Whether a column's material depends on no other, so that a part can be cut from a whole.
  [[nodiscard]] virtual bool has_local_medium() const { return true; }

  /// What a source adds to the recorded phase. The source must outlive it. Called from any thread.
  [[nodiscard]] virtual SpreadSources spread(const Source& /*source*/) const { return {}; }
  /// Those of the recorded phase's fields that a receiver has a channel for, by their order.
  [[nodiscard]] virtual std::vector<int> channels() const;
  /// The weights that read a field between its points.
  [[nodiscard]] virtual PointStencil stencil(const Grid& grid, Field /*field*/,
                                             const Vec3& position) const {
    return nodal_stencil(grid, position);
  }
  /// The weights that read the rate of a sum of strains, all in this zone. Called from any thread.
  [[nodiscard]] virtual std::vector<ColumnWeights> strain(
      std::span<const StrainPart> /*parts*/) const {
    return {};
  }
  /// What receivers multiply the stored field by, at the nodes of a box.
  [[nodiscard]] virtual std::vector<double> gains(const NodeBox& box) const {
    return std::vector<double>(box.size(), 1);
  }
  /// The weights of a field at a position, column by column.
  [[nodiscard]] std::vector<ColumnWeights> reading(const Grid& grid, int field,
                                                   const Vec3& position) const;

  /// Null if it has no gradient. The equation must outlive it.
  [[nodiscard]] virtual std::unique_ptr<Adjoint> adjoint() const;

 protected:
  void set_phases(std::vector<Phase> phases, int recorded, std::vector<Amendment> amendments = {});

 private:
  std::vector<Phase> phases_;
  std::vector<Amendment> amendments_;
  int recorded_ = 0;
};

/// A block's plane i, with the columns of a margin around the block that are nearest to it.
inline Rect with_margin(const Shape& shape, int i, int margin) {
  return {i == 0 ? -margin : i, i + 1 + (i + 1 == shape.nx ? margin : 0), -margin,
          shape.ny + margin};
}

/// For a fill_medium() that reads all around each point. It cuts all the points into boxes up
/// to that size, and calls body(box) for plane i's share of them.
void for_each_tile(const std::array<int, 3>& all, const std::array<int, 3>& size, int i,
                   const std::function<void(const NodeBox&)>& body);

/// For Physics::make_equation.
template <class Own>
std::unique_ptr<Equation> make(const Scenario& scenario, bool /*is_split*/, int /*zone*/) {
  return std::make_unique<Own>(scenario);
}

/// The one that a scenario calls for. The scenario must outlive it.
inline std::unique_ptr<Equation> make_equation(const Scenario& scenario, bool is_split = false,
                                               int zone = 0) {
  return scenario.physics->make_equation(scenario, is_split, zone);
}

}  // namespace starquake
