#pragma once

// A gradient reads the forward run's frames from the last to the first. If they do not all fit, it
// cuts them into segments that do, and computes each again from a checkpoint.

namespace starquake {

struct Replay {
  int frames = 0;
  int slots = 0;        // the frames that are kept at once
  int checkpoints = 0;  // beside the start

  [[nodiscard]] int segments() const { return (frames + slots - 1) / slots; }
  /// The first segment is the short one. One beyond the last begins at the end.
  [[nodiscard]] int first_frame(int segment) const;
  /// How often each step is computed, on average.
  [[nodiscard]] double forward_runs() const;
};

/// Of so many segments after a checkpoint, those to pass before taking the next, if that many more
/// may be taken. This is Griewank's binomial rule, which recomputes least.
int segments_before_checkpoint(int segments, int checkpoints);

/// What a gradient may fill, in bytes.
struct ReplayRoom {
  double host = 0;
  double gpu = 0;
  double gpu_share = 0;  // of each frame
};

/// A pure function. Checkpoints lie on the host.
Replay plan_replay(int frames, double frame_bytes, double checkpoint_bytes, const ReplayRoom& room);

}  // namespace starquake
