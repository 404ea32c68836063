#pragma once

#include <functional>
#include <vector>

#include "codelets/equations/elastic/edges.hpp"
#include "codelets/equations/elastic/points.hpp"
#include "mesh/step_integrals.hpp"
#include "tests/helpers/fields.hpp"

namespace starquake::test {

/// The scheme as a plain loop nest in float64, with no blocks, vectors or tasks. It keeps the
/// stresses and adds the sources to those, where the kernels keep two velocities.
class Reference {
 public:
  /// The scenario must outlive it.
  explicit Reference(const Scenario& scenario);

  void step();
  [[nodiscard]] const Fields& fields() const { return fields_; }
  /// What a receiver at `position` reads now.
  [[nodiscard]] double read(Field field, const Vec3& position) const;

  /// The energy that the scheme conserves, in J, from the fields before and after one step.
  [[nodiscard]] double energy(const Fields& before, const Fields& after) const;

  /// The same for the change from one velocity to the next, which obeys the same equations.
  [[nodiscard]] double energy_of_change(const Fields& older, const Fields& newer) const;

 private:
  /// What an index of the grid has of the medium, unrelaxed and with the surface's effect.
  struct Cell {
    Vec3 density;
    Moduli moduli;
    std::vector<Moduli> shares;  // that the mechanisms take from those
    Moduli bulk;                 // without the surface's effect
  };

  [[nodiscard]] Material material(const Point& p) const;
  /// Of a smooth model, from its nodes; perhaps with one mechanism relaxed.
  [[nodiscard]] Moduli from_nodes(const Point& p, std::optional<int> relaxed) const;
  [[nodiscard]] Cell cell_of(const Point& p, const SolidCell* averaged) const;
  [[nodiscard]] const Cell& cell(const Point& p) const {
    return cells_[box_.place(p[0], p[1], p[2])];
  }
  [[nodiscard]] const EdgeCoefficients& edge(int axis, const Point& p, bool half) const {
    return edges_[axis][2 * p[axis] + (half ? 1 : 0)];
  }
  /// The share of a cell that a field's point stands for along an axis.
  [[nodiscard]] double length(Field field, int axis, const Point& p) const;
  [[nodiscard]] double derivative(const Fields& of, Field field, int axis, const Point& p) const;
  [[nodiscard]] double stress_rate(const Fields& of, const Moduli& c, int a, int b,
                                   const Point& p) const;
  /// Of the wave along an axis that moves a component, as the kernels' filter has it.
  [[nodiscard]] double speed(int axis, int component, const Point& p) const;
  /// What the absorbing layers' filter adds to a velocity's rate.
  [[nodiscard]] double filtered(int component, const Point& p) const;
  void feed_filter(const Point& p);
  /// Adds a point's share of an amount that is given for a whole volume.
  void spread(Field field, const Vec3& position, const std::function<double(const Point&)>& amount);
  void inject(bool velocities);
  [[nodiscard]] double coupling(int axis, const Point& p) const;
  [[nodiscard]] bool is_held(Field field, const Point& p) const;
  void add(Field field, const Point& p, double rate);

  const Scenario& scenario_;
  Grid grid_;
  NodeBox box_;
  Solid solid_;
  std::array<std::vector<EdgeCoefficients>, 3> edges_;  // at each node and half node
  std::vector<Cell> cells_;
  Fields fields_;
  std::vector<Fields> fed_;         // per axis, for each velocity
  std::vector<Fields> relaxation_;  // per mechanism
  int step_ = 0;
};

}  // namespace starquake::test
