#pragma once

#include <stdexcept>

namespace starquake {

class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// From now on, the first SIGINT or SIGTERM only asks to stop. Another, two seconds or more later,
/// ends the process at once.
void catch_interrupts();

bool is_interrupted();

/// Throws Interrupted if one has arrived.
void stop_if_interrupted(double steps_done, int steps);

}  // namespace starquake
