#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "traces/timeline.hpp"

namespace starquake {

/// Where a traced run's time went. Shares are of the time loop.
struct TraceSummary {
  /// A core, or a GPU with all its streams.
  struct Worker {
    std::string name;
    std::int64_t tasks = 0;
    double computing = 0;  // with at least one task under way
    /// Data moves to or from its memory or the disk, and no other task holds up its next one.
    double waiting = 0;
    double unsubmitted = 0;  // the part of idle() before its next task was submitted

    [[nodiscard]] bool is_gpu() const { return names_a_gpu(name); }
    [[nodiscard]] double idle() const { return std::max(0.0, 1 - computing - waiting); }
  };
  struct Work {
    std::int64_t tasks = 0;
    double seconds = 0;
  };
  struct Codelet {
    Work cpu;
    Work cuda;
  };
  struct Link {
    std::string from;
    std::string to;
    std::int64_t copies = 0;
    double bytes = 0;
    double busy = 0;
  };
  /// The chain of dependent tasks whose own times add up to the most. No scheduler that places
  /// them on the same kinds of worker can end sooner.
  struct Path {
    std::vector<int> tasks;
    double seconds = 0;
    double cpu_seconds = 0;
  };

  double seconds = 0;
  double flush_seconds = 0;
  std::vector<Worker> workers;
  std::map<std::string, Codelet> codelets;
  std::vector<Link> links;
  Path critical_path;

  [[nodiscard]] Work work() const {
    Work all;
    for (const auto& [name, codelet] : codelets) {
      all.tasks += codelet.cpu.tasks + codelet.cuda.tasks;
      all.seconds += codelet.cpu.seconds + codelet.cuda.seconds;
    }
    return all;
  }
};

TraceSummary summarize(const Timeline& timeline);

/// What limited a run.
struct Verdict {
  std::string limit;  // computing, transfers, dependencies, imbalance, submission or overhead
  std::string sentence;
};

Verdict judge(const TraceSummary& summary);

}  // namespace starquake
