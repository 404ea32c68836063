#include "tests/helpers/reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "codelets/equations/elastic/vertical.hpp"

namespace starquake::test {
namespace {

constexpr std::array kVelocity{SolidField::vx, SolidField::vy, SolidField::vz};
constexpr std::array<std::array<Field, 3>, 3> kStress{
    {{SolidField::sxx, SolidField::sxy, SolidField::sxz},
     {SolidField::sxy, SolidField::syy, SolidField::syz},
     {SolidField::sxz, SolidField::syz, SolidField::szz}}};

Point moved(Point p, int axis, int distance) {
  p[axis] += distance;
  return p;
}

/// The modulus between a normal stress and a normal strain.
double normal(const Moduli& c, int a, int b) { return a == b ? c.along[a] : c.between[3 - a - b]; }

/// The kernels' quick root of a number, over the true one.
double shortfall(double square) {
  const double ratio =
      std::sqrt(square) *
      std::bit_cast<float>(0x5F375A86U -
                           std::bit_cast<std::uint32_t>(static_cast<float>(square)) / 2);
  return ratio * (3 - ratio * ratio) / 2;
}

/// Half a cell after a field's point, or before it if that is a half node.
double third_difference(const Fields& fields, Field field, int axis, const Point& p, bool to_half) {
  const auto at = [&](int n) { return fields.at(field, moved(p, axis, n - (to_half ? 1 : 2))); };
  return -at(0) + 3 * at(1) - 3 * at(2) + at(3);
}

}  // namespace

Reference::Reference(const Scenario& scenario)
    : scenario_(scenario),
      grid_(scenario),
      box_{{}, grid_.size},
      solid_(scenario),
      fields_(grid_.size),
      fed_(3, fields_),
      relaxation_(scenario.attenuation ? Attenuation::kMechanisms : 0, fields_) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int n = 0; n < 2 * grid_.size[axis]; ++n)
      edges_[axis].push_back(edge_at(grid_, axis, n / 2, n % 2 == 1));
  }
  const std::vector<SolidCell> averaged =
      solid_.is_smooth() ? std::vector<SolidCell>() : solid_.cells(box_);
  fields_.for_each_point([&](const Point& p) {
    cells_.push_back(cell_of(p, averaged.empty() ? nullptr : &averaged[cells_.size()]));
  });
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
      add(kVelocity[a], p, force / cell(p).density[a] + filtered(a, p));
    }
  });

  inject(/*velocities=*/false);
  fields_.for_each_point([&](const Point& p) {
    for (int a = 0; a < 3; ++a) {
      for (int b = a; b < 3; ++b) {
        const auto rate_of = [&](const Moduli& c) {
          if (a != b) {
            return c.shear[3 - a - b] *
                   (derivative(kVelocity[a], b, p) + derivative(kVelocity[b], a, p));
          }
          double sum = 0;
          for (int n = 0; n < 3; ++n) sum += normal(c, a, n) * derivative(kVelocity[n], n, p);
          return sum;
        };
        double rate = rate_of(cell(p).moduli);
        for (int l = 0; l < std::ssize(relaxation_); ++l) {
          const double w = scenario_.attenuation->rate(l) * grid_.time_step;
          double& memory = relaxation_[l](kStress[a][b], p);
          const double before = memory;
          memory = ((1 - w / 2) * before + w * rate_of(cell(p).shares[l])) / (1 + w / 2);
          rate -= (before + memory) / 2;
        }
        add(kStress[a][b], p, rate);
      }
    }
    feed_filter(p);
  });
  ++step_;
}

