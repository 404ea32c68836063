#include "codelets/equations/adjoint.hpp"

#include <gtest/gtest.h>

#include "codelets/equations/equation.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

// A plan counts them without averaging the medium, so by conditions of its own.
TEST(Adjoint, APlanCountsNoFewerReadingsThanAStrainNeeds) {
  double counted = 0;
  double needed = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const Scenario scenario = random_scenario(dice, /*gridded=*/seed % 2 == 0);
    const std::unique_ptr<Equation> equation = make_equation(scenario);
    const std::unique_ptr<Adjoint> adjoint = equation->adjoint();
    for (int trial = 0; trial < 10; ++trial) {
      StrainPart part;
      for (int axis = 0; axis < 3; ++axis)
        part.position[axis] = dice.real(scenario.domain.corner[axis], scenario.domain.end(axis));
      for (double MomentTensor::*entry : {&MomentTensor::xx, &MomentTensor::zz, &MomentTensor::xz})
        part.weights.*entry = dice.between(0, 1);
      const auto own = static_cast<double>(adjoint->changes_of(part).size());
      EXPECT_LE(own, adjoint->count_changes(part).readings) << "seed " << seed << ", " << trial;
      needed += own;
      counted += adjoint->count_changes(part).readings;
    }
  }
  EXPECT_GT(needed, 0);
  EXPECT_LT(counted, 2 * needed);
}

}  // namespace
}  // namespace starquake::test
