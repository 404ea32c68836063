#include "codelets/equations/equation.hpp"

#include "codelets/equations/acoustic/equation.hpp"
#include "codelets/equations/elastic/equation.hpp"
#include "codelets/equations/heat/equation.hpp"

namespace starquake {

void for_each_tile(const std::array<int, 3>& all, const std::array<int, 3>& size, int i,
                   const std::function<void(const NodeBox&)>& body) {
  if (i >= all[0]) return;
  const int first = i - i % size[0];
  const int planes = std::min(size[0], all[0] - first);
  int tile = 0;
  for (int j = 0; j < all[1]; j += size[1]) {
    for (int k = 0; k < all[2]; k += size[2]) {
      if (tile++ % planes != i - first) continue;
      body({{first, j, k}, {planes, std::min(size[1], all[1] - j), std::min(size[2], all[2] - k)}});
    }
  }
}

std::unique_ptr<Equation> make_equation(const Scenario& scenario) {
  switch (scenario.physics) {
    case Physics::acoustic: return std::make_unique<AcousticEquation>(scenario);
    case Physics::heat: return std::make_unique<HeatEquation>();
    case Physics::elastic: break;
  }
  return std::make_unique<ElasticEquation>(scenario);
}

}  // namespace starquake
