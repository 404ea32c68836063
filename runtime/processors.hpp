#pragma once

#include <sched.h>

#include <string>
#include <vector>

namespace starquake {

/// Numbers what can own a block: first each GPU, with all its streams, and then each CPU worker.
class Processors {
 public:
  /// Those of the running StarPU.
  Processors();

  [[nodiscard]] int count() const { return static_cast<int>(first_worker_.size()); }
  [[nodiscard]] int gpus() const { return gpus_; }
  [[nodiscard]] int cpus() const { return count() - gpus_; }
  [[nodiscard]] bool is_gpu(int processor) const { return processor < gpus_; }
  [[nodiscard]] int of_worker(int worker) const { return of_worker_[worker]; }
  [[nodiscard]] int worker(int processor) const { return first_worker_[processor]; }
  [[nodiscard]] unsigned memory_node(int processor) const;
  /// The NUMA node of the processor's core, by the system's number.
  [[nodiscard]] int numa_node(int processor) const;
  /// "cuda0", "cpu3"
  [[nodiscard]] std::string name(int processor) const;

 private:
  int gpus_ = 0;
  std::vector<int> first_worker_;
  std::vector<int> of_worker_;
};

/// While it lives, the thread that made it keeps off the cores to which GPUs' workers are bound.
/// Where every core is taken, submitting tasks on such a core would halve the GPU's pace.
class AwayFromGpus {
 public:
  explicit AwayFromGpus(const Processors& processors);
  AwayFromGpus(const AwayFromGpus&) = delete;
  AwayFromGpus& operator=(const AwayFromGpus&) = delete;
  ~AwayFromGpus() { sched_setaffinity(0, sizeof before_, &before_); }

 private:
  cpu_set_t before_{};
};

}  // namespace starquake
