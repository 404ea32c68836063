#include "tests/helpers/scenarios.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "codelets/equations/synthetic.hpp"
#include "support/numerics/hash.hpp"
#include "support/text/sizes.hpp"

namespace starquake::test {
namespace {

std::vector<Layer> random_layers(Dice& dice, double depth) {
  std::vector<Layer> layers;
  for (int count = dice.between(1, 4); count > 0; --count) {
    const double top = layers.empty() ? 0 : dice.real(layers.back().top + 1, depth + 4);
    const double vs = dice.real(1000, 3000);
    layers.push_back({top, {vs * dice.real(1.5, 3), vs, dice.real(1800, 3000)}});
  }
  return layers;
}

/// Each coordinate lies on a side of the domain, on a node or anywhere.
Vec3 random_position(Dice& dice, const Domain& domain) {
  Vec3 position{};
  for (int axis = 0; axis < 3; ++axis) {
    const std::array choices{0.0, domain.end(axis),
                             domain.spacing * dice.between(0, domain.nodes[axis] - 1),
                             dice.real(0, domain.end(axis)), dice.real(0, domain.end(axis))};
    position[axis] = choices[dice.between(0, 4)];
  }
  return position;
}

class FunctionMedium final : public Medium {
 public:
  FunctionMedium(std::function<Material(const Vec3&)> function, Domain domain, bool is_sharp)
      : function_(std::move(function)), domain_(std::move(domain)) {
    std::vector<Material> all(std::size_t{1} * domain_.nodes[0] * domain_.nodes[1] *
                              domain_.nodes[2]);
    FunctionMedium::sample({domain_.corner, domain_.spacing, domain_.nodes}, all);
    for (const Material& material : all) bounds_.include(material);
    bounds_.is_sharp = is_sharp;
  }

  void sample(const SampleBox& box, std::span<Material> values) const override {
    for (int n = 0; n < std::ssize(values); ++n) {
      const Point index{n / box.count[2] / box.count[1], n / box.count[2] % box.count[1],
                        n % box.count[2]};
      Vec3 position{};
      for (int axis = 0; axis < 3; ++axis) {
        position[axis] = std::clamp(box.corner[axis] + index[axis] * box.spacing,
                                    domain_.corner[axis], domain_.end(axis));
      }
      values[n] = function_(position);
    }
  }
  [[nodiscard]] MediumBounds bounds() const override { return bounds_; }
  [[nodiscard]] std::uint64_t fingerprint() const override { return 0; }

