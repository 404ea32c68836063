#pragma once

#include <array>
#include <vector>

#include "codelets/equations/acoustic/edges.hpp"
#include "codelets/equations/acoustic/fluid.hpp"
#include "codelets/equations/equation.hpp"
#include "tests/helpers/fields.hpp"

namespace starquake::test {

/// Acoustics or heat as a plain float64 loop nest. The scenario must outlive it.
class ScalarReference {
 public:
  explicit ScalarReference(const Scenario& scenario);

  void step();
  /// The stored field, which for acoustics is the pressure over the gain.
  [[nodiscard]] double at(const Point& p) const { return newer_[index(p)]; }
  [[nodiscard]] double pressure_at(const Vec3& position) const;

 private:
  struct Differences {
    double first = 0;
    double second = 0;
  };

  [[nodiscard]] std::size_t index(const Point& p) const;
  /// Of the field or, with `of_medium`, of 1 / gain.
  [[nodiscard]] Differences differences(Point p, int axis, bool of_medium) const;
  [[nodiscard]] double acceleration(const Point& p);
  void add_sources(std::vector<double>& field) const;

  const Scenario& scenario_;
  Grid grid_;
  Fluid fluid_;
  FluidEdges edges_;
  std::vector<Point> points_;
  std::vector<FluidNode> nodes_;
  std::vector<double> older_;
  std::vector<double> newer_;
  std::vector<std::array<std::array<double, 3>, 3>> memory_;  // [point][axis]
  int step_ = 0;
};

}  // namespace starquake::test
