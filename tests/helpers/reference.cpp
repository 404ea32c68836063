#include "tests/helpers/reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "codelets/equations/elastic/moment_scaling.hpp"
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

/// What a mechanism takes from the moduli of an unrelaxed cell.
Moduli share_of(const SolidCell& cell, const Attenuation& attenuation, int mechanism) {
  const auto weight = [&](double loss) { return attenuation.weight_per_loss(mechanism, loss); };
  const double of_volume =
      (weight(cell.pressure_loss) - weight(cell.shear_loss)) * cell.losses.along[2];
  Moduli share;
  for (int n = 0; n < 3; ++n) {
    share.along[n] = weight(cell.shear_loss) * cell.losses.along[n] + of_volume;
    share.between[n] = weight(cell.shear_loss) * cell.losses.between[n] + of_volume;
    share.shear[n] = weight(cell.losses.shear[n] / cell.moduli.shear[n]) * cell.losses.shear[n];
  }
  return share;
}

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
      relaxation_(scenario.attenuation ? scenario.attenuation->mechanisms() : 0, fields_) {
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
  for (const Field field : kVelocity) {
    fields_.for_each_point([&](const Point& p) {
      if (p[2] == 0) scenario.initial_state(field, p[0], p[1], column);
      fields_(field, p) = column[p[2]];
      add(field, p, 0);
    });
  }
}

