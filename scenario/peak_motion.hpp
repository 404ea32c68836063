#pragma once

#include <vector>

namespace starquake {

/// The peak lengths of the horizontal motion at the top nodes of the domain, as [x][y].
struct PeakMotion {
  std::vector<float> velocity;
  std::vector<float> acceleration;
  std::vector<float> displacement;
  std::vector<float> spectra;  // RotD50 in m/s^2, as [period][x][y]
};

}  // namespace starquake
