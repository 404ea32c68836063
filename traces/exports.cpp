#include "traces/exports.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/system/files.hpp"

// Every name here is the program's own, so none needs escaping.

namespace starquake {

void write_dot(const Timeline& timeline, const std::filesystem::path& path) {
  FileWriter file(path);
  file.write("digraph tasks {\nrankdir=LR\nnode [shape=box style=filled]\n");
  for (std::size_t id = 0; id < timeline.graph.size(); ++id) {
    const Timeline::Node& node = timeline.graph[id];
    if (node.task == Timeline::Node::kJoin) {
      file.write(fmt::format("{} [shape=point]\n", id));
    } else {
      const Timeline::Task& task = timeline.tasks[node.task];
      file.write(fmt::format("{} [label=\"{}\\nblock {}, step {}\\n{}\" fillcolor={}]\n", id,
                             timeline.codelets[task.codelet], task.block, task.step,
                             timeline.key.workers[task.worker],
                             timeline.is_gpu(task.worker) ? "palegreen" : "lightblue"));
    }
    for (const int input : node.inputs) file.write(fmt::format("{} -> {}\n", input, id));
  }
  file.write("}\n");
  file.close();
}

void write_trace_events(const Timeline& timeline, const std::filesystem::path& path) {
  FileWriter file(path);
  int track = 0;
  const auto begin_track = [&](const std::string& name) {
    file.write(fmt::format(
        R"(,{2}{{"ph":"M","pid":1,"tid":{0},"name":"thread_name","args":{{"name":"{1}"}}}})",
        ++track, name, '\n'));
  };
  const auto add = [&](const Interval& when, const char* category, const std::string& name,
                       const std::string& details) {
    // In whole nanoseconds, so that an event that ends where the next begins does not overlap it.
    const double start = std::round(1e9 * when.start);
    file.write(fmt::format(
        R"(,{}{{"ph":"X","pid":1,"tid":{},"cat":"{}","name":"{}","ts":{:.3f},"dur":{:.3f},"args":{{{}}}}})",
        '\n', track, category, name, start / 1e3, (std::round(1e9 * when.end) - start) / 1e3,
        details));
  };

  file.write(R"({"displayTimeUnit":"ns","traceEvents":[)"
             R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"starquake"}})");
  for (int worker = 0; worker < std::ssize(timeline.spans); ++worker) {
    begin_track(timeline.name_of(worker));
    for (const Timeline::Span& span : timeline.spans[worker]) {
      const Timeline::Task& task = timeline.tasks[span.task];
      add(span, "task", timeline.codelets[task.codelet],
          fmt::format(R"("block":{},"step":{})", task.block, task.step));
    }
  }
  for (const Timeline::Link& link : timeline.links) {
    begin_track(link.name());
    for (const Timeline::Copy& copy : link.copies) {
      add(copy, "transfer", timeline.data_names[copy.data],
          fmt::format(R"("bytes":{:.0f})", copy.bytes));
    }
  }
  file.write("\n]}\n");
  file.close();
}

}  // namespace starquake
