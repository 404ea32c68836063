#include "traces/task_records.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <unordered_map>

#include "support/error.hpp"
#include "support/system/files.hpp"
#include "support/text/text.hpp"
#include "traces/trace_files.hpp"

namespace starquake {
namespace {

struct Job {
  static constexpr int kUnseen = -1;
  static constexpr int kLeftOut = -2;

  int task = Timeline::Node::kJoin;
  int node = kUnseen;
  bool has_record = false;
  std::vector<std::int64_t> inputs;
};

using Jobs = std::unordered_map<std::int64_t, Job>;

/// Appends a job's node after those of all that it needs. Joins of nothing are left out.
void add_node(Job& wanted, Jobs& jobs, std::vector<Timeline::Node>& graph) {
  std::vector<std::pair<Job*, bool>> stack{{&wanted, false}};  // and whether its inputs are done
  while (!stack.empty()) {
    const auto [job, inputs_done] = stack.back();
    stack.pop_back();
    if (!inputs_done) {
      if (job->node != Job::kUnseen) continue;
      job->node = Job::kLeftOut;
      stack.emplace_back(job, true);
      for (const std::int64_t input : job->inputs) stack.emplace_back(&jobs[input], false);
      continue;
    }
    Timeline::Node node{job->task};
    for (const std::int64_t input : job->inputs) {
      if (const int from = jobs[input].node; from >= 0) node.inputs.push_back(from);
    }
    if (node.task == Timeline::Node::kJoin && node.inputs.empty()) continue;
    job->node = static_cast<int>(graph.size());
    graph.push_back(std::move(node));
  }
}

}  // namespace

int take_rank(std::string_view& name) {
  const std::size_t end = name.find('_');
  const std::optional<std::int64_t> rank =
      end == std::string_view::npos ? std::nullopt : parse_integer(name.substr(0, end));
  if (!rank || *rank < 0 || *rank >= kMostTracedRanks) return 0;
  name.remove_prefix(end + 1);
  return static_cast<int>(*rank);
}

std::optional<std::int64_t> job_number(std::string_view name) {
  constexpr std::int64_t kPerRank = 1'000'000'000'000;
  name = trim(name);
  const int rank = take_rank(name);
  const std::optional<std::int64_t> number = parse_integer(name);
  if (!number || *number < 0 || *number >= kPerRank) return std::nullopt;
  return rank * kPerRank + *number;
}

void read_task_records(const std::filesystem::path& file, double origin, Timeline& timeline) {
  Jobs jobs(2 * timeline.tasks.size());
  for (int task = 0; task < std::ssize(timeline.tasks); ++task) {
    jobs[timeline.tasks[task].job].task = task;
  }

  const MappedFile records(file);
  Job* job = nullptr;
  for_each_line(records.text(), [&](std::string_view line, int number) {
    const auto checked = [&](const auto& value) {
      if (value) return *value;
      throw InputError({file.string(), number}, fmt::format("cannot make sense of '{}'", line));
    };
    const std::string_view value = line.substr(line.find(':') + 1);
    if (line.starts_with("JobId:")) {
      job = &jobs[checked(job_number(value))];
      job->has_record = true;
    } else if (job != nullptr && line.starts_with("DependsOn:")) {
      for (const std::string_view word : split(trim(value), ' ')) {
        job->inputs.push_back(checked(job_number(word)));
      }
      std::sort(job->inputs.begin(), job->inputs.end());
      job->inputs.erase(std::unique(job->inputs.begin(), job->inputs.end()), job->inputs.end());
    } else if (job != nullptr && job->task >= 0 && line.starts_with("SubmitTime:")) {
      timeline.tasks[job->task].submitted = 1e-3 * (checked(parse_number(value)) - origin);
    }
  });

  for (const Timeline::Task& task : timeline.tasks) {
    if (!jobs[task.job].has_record) {
      throw InputError({file.string()},
                       fmt::format("it is cut short: job {} is missing", task.job));
    }
    add_node(jobs[task.job], jobs, timeline.graph);
  }
}

}  // namespace starquake
