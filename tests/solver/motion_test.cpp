// What is recorded of the ground: quantities, maps and snapshots, each against the others.

#include <cmath>

#include "tests/helpers/lab.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

/// Its receivers lie on the nodes (14, 9, 0) and (14, 9, 5).
Scenario smooth_earthquake() {
  Scenario scenario = layered_scenario({22, 18, 14}, 100, {{0, kRock}}, {.absorbing_cells = 8}, 3);
  scenario.sources = {{.position = {530, 470, 720},
                       .moment = double_couple(30, 60, 100, 1e15),
                       .time_function = TimeFunction::gaussian(0.25, 1.25)}};
  scenario.receivers = {{"top", {1400, 900, 0}}, {"deep", {1400, 900, 500}}};
  scenario.output.peak_motion = true;
  return scenario;
}

double horizontal_peak(const Seismogram& seismogram) {
  double peak = 0;
  for (std::size_t n = 0; n < seismogram.samples(); ++n) {
    peak = std::max<double>(
        peak, std::hypot(seismogram.channels[0].samples[n], seismogram.channels[1].samples[n]));
  }
  return peak;
}

TEST(Motion, PeakMapsAgreeWithSeismogramsOfEachQuantity) {
  Scenario scenario = smooth_earthquake();
  Lab lab(1, 0);
  for (const auto& [quantity, map] : {std::pair{Quantity::velocity, &PeakMotion::velocity},
                                      {Quantity::acceleration, &PeakMotion::acceleration},
                                      {Quantity::displacement, &PeakMotion::displacement}}) {
    scenario.output.quantity = quantity;
    const auto simulation = lab.run(scenario);
    EXPECT_NEAR((simulation->peak_motion().*map).at(14 * 18 + 9) /
                    horizontal_peak(simulation->seismograms()[0]),
                1, 3e-3)
        << names_of(quantity).name;
  }
}

TEST(Motion, MapsOfSpectraAgreeWithThoseAtReceivers) {
  Scenario scenario = smooth_earthquake();
  scenario.set_duration(4.5);
  scenario.output.periods = {0.01, 0.1, 0.6, 1.5, 20};
  for (int n = 0; n < 12; ++n) scenario.receivers.push_back({"", {100.0 * n, 1700 - 100.0 * n, 0}});
  Lab lab(1, 0);
  const auto simulation = lab.run(scenario);
  const std::vector<Seismogram> seismograms = simulation->seismograms();
  const std::vector<float> maps = simulation->peak_motion().spectra;
  for (int period = 0; period < 5; ++period) {
    for (int n = 0; n < 12; ++n) {
      EXPECT_NEAR(maps.at((period * 22 + n) * 18 + 17 - n) / seismograms[2 + n].spectrum.at(period),
                  1, 0.01)
          << period << " " << n;
    }
  }
}

TEST(Motion, EachQuantityIsTheDerivativeOfTheOneBefore) {
  Scenario scenario = smooth_earthquake();
  Lab lab(1, 0);
  const auto record = [&](Quantity quantity) {
    scenario.output.quantity = quantity;
    return lab.run(scenario)->seismograms()[0];
  };
  for (const auto& [whole, part] : {std::pair{Quantity::displacement, Quantity::velocity},
                                    {Quantity::velocity, Quantity::acceleration}}) {
    const Seismogram integral = record(whole);
    const Seismogram expected = record(part);
    Seismogram derivative = expected;
    for (int c = 0; c < 3; ++c) {
      const std::vector<float>& u = integral.channels[c].samples;
      for (std::size_t n = 1; n + 1 < u.size(); ++n)
        derivative.channels[c].samples[n] =
            static_cast<float>((u[n + 1] - u[n - 1]) / (2 * integral.interval));
    }
    EXPECT_LE(misfit(derivative, expected), 3e-3) << names_of(part).name;
  }
}

TEST(Motion, SnapshotsAgreeWithSeismogramsAtTheirTimes) {
  Scenario scenario = smooth_earthquake();
  scenario.output_interval = scenario.time_step / 2;
  scenario.set_duration(3);
  add_snapshots(scenario, 10.3);
  const Scratch scratch;
  SnapshotFile file(scratch / "a.nc", scenario);
  Lab lab(2, 0);
  const auto simulation = lab.start(scenario, {{22, 17}, false, 3}, &file);
  simulation->advance(scenario.steps);

  const NetcdfFile written(scratch / "a.nc");
  for (const Seismogram& seismogram : simulation->seismograms()) {
    const int level = seismogram.name == "top" ? 0 : 5;
    for (int frame = 0; frame < scenario.output.snapshots.frames; ++frame) {
      double time = 0;
      written.read(written.variable("time"), {static_cast<std::size_t>(frame)}, {1}, &time);
      EXPECT_NEAR(time, frame * scenario.output.snapshots.interval, 0.51 * scenario.time_step);
      for (int c = 0; c < 3; ++c) {
        const float value = read_snapshot_level(written, scenario, frame, 0, c, level)[14 * 18 + 9];
        EXPECT_NEAR(value,
                    seismogram.channels[c].samples.at(std::lround(time / seismogram.interval)),
                    0.01 * horizontal_peak(seismogram));
        EXPECT_EQ(read_snapshot_level(written, scenario, frame, 2, c, level)[14], value)
            << "the plane at y = 900 m";
      }
    }
  }
}

/// Crowded sources are summed before they are injected, and the six of one part are too few.
TEST(Motion, AFaultMovesTheGroundAsItsPartsTogether) {
  Scenario whole = smooth_earthquake();
  whole.set_duration(2);
  whole.sources.clear();
  Lab lab(1, 0);
  std::optional<Seismogram> sum;
  for (int along = 0; along < 12; ++along) {
    Scenario part = whole;
    part.sources.clear();
    for (int down = 0; down < 6; ++down) {
      part.sources.push_back(
          {.position = {500.0 + 31 * along, 470.0 + 17 * along, 40.0 + 53 * down},
           .moment = double_couple(30, 90, 100 + 5 * down, 1e14),
           .time_function = TimeFunction::triangle(0.4 + 0.08 * down, 0.03 * along)});
    }
    whole.sources.insert(whole.sources.end(), part.sources.begin(), part.sources.end());
    const Seismogram share = lab.run(part)->seismograms()[0];
    if (!sum) {
      sum = share;
      continue;
    }
    for (int c = 0; c < 3; ++c) {
      for (std::size_t n = 0; n < share.samples(); ++n)
        sum->channels[c].samples[n] += share.channels[c].samples[n];
    }
  }
  EXPECT_LE(misfit(lab.run(whole)->seismograms()[0], sum.value()), 1e-4);
}

TEST(Motion, ASourceBeforeZeroOnlyShiftsTheTimes) {
  Scenario scenario = smooth_earthquake();
  Lab lab(1, 0);
  Seismogram expected = lab.run(scenario)->seismograms()[0];
  Source& source = scenario.sources[0];
  source.time_function = source.time_function.delayed(-1.2345);
  source.may_precede_zero = true;
  expected.start -= 1.2345;
  scenario.output_interval = 0.04;
  scenario.set_duration(2.4);
  EXPECT_LE(misfit(lab.run(scenario)->seismograms()[0], expected), 1e-3);
}

}  // namespace
}  // namespace starquake::test
