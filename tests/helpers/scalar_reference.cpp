#include "tests/helpers/scalar_reference.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/points.hpp"
#include "mesh/step_integrals.hpp"

namespace starquake::test {
namespace {

/// The weight of the node at a distance in the central second difference of that reach.
double second_weight(int reach, int distance) {
  double weight = -2.0 / (distance * distance);
  for (int n = 1; n <= distance; ++n) weight *= -(reach + 1.0 - n) / (reach + n);
  return weight;
}

template <class Visit>
void for_each_weight(const Grid& grid, const Vec3& position, const Visit& visit) {
  const auto [x, y, z] = nodal_stencil(grid, position);
  for (int a = 0; a < x.count; ++a) {
    for (int b = 0; b < y.count; ++b) {
      for (int c = 0; c < z.count; ++c)
        visit(Point{x.first + a, y.first + b, z.first + c},
              x.weights[a] * y.weights[b] * z.weights[c]);
    }
  }
}

}  // namespace

ScalarReference::ScalarReference(const Scenario& scenario)
    : scenario_(scenario),
      grid_(scenario),
      fluid_(scenario),
      edges_(grid_, scenario.medium->bounds()) {
  std::vector<float> values(grid_.size[2]);
  nodes_ = fluid_.nodes({{}, grid_.size});
  for (int i = 0; i < grid_.size[0]; ++i) {
    for (int j = 0; j < grid_.size[1]; ++j) {
      for (int k = 0; k < grid_.size[2]; ++k) points_.push_back({i, j, k});
      scenario.initial_state(kEven, i, j, values);
      newer_.insert(newer_.end(), values.begin(), values.end());
      scenario.initial_state(kOdd, i, j, values);
      older_.insert(older_.end(), values.begin(), values.end());
    }
  }
  memory_.resize(points_.size());
}

std::size_t ScalarReference::index(const Point& p) const {
  return (std::size_t{1} * p[0] * grid_.size[1] + p[1]) * grid_.size[2] + p[2];
}

ScalarReference::Differences ScalarReference::differences(Point p, int axis, bool of_medium) const {
  const int centre = p[axis];
  const int last = grid_.size[axis] - 1;
  const auto value = [&](int distance) {
    int& at = p[axis] = centre + distance;
    double sign = 1;
    while ((at < 0 && grid_.boundaries.cells_before(axis) == 0) ||
           (at > last && grid_.boundaries.closed_sides)) {
      at = at < 0 ? -at : 2 * last - at;
      sign = -sign;
    }
    if (at < 0 || at > last) sign = 0;
    at = std::clamp(at, 0, last);
    return of_medium ? 1 / nodes_[index(p)].gain : sign * newer_[index(p)];
  };
  const int reach = scenario_.physics->waves.has_value() ? 6 : 1;
  Differences sums;
  for (int distance = 1; distance <= reach; ++distance) {
    const double weight = second_weight(reach, distance);
    sums.first += weight * distance / 2 * (value(distance) - value(-distance));
    sums.second += weight * (value(distance) + value(-distance) - 2 * value(0));
  }
  return sums;
}

double ScalarReference::acceleration(const Point& p) {
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const FluidDamping d = edges_.at(axis, p[axis]);
    const auto [first, second] = differences(p, axis, /*of_medium=*/false);
    auto& [psi, psi_slope, zeta] = memory_[index(p)][axis];
    psi_slope = d.b * psi_slope + d.b_slope * psi + d.a * second + d.a_slope * first;
    psi = d.b * psi + d.a * first;
    zeta = d.b * zeta + d.a * (second + psi_slope);
    const Differences s = differences(p, axis, /*of_medium=*/true);
    sum += second + psi_slope + zeta -
           at(p) * nodes_[index(p)].gain * d.at_rest() *
               (d.at_rest() * s.second + d.slope_at_rest() * s.first);
  }
  return std::pow(nodes_[index(p)].vp / grid_.spacing, 2) * sum;
}

void ScalarReference::add_sources(std::vector<double>& field) const {
  const double dt = grid_.time_step;
  const StepDispersion dispersion(scenario_);
  for (const Source& source : scenario_.sources) {
    const StepIntegrals series = integrate_over_steps(scenario_, dispersion, source, {-0.5});
    const int age = step_ - series.first_step;
    if (age < 0 || age >= std::ssize(series.values)) continue;
    const double strength = source.pressure * dt * series.values[age] /
                            (std::pow(grid_.spacing, 3) * fluid_.relative_density(source.position));
    for_each_weight(grid_, source.position, [&](const Point& p, double weight) {
      const auto [vp, gain] = nodes_[index(p)];
      field[index(p)] += weight * strength * vp * vp * gain;
    });
  }
}

void ScalarReference::step() {
  for (const Point& p : points_) {
    double& next = older_[index(p)];
    if (scenario_.physics->waves.has_value()) {
      next = 2 * at(p) - next + std::pow(grid_.time_step, 2) * acceleration(p);
      continue;
    }
    next = at(p);
    for (int axis = 0; axis < 3; ++axis)
      next += differences(p, axis, /*of_medium=*/false).second / 8;
  }
  add_sources(older_);
  std::swap(older_, newer_);
  ++step_;
}

double ScalarReference::pressure_at(const Vec3& position) const {
  double sum = 0;
  for_each_weight(grid_, position, [&](const Point& p, double weight) {
    sum += weight * at(p) * nodes_[index(p)].gain;
  });
  return sum;
}

}  // namespace starquake::test
