#pragma once

#include <functional>
#include <memory>
#include <random>
#include <vector>

#include "codelets/equations/registry.hpp"
#include "scenario/scenario.hpp"
#include "tests/helpers/fields.hpp"

namespace starquake::test {

inline constexpr Material kRock{.vp = 3500, .vs = 2000, .density = 2500};

/// A domain from the origin, at the default time step, with no source or receiver yet.
Scenario layered_scenario(const Point& nodes, double spacing, std::vector<Layer> layers,
                          const Boundaries& boundaries, double duration);

/// From rest, so that the wave's front passes through the smallest numbers. It is long enough for
/// several batches of readings, and for StarPU to trust its models.
Scenario small_earthquake(const Point& nodes = {27, 22, 15});

/// 20 MiB of noise, with absorbing layers, and with sources and receivers across any blocks.
Scenario wide_earthquake();

/// Seeded draws that are the same with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int between(int least, int most) {
    return least + static_cast<int>(engine_() % (most - least + 1));
  }
  double real(double least, double most) {
    return least + (most - least) * between(0, 9973) / 9973;
  }
  bool coin() { return between(0, 1) == 1; }

 private:
  std::mt19937 engine_;
};

/// A few steps on a small grid of random size and boundaries, from fields that are nowhere zero,
/// with sources and receivers anywhere in the domain.
Scenario random_scenario(Dice& dice, bool gridded, bool lossy = false);
Scenario random_scenario(Dice& dice, const Point& nodes, bool gridded, bool lossy = false);

/// The same with zones of those ratios, from 1 up, and perhaps with crowded levels. The sides are
/// closed if it says so, and otherwise perhaps.
Scenario random_zoned_scenario(Dice& dice, const std::vector<int>& ratios, bool gridded, bool lossy,
                               bool is_closed = false);
/// Seeds in a row give all kinds of those.
Scenario random_zoned_scenario(Dice& dice, unsigned seed);

/// The same for a scalar. Seeds in a row give acoustics in layers and on a grid, each with and
/// without a density, and heat.
Scenario random_scalar_scenario(Dice& dice, unsigned seed);

/// A fluid in a domain from the origin, at the default time step.
Scenario fluid_scenario(const Point& nodes, double spacing, std::shared_ptr<const Medium> medium,
                        const Boundaries& boundaries, double duration);

/// A gridded medium whose nodes take the values of a function.
std::shared_ptr<const Medium> medium_of(std::function<Material(const Vec3&)> function,
                                        const Domain& domain, bool is_sharp = false);

/// Lumps of hard and soft rock, up to that many nodes wide, with any Poisson's ratio.
std::shared_ptr<const Medium> rough_medium(Dice& dice, const Domain& domain, int lump,
                                           double softest_vs, bool lossy = false);

/// Gives a layered scenario Q, from 15 up. It keeps the number of steps.
void add_attenuation(Scenario& scenario);

/// By turns, leaves a solid's receivers as they are, gives them spectra, or has them record a
/// strain.
void vary_recording(Scenario& scenario, unsigned seed);

/// Every few steps, in the volume and in a plane across each axis.
void add_snapshots(Scenario& scenario, double steps_apart);

}  // namespace starquake::test
