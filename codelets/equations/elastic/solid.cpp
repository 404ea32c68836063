#include "codelets/equations/elastic/solid.hpp"

#include "codelets/equations/elastic/vertical.hpp"
#include "mesh/averaging_channel.hpp"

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

/// The averages of a box, at each field's place.
struct Solid::Channels {
  using Region = Averaging::Region;
  using Single = Region::Channel<ModulusForm>;

  Region region;
  Region::Channel<NormalForm> normal{region, {}, {}};
  std::array<Single, 3> inertia{at_velocity(0), at_velocity(1), at_velocity(2)};
  std::array<Single, 3> shear{at_shear(0), at_shear(1), at_shear(2)};

  Channels(const Averaging& averaging, const NodeBox& box, bool is_pulled_back = false)
      : region(averaging, box, is_pulled_back) {
    region.fill(normal, inertia[0], inertia[1], inertia[2], shear[0], shear[1], shear[2]);
  }
  void pull_back(SampleSums& sums) {
    region.pull_back(sums, normal, inertia[0], inertia[1], inertia[2], shear[0], shear[1],
                     shear[2]);
  }

  [[nodiscard]] Single at_velocity(int axis) const {
    return {region, {}, {axis == 0, axis == 1, axis == 2}};
  }
  [[nodiscard]] Single at_shear(int axis) const {
    return {region, {.is_shear = true, .parallel_axis = axis}, {axis != 0, axis != 1, axis != 2}};
  }
};

std::vector<SolidCell> Solid::cells(const NodeBox& box) const {
  const Channels all(averaging_, box);
  return all.region.collect([&](std::size_t place) {
    const auto& [region, normal, inertia, shear] = all;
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

void Solid::pull_back(const NodeBox& box, const ByCell& by_cell, SampleSums& sums) const {
  is_smooth_ ? pull_back_nodes(box, by_cell, sums) : pull_back_cells(box, by_cell, sums);
}

void Solid::pull_back_cells(const NodeBox& box, const ByCell& by_cell, SampleSums& sums) const {
  Channels all(averaging_, box, /*is_pulled_back=*/true);
  box.for_each([&](int i, int j, int k) {
    auto& [region, normal, inertia, shear] = all;
    const std::size_t place = region.place(i, j, k);
    const BySolidCell by = by_cell(i, j, k, NormalForm::moduli(normal[place], 0));
    normal.add_by(place, NormalForm::pull_moduli(normal[place], 0, by.normal));
    for (int n = 0; n < 3; ++n) {
      inertia[n].add_by(place, {by.density[n]});
      shear[n].add_by(place, shear[n].form().pull_modulus(shear[n][place], 0, 0, by.shear[n]));
    }
  });
  all.pull_back(sums);
}

/// The kernels take the mean of two nodes' densities, and of four nodes' compliances.
void Solid::pull_back_nodes(const NodeBox& box, const ByCell& by_cell, SampleSums& sums) const {
  const NodeBox around{box.first, {box.count[0] + 1, box.count[1] + 1, box.count[2] + 1}};
  const std::size_t levels = around.count[2];
  const NodeBox tops{around.first, {around.count[0], around.count[1], 1}};
  std::vector<Material> nodes(around.size());
  tops.for_each([&](int i, int j, int k) {
    sample_nodes(i, j, k, std::span(nodes).subspan(around.place(i, j, k), levels));
  });
  std::vector<Lossy> compliances(nodes.size());
  for (std::size_t n = 0; n < nodes.size(); ++n) compliances[n] = lossy_mu(nodes[n]).inverse();

  const std::array<std::size_t, 3> next{around.count[1] * levels, levels, 1};
  std::vector<ByMaterial> by_nodes(nodes.size());
  box.for_each([&](int i, int j, int k) {
    const std::size_t own = around.place(i, j, k);
    const BySolidCell by = by_cell(i, j, k, NormalModuli::of(nodes[own]));
    by_nodes[own] += by.normal.by_material(0);
    for (int n = 0; n < 3; ++n) {
      for (const std::size_t node : {own, own + next[n]})
        by_nodes[node].density += by.density[n] / 2;
      const std::size_t a = next[(n + 1) % 3];
      const std::size_t b = next[(n + 2) % 3];
      const std::array four{own, own + a, own + b, own + a + b};
      Lossy sum;
      for (const std::size_t node : four) sum = sum + compliances[node];
      const ByLossy by_sum = by.shear[n].before_inverse(sum.inverse()) * 4.0;
      for (const std::size_t node : four)
        by_nodes[node].mu += by_sum.before_inverse(compliances[node]);
    }
  });

  const int top = grid_.in_domain(2, around.first[2]);
  std::vector<ByMaterial> inside;
  tops.for_each([&](int i, int j, int first) {
    inside.assign(grid_.in_domain(2, around.end(2) - 1) - top + 1, {});
    for (int k = first; k < around.end(2); ++k)
      inside[grid_.in_domain(2, k) - top] += by_nodes[around.place(i, j, k)];
    medium_.pull_back({grid_.position(grid_.in_domain(0, i), grid_.in_domain(1, j), top),
                       grid_.spacing,
                       {1, 1, static_cast<int>(inside.size())}},
                      inside, sums);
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