void Reference::step() {
  inject(/*velocities=*/true);
  fields_.for_each_point([&](const Point& p) {
    for (int a = 0; a < 3; ++a) {
      double force = 0;
      for (int b = 0; b < 3; ++b) force += derivative(fields_, kStress[a][b], b, p);
      add(kVelocity[a], p, force / cell(p).density[a] + filtered(a, p));
    }
  });

  inject(/*velocities=*/false);
  fields_.for_each_point([&](const Point& p) {
    for (int a = 0; a < 3; ++a) {
      for (int b = a; b < 3; ++b) {
        const auto rate_of = [&](const Moduli& c) { return stress_rate(fields_, c, a, b, p); };
        // A shear stress has the colour of the node after it along x and y.
        const int colour = (p[0] + p[1] + (a != b && b == 2 ? 1 : 0)) % 2;
        double rate = rate_of(cell(p).moduli);
        for (int l = 0; l < std::ssize(relaxation_); ++l) {
          if (relaxation_.size() == 2 && l != colour) continue;
          rate += scenario_.attenuation->offset(l) * rate_of(cell(p).shares[l]);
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

double Reference::stress_rate(const Fields& of, const Moduli& c, int a, int b,
                              const Point& p) const {
  if (a != b)
    return c.shear[3 - a - b] *
           (derivative(of, kVelocity[a], b, p) + derivative(of, kVelocity[b], a, p));
  double sum = 0;
  for (int n = 0; n < 3; ++n) sum += normal(c, a, n) * derivative(of, kVelocity[n], n, p);
  return sum;
}

double Reference::energy_of_change(const Fields& older, const Fields& newer) const {
  Fields before(grid_.size);
  Fields after(grid_.size);
  after.for_each_point([&](const Point& p) {
    for (int a = 0; a < 3; ++a) {
      after(kVelocity[a], p) = newer.at(kVelocity[a], p) - older.at(kVelocity[a], p);
      for (int b = a; b < 3; ++b) {
        if (is_held(kStress[a][b], p)) continue;
        before(kStress[a][b], p) = grid_.time_step * stress_rate(older, cell(p).moduli, a, b, p);
        after(kStress[a][b], p) = grid_.time_step * stress_rate(newer, cell(p).moduli, a, b, p);
      }
    }
  });
  return energy(before, after);
}

double Reference::read(Field field, const Vec3& position) const {
  const PointStencil stencil = staggered_stencil(grid_, *scenario_.medium, field, position);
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
      cell.shares.push_back(share_of(own, *attenuation, l));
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
  cell.bulk = cell.moduli;
  if (p[2] > 0 || !grid_.boundaries.free_surface) return cell;

  // In plane stress, a horizontal strain brings a vertical one that leaves szz at 0.
  const Moduli& bulk = cell.bulk;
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

double Reference::derivative(const Fields& of, Field field, int axis, const Point& p) const {
  const bool to_half = !on_half_nodes(field, axis);
  const auto at = [&](int distance) { return of.at(field, moved(p, axis, distance)); };
  double value = 0;
  if (axis == 2 && grid_.boundaries.free_surface && p[2] < 8) {
    for (int from = 0; from < 12; ++from) {
      value += difference_weight(grid_, 2, to_half, p[2], from) * at(from - p[2]);
    }
  } else {
    const int ahead = to_half ? 1 : 0;
    const double near = axis == 2 ? 9.0 / 8 : 1.128;
    value = near * (at(ahead) - at(ahead - 1)) + (1 - near) / 3 * (at(ahead + 1) - at(ahead - 2));
  }
  return value / grid_.spacing / edge(axis, p, to_half).stretch;
}

double Reference::speed(int axis, int component, const Point& p) const {
  if (solid_.is_smooth()) return axis == component ? material(p).vp : material(p).vs;
  const Moduli& c = cell(p).bulk;
  return std::sqrt((axis == component ? c.along[axis] : c.shear[3 - axis - component]) /
                   cell(p).density[component]);
}

double Reference::filtered(int component, const Point& p) const {
  const Field field = kVelocity[component];
  double sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double courant = 1.128 * speed(axis, component, p) * grid_.time_step / grid_.spacing;
    const double mass = solid_.is_smooth() ? material(p).density : cell(p).density[component];
    sum += third_difference(fed_[axis], field, axis, p, axis == component) *
           shortfall(courant * courant) / (mass * length(field, axis, p));
  }
  return sum / grid_.spacing;
}

void Reference::feed_filter(const Point& p) {
  for (int axis = 0; axis < 3; ++axis) {
    for (int n = 0; n < 3; ++n) {
      const double filter = edge(axis, p, axis != n).filter;
      double impedance = HUGE_VAL;
      for (int tap = 0; filter > 0 && tap < 4; ++tap) {
        Point there = moved(p, axis, tap - (axis != n ? 1 : 2));
        there[axis] = std::clamp(there[axis], 0, grid_.size[axis] - 1);
        const double mass = solid_.is_smooth() ? material(there).density : cell(there).density[n];
        impedance = std::min(impedance, mass * speed(axis, n, there));
      }
      if (filter > 0)
        fed_[axis](kVelocity[n], p) =
            filter * impedance * third_difference(fields_, kVelocity[n], axis, p, axis != n);
    }
  }
}

void Reference::spread(Field field, const Vec3& position,
                       const std::function<double(const Point&)>& amount) {
  PointStencil stencil;
  for (int axis = 0; axis < 3; ++axis)
    stencil[axis] = staggered_stencil(grid_, *scenario_.medium,
                                      kVelocity[(axis + (on_half_nodes(field, axis) ? 0 : 1)) % 3],
                                      position)[axis];
  box_of(stencil).for_each([&](int i, int j, int k) {
    const Point p{i, j, k};
    double share = amount(p);
    for (int axis = 0; axis < 3; ++axis)
      share *= stencil[axis].weights[p[axis] - stencil[axis].first] /
               (grid_.spacing * length(field, axis, p));
    fields_(field, p) += share;
  });
}

void Reference::inject(bool velocities) {
  const StepDispersion dispersion(scenario_);
  for (const Source& source : scenario_.sources) {
    // The first velocity is that of the start, so forces begin with the second.
    const StepIntegrals series =
        integrate_over_steps(scenario_, dispersion, source, {velocities ? 0.5 : 0});
    const int age = step_ - (velocities ? 1 : 0) - series.first_step;
    if (age < 0 || age >= std::ssize(series.values)) continue;
    const double released = series.values[age];
    const auto levels = [&](Field field) {
      return box_of(staggered_stencil(grid_, *scenario_.medium, field, source.position));
    };
    const NodeBox nodes = levels(SolidField::vx);
    const NodeBox halves = levels(SolidField::vz);
    const MomentScaling scaling(grid_, solid_, source.position,
                                std::min(nodes.first[2], halves.first[2]),
                                std::max(nodes.end(2), halves.end(2)));
    const MomentTensor& m = source.moment;
    const std::array<Vec3, 3> moment{{{m.xx, m.xy, m.xz}, {m.xy, m.yy, m.yz}, {m.xz, m.yz, m.zz}}};
    for (int a = 0; a < 3; ++a) {
      if (velocities) {
        spread(kVelocity[a], source.position,
               [&](const Point& p) { return released * source.force[a] / cell(p).density[a]; });
      }
      for (int b = a; !velocities && b < 3; ++b) {
        spread(kStress[a][b], source.position, [&](const Point& p) {
          // At the surface, szz passes its share on.
          const bool is_flat = a == b && p[2] == 0 && grid_.boundaries.free_surface;
          const double own = b == 2   ? moment[a][b] * scaling.factor(a, p[2])
                             : a == b ? moment[a][b] + m.zz * scaling.passed(a, p[2])
                                      : moment[a][b];
          return -released * (own - (is_flat ? m.zz * scaling.factor(2, 0) * coupling(a, p) : 0));
        });
      }
    }
  }
}

double Reference::coupling(int axis, const Point& p) const {
  return axis == 2 ? 1 : solid_.couplings({p, {1, 1, 1}}, axis)[0];
}

bool Reference::is_held(Field field, const Point& p) const {
  if (field <= SolidField::vz) return is_on_wall(grid_, static_cast<int>(field), p);
  return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
    return on_half_nodes(field, axis) && p[axis] + 1 == grid_.size[axis];
  });
}

void Reference::add(Field field, const Point& p, double rate) {
  fields_(field, p) = is_held(field, p) ? 0 : fields_(field, p) + grid_.time_step * rate;
}

}  // namespace starquake::test
