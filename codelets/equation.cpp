#include "codelets/equation.hpp"

#include "codelets/acoustic.hpp"
#include "codelets/elastic.hpp"
#include "codelets/heat.hpp"

namespace starquake {

std::unique_ptr<Equation> make_equation(const Scenario& scenario) {
  switch (scenario.physics) {
    case Physics::acoustic: return std::make_unique<AcousticEquation>(scenario);
    case Physics::heat: return std::make_unique<HeatEquation>();
    case Physics::elastic: break;
  }
  return std::make_unique<ElasticEquation>(scenario);
}

}  // namespace starquake
