#pragma once

#include <string>
#include <vector>

namespace starquake {

struct Channel {
  std::string name;
  std::vector<float> samples;
};

/// Evenly sampled channels of one receiver.
struct Seismogram {
  std::string name;
  double start = 0;     // s
  double interval = 0;  // s
  std::vector<Channel> channels;
  std::vector<float> spectrum;  // RotD50 at the case's periods, in m/s^2

  [[nodiscard]] std::size_t samples() const { return channels.front().samples.size(); }
  [[nodiscard]] double time(std::size_t sample) const {
    return start + static_cast<double>(sample) * interval;
  }
};

/// The L2 norm of the difference over that of the reference, over all the reference's channels
/// and times; infinite if only the reference is zero. `trial` is interpolated to those times.
/// Throws InputError if it lacks a channel or does not cover the times.
double misfit(const Seismogram& trial, const Seismogram& reference);

}  // namespace starquake
