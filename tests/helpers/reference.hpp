#pragma once

#include <vector>

#include "mesh/edges.hpp"
#include "mesh/grid.hpp"
#include "tests/helpers/fields.hpp"

namespace starquake::test {

/// The scheme as a plain loop nest in float64, with no blocks, vectors or tasks.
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

 private:
  struct Stiffness {
    double c11, c12, c13, c33, c44, c55, c66;
  };

  /// Unrelaxed.
  [[nodiscard]] Material material(const Point& p) const;
  [[nodiscard]] double density(int axis, const Point& p) const;
  [[nodiscard]] double rigidity(int a, int b, const Point& p) const;
  /// The mean 1 / Qs of the same four nodes, weighted by their compliances.
  [[nodiscard]] double shear_loss(int a, int b, const Point& p) const;
  /// Unrelaxed, or with one mechanism relaxed; as if there were no surface.
  [[nodiscard]] Stiffness in_bulk(const Point& p, std::optional<int> relaxed) const;
  [[nodiscard]] Stiffness stiffness(const Point& p) const;
  /// What a mechanism takes from that.
  [[nodiscard]] Stiffness share(const Point& p, int mechanism) const;
  /// Advances the memory variable too, so it is called once per field, axis, point and step.
  double derivative(Field field, int axis, const Point& p);
  void inject(bool velocities);
  void add(Field field, const Point& p, double rate);

  const Scenario& scenario_;
  Grid grid_;
  Edges edges_;
  Fields fields_;
  std::vector<Fields> memory_;      // per axis
  std::vector<Fields> relaxation_;  // per mechanism
  int step_ = 0;
};

}  // namespace starquake::test
