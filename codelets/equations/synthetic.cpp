#include "codelets/equations/synthetic.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/equations/registry.hpp"
#include "mesh/grid.hpp"
#include "support/numerics/hash.hpp"

namespace starquake {
namespace {

constexpr double kVariation = 0.05;
constexpr double kSpacing = 100;

/// A number in (-1, 1), never 0, from one of the three 21-bit parts of a hash.
double uniform(std::uint64_t hash, unsigned part) {
  constexpr std::uint64_t kRange = 1U << 21U;
  const auto drawn = static_cast<double>((hash >> (21 * part)) % kRange);
  return (2 * drawn + 1) / kRange - 1;
}

class SpeckledMedium final : public Medium {
 public:
  SpeckledMedium(const Material& mean, bool has_density)
      : mean_(mean), density_variation_(has_density ? kVariation : 0) {}

  void sample(const SampleBox& box, std::span<Material> values) const override {
    const auto node = [&](int axis, int index) {
      return std::llround((box.corner[axis] + index * box.spacing) / kSpacing);
    };
    auto value = values.begin();
    for (int i = 0; i < box.count[0]; ++i) {
      for (int j = 0; j < box.count[1]; ++j) {
        const std::uint64_t column = hash_of(node(0, i), node(1, j));
        for (int k = 0; k < box.count[2]; ++k) {
          const std::uint64_t hash = mix(column + node(2, k));
          *value++ = {.vp = mean_.vp * (1 + kVariation * uniform(hash, 0)),
                      .vs = mean_.vs * (1 + kVariation * uniform(hash, 1)),
                      .density = mean_.density * (1 + density_variation_ * uniform(hash, 2)),
                      .qp = mean_.qp * (1 + kVariation * uniform(hash, 1)),
                      .qs = mean_.qs * (1 + kVariation * uniform(hash, 2))};
        }
      }
    }
  }

  [[nodiscard]] MediumBounds bounds() const override {
    const double least = 1 - kVariation;
    const double most = 1 + kVariation;
    MediumBounds bounds;
    for (const double sign : {-1, 1}) {
      bounds.include(Material{mean_.vp * most, mean_.vs * (1 + sign * kVariation),
                              mean_.density * (1 + sign * density_variation_), mean_.qp * least,
                              mean_.qs * least});
    }
    bounds.vp_min = mean_.vp * least;
    return bounds;
  }

  [[nodiscard]] std::uint64_t fingerprint() const override {
    return hash_of(mean_.fingerprint(), hash_rounded(density_variation_));
  }

 private:
  Material mean_;
  double density_variation_;
};

}  // namespace

std::shared_ptr<const Medium> speckled_medium(const Material& mean, bool has_density) {
  return std::make_shared<SpeckledMedium>(mean, has_density);
}

void fill_with_noise(Field field, int i, int j, double scale, std::span<float> column) {
  std::uint64_t position = hash_of(field, i, j);
  for (float& value : column) value = static_cast<float>(scale * uniform(mix(position++), 0));
}

void make_synthetic_scalar(bool has_density, Scenario& scenario) {
  scenario.medium = speckled_medium({kSyntheticRock.vp, 0, kSyntheticRock.density}, has_density);
  scenario.initial_state = [grid = Grid(scenario)](Field field, int i, int j,
                                                   std::span<float> column) {
    fill_with_noise(field, i, j, 1, column);
    column.front() = 0;
    if (!grid.boundaries.closed_sides) return;
    column.back() = 0;
    if (i == 0 || j == 0 || i + 1 == grid.size[0] || j + 1 == grid.size[1])
      std::ranges::fill(column, 0.0F);
  };
}

Scenario synthetic_scenario(const std::array<int, 3>& grid, int absorbing_cells, int steps,
                            std::string_view variant) {
  Scenario scenario{.physics = variant.empty() ? &default_physics() : &physics_of(variant)};
  scenario.boundaries = {.closed_sides = absorbing_cells == 0, .absorbing_cells = absorbing_cells};
  scenario.domain.spacing = kSpacing;
  for (int axis = 0; axis < 3; ++axis) {
    scenario.domain.nodes[axis] =
        grid[axis] - scenario.boundaries.cells_before(axis) - scenario.boundaries.cells_after();
  }
  scenario.physics->make_synthetic(variant, scenario);
  scenario.output.quantity = scenario.physics->field;
  scenario.time_step = scenario.default_time_step();
  scenario.steps = steps;
  return scenario;
}

}  // namespace starquake
