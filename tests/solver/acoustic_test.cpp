// The acoustic equation against closed-form solutions.

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numbers>

#include "codelets/equations/acoustic/fluid.hpp"
#include "scenario/absorbing_layers.hpp"
#include "scenario/expected_error.hpp"
#include "support/numerics/hash.hpp"
#include "tests/helpers/lab.hpp"

namespace starquake::test {
namespace {

constexpr double kSpeed = 1500;
constexpr double kCell = 10;
/// A Ricker wavelet reaches 2.5 times its frequency, so its shortest waves get five points.
constexpr double kHertz = kSpeed / (5 * kCell) / 2.5;
constexpr Material kWater{kSpeed, 0, 1000};

double ricker_at(double time) {
  const double a = std::pow(std::numbers::pi * (kHertz * time - 1.5), 2);
  return (1 - 2 * a) * std::exp(-a);
}

struct Image {
  Vec3 position;
  double strength;
};

/// What point sources in open water give, at the times of a seismogram.
Seismogram closed_form(Seismogram like, const std::vector<Image>& images, const Vec3& receiver) {
  std::vector<float>& samples = like.channels[0].samples;
  for (std::size_t n = 0; n < samples.size(); ++n) {
    double sum = 0;
    for (const auto& [at, strength] : images) {
      const double distance =
          std::hypot(at[0] - receiver[0], at[1] - receiver[1], at[2] - receiver[2]);
      sum += strength * ricker_at(like.time(n) - distance / kSpeed) /
             (4 * std::numbers::pi * distance);
    }
    samples[n] = static_cast<float>(sum);
  }
  return like;
}

std::shared_ptr<const Medium> layers_of(std::vector<Layer> layers) {
  return std::make_shared<LayeredMedium>(std::move(layers));
}

/// With a source of strength 1.
Scenario shot(const Point& nodes, std::shared_ptr<const Medium> medium,
              const Boundaries& boundaries, const Vec3& source, const std::vector<Vec3>& receivers,
              double duration) {
  Scenario scenario = fluid_scenario(nodes, kCell, std::move(medium), boundaries, duration);
  scenario.sources = {{.position = source,
                       .pressure = 1,
                       .time_function = TimeFunction::ricker(kHertz, 1.5 / kHertz)}};
  for (const Vec3& position : receivers) scenario.receivers.push_back({"R", position});
  Survey survey{.common = scenario, .shots = {{.sources = scenario.sources}}};
  fit_absorbing_layers(survey);
  return survey.common;
}

void expect_closed_form(const Scenario& scenario, const std::vector<Image>& images) {
  const std::vector<Seismogram> found = simulate(scenario);
  double worst = 0;
  for (std::size_t n = 0; n < found.size(); ++n)
    worst = std::max(
        worst, misfit(found[n], closed_form(found[n], images, scenario.receivers[n].position)));
  std::cout << "worst misfit " << 100 * worst << "%, expected "
            << 100 * expected_error(scenario).value() << "%\n";
  EXPECT_LE(worst, 0.004);
}

TEST(Acoustic, MatchesAPointSourceInOpenWater) {
  const Vec3 source{105, 125, 145};
  expect_closed_form(shot({61, 41, 41}, layers_of({{0, kWater}}), {.free_surface = false}, source,
                          {{595, 125, 145}, {400, 400, 400}, {333, 17, 0}, {155, 165, 195}}, 0.65),
                     {{source, 1}});
}

TEST(Acoustic, MatchesAPointSourceUnderTheFreeSurface) {
  for (const double depth : {4.0, 87.0}) {
    expect_closed_form(shot({61, 41, 31}, layers_of({{0, kWater}}), {}, {103, 120, depth},
                            {{595, 125, 145}, {400, 400, 300}, {333, 17, 6}, {555, 300, 25}}, 0.65),
                       {{{103, 120, depth}, 1}, {{103, 120, -depth}, -1}});
  }
}

TEST(Acoustic, MatchesTheImagesInAClosedBox) {
  const Vec3 source{53, 245, 17};
  const Vec3 box{300, 250, 200};
  std::vector<Image> images;
  for (int n = 0; n < 10 * 10 * 10; ++n) {
    Image image{{}, 1};
    for (int axis = 0, digits = n; axis < 3; ++axis, digits /= 10) {
      const int period = digits % 10 / 2 - 2;
      const double sign = digits % 2 == 0 ? 1 : -1;
      image.position[axis] = 2 * period * box[axis] + sign * source[axis];
      image.strength *= sign;
    }
    images.push_back(image);
  }
  expect_closed_form(shot({31, 26, 21}, layers_of({{0, kWater}}), {.closed_sides = true}, source,
                          {{294, 20, 195}, {150, 125, 100}}, 0.45),
                     images);
}

TEST(Acoustic, MatchesAPointSourceFarAlongTheAbsorbingLayers) {
  const Vec3 source{100, 100, 10};
  expect_closed_form(shot({421, 21, 21}, layers_of({{0, kWater}}), {.free_surface = false}, source,
                          {{2100, 100, 100}, {4100, 100, 10}}, 3),
                     {{source, 1}});
}

TEST(Acoustic, ACubeReflectsLikeTheSameLayers) {
  for (const Material& below : {Material{2000, 0, 1000}, Material{4500, 0, 2200}}) {
    const auto cube = medium_of([&](const Vec3& at) { return at[2] < 305 ? kWater : below; },
                                {.nodes = {21, 21, 41}, .spacing = kCell});
    const auto record = [](const std::shared_ptr<const Medium>& medium) {
      Seismogram found = simulate(shot({21, 21, 41}, medium, {.free_surface = false},
                                       {100, 100, 20}, {{100, 100, 60}}, 0.7))[0];
      std::vector<float>& samples = found.channels[0].samples;
      std::fill_n(samples.begin(), static_cast<int>(0.33 / found.interval),
                  0.0F);  // the direct wave
      return found;
    };
    EXPECT_LE(misfit(record(cube), record(layers_of({{0, kWater}, {305, below}}))), 0.004)
        << below.vp;
  }
}

/// Between equal speeds, the coefficient is the same at every angle, and the echo is an image's.
/// Returns the worst error of the echo's size, and checks the wave that passes.
double reflection_error(const std::shared_ptr<const Medium>& medium, double depth,
                        double coefficient) {
  const Vec3 source{100, 150, 60};
  const Scenario scenario = shot({41, 31, 36}, medium, {.free_surface = false}, source,
                                 {{150, 150, 30}, {390, 200, 90}, {200, 150, 330}}, 0.55);
  Scenario open = scenario;
  open.medium = layers_of({{0, kWater}});
  std::vector<Seismogram> found = simulate(scenario);
  const std::vector<Seismogram> direct = simulate(open);
  EXPECT_LE(misfit(found[2], closed_form(found[2], {{source, 1 + coefficient}},
                                         scenario.receivers[2].position)),
            0.03);

  double worst = 0;
  for (const int n : {0, 1}) {
    const std::vector<float> unit =
        closed_form(found[n], {{{source[0], source[1], 2 * depth - source[2]}, 1}},
                    scenario.receivers[n].position)
            .channels[0]
            .samples;
    double product = 0;
    double norm = 0;
    for (std::size_t at = 0; at < unit.size(); ++at) {
      product += (found[n].channels[0].samples[at] - direct[n].channels[0].samples[at]) * unit[at];
      norm += unit[at] * unit[at];
    }
    worst = std::max(worst, std::abs(product / norm / coefficient - 1));
  }
  std::cout << "coefficient " << coefficient << " at " << depth << " m: " << 100 * worst
            << "% off\n";
  return worst;
}

TEST(Acoustic, ADensityContrastReflectsWithTheAnalyticCoefficient) {
  for (const auto& [depth, density] : {std::pair{200.0, 2500.0}, {205.0, 2000.0}, {212.5, 400.0}}) {
    EXPECT_LE(reflection_error(layers_of({{0, kWater}, {depth, {kSpeed, 0, density}}}), depth,
                               (density - kWater.density) / (density + kWater.density)),
              0.03);
  }
}

TEST(Acoustic, AtNormalIncidenceTheImpedancesDecide) {
  constexpr double kDepth = 403;
  const Vec3 source{150, 150, 20};
  const Vec3 receiver{150, 150, 10};
  const Material below{2500, 0, 2000};
  const Seismogram found = simulate(shot({31, 31, 51}, layers_of({{0, kWater}, {kDepth, below}}),
                                         {.free_surface = false}, source, {receiver}, 0.8))[0];
  const double ratio = below.vp * below.density / (kWater.vp * kWater.density);
  const Image echo{{150, 150, 2 * kDepth - source[2]}, (ratio - 1) / (ratio + 1)};
  const std::vector<float> expected = closed_form(found, {echo}, receiver).channels[0].samples;
  const auto peak = std::ranges::max_element(expected);
  EXPECT_NEAR(found.channels[0].samples[peak - expected.begin()] / *peak, 1, 0.03);
}

TEST(Acoustic, ADensityContrastOnAGridReflectsToo) {
  const auto medium = medium_of(
      [](const Vec3& at) {
        return Material{kSpeed, 0, at[2] < 205 ? 1000.0 : 2000.0};
      },
      {.nodes = {41, 31, 36}, .spacing = kCell});
  EXPECT_LE(reflection_error(medium, 205, 1.0 / 3), 0.03);
}

TEST(Acoustic, MatchesAPointSourceInASmoothDensity) {
  // Where 1 / sqrt(density) is linear, the pressure over sqrt(density) travels as in open water.
  const auto root = [](const Vec3& at) {
    return 30 / (1 - (at[0] + 0.5 * at[1] + 0.7 * at[2]) / 2500);
  };
  const Domain domain{.nodes = {61, 61, 61}, .spacing = kCell};
  const auto medium = medium_of(
      [=](const Vec3& at) {
        return Material{kSpeed, 0, root(at) * root(at)};
      },
      domain);
  const Vec3 source{255, 283, 274};
  const Vec3 receiver{357, 325, 332};
  Scenario scenario = shot(domain.nodes, medium, {.free_surface = false}, source, {receiver}, 0.32);
  expect_closed_form(scenario, {{source, root(receiver) / root(source)}});
}

/// The peak of noise after many steps at the limit, over that at the start.
double growth_of(Scenario scenario, int steps) {
  scenario.time_step = scenario.longest_time_step();
  scenario.steps = steps;
  const Point size = Grid(scenario).size;
  scenario.initial_state = [=](Field /*field*/, int i, int j, std::span<float> column) {
    if (i == 0 || j == 0 || i + 1 == size[0] || j + 1 == size[1]) return;
    for (int k = 1; k + 1 < size[2]; ++k)
      column[k] = static_cast<float>(hash_of(i, j, k) % 100) / 100;
  };
  Lab lab(2, 0);
  float peak = 0;
  lab.start(scenario, {{(size[0] + 1) / 2, size[1]}})->advance(steps, [&](const Progress& now) {
    peak = now.peak.value_or(0);
  });
  return peak;
}

TEST(Acoustic, StaysStableAtTheLimitsOfStepAndDensity) {
  const Domain domain{.nodes = {14, 13, 15}, .spacing = kCell};
  const auto speckled = medium_of(
      [](const Vec3& at) {
        const std::uint64_t hash = hash_rounded(at[0], at[1], at[2]);
        return Material{hash % 5 == 0 ? 500.0 : 4000.0, 0,
                        hash % 3 == 0 ? 1000 * kMaxDensityRatio : 1000};
      },
      domain);
  const auto layered = layers_of({{0, kWater},
                                  {33, {4000, 0, 1000 * kMaxDensityRatio}},
                                  {52, {4000, 0, 1000}},
                                  {70, {400, 0, 1500}},
                                  {135, {4000, 0, 3000}}});
  for (const auto& medium : {speckled, layered, layers_of({{0, kWater}})}) {
    EXPECT_LT(
        growth_of(fluid_scenario(domain.nodes, kCell, medium, {.closed_sides = true}, 0), 6000),
        30);
    for (const int cells : {2, 5, 8, 10, 12, 16}) {
      const Boundaries open{.free_surface = cells != 8, .absorbing_cells = cells};
      EXPECT_LT(growth_of(fluid_scenario(domain.nodes, kCell, medium, open, 0), 6000), 3) << cells;
    }
  }
}

}  // namespace
}  // namespace starquake::test
