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
      memory_(3, fields_),
      relaxation_(scenario.attenuation ? Attenuation::kMechanisms : 0, fields_) {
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
    const double exx = derivative(vx, 0, p);
    const double eyy = derivative(vy, 1, p);
    const double ezz = derivative(vz, 2, p);
    const double eyz = derivative(vy, 2, p) + derivative(vz, 1, p);
    const double exz = derivative(vx, 2, p) + derivative(vz, 0, p);
    const double exy = derivative(vx, 1, p) + derivative(vy, 0, p);
    constexpr std::array kStresses{sxx, syy, szz, syz, sxz, sxy};
    const auto rates_of = [&](const Stiffness& c) {
      return std::array{c.c11 * exx + c.c12 * eyy + c.c13 * ezz,
                        c.c12 * exx + c.c11 * eyy + c.c13 * ezz,
                        c.c13 * (exx + eyy) + c.c33 * ezz,
                        c.c44 * eyz,
                        c.c55 * exz,
                        c.c66 * exy};
    };
    std::array<double, 6> rates = rates_of(stiffness(p));
    for (int l = 0; l < std::ssize(relaxation_); ++l) {
      const std::array<double, 6> target = rates_of(share(p, l));
      const double w = scenario_.attenuation->rate(l) * grid_.time_step;
      for (int n = 0; n < 6; ++n) {
        double& memory = relaxation_[l](kStresses[n], p);
        const double before = memory;
        memory = ((1 - w / 2) * before + w * target[n]) / (1 + w / 2);
        rates[n] -= (before + memory) / 2;
      }
    }
    for (int n = 0; n < 6; ++n) add(kStresses[n], p, rates[n]);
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
  const Material value =
      scenario_.medium->at(grid_.position(p[0], p[1], std::min(p[2], grid_.size[2] - 1)));
  return scenario_.attenuation ? scenario_.attenuation->unrelaxed(value) : value;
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

double Reference::shear_loss(int a, int b, const Point& p) const {
  double sum = 0;
  for (const Point& corner : {p, moved(p, a, 1), moved(p, b, 1), moved(moved(p, a, 1), b, 1)}) {
    sum += 1 / (material(corner).mu() * material(corner).qs);
  }
  return sum * rigidity(a, b, p) / 4;
}

Reference::Stiffness Reference::in_bulk(const Point& p, std::optional<int> relaxed) const {
  const std::optional<Attenuation>& attenuation = scenario_.attenuation;
  if (std::vector<Layer> layers(scenario_.medium->layers().begin(),
                                scenario_.medium->layers().end());
      !layers.empty()) {
    for (Layer& layer : layers) {
      if (attenuation)
        layer.material = relaxed ? attenuation->relaxed(layer.material, *relaxed)
                                 : attenuation->unrelaxed(layer.material);
    }
    const EffectiveMaterial node = level_material(grid_, layers, false, p[2]);
    const double c44 = level_material(grid_, layers, true, p[2]).c44;
    return {node.c11, node.c11 - 2 * node.c66, node.c13, node.c33, c44, c44, node.c66};
  }
  const auto left = [&](double q) { return relaxed ? 1 - attenuation->weight(*relaxed, q) : 1; };
  const auto shear = [&](int a, int b) {
    return rigidity(a, b, p) * (relaxed ? left(1 / shear_loss(a, b, p)) : 1);
  };
  const Material m = material(p);
  const double modulus = m.p_modulus() * left(m.qp);
  const double lambda = modulus - 2 * m.mu() * left(m.qs);
  return {modulus, lambda, lambda, modulus, shear(1, 2), shear(0, 2), shear(0, 1)};
}

Reference::Stiffness Reference::share(const Point& p, int mechanism) const {
  const Stiffness a = in_bulk(p, std::nullopt);
  const Stiffness b = in_bulk(p, mechanism);
  Stiffness c{a.c11 - b.c11, a.c12 - b.c12, a.c13 - b.c13, a.c33 - b.c33,
              a.c44 - b.c44, a.c55 - b.c55, a.c66 - b.c66};
  if (p[2] == 0 && grid_.boundaries.free_surface) {  // the change of c13^2 / c33, to first order
    const double ratio = a.c13 / a.c33;
    const double shed = ratio * (2 * c.c13 - ratio * c.c33);
    c = {c.c11 - shed, c.c12 - shed, 0, 0, c.c44, c.c55, c.c66};
  }
  return c;
}

Reference::Stiffness Reference::stiffness(const Point& p) const {
  Stiffness c = in_bulk(p, std::nullopt);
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
    const SpreadSource spread(grid_, *scenario_.medium, nullptr, source);
    for (const Field field : kFields) {
      for (int i = spread.begin(0); i < spread.end(0) && (field <= vz) == velocities; ++i) {
        spread.in_plane(field, i, [&](int j, double weight, const Interpolation& z) {
          for (int c = 0; c < z.count; ++c)
            fields_(field, {i, j, z.first + c}) += weight * z.weights[c] * released;
        });
      }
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
