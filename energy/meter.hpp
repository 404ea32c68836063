#pragma once

#include <functional>
#include <string>
#include <vector>

#include "energy/energy.hpp"

namespace starquake {

struct Meter : MeterInfo {
  /// Watts if it is sampled, and otherwise joules since some time. Throws std::runtime_error.
  std::function<double()> read;
  double period = 0;       // the seconds that a reading may lag, or averages over
  double wrap_joules = 0;  // where the total starts again from 0; 0 for never
};

/// Meters of which none includes another.
struct Meters {
  std::vector<Meter> found;
  std::vector<std::string> hints;  // sentences on those that exist but cannot be read
};

}  // namespace starquake
