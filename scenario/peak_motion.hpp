#pragma once

#include <vector>

namespace starquake {

/// The peak lengths of the horizontal motion at the top nodes of the domain, as [x][y].
struct PeakMotion {
  std::vector<float> velocity;
  std::vector<float> acceleration;
  std::vector<float> displacement;
};

}  // namespace starquake
