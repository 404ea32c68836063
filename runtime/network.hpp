#pragma once

#include <map>
#include <utility>

#include "runtime/buffer.hpp"
#include "runtime/pending.hpp"

namespace starquake {

/// StarPU-MPI, among all the ranks of the job. Transfers take their turn among the tasks on a
/// buffer, in the order of submission, and go on while others compute.
class Network {
 public:
  /// StarPU must be running. Throws RunError.
  Network();
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  // Transfers with one tag between two ranks are matched in order. Both throw RunError.
  void send(const Buffer& buffer, int to, int tag, Pending& pending);
  void receive(const Buffer& buffer, int from, int tag, Pending& pending);

  /// The bytes sent to each rank since the last call.
  std::map<int, double> take_traffic() { return std::exchange(sent_, {}); }

 private:
  std::map<int, double> sent_;
};

}  // namespace starquake
