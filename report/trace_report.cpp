#include "report/trace_report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "report/page.hpp"
#include "report/plots.hpp"
#include "store/results/common_json.hpp"
#include "support/text/sizes.hpp"

namespace starquake {

extern const char* const kTimelineScript;

namespace {

struct Section {
  const char* title;
  Table table;
};

std::vector<Section> sections_of(const TraceSummary& summary) {
  Table workers{{"worker", "tasks", "computing", "waiting for data", "idle"}};
  for (const TraceSummary::Worker& worker : summary.workers) {
    workers.rows.push_back({worker.name, std::to_string(worker.tasks),
                            format_share(worker.computing), format_share(worker.waiting),
                            format_share(worker.idle())});
  }
  Table codelets{{"codelet", "device", "tasks", "time", "per task"}};
  for (const auto& [name, codelet] : summary.codelets) {
    for (const auto& [device, work] : {std::pair("cpu", codelet.cpu), {"cuda", codelet.cuda}}) {
      if (work.tasks == 0) continue;
      codelets.rows.push_back({name, device, std::to_string(work.tasks),
                               format_seconds(work.seconds),
                               format_seconds(work.seconds / static_cast<double>(work.tasks))});
    }
  }
  Table links{{"link", "copies", "bytes", "busy"}};
  for (const TraceSummary::Link& link : summary.links) {
    links.rows.push_back({link.from + " to " + link.to, std::to_string(link.copies),
                          format_bytes(link.bytes), format_share(link.busy)});
  }
  std::vector<Section> sections{{"Workers", workers}, {"Codelets", codelets}};
  if (!links.rows.empty()) sections.push_back({"Transfers", links});
  return sections;
}

std::string overview_of(const TraceSummary& summary) {
  const TraceSummary::Path& path = summary.critical_path;
  const TraceSummary::Work all = summary.work();
  std::string text =
      fmt::format("{} tasks in {}{}. The critical path has {} of them and takes {}, or {}.",
                  all.tasks, format_seconds(summary.seconds),
                  summary.links.empty() ? ", with no transfers" : "", path.tasks.size(),
                  format_seconds(path.seconds), format_share(path.seconds / summary.seconds));
  if (summary.flush_seconds == 0) return text;
  return text + fmt::format(
                    " FxT held up the run for {} to write out its buffer; a larger "
                    "STARPU_TRACE_BUFFER_SIZE avoids that.",
                    format_seconds(summary.flush_seconds));
}

/// Everything that timeline.js draws. A row's events are runs of five numbers: the nanoseconds
/// since the last one ended, its own, and then a task's codelet, block and step, or a copy's data,
/// bytes and 0. They are written directly, since there may be millions.
class PageData {
 public:
  explicit PageData(const Timeline& timeline) : timeline_(timeline) {}

  void begin_row(const std::string& name, const Json& worker, bool is_link) {
    rows_.push_back({{"name", name}, {"worker", worker}, {"isLink", is_link}});
    events_ += events_.empty() ? "[" : "],[";
    last_end_ = 0;
  }

  void add_task(const Interval& when, int index) {
    const Timeline::Task& task = timeline_.tasks[index];
    add(when, task.codelet, task.block, task.step);
  }

  void add(const Interval& when, int what, std::int64_t first, int second) {
    const std::int64_t start = std::max<std::int64_t>(last_end_, std::llround(1e9 * when.start));
    const std::int64_t end = std::max<std::int64_t>(start, std::llround(1e9 * when.end));
    fmt::format_to(std::back_inserter(events_), "{}{},{},{},{},{}",
                   events_.back() == '[' ? "" : ",", start - last_end_, end - start, what, first,
                   second);
    last_end_ = end;
  }

  [[nodiscard]] std::string markup() const {
    const Json about{{"seconds", timeline_.seconds}, {"codelets", timeline_.codelets},
                     {"data", timeline_.data_names}, {"edges", timeline_.key.edges},
                     {"colours", kColours},          {"rows", rows_}};
    return fmt::format(R"(<div id="about" hidden>{}</div>
<script id="events" type="application/json">[{}]]</script>
<script>
{}</script>
)",
                       escaped(about.dump(-1, ' ', false, Json::error_handler_t::replace)), events_,
                       kTimelineScript);
  }

