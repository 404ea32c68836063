#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "scenario/seismogram.hpp"
#include "store/results/results.hpp"
#include "support/numerics/hash.hpp"

namespace starquake {

/// What became of a shot.
struct ShotOutcome {
  enum class State : std::uint8_t { waiting, done, done_earlier, failed };
  State state = State::waiting;
  std::string device;
  double seconds = 0;          // from its preparation to its last step, beside the device's others
  std::uint64_t checksum = 0;  // of its seismograms
  std::string error;
  bool is_of_older_scheme = false;  // that of release 0.1

  [[nodiscard]] bool is_done() const {
    return state == State::done || state == State::done_earlier;
  }
  void serialize(auto& archive) {
    archive(state, device, seconds, checksum, error, is_of_older_scheme);
  }
};

/// A GPU or a group of cores in a survey.
struct SurveyDevice {
  std::string name;
  int slots = 1;
  double planned_rate = 0;  // updates per second
  int shots = 0;            // that it has finished

  void serialize(auto& archive) { archive(name, slots, planned_rate, shots); }
};

struct SurveyResults {
  std::vector<ShotOutcome> shots;
  std::vector<SurveyDevice> devices;
  int ranks = 1;
  int nodes = 1;
  int cpus = 0;
  int gpus = 0;
  double seconds = 0;  // of the whole command, set-up included
  double updates = 0;  // of the shots that it has done
  Energy energy;
  std::optional<TraceKey> trace_key;  // if it was traced
  /// By shot. If they go to a folder, only one of those that the first rank has done is here.
  std::map<std::size_t, Results> kept;

  [[nodiscard]] std::int64_t count(ShotOutcome::State state) const {
    return std::count_if(shots.begin(), shots.end(),
                         [&](const ShotOutcome& shot) { return shot.state == state; });
  }
  /// Of all the seismograms.
  [[nodiscard]] std::uint64_t checksum() const {
    std::uint64_t hash = 0;
    for (const ShotOutcome& shot : shots) hash = hash_of(hash, shot.checksum);
    return hash;
  }
};

}  // namespace starquake
