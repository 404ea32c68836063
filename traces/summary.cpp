#include "traces/summary.hpp"

#include <array>
#include <optional>
#include <set>
#include <utility>

namespace starquake {
namespace {

/// The time that any of some intervals covers.
class Cover {
 public:
  explicit Cover(std::vector<Interval> intervals) {
    std::sort(intervals.begin(), intervals.end(),
              [](auto& a, auto& b) { return a.start < b.start; });
    for (const Interval& next : intervals) {
      if (!pieces_.empty() && next.start <= pieces_.back().end) {
        pieces_.back().end = std::max(pieces_.back().end, next.end);
      } else {
        before_.push_back(pieces_.empty() ? 0 : before_.back() + pieces_.back().seconds());
        pieces_.push_back(next);
      }
    }
  }

  [[nodiscard]] double within(double start, double end) const {
    return start < end ? up_to(end) - up_to(start) : 0;
  }

 private:
  [[nodiscard]] double up_to(double time) const {
    const auto begun = std::partition_point(pieces_.begin(), pieces_.end(),
                                            [&](auto& piece) { return piece.start < time; }) -
                       pieces_.begin();
    if (begun == 0) return 0;
    const Interval& last = pieces_[begun - 1];
    return before_[begun - 1] + std::min(time, last.end) - last.start;
  }

  std::vector<Interval> pieces_;
  std::vector<double> before_;  // the seconds of the earlier pieces
};

/// When the last of the tasks that each depends on ended.
std::vector<double> ready_times(const Timeline& timeline) {
  std::vector<double> ready(timeline.tasks.size());
  std::vector<double> done;  // by node
  for (const Timeline::Node& node : timeline.graph) {
    double latest = 0;
    for (const int input : node.inputs) latest = std::max(latest, done[input]);
    if (node.task != Timeline::Node::kJoin) ready[node.task] = latest;
    done.push_back(node.task == Timeline::Node::kJoin ? latest : timeline.tasks[node.task].end);
  }
  return ready;
}

/// The copies that may hold up a worker.
Cover traffic_of(const Timeline& timeline, const TraceSummary::Worker& worker) {
  const std::string rank = worker.name.substr(std::min(worker.name.find('@'), worker.name.size()));
  const std::array memories{worker.is_gpu() ? worker.name : "host" + rank, "disk" + rank};
  std::vector<Interval> copies;
  for (const Timeline::Link& link : timeline.links) {
    const bool brings_faces = link.to == "host" + rank && link.from.starts_with("host");
    if (brings_faces ||
        std::ranges::count(memories, link.from) + std::ranges::count(memories, link.to) > 0) {
      copies.insert(copies.end(), link.copies.begin(), link.copies.end());
    }
  }
  return Cover(std::move(copies));
}

void account_for(TraceSummary::Worker& worker, const Timeline& timeline, const Cover& traffic,
                 const std::vector<double>& ready) {
  std::vector<Timeline::Span> spans;
  for (std::size_t stream = 0; stream < timeline.spans.size(); ++stream) {
    if (timeline.key.workers[stream] != worker.name) continue;
    spans.insert(spans.end(), timeline.spans[stream].begin(), timeline.spans[stream].end());
  }
  std::sort(spans.begin(), spans.end(), [](auto& a, auto& b) { return a.start < b.start; });
  worker.tasks = std::ssize(spans);

  double free_from = 0;
  for (const Timeline::Span& span : spans) {
    if (free_from < span.start) {
      // Out of core, a task is submitted only when its window's data has come.
      const auto in_gap = [&](double time) { return std::clamp(time, free_from, span.start); };
      const double submitted = in_gap(timeline.tasks[span.task].submitted);
      const double staging = traffic.within(free_from, submitted);
      worker.waiting +=
          staging + traffic.within(std::max(submitted, in_gap(ready[span.task])), span.start);
      worker.unsubmitted += submitted - free_from - staging;
    }
    worker.computing += std::max(0.0, span.end - std::max(free_from, span.start));
    free_from = std::max(free_from, span.end);
  }
  for (double* seconds : {&worker.computing, &worker.waiting, &worker.unsubmitted}) {
    *seconds /= timeline.seconds;
  }
}

std::vector<TraceSummary::Worker> workers_of(const Timeline& timeline) {
  const std::vector<double> ready = ready_times(timeline);
  std::optional<Cover> on_host;  // of the rank whose cores come now
  std::vector<TraceSummary::Worker> workers;
  std::set<std::string> seen;
  for (const std::string& name : timeline.key.workers) {
    if (!seen.insert(name).second) continue;
    TraceSummary::Worker& worker = workers.emplace_back(TraceSummary::Worker{name});
    if (worker.is_gpu()) {
      account_for(worker, timeline, traffic_of(timeline, worker), ready);
      continue;
    }
    if (!on_host || name.starts_with("cpu0")) on_host = traffic_of(timeline, worker);
    account_for(worker, timeline, *on_host, ready);
  }
  return workers;
}

TraceSummary::Path critical_path(const Timeline& timeline) {
  const std::vector<Timeline::Node>& graph = timeline.graph;
  std::vector<double> longest;  // that ends in each node
  const auto longest_of = [&](const std::vector<int>& nodes) {
    return *std::max_element(nodes.begin(), nodes.end(),
                             [&](int a, int b) { return longest[a] < longest[b]; });
  };
  for (const Timeline::Node& node : graph) {
    const double own = node.task == Timeline::Node::kJoin ? 0 : timeline.tasks[node.task].seconds();
    longest.push_back(own + (node.inputs.empty() ? 0 : longest[longest_of(node.inputs)]));
  }

  const auto last = std::max_element(longest.begin(), longest.end());
  TraceSummary::Path path{.seconds = *last};
  for (const Timeline::Node* node = &graph[last - longest.begin()];;
       node = &graph[longest_of(node->inputs)]) {
    if (node->task != Timeline::Node::kJoin) {
      const Timeline::Task& task = timeline.tasks[node->task];
      path.tasks.push_back(node->task);
      if (!timeline.is_gpu(task.worker)) path.cpu_seconds += task.seconds();
    }
    if (node->inputs.empty()) break;
  }
  std::reverse(path.tasks.begin(), path.tasks.end());
  return path;
}

}  // namespace

TraceSummary summarize(const Timeline& timeline) {
  TraceSummary summary{.seconds = timeline.seconds,
                       .flush_seconds = timeline.flush_seconds,
                       .workers = workers_of(timeline),
                       .critical_path = critical_path(timeline)};
  for (const Timeline::Task& task : timeline.tasks) {
    TraceSummary::Codelet& codelet = summary.codelets[timeline.codelets[task.codelet]];
    TraceSummary::Work& work = timeline.is_gpu(task.worker) ? codelet.cuda : codelet.cpu;
    ++work.tasks;
    work.seconds += task.seconds();
  }
  for (const Timeline::Link& link : timeline.links) {
    TraceSummary::Link sum{link.from, link.to, std::ssize(link.copies)};
    for (const Timeline::Copy& copy : link.copies) {
      sum.bytes += copy.bytes;
      sum.busy += copy.seconds() / timeline.seconds;
    }
    summary.links.push_back(sum);
  }
  return summary;
}

}  // namespace starquake