double Reference::read(Field field, const Vec3& position) const {
  const PointStencil stencil = staggered_stencil(grid_, field, position);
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
    const auto volume = [&](Field field) {
      return length(field, 0, p) * length(field, 1, p) * length(field, 2, p);
    };
    const Moduli& c = cell(p).moduli;
    for (int a = 0; a < 3; ++a) {
      sum += volume(kVelocity[a]) * cell(p).density[a] * std::pow(after.at(kVelocity[a], p), 2);
      const Field shear = kStress[(a + 1) % 3][(a + 2) % 3];
      sum += volume(shear) * before.at(shear, p) * after.at(shear, p) / c.shear[a];
    }

    // The normal stresses, one after another, in combinations that make the compliance diagonal.
    std::array<Vec3, 3> moduli{};
    std::array<Vec3, 2> stresses{};
    for (int a = 0; a < 3; ++a) {
      for (int b = 0; b < 3; ++b) moduli[a][b] = normal(c, a, b);
      stresses[0][a] = before.at(kStress[a][a], p);
      stresses[1][a] = after.at(kStress[a][a], p);
    }
    for (int a = 0; a < 3 && moduli[a][a] > 0; ++a) {
      sum += volume(SolidField::sxx) * stresses[0][a] * stresses[1][a] / moduli[a][a];
      for (int b = a + 1; b < 3; ++b) {
        const double share = moduli[b][a] / moduli[a][a];
        for (int n = a; n < 3; ++n) moduli[b][n] -= share * moduli[a][n];
        for (Vec3& stress : stresses) stress[b] -= share * stress[a];
      }
    }
  });
  return sum * grid_.spacing * grid_.spacing * grid_.spacing / 2;
}

Material Reference::material(const Point& p) const {
  const Material value = scenario_.medium->at(
      grid_.position(grid_.in_domain(0, p[0]), grid_.in_domain(1, p[1]), grid_.in_domain(2, p[2])));
  return scenario_.attenuation ? scenario_.attenuation->unrelaxed(value) : value;
}

Moduli Reference::from_nodes(const Point& p, std::optional<int> relaxed) const {
  const auto left = [&](double loss) {
    return relaxed ? 1 - loss * scenario_.attenuation->weight_per_loss(*relaxed, loss) : 1;
  };
  const Material own = material(p);
  Moduli c;
  for (int n = 0; n < 3; ++n) {
    c.along[n] = own.p_modulus() * left(1 / own.qp);
    c.between[n] = c.along[n] - 2 * own.mu() * left(1 / own.qs);
    const Point next = moved(p, (n + 1) % 3, 1);
    double compliance = 0;
    double lost = 0;
    for (const Point& corner : {p, next, moved(p, (n + 2) % 3, 1), moved(next, (n + 2) % 3, 1)}) {
      const Material there = material(corner);
      compliance += 1 / there.mu();
      lost += 1 / (there.mu() * there.qs);
    }
    c.shear[n] = 4 / compliance * left(lost / compliance);
  }
  return c;
}

Reference::Cell Reference::cell_of(const Point& p, const SolidCell* averaged) const {
  const std::optional<Attenuation>& attenuation = scenario_.attenuation;
  Cell cell{};
  if (averaged != nullptr) {
    const SolidCell own = attenuation ? averaged->unrelaxed(*attenuation) : *averaged;
    cell = {own.density, own.moduli};
    for (int l = 0; l < std::ssize(relaxation_); ++l)
      cell.shares.push_back(own.share(*attenuation, l));
  } else {
    cell.moduli = from_nodes(p, std::nullopt);
    for (int a = 0; a < 3; ++a)
      cell.density[a] = (material(p).density + material(moved(p, a, 1)).density) / 2;
    for (int l = 0; l < std::ssize(relaxation_); ++l) {
      Moduli& share = cell.shares.emplace_back(from_nodes(p, l));
      for (const auto kind : {&Moduli::along, &Moduli::between, &Moduli::shear}) {
        for (int n = 0; n < 3; ++n) (share.*kind)[n] = (cell.moduli.*kind)[n] - (share.*kind)[n];
      }
    }
  }
  if (p[2] > 0 || !grid_.boundaries.free_surface) return cell;

  // In plane stress, a horizontal strain brings a vertical one that leaves SolidField::szz at 0.
  const Moduli bulk = cell.moduli;
  const auto flatten = [&](Moduli& c) {
    const auto plane = [&](int a, int b) {
      const double with_a = -normal(bulk, a, 2) / bulk.along[2];
      const double with_b = -normal(bulk, b, 2) / bulk.along[2];
      return normal(c, a, b) + with_a * normal(c, 2, b) + with_b * normal(c, a, 2) +
             with_a * with_b * c.along[2];
    };
    c = {{plane(0, 0), plane(1, 1), 0}, {0, 0, plane(0, 1)}, c.shear};
  };
  flatten(cell.moduli);
  std::ranges::for_each(cell.shares, flatten);
  return cell;
}

