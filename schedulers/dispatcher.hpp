#pragma once

#include <cstddef>
#include <deque>
#include <vector>

namespace starquake {

/// Decides which device takes the next shot. It is told the time, and does nothing else.
///
/// A device's shots share it equally. Its rate starts as planned, and then follows its shots.
class Dispatcher {
 public:
  struct Device {
    double rate = 0;  // of work per second
    int slots = 1;    // the shots that it has memory for at once
  };
  struct Job {
    std::size_t shot = 0;
    double work = 0;
  };
  struct Order {
    std::size_t shot = 0;
    std::size_t device = 0;
  };

  Dispatcher(const std::vector<Device>& devices, const std::vector<Job>& jobs);

  /// The next shots in order, each for the free device that would finish it first. A shot waits if
  /// faster devices would be through all that are left before that one had finished it.
  std::vector<Order> deal(double now);
  /// Frees the slot. A shot that has not run to its end says nothing of the rate.
  void finish(const Order& order, double now, bool is_whole);

  [[nodiscard]] bool has_shots_left() const { return !waiting_.empty(); }

 private:
  struct Running {
    Job job;
    double seconds = 0;  // its share of the device's time so far
  };
  struct State : Device {
    std::vector<Running> running;
    double since = 0;

    void advance(double now);
    [[nodiscard]] double backlog() const;
    /// From now until it would have finished that much more work.
    [[nodiscard]] double seconds_with(double work) const { return (backlog() + work) / rate; }
  };

  [[nodiscard]] bool is_worth_waiting(const State& device) const;

  std::vector<State> devices_;
  std::deque<Job> waiting_;
  double work_left_ = 0;
};

}  // namespace starquake
