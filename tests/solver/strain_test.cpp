// Strain at points and along fibres, against the closed form and against displacements.

#include <cmath>

#include "tests/helpers/full_space.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/terrains.hpp"

namespace starquake::test {
namespace {

constexpr Vec3 kAslant{0.36, -0.48, 0.8};

Source quake_at(const Vec3& position, double sigma) {
  return {.position = position,
          .moment = {1e15, -2e15, 1.5e15, 3e15, -1e15, 2e15},
          .time_function = TimeFunction::gaussian(sigma, 5 * sigma)};
}

/// The difference of the closed form's displacements over that vector, divided by its length.
Seismogram exact_gradient(Scenario scenario, const Vec3& middle, const Vec3& across) {
  const int samples = scenario.output_samples;
  scenario.output_interval /= 2;
  scenario.output_samples *= 2;
  const auto velocity = [&](double side) {
    Vec3 at = middle;
    for (int axis = 0; axis < 3; ++axis) at[axis] += side * across[axis] / 2;
    return full_space_seismogram(scenario, kRock, {"", at}).channels;
  };
  const std::vector<Channel> from = velocity(-1);
  const std::vector<Channel> to = velocity(1);
  Seismogram gradient{"", 0, 2 * scenario.output_interval, std::vector<Channel>(3)};
  for (int c = 0; c < 3; ++c) {
    const auto rate = [&](int n) { return 1.0 * to[c].samples[n] - from[c].samples[n]; };
    double sum = 0;
    for (int n = 0; n < samples; ++n) {
      if (n > 0)
        sum += (rate(2 * n - 2) + 4 * rate(2 * n - 1) + rate(2 * n)) * gradient.interval / 6;
      gradient.channels[c].samples.push_back(
          static_cast<float>(sum / std::hypot(across[0], across[1], across[2])));
    }
  }
  return gradient;
}

/// One channel, as a fibre has, that is a sum of a seismogram's with those weights.
Seismogram mixed(const Seismogram& whole, const std::vector<double>& weights) {
  Seismogram sum{"", whole.start, whole.interval, {{"e", std::vector<float>(whole.samples())}}};
  for (std::size_t c = 0; c < weights.size(); ++c) {
    for (std::size_t n = 0; n < whole.samples(); ++n)
      sum.channels[0].samples[n] += static_cast<float>(weights[c] * whole.channels[c].samples[n]);
  }
  return sum;
}

std::vector<Seismogram> record(Scenario scenario, const std::vector<Receiver>& receivers) {
  scenario.receivers = receivers;
  scenario.output.quantity = receivers[0].gauge ? Quantity::fibre_strain : Quantity::strain;
  return simulate(scenario);
}

TEST(Strain, AgreesWithTheClosedForm) {
  Scenario scenario =
      layered_scenario({25, 25, 25}, 100, {{0, kRock}}, {.free_surface = false}, 2.8);
  scenario.output_interval = 0.04;
  scenario.set_duration(2.8);
  scenario.sources = {quake_at({530, 570, 610}, 0.1852)};  // 10 points per shortest wave
  const Vec3 at{1950, 1720, 1540};

  const Seismogram found = record(scenario, {{"", at}})[0];
  const std::array gradient{exact_gradient(scenario, at, {10, 0, 0}),
                            exact_gradient(scenario, at, {0, 10, 0}),
                            exact_gradient(scenario, at, {0, 0, 10})};
  Seismogram exact = found;
  for (Channel& channel : exact.channels) {
    const int a = channel.name[1] - 'x';
    const int b = channel.name[2] - 'x';
    for (std::size_t n = 0; n < found.samples(); ++n)
      channel.samples[n] =
          (gradient[a].channels[b].samples[n] + gradient[b].channels[a].samples[n]) / 2;
  }
  EXPECT_LE(misfit(found, exact), 0.003);

  const std::vector<Receiver> fibres{{"", at, Gauge{10, kAslant}}, {"", at, Gauge{900, kAslant}}};
  const std::vector<Seismogram> stretched = record(scenario, fibres);
  for (std::size_t n = 0; n < fibres.size(); ++n) {
    const double length = fibres[n].gauge->length;
    const Vec3 gauge{length * kAslant[0], length * kAslant[1], length * kAslant[2]};
    EXPECT_LE(misfit(stretched[n],
                     mixed(exact_gradient(scenario, at, gauge), {kAslant.begin(), kAslant.end()})),
              0.003)
        << length;
  }
  EXPECT_GE(misfit(stretched[1], stretched[0]), 0.1);
}

/// A fibre's misfit from how the displacements at those two points move them apart.
double misfit_of_fibre(Scenario scenario, const Receiver& fibre, const Vec3& from, const Vec3& to) {
  scenario.receivers = {{"", from}, {"", to}};
  scenario.output.quantity = Quantity::displacement;
  std::vector<Seismogram> ends = simulate(scenario);
  ends[0].channels.insert(ends[0].channels.end(), ends[1].channels.begin(), ends[1].channels.end());
  const double length = std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
  std::vector<double> weights(6);
  for (int c = 0; c < 6; ++c)
    weights[c] = (c < 3 ? -1 : 1) * (to[c % 3] - from[c % 3]) / length / length;
  return misfit(record(scenario, {fibre})[0], mixed(ends[0], weights));
}

TEST(Strain, LeavesTheSurfaceFreeOfTraction) {
  Scenario scenario = layered_scenario({22, 18, 14}, 100, {{0, kRock}}, {.absorbing_cells = 8}, 3);
  scenario.sources = {quake_at({530, 470, 720}, 0.25)};
  const Seismogram strain = record(scenario, {{"", {1430, 960, 0}}})[0];
  const double share = kRock.lambda() / kRock.p_modulus();
  EXPECT_LE(misfit(mixed(strain, {0, 0, 1}), mixed(strain, {-share, -share})), 1e-4);
  EXPECT_LE(misfit(mixed(strain, {1, 0, 0, 0, 1, 1}), mixed(strain, {1})), 0.01);
}

TEST(Strain, OfAFibreAcrossAJumpEndsAtTheSurface) {
  const Material hard{.vp = 5500, .vs = 3200, .density = 2700};
  Scenario scenario =
      layered_scenario({22, 18, 14}, 100, {{0, kRock}, {515, hard}}, {.absorbing_cells = 8}, 3);
  scenario.sources = {quake_at({530, 470, 720}, 0.25)};
  EXPECT_LE(misfit_of_fibre(scenario, {"", {1430, 960, 300}, Gauge{1200, {0, 0, 1}}},
                            {1430, 960, 0}, {1430, 960, 900}),
            0.01);
}

TEST(Strain, OfAFibreFollowsASlope) {
  Scenario scenario = layered_scenario({22, 18, 14}, 100, {{0, kRock}}, {.absorbing_cells = 6}, 3);
  set_terrain(
      scenario, [](const Vec2& at) { return 150 - 0.3 * at[0]; }, /*has_water=*/false);
  scenario.sources = {quake_at({530, 770, 820}, 0.25)};
  fit_zones(scenario, 3);
  const auto on_ground = [&](double x) {
    return Vec3{x, 860, scenario.domain.ground_at({x, 860, 0})};
  };
  const Gauge laid{500 * std::hypot(1, 0.3), {1, 0, 0}, /*follows_ground=*/true};
  EXPECT_LE(
      misfit_of_fibre(scenario, {"", on_ground(1430), laid}, on_ground(1180), on_ground(1680)),
      0.01);
  EXPECT_LE(misfit_of_fibre(scenario, {"", {1330, 960, 340}, Gauge{200, kAslant}},
                            {1294, 1008, 260}, {1366, 912, 420}),
            0.005);
}

}  // namespace
}  // namespace starquake::test
