#include "tests/helpers/reference.hpp"

#include <algorithm>

#include "mesh/averaging.hpp"
#include "mesh/points.hpp"
#include "mesh/vertical.hpp"

namespace starquake::test {
namespace {

using enum Field;

constexpr std::array kVelocity{vx, vy, vz};
constexpr std::array<std::array<Field, 3>, 3> kStress{
    {{sxx, sxy, sxz}, {sxy, syy, syz}, {sxz, syz, szz}}};

Point moved(Point p, int axis, int distance) {
  p[axis] += distance;
  return p;
}

}  // namespace

Reference::Reference(const Scenario& scenario)
    : scenario_(scenario),
      grid_(scenario),
      edges_(grid_, scenario.medium->bounds()),
      fields_(grid_.size),
      memory_(3, fields_) {
  if (!scenario.initial_state) return;
  std::vector<float> column(grid_.size[2]);
  for (const Field field : kFields) {
    fields_.for_each_point([&](const Point& p) {
      if (p[2] == 0) scenario.initial_state(field, p[0], p[1], column);
      fields_(field, p) = column[p[2]];
    });
  }
}

void Reference::step() {
  inject(/*velocities=*/true);
  fields_.for_each_point([&](const Point& p) {
    for (int a = 0; a < 3; ++a) {
      double force = 0;
      for (int b = 0; b < 3; ++b) force += derivative(kStress[a][b], b, p);
      add(kVelocity[a], p, force / density(a, p));
    }
  });

  inject(/*velocities=*/false);
  fields_.for_each_point([&](const Point& p) {
    const Stiffness c = stiffness(p);
    const double exx = derivative(vx, 0, p);
    const double eyy = derivative(vy, 1, p);
    const double ezz = derivative(vz, 2, p);
    add(sxx, p, c.c11 * exx + c.c12 * eyy + c.c13 * ezz);
    add(syy, p, c.c12 * exx + c.c11 * eyy + c.c13 * ezz);
    add(szz, p, c.c13 * (exx + eyy) + c.c33 * ezz);
    add(syz, p, c.c44 * (derivative(vy, 2, p) + derivative(vz, 1, p)));
    add(sxz, p, c.c55 * (derivative(vx, 2, p) + derivative(vz, 0, p)));
    add(sxy, p, c.c66 * (derivative(vx, 1, p) + derivative(vy, 0, p)));
  });
  ++step_;
}

double Reference::read(Field field, const Vec3& position) const {
  const PointStencil stencil = point_stencil(grid_, field, position);
  const auto& [x, y, z] = stencil;
  double sum = 0;
  for (int a = 0; a < x.count; ++a) {
    for (int b = 0; b < y.count; ++b) {
      for (int c = 0; c < z.count; ++c) {
        sum += x.weights[a] * y.weights[b] * z.weights[c] *
               fields_.at(field, {x.first + a, y.first + b, z.first + c});
      }
    }
  }
  return sum;
}

double Reference::energy(const Fields& before, const Fields& after) const {
  double sum = 0;
  after.for_each_point([&](const Point& p) {
    const auto weight = [&](Field field) {
      return level_weight(grid_.boundaries.free_surface, on_half_nodes(field, 2), p[2]);
    };
    const auto product = [&](Field field) {
      return weight(field) * before.at(field, p) * after.at(field, p);
    };
    for (int a = 0; a < 3; ++a) {
      const double speed = after.at(kVelocity[a], p);
      sum += weight(kVelocity[a]) * density(a, p) * speed * speed;
    }
    const Stiffness c = stiffness(p);
    sum += product(syz) / c.c44 + product(sxz) / c.c55 + product(sxy) / c.c66;

    // The normal stresses, in combinations that make the compliance diagonal.
    const double coupling = c.c33 == 0 ? 0 : c.c13 / c.c33;
    const auto shear = [&](const Fields& f) { return f.at(sxx, p) - f.at(syy, p); };
    const auto plane = [&](const Fields& f) {
      return f.at(sxx, p) + f.at(syy, p) - 2 * coupling * f.at(szz, p);
    };
    sum += weight(sxx) * shear(before) * shear(after) / (2 * (c.c11 - c.c12));
    sum +=
        weight(sxx) * plane(before) * plane(after) / (2 * (c.c11 + c.c12) - 4 * coupling * c.c13);
    if (c.c33 > 0) sum += product(szz) / c.c33;
  });
  return sum * grid_.spacing * grid_.spacing * grid_.spacing / 2;
}

Material Reference::material(const Point& p) const {
  Material value;
  const Vec3 position = grid_.position(p[0], p[1], std::min(p[2], grid_.size[2] - 1));
  scenario_.medium->sample({position, grid_.spacing, {1, 1, 1}}, {&value, 1});
  return value;
}

double Reference::density(int axis, const Point& p) const {
  const auto layers = scenario_.medium->layers();
  if (!layers.empty()) return level_material(grid_, layers, axis == 2, p[2]).density;
  return (material(p).density + material(moved(p, axis, 1)).density) / 2;
}

double Reference::rigidity(int a, int b, const Point& p) const {
  double compliance = 0;
  for (const Point& corner : {p, moved(p, a, 1), moved(p, b, 1), moved(moved(p, a, 1), b, 1)}) {
    compliance += 1 / material(corner).mu();
  }
  return 4 / compliance;
}

Reference::Stiffness Reference::stiffness(const Point& p) const {
  Stiffness c{};
  if (const auto layers = scenario_.medium->layers(); !layers.empty()) {
    const EffectiveMaterial node = level_material(grid_, layers, false, p[2]);
    const double c44 = level_material(grid_, layers, true, p[2]).c44;
    c = {node.c11, node.c11 - 2 * node.c66, node.c13, node.c33, c44, c44, node.c66};
  } else {
    const Material m = material(p);
    c = {m.p_modulus(),     m.lambda(),        m.lambda(),       m.p_modulus(),
         rigidity(1, 2, p), rigidity(0, 2, p), rigidity(0, 1, p)};
  }
  if (p[2] == 0 && grid_.boundaries.free_surface) {
    c.c11 -= c.c13 * c.c13 / c.c33;
    c.c12 -= c.c13 * c.c13 / c.c33;
    c.c13 = c.c33 = 0;
  }
  return c;
}

double Reference::derivative(Field field, int axis, const Point& p) {
  const bool to_half = !on_half_nodes(field, axis);
  const auto at = [&](int distance) { return fields_.at(field, moved(p, axis, distance)); };
  double value = 0;
  if (axis == 2 && grid_.boundaries.free_surface && p[2] < 8) {
    for (int from = 0; from < 12; ++from) {
      const auto coefficient = to_half ? forward_coefficient : backward_coefficient;
      value += coefficient(true, p[2], from) * at(from - p[2]);
    }
  } else {
    const int ahead = to_half ? 1 : 0;
    value = 9.0 / 8 * (at(ahead) - at(ahead - 1)) - (at(ahead + 1) - at(ahead - 2)) / 24;
  }
  value /= grid_.spacing;

  const EdgeCoefficients edge = edges_.at(axis, p[axis], to_half);
  double& memory = memory_[axis](field, p);
  memory = edge.b * memory + edge.a * value;
  return value + memory;
}

void Reference::inject(bool velocities) {
  const double start = (step_ - (velocities ? 0.5 : 0)) * grid_.time_step;
  for (const Source& source : scenario_.sources) {
    const TimeFunction& g = source.time_function;
    const double released = g.integral(start + grid_.time_step) - g.integral(std::max(0.0, start));
    for (const Injection& injection : spread_source(grid_, *scenario_.medium, source)) {
      if ((injection.field <= vz) != velocities) continue;
      fields_(injection.field, injection.point) += injection.weight * released;
    }
  }
}

void Reference::add(Field field, const Point& p, double rate) {
  double& value = fields_(field, p);
  value += grid_.time_step * rate;
  for (int axis = 0; axis < 3; ++axis) {
    const EdgeCoefficients edge = edges_.at(axis, p[axis], on_half_nodes(field, axis));
    value *= field <= vz ? edge.keep_velocity : edge.keep_stress;
  }
}

}  // namespace starquake::test
