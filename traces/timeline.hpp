#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "traces/trace_key.hpp"

namespace starquake {

inline bool names_a_gpu(const std::string& worker) { return worker.starts_with("cuda"); }

/// In seconds from the start of the time loop.
struct Interval {
  double start = 0;
  double end = 0;

  [[nodiscard]] double seconds() const { return end - start; }
};

/// What a traced run did, and when.
struct Timeline {
  struct Task : Interval {
    std::int64_t job = 0;  // StarPU's number
    int codelet = 0;
    int block = 0;
    int step = 0;
    int worker = 0;  // the first, of a team
    double submitted = 0;
  };
  struct Span : Interval {
    int task = 0;
  };
  /// Copies that overlap on a link are taken to follow one another.
  struct Copy : Interval {
    double bytes = 0;
    int data = 0;
  };
  struct Link {
    std::string from;
    std::string to;
    std::vector<Copy> copies;  // in order

    [[nodiscard]] std::string name() const { return from + " to " + to; }
  };
  /// A task, or a point where StarPU joins dependencies.
  struct Node {
    static constexpr int kJoin = -1;

    int task = kJoin;
    std::vector<int> inputs;  // earlier nodes
  };

  TraceKey key;
  double seconds = 0;
  double flush_seconds = 0;  // of those, while FxT wrote out its buffer
  std::vector<std::string> codelets;
  std::vector<std::string> data_names;
  std::vector<Task> tasks;
  std::vector<std::vector<Span>> spans;  // by StarPU's worker, in order
  std::vector<Link> links;
  std::vector<Node> graph;

  [[nodiscard]] bool is_gpu(int worker) const { return names_a_gpu(key.workers[worker]); }
  /// "cpu3", "cuda0", or "cuda0 stream 1" where a GPU has several
  [[nodiscard]] std::string name_of(int worker) const;
};

/// From a repaired Paje file and StarPU's task records. Throws InputError.
Timeline read_timeline(const TraceKey& names, const std::filesystem::path& paje,
                       const std::filesystem::path& task_records);

}  // namespace starquake
