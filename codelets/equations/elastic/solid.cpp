#include "codelets/equations/elastic/solid.hpp"

#include "codelets/equations/elastic/normal_form.hpp"
#include "codelets/equations/elastic/vertical.hpp"
#include "mesh/averaging_region.hpp"

namespace starquake {

Solid::Solid(const Scenario& scenario, int zone)
    : grid_(scenario, zone),
      shapes_(grid_.has_shapes ? std::make_unique<Shapes>(scenario, grid_) : nullptr),
      flattened_(grid_.is_curved ? shapes_->flattened(scenario.medium) : nullptr),
      medium_(flattened_ ? *flattened_ : *scenario.medium),
      averaging_(scenario,
                 {.smoothing = Smoothing::cubic,
                  .most_taken = 0.25,
                  .sharpens = !scenario.has_older_scheme,
                  .is_staggered = true,
                  .level_top = scenario.has_older_scheme ? nullptr : level_top},
                 zone, &medium_),
      is_smooth_(is_smooth(scenario, grid_)) {
  for (int k = 0; flattened_ && k < grid_.size[2]; ++k) depths_.push_back(grid_.position(2, k));
}

bool Solid::is_smooth(const Scenario& scenario, const Grid& grid) {
  const std::size_t layers = scenario.medium->layers().size();
  if (scenario.has_sharp_model()) return false;
  if (grid.is_curved) return layers <= 1;
  const double top = grid.position(2, grid.first(2)) / grid.spacing;
  return layers == 0 && grid.ratio == 1 && std::abs(top - std::round(top)) < 1e-9 &&
         grid.has_even_levels();
}

std::vector<SolidCell> Solid::cells(const NodeBox& box) const {
  using Region = Averaging::Region;
  using Single = Region::Channel<ModulusForm>;
  const Region region(averaging_, box);
  const auto at_velocity = [&](int axis) {
    return Single(region, {}, {axis == 0, axis == 1, axis == 2});
  };
  const auto at_shear = [&](int axis) {
    return Single(region, {.is_shear = true, .parallel_axis = axis},
                  {axis != 0, axis != 1, axis != 2});
  };
  Region::Channel<NormalForm> normal(region, {}, {});
  std::array inertia{at_velocity(0), at_velocity(1), at_velocity(2)};
  std::array shear{at_shear(0), at_shear(1), at_shear(2)};
  region.fill(normal, inertia[0], inertia[1], inertia[2], shear[0], shear[1], shear[2]);

  return region.collect([&](std::size_t place) {
    SolidCell cell{.pressure_loss = normal[place][NormalForm::kPressureLoss],
                   .shear_loss = normal[place][NormalForm::kShearLoss]};
    const NormalModuli c = NormalForm::moduli(normal[place], 0);
    for (int n = 0; n < 3; ++n) {
      cell.density[n] = inertia[n][place][0];
      const auto set = [&](std::array<double, 3> Moduli::*kind, Lossy modulus) {
        (cell.moduli.*kind)[n] = modulus.value;
        (cell.losses.*kind)[n] = modulus.loss;
      };
      set(&Moduli::along, c.along[n]);
      set(&Moduli::between, c.between[n]);
      set(&Moduli::shear, shear[n].form().modulus(shear[n][place], 0));
    }
    if (cell.shear_loss > 0) cell.bound_losses();
    return cell;
  });
}

void Solid::sample_nodes(int i, int j, int first, std::span<Material> nodes) const {
  const int top = grid_.in_domain(2, first);
  const int count = grid_.in_domain(2, first + static_cast<int>(nodes.size()) - 1) - top + 1;
  std::vector<Material> inside(count);
  const Vec3 corner = grid_.position(grid_.in_domain(0, i), grid_.in_domain(1, j), top);
  if (flattened_) {
    flattened_->sample_column({corner[0], corner[1]}, std::span(depths_).subspan(top, count),
                              inside);
  } else {
    medium_.sample({corner, grid_.spacing, {1, 1, count}}, inside);
  }
  for (int k = 0; k < std::ssize(nodes); ++k)
    nodes[k] = inside[grid_.in_domain(2, first + k) - top];
}

std::vector<double> Solid::couplings(const NodeBox& box, int axis) const {
  std::vector<double> values;
  if (!is_smooth_) {
    for (const SolidCell& cell : cells(box))
      values.push_back(cell.moduli.between[1 - axis] / cell.moduli.along[2]);
    return values;
  }
  box.for_each([&](int i, int j, int k) {
    Material node;
    sample_nodes(i, j, k, {&node, 1});
    values.push_back(node.lambda() / node.p_modulus());
  });
  return values;
}

}  // namespace starquake
