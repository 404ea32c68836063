#pragma once

#include <string>
#include <vector>

namespace starquake {

/// Numbers what can own a block: first each GPU, with all its streams, and then each CPU worker.
class Seats {
 public:
  /// Those of the running StarPU.
  Seats();

  [[nodiscard]] int count() const { return static_cast<int>(first_worker_.size()); }
  [[nodiscard]] int gpus() const { return gpus_; }
  [[nodiscard]] int cpus() const { return count() - gpus_; }
  [[nodiscard]] bool is_gpu(int seat) const { return seat < gpus_; }
  [[nodiscard]] int of_worker(int worker) const { return of_worker_[worker]; }
  [[nodiscard]] int worker(int seat) const { return first_worker_[seat]; }
  [[nodiscard]] unsigned memory_node(int seat) const;
  /// The NUMA node of the seat's core, by the system's number.
  [[nodiscard]] int numa_node(int seat) const;
  /// CUDA's numbers of the GPUs.
  [[nodiscard]] std::vector<int> cuda_devices() const;
  /// "cuda0", "cpu3"
  [[nodiscard]] std::string name(int seat) const;

 private:
  int gpus_ = 0;
  std::vector<int> first_worker_;
  std::vector<int> of_worker_;
};

}  // namespace starquake
