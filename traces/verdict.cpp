#include <fmt/format.h>

#include "support/text/sizes.hpp"
#include "traces/summary.hpp"

namespace starquake {
namespace {

using Worker = TraceSummary::Worker;

/// A worker that computes this share of the time has little more to give.
constexpr double kFull = 0.85;
/// A critical path of this share leaves little to a scheduler.
constexpr double kLongPath = 0.7;

/// The mean of the GPUs, or of the cores.
Worker typical_worker(const TraceSummary& summary, bool on_gpus) {
  std::vector<Worker> workers = summary.workers;
  std::erase_if(workers, [&](const Worker& worker) { return worker.is_gpu() != on_gpus; });
  Worker mean{fmt::format("the {}{}", on_gpus ? "GPU" : "core", workers.size() > 1 ? "s" : "")};
  for (const Worker& worker : workers) {
    for (const auto share : {&Worker::computing, &Worker::waiting, &Worker::unsubmitted}) {
      mean.*share += worker.*share / static_cast<double>(workers.size());
    }
  }
  return mean;
}

}  // namespace

Verdict judge(const TraceSummary& summary) {
  // Beside a GPU that runs tasks, cores add little.
  const bool on_gpus =
      std::any_of(summary.workers.begin(), summary.workers.end(),
                  [](auto& worker) { return worker.is_gpu() && worker.tasks > 0; });
  const Worker mean = typical_worker(summary, on_gpus);
  const std::string computed =
      fmt::format("{} computed {} of the time", mean.name, format_share(mean.computing));
  if (mean.computing >= kFull) {
    return {"computing", fmt::format("Computing limited this run: {}, so only faster tasks or more "
                                     "devices would shorten it much.",
                                     computed)};
  }

  const TraceSummary::Path& path = summary.critical_path;
  const std::string path_share = format_share(path.seconds / summary.seconds);
  if (on_gpus && path.cpu_seconds > (1 - mean.computing) / 2 * summary.seconds) {
    return {
        "dependencies",
        fmt::format("Tasks on the cores limited this run: those on the critical path took {} of "
                    "it, and {}. Try --cpus 0, or a scheduler that knows each device's speed.",
                    format_share(path.cpu_seconds / summary.seconds), computed)};
  }
  if (mean.waiting > mean.idle()) {
    const TraceSummary::Link& link =
        *std::max_element(summary.links.begin(), summary.links.end(),
                          [](auto& a, auto& b) { return a.busy < b.busy; });
    const bool is_network = link.from.starts_with("host") && link.to.starts_with("host");
    return {"transfers",
            fmt::format("Transfers limited this run: {} waited for data {} of the time, and the "
                        "busiest link, {} to {}, moved {}. {}",
                        mean.name, format_share(mean.waiting), link.from, link.to,
                        format_bytes(link.bytes),
                        is_network ? "Try fewer ranks, or a smaller --block-size so that more is "
                                     "computed while faces travel."
                                   : "Out of core, try more memory or a deeper --wavefront; in "
                                     "core, the resident scheduler.")};
  }
  if (path.seconds >= kLongPath * summary.seconds && summary.workers.size() > 1) {
    return {"dependencies",
            fmt::format("Dependencies limited this run: one chain of tasks took {} of it, and {}. "
                        "A smaller --block-size lets more run at once.",
                        path_share, computed)};
  }
  const Worker& busiest =
      *std::max_element(summary.workers.begin(), summary.workers.end(),
                        [](auto& a, auto& b) { return a.computing < b.computing; });
  if (busiest.computing >= kFull) {
    return {"imbalance",
            fmt::format("Uneven shares limited this run: {}, but {} {}. Try a smaller --block-size "
                        "or another scheduler.",
                        computed, busiest.name, format_share(busiest.computing))};
  }
  const TraceSummary::Work all = summary.work();
  const std::string task = format_seconds(all.seconds / static_cast<double>(all.tasks));
  if (mean.unsubmitted > mean.idle() / 2) {
    return {"submission",
            fmt::format("Submitting tasks limited this run: {} spent {} of the time idle before "
                        "the next task was submitted, and a task took {} on average. Try a larger "
                        "--block-size, or leave a core free.",
                        mean.name, format_share(mean.unsubmitted), task)};
  }
  return {"overhead",
          fmt::format("The gaps between tasks limited this run: {}, with a critical path of {} and "
                      "tasks of {} on average. Try a larger --block-size or another scheduler.",
                      computed, path_share, task)};
}

}  // namespace starquake
