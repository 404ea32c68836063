#include "scenario/synthetic.hpp"

#include <cmath>

#include "support/hash.hpp"

namespace starquake {
namespace {

constexpr Material kRock{.vp = 5200, .vs = 3000, .density = 2600, .qp = 120, .qs = 60};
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
  explicit SpeckledMedium(bool with_q) : q_scale_(with_q ? 1 : 0) {}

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
          *value++ = {.vp = kRock.vp * (1 + kVariation * uniform(hash, 0)),
                      .vs = kRock.vs * (1 + kVariation * uniform(hash, 1)),
                      .density = kRock.density * (1 + kVariation * uniform(hash, 2)),
                      .qp = q_scale_ * kRock.qp * (1 + kVariation * uniform(hash, 1)),
                      .qs = q_scale_ * kRock.qs * (1 + kVariation * uniform(hash, 2))};
        }
      }
    }
  }

  [[nodiscard]] MediumBounds bounds() const override {
    const double least = 1 - kVariation;
    const double most = 1 + kVariation;
    MediumBounds bounds;
    for (const double share : {least, most}) {
      bounds.include(Material{kRock.vp * most, kRock.vs * share, kRock.density,
                              q_scale_ * kRock.qp * least, q_scale_ * kRock.qs * least});
    }
    return bounds;
  }

  [[nodiscard]] std::uint64_t fingerprint() const override { return hash_rounded(q_scale_); }

 private:
  double q_scale_;
};

void fill_with_noise(Field field, int i, int j, std::span<float> column) {
  const double scale = field <= Field::vz ? 1 : kRock.density * kRock.vs;
  std::uint64_t position = hash_of(field, i, j);
  for (float& value : column) value = static_cast<float>(scale * uniform(mix(position++), 0));
  if (field == Field::szz) column[0] = 0;  // the free surface
}

}  // namespace

Scenario synthetic_scenario(const std::array<int, 3>& grid, int absorbing_cells, int steps,
                            bool viscoelastic) {
  Scenario scenario;
  scenario.boundaries = {.rigid_sides = absorbing_cells == 0, .absorbing_cells = absorbing_cells};
  scenario.domain.spacing = kSpacing;
  for (int axis = 0; axis < 3; ++axis) {
    scenario.domain.nodes[axis] =
        grid[axis] - scenario.boundaries.cells_before(axis) - scenario.boundaries.cells_after();
  }
  scenario.medium = std::make_shared<SpeckledMedium>(viscoelastic);
  if (viscoelastic) scenario.attenuation.emplace(1, scenario.max_frequency());
  scenario.initial_state = fill_with_noise;
  scenario.time_step = scenario.time_step_for(kDefaultCourant);
  scenario.steps = steps;
  return scenario;
}

}  // namespace starquake
