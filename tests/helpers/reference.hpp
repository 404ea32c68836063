#pragma once

#include <vector>

#include "mesh/edges.hpp"
#include "mesh/grid.hpp"
#include "tests/helpers/fields.hpp"

namespace starquake::test {

/// The elastic scheme as a plain loop nest in float64, with no blocks, vectors or tasks.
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

  [[nodiscard]] Material material(const Point& p) const;
  [[nodiscard]] double density(int axis, const Point& p) const;
  [[nodiscard]] double rigidity(int a, int b, const Point& p) const;
  [[nodiscard]] Stiffness stiffness(const Point& p) const;
  /// Advances the memory variable too, so it is called once per field, axis, point and step.
  double derivative(Field field, int axis, const Point& p);
  void inject(bool velocities);
  void add(Field field, const Point& p, double rate);

  const Scenario& scenario_;
  Grid grid_;
  Edges edges_;
  Fields fields_;
  std::vector<Fields> memory_;  // per axis
  int step_ = 0;
};

}  // namespace starquake::test