double Reference::length(Field field, int axis, const Point& p) const {
  const bool half = on_half_nodes(field, axis);
  return edge(axis, p, half).stretch * (axis == 2 ? level_weight(grid_, half, p[axis]) : 1);
}

double Reference::derivative(Field field, int axis, const Point& p) const {
  const bool to_half = !on_half_nodes(field, axis);
  const auto at = [&](int distance) { return fields_.at(field, moved(p, axis, distance)); };
  double value = 0;
  if (axis == 2 && grid_.boundaries.free_surface && p[2] < 8) {
    for (int from = 0; from < 12; ++from) {
      const auto coefficient = to_half ? forward_coefficient : backward_coefficient;
      value += coefficient(grid_, p[2], from) * at(from - p[2]);
    }
  } else {
    const int ahead = to_half ? 1 : 0;
    const double near = axis == 2 ? 9.0 / 8 : 1.128;
    value = near * (at(ahead) - at(ahead - 1)) + (1 - near) / 3 * (at(ahead + 1) - at(ahead - 2));
  }
  return value / grid_.spacing / edge(axis, p, to_half).stretch;
}

double Reference::filtered(int component, const Point& p) const {
  const Field field = kVelocity[component];
  const double density = cell(p).density[component];
  const std::span<const Layer> layers = scenario_.medium->layers();
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    double in_layer = density;
    if (axis == 2 && !layers.empty()) {
      const bool is_above =
          !grid_.boundaries.free_surface && p[2] <= grid_.boundaries.absorbing_cells;
      in_layer = (is_above ? layers.front() : layers.back()).material.density;
    }
    sum += std::sqrt(in_layer) * third_difference(fed_[axis], field, axis, p, axis == component) /
           length(field, axis, p);
  }
  return sum * shortfall(1.128 * grid_.time_step / (grid_.spacing * density)) /
         (density * grid_.spacing);
}

void Reference::feed_filter(const Point& p) {
  const Moduli& c = cell(p).moduli;
  for (int axis = 0; axis < 3; ++axis) {
    for (int n = 0; n < 3; ++n) {
      const double modulus = axis == n ? c.along[n] : c.shear[3 - axis - n];
      fed_[axis](kVelocity[n], p) = edge(axis, p, axis != n).filter * std::sqrt(modulus) *
                                    shortfall(1.128 * grid_.time_step / grid_.spacing * modulus) *
                                    third_difference(fields_, kVelocity[n], axis, p, axis != n);
    }
  }
}

void Reference::inject(bool velocities) {
  const StepDispersion dispersion(scenario_);
  for (const Source& source : scenario_.sources) {
    const StepIntegrals series =
        integrate_over_steps(scenario_, dispersion, source, velocities ? -0.5 : 0);
    const int age = step_ - series.first_step;
    if (age < 0 || age >= std::ssize(series.values)) continue;
    const SolidSource spread(grid_, solid_, source);
    for (const Field field : kFields) {
      for (int i = spread.box().first[0];
           i < spread.box().end(0) && (field <= SolidField::vz) == velocities; ++i) {
        spread.in_plane(field, i, [&](int j, double weight, const Interpolation& z) {
          for (int c = 0; c < z.count; ++c)
            fields_(field, {i, j, z.first + c}) += weight * z.weights[c] * series.values[age];
        });
      }
    }
  }
}

void Reference::add(Field field, const Point& p, double rate) {
  double& value = fields_(field, p);
  value += grid_.time_step * rate;
  for (int axis = 0; axis < 3; ++axis) {
    const EdgeCoefficients& here = edge(axis, p, on_half_nodes(field, axis));
    value *= field <= SolidField::vz ? here.keep_velocity : here.keep_stress;
  }
}

}  // namespace starquake::test