 private:
  std::function<Material(const Vec3&)> function_;
  Domain domain_;
  MediumBounds bounds_;
};

}  // namespace

std::shared_ptr<const Medium> medium_of(std::function<Material(const Vec3&)> function,
                                        const Domain& domain, bool is_sharp) {
  return std::make_shared<FunctionMedium>(std::move(function), domain, is_sharp);
}

std::shared_ptr<const Medium> rough_medium(Dice& dice, const Domain& domain, int lump,
                                           double softest_vs, bool lossy) {
  const int seed = dice.between(0, 1'000'000);
  const auto material_at = [=](const Vec3& at) {
    const auto index = [&](int axis) { return std::lround(at[axis] / domain.spacing) / lump; };
    const std::uint64_t hash = hash_of(seed, index(0), index(1), index(2));
    const bool is_hard = hash % 2 == 0;
    const double vs = is_hard ? 3000 : softest_vs;
    const double q = !lossy ? 0 : is_hard ? 200 : 8;
    return Material{std::min(5250.0, vs * (1.5 + static_cast<double>(hash / 2 % 8))), vs,
                    is_hard ? 2700.0 : 1600.0, 1.5 * q, q};
  };
  return medium_of(material_at, domain, /*is_sharp=*/true);
}

Scenario fluid_scenario(const Point& nodes, double spacing, std::shared_ptr<const Medium> medium,
                        const Boundaries& boundaries, double duration) {
  Scenario scenario{.physics = &physics_of("acoustic"),
                    .domain = {.nodes = nodes, .spacing = spacing},
                    .boundaries = boundaries,
                    .medium = std::move(medium),
                    .output = {.quantity = Quantity::pressure}};
  scenario.time_step = scenario.output_interval = scenario.default_time_step();
  scenario.set_duration(duration);
  return scenario;
}

Scenario random_scalar_scenario(Dice& dice, unsigned seed) {
  const bool is_heat = seed % 5 == 4;
  const bool with_density = seed % 5 % 2 == 1;
  const int widest = dice.coin() ? 13 : 34;  // with room for columns that meet no edge
  const Point nodes{dice.between(2, widest), dice.between(2, widest),
                    dice.between(kMinDepthPoints, dice.between(0, 4) == 0 ? 150 : 40)};
  Scenario scenario = synthetic_scenario(nodes, 0, 0,
                                         is_heat        ? "heat"
                                         : with_density ? "acoustic-density"
                                                        : "acoustic");
  scenario.steps = 7;
  if (is_heat) return scenario;

  scenario.boundaries = {dice.coin(), dice.coin(), dice.between(1, 9)};
  scenario.initial_state =
      synthetic_scenario(nodes, scenario.boundaries.cells_after(), 0, "acoustic").initial_state;
  if (seed % 5 < 2) {
    std::vector<Layer> layers = random_layers(dice, scenario.domain.end(2));
    for (Layer& layer : layers)
      layer.material = {layer.material.vp, 0, with_density ? layer.material.density : 1000};
    scenario.medium = std::make_shared<LayeredMedium>(std::move(layers));
  }
  scenario.time_step = scenario.output_interval = scenario.default_time_step();
  scenario.set_duration(4.25 * scenario.time_step);
  scenario.steps = scenario.steps_in_duration;
  const int sources = dice.coin() ? 3 : 24;
  for (int n = 0; n < sources; ++n) {
    scenario.sources.push_back({.position = random_position(dice, scenario.domain),
                                .pressure = dice.real(-10, 10),
                                .time_function = TimeFunction::triangle(
                                    3 * scenario.time_step, (n % 3) * scenario.time_step)});
  }
  for (int n = 0; n < 3; ++n)
    scenario.receivers.push_back({std::to_string(n), random_position(dice, scenario.domain)});
  return scenario;
}

Scenario layered_scenario(const Point& nodes, double spacing, std::vector<Layer> layers,
                          const Boundaries& boundaries, double duration) {
  Scenario scenario{.physics = &default_physics(),
                    .domain = {.nodes = nodes, .spacing = spacing},
                    .boundaries = boundaries,
                    .medium = std::make_shared<LayeredMedium>(std::move(layers))};
  scenario.time_step = scenario.default_time_step();
  scenario.output_interval = scenario.time_step;
  scenario.set_duration(duration);
  return scenario;
}

Scenario small_earthquake(const Point& nodes) {
  Scenario scenario = layered_scenario(nodes, 100, {{0, {2000, 900, 2000}}, {330, kRock}},
                                       {.absorbing_cells = 4}, 0.9);
  scenario.sources = {{.position = {790, 810, 130},
                       .moment = double_couple(30, 60, 100, 1e15),
                       .time_function = TimeFunction::gaussian(0.06, 0.6)},
                      {.position = {2000, 400, 0},
                       .force = {1e9, 0, 2e9},
                       .time_function = TimeFunction::ricker(2, 0.75)}};
  scenario.output.peak_motion = true;
  scenario.receivers = {{"A", {820, 770, 0}}, {"B", {2600, 0, 1400}}, {"C", {1234, 1500, 50}}};
  return scenario;
}

Scenario wide_earthquake() {
  Scenario scenario = small_earthquake({150, 110, 20});
  scenario.steps = 40;
  scenario.output_samples = 30;
  scenario.initial_state = synthetic_scenario({8, 8, 8}, 0, 1).initial_state;
  for (int n = 0; n < 12; ++n)
    scenario.receivers.push_back({"R", {950.0 * n, 730.0 * n, 20.0 * n}});
  return scenario;
}

void add_attenuation(Scenario& scenario) {
  std::vector<Layer> layers(scenario.medium->layers().begin(), scenario.medium->layers().end());
  double qs = 15;
  for (Layer& layer : layers) {
    layer.material.qs = qs;
    layer.material.qp = 1.7 * qs;
    qs *= 2.5;
  }
  scenario.medium = std::make_shared<LayeredMedium>(std::move(layers));
  scenario.attenuation.emplace(1, scenario.source_band());
  scenario.time_step = scenario.output_interval = scenario.default_time_step();
}

void vary_recording(Scenario& scenario, unsigned seed) {
  Output& output = scenario.output;
  const unsigned kind = seed % 7;
  if (output.is_pressure() || kind > 3) return;
  const double step = scenario.time_step;
  if (kind < 3) output.periods = {2 * step, 9 * step, 300 * step};
  if (kind < 2) return;
  output.quantity = kind == 2 ? Quantity::strain : Quantity::fibre_strain;
  for (Receiver& receiver : scenario.receivers) {
    if (kind == 3) receiver.gauge = {170, {0.36, -0.48, 0.8}};
  }
}

void add_snapshots(Scenario& scenario, double steps_apart) {
  const Point& nodes = scenario.domain.nodes;
  Snapshots& snapshots = scenario.output.snapshots;
  snapshots = {
      steps_apart * scenario.time_step,
      static_cast<int>((std::min(scenario.steps, scenario.steps_in_duration) - 1) / steps_apart) +
          1,
      {{std::nullopt, {}, nodes}}};
  for (int axis = 0; axis < 3; ++axis) {
    View& plane = snapshots.views.emplace_back(View{axis, {}, nodes});
    plane.first[axis] = axis == 2 ? 0 : nodes[axis] / 2;
    plane.count[axis] = 1;
  }
}

Scenario random_scenario(Dice& dice, bool gridded, bool lossy) {
  const int deepest = dice.between(0, 7) == 0 ? 150 : 50;
  const Point nodes{dice.between(2, 13), dice.between(2, 13),
                    dice.between(kMinDepthPoints, deepest)};
  return random_scenario(dice, nodes, gridded, lossy);
}

Scenario random_scenario(Dice& dice, const Point& nodes, bool gridded, bool lossy) {
  Scenario scenario =
      synthetic_scenario(nodes, 0, 0, gridded && lossy ? "viscoelastic" : "elastic");
  scenario.output.peak_motion = true;
  scenario.boundaries = {dice.coin(), dice.coin(), dice.between(1, 6)};
  if (!gridded) {
    scenario.medium = std::make_shared<LayeredMedium>(random_layers(dice, scenario.domain.end(2)));
    if (lossy) add_attenuation(scenario);
  } else if (dice.coin()) {
    scenario.medium = rough_medium(dice, scenario.domain, 2, 1200, lossy);
  }
  if (lossy) {
    const SourceBand band = scenario.source_band();
    scenario.attenuation.emplace(1, band, Attenuation::frequencies_for(band, dice.between(2, 3)));
    scenario.has_wide_relaxation = scenario.attenuation->mechanisms() == 3 && dice.coin();
  }
  scenario.time_step = scenario.default_time_step();
  scenario.output_interval = scenario.time_step;
  scenario.set_duration(2.25 * scenario.time_step);
  scenario.steps = scenario.steps_in_duration;

  // Of a size that neither drowns the initial fields nor is lost in them.
  const auto moment = [&] { return dice.real(-2e13, 2e13); };
  const auto force = [&] { return dice.real(-5e9, 5e9); };
  const int sources = dice.coin() ? 3 : 24;  // a crowd is summed before it is injected
  for (int n = 0; n < sources; ++n) {
    scenario.sources.push_back(
        {.position = random_position(dice, scenario.domain),
         .moment = {moment(), moment(), moment(), moment(), moment(), moment()},
         .force = {force(), force(), force()},
         .time_function =
             TimeFunction::triangle(3 * scenario.time_step, (n % 3) * scenario.time_step)});
  }
  for (int n = 0; n < 3; ++n)
    scenario.receivers.push_back({std::to_string(n), random_position(dice, scenario.domain)});
  return scenario;
}

Scenario random_zoned_scenario(Dice& dice, const std::vector<int>& ratios, bool gridded, bool lossy,
                               bool is_closed) {
  const Boundaries boundaries{is_closed || dice.coin(), is_closed || dice.coin(),
                              dice.between(1, 4)};
  Zoning zoning{.crowding = boundaries.free_surface && dice.coin() ? dice.real(0.3, 1) : 1};
  double depth = 0;
  for (const int ratio : ratios) {
    const bool is_first = ratio == 1;
    const int others = 2 + (is_first ? boundaries.cells_before(2) : 1);
    const int cells = ratio == ratios.back() ? dice.between(14, 19)
                                             : round_up(dice.between(13, 22) + others, 4) - others;
    const double stretch = dice.coin() ? 1 : dice.real(0.9, 1.1);
    depth += 100 * ratio * stretch * LevelDepths::crowded(cells, is_first ? zoning.crowding : 1);
    zoning.zones.push_back({ratio, cells, depth});
  }
  const auto across = [&] {
    const int widest = ratios.back();
    const int nodes = widest * dice.between(2, 2 + 14 / widest) + 1;
    return boundaries.closed_sides ? nodes : nodes - dice.between(0, widest - 1);
  };
  Scenario scenario = random_scenario(dice, {across(), across(), static_cast<int>(depth / 100) + 1},
                                      gridded, lossy);
  scenario.boundaries = boundaries;
  scenario.zoning = zoning;
  if (scenario.domain.spacing != 100 || !zoning.fits(scenario.domain, boundaries))
    throw std::logic_error("the zones do not fit");
  scenario.time_step = scenario.output_interval = scenario.default_time_step();
  scenario.set_duration(4.25 * scenario.time_step);
  scenario.steps = scenario.steps_in_duration;
  // Some lie on an interface, or beside one.
  const double near = std::min(zoning.zones[0].bottom, scenario.domain.end(2) - 100);
  scenario.sources[0].position[2] = scenario.receivers[1].position[2] = near;
  scenario.sources[1].position[2] = scenario.receivers[0].position[2] = near + dice.real(-300, 100);
  return scenario;
}

Scenario random_zoned_scenario(Dice& dice, unsigned seed) {
  const std::vector<std::vector<int>> all{{1, 2},    {1, 3}, {1, 2, 4},   {1, 3, 6},
                                          {1, 2, 6}, {1},    {1, 2, 4, 8}};
  return random_zoned_scenario(dice, all[seed % all.size()], /*gridded=*/seed % 2 == 0,
                               /*lossy=*/seed % 3 == 0);
}

}  // namespace starquake::test
