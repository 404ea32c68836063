#include "tests/helpers/wave_energy.hpp"

#include <cmath>

#include "codelets/equations/elastic/fields.hpp"
#include "codelets/equations/elastic/solid.hpp"
#include "codelets/equations/elastic/terrain/shallows.hpp"
#include "codelets/equations/elastic/vertical.hpp"
#include "scenario/medium/sea.hpp"

namespace starquake::test {
namespace {

/// Of each component at each point of a zone. Ghosts have none.
std::vector<double> masses_of(const Scenario& scenario, const Grid& grid) {
  const NodeBox box{{}, grid.size};
  const std::vector<SolidCell> cells =
      grid.is_water ? std::vector<SolidCell>() : Solid(scenario, grid.zone).cells(box);
  const auto shapes = grid.has_shapes ? std::make_unique<Shapes>(scenario, grid) : nullptr;
  const auto shallows = grid.is_water ? std::make_unique<Shallows>(grid) : nullptr;
  std::vector<double> masses;
  const std::unique_ptr<Equation> equation = make_equation(scenario, false, grid.zone);
  std::array<ColumnShape, 3> shape{};  // of the cell that has each component's place
  box.for_each([&](int i, int j, int k) {
    if (shapes && k == 0)
      shape = {equation->shape_at(i + 1, j), equation->shape_at(i, j + 1),
               equation->shape_at(i, j)};
    for (int c = 0; c < 3; ++c) {
      const double volume = std::pow(grid.spacing, 3) * level_weight(grid, c == 2, k) *
                            (shapes ? shape[c].at[(c + 1) % 3].thickness : 1);
      const double density =
          !shallows ? cells[box.place(i, j, k)].density[c]
                    : kSeaWater.density *
                          (c == 2 ? shallows->column(shapes->span(2 * i, 2 * j)).stretch : 1);
      masses.push_back(is_ghost(grid, c == 2, k) ? 0 : density * volume);
    }
  });
  return masses;
}

/// Those of a zone as the last step left them, in the order of the masses.
std::vector<double> velocities_of(const Simulation& simulation, const Grid& grid) {
  const NodeBox box{{}, grid.size};
  std::vector<double> all(3 * box.size());
  const auto take = [&](Field field, int i, int j, std::span<const float> column) {
    const int c = component_of(field);
    if (field != kVelocities[c + 3 * (simulation.steps_done() % 2)]) return;
    for (int k = 0; k < std::ssize(column); ++k) all[3 * box.place(i, j, k) + c] = column[k];
  };
  simulation.visit_columns(take, grid.zone);
  return all;
}

}  // namespace

double energy_after(int steps, Simulation& simulation, const Scenario& scenario) {
  std::vector<std::array<std::vector<double>, 3>> zones(scenario.zoning.count());
  for (int time = 0; time < 3; ++time) {
    simulation.advance(time == 0 ? steps : 1);
    for (int zone = 0; zone < std::ssize(zones); ++zone)
      zones[zone][time] = velocities_of(simulation, Grid(scenario, zone));
  }
  double sum = 0;
  for (int zone = 0; zone < std::ssize(zones); ++zone) {
    const std::vector<double> masses = masses_of(scenario, Grid(scenario, zone));
    const auto& [before, now, next] = zones[zone];
    for (std::size_t n = 0; n < masses.size(); ++n)
      sum += masses[n] * (now[n] * now[n] - before[n] * next[n]);
  }
  return sum;
}

void expect_constant_energy(Lab& lab, const Scenario& scenario, int steps) {
  const auto simulation = lab.start(scenario, {.wavefront = 4});
  const double first = energy_after(3, *simulation, scenario);
  ASSERT_GT(first, 0);
  for (const int more : {1, 100, steps})
    EXPECT_NEAR(energy_after(more, *simulation, scenario) / first, 1, 1e-4) << more;
}

}  // namespace starquake::test
