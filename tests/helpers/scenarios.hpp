#pragma once

#include <random>
#include <vector>

#include "scenario/scenario.hpp"
#include "tests/helpers/fields.hpp"

namespace starquake::test {

inline constexpr Material kRock{.vp = 3500, .vs = 2000, .density = 2500};

/// A domain from the origin, at the default time step, with no source or receiver yet.
Scenario layered_scenario(const Point& nodes, double spacing, std::vector<Layer> layers,
                          const Boundaries& boundaries, double duration);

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
Scenario random_scenario(Dice& dice, bool gridded);

}  // namespace starquake::test