 private:
  const Timeline& timeline_;
  Json rows_ = Json::array();
  std::string events_;
  std::int64_t last_end_ = 0;
};

std::string data_of(const Timeline& timeline, const TraceSummary::Path& path) {
  PageData data(timeline);
  for (int worker = 0; worker < std::ssize(timeline.spans); ++worker) {
    data.begin_row(timeline.name_of(worker), timeline.key.workers[worker], /*is_link=*/false);
    for (const Timeline::Span& span : timeline.spans[worker]) data.add_task(span, span.task);
  }
  data.begin_row("critical path", nullptr, /*is_link=*/false);
  for (const int task : path.tasks) data.add_task(timeline.tasks[task], task);
  for (const Timeline::Link& link : timeline.links) {
    data.begin_row(link.name(), nullptr, /*is_link=*/true);
    for (const Timeline::Copy& copy : link.copies) {
      data.add(copy, copy.data, std::llround(copy.bytes), 0);
    }
  }
  return data.markup();
}

}  // namespace

std::string trace_text(const TraceSummary& summary) {
  std::string text = overview_of(summary) + "\n\n";
  for (const Section& section : sections_of(summary)) text += section.table.text() + "\n";
  return text + judge(summary).sentence + "\n";
}

Json trace_json(const TraceSummary& summary) {
  Json json = versioned_json();
  json.update({{"seconds", summary.seconds}, {"flush_seconds", summary.flush_seconds}});
  for (const TraceSummary::Worker& worker : summary.workers) {
    json["workers"].push_back({{"name", worker.name},
                               {"tasks", worker.tasks},
                               {"computing_seconds", worker.computing * summary.seconds},
                               {"computing", worker.computing},
                               {"waiting", worker.waiting},
                               {"idle", worker.idle()}});
  }
  for (const auto& [name, codelet] : summary.codelets) {
    json["tasks"][name] = {{"cpu", codelet.cpu.tasks}, {"cuda", codelet.cuda.tasks}};
    json["task_seconds"][name] = {{"cpu", codelet.cpu.seconds}, {"cuda", codelet.cuda.seconds}};
  }
  json["transfers"] = Json::array();
  for (const TraceSummary::Link& link : summary.links) {
    json["transfers"].push_back({{"from", link.from},
                                 {"to", link.to},
                                 {"copies", link.copies},
                                 {"bytes", std::llround(link.bytes)},
                                 {"busy", link.busy}});
  }
  const TraceSummary::Path& path = summary.critical_path;
  const Verdict verdict = judge(summary);
  json.update({{"critical_path",
                {{"tasks", path.tasks.size()},
                 {"seconds", path.seconds},
                 {"cpu_seconds", path.cpu_seconds},
                 {"share", path.seconds / summary.seconds}}},
               {"limit", verdict.limit},
               {"verdict", verdict.sentence}});
  return json;
}

std::string trace_page(const std::string& name, const Timeline& timeline,
                       const TraceSummary& summary) {
  Page page("Trace of " + name);
  page.finding(judge(summary).sentence);
  page.paragraph(overview_of(summary));
  page.heading("Timeline");
  page.markup(R"(<p><button id="in">Zoom in</button> <button id="out">Zoom out</button>
<button id="all">Show all</button> Scroll to zoom, drag to move, and point at a bar for its details.
Where a pixel holds several tasks, the bar's height is their share of it.</p>
<canvas id="timeline"></canvas>
<p id="codelets" class="legend"></p>
)");
  page.heading("Who ran each block");
  page.markup(
      R"(<p>Within the time shown above, each block is divided among the workers by their tasks
there. x runs down and y across.</p>
<canvas id="map"></canvas>
<p id="workers" class="legend"></p>
<div id="tip" hidden></div>
)");
  for (const Section& section : sections_of(summary)) {
    page.heading(section.title);
    page.table(section.table);
  }
  page.markup(data_of(timeline, summary.critical_path));
  return page.html();
}

}  // namespace starquake
