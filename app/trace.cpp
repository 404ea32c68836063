#include "app/page_file.hpp"
#include "report/trace_report.hpp"
#include "store/results/results_folder.hpp"
#include "support/text/anonymous.hpp"
#include "traces/trace_files.hpp"
#include "traces/trace_folder.hpp"

namespace starquake {

void trace_command(const Words& words) {
  CommandLine line(
      "trace DIR [FLAGS]",
      "Sums up a run that was made with --trace: each worker's time, the codelets, the\n"
      "transfers, the critical path and what limited it. It also writes a page with a\n"
      "timeline and a map of the blocks.",
      {"the run's folder"});
  line.add_value("output,o", "FILE.html", "the page (default DIR/trace/timeline.html)");
  if (!line.parse(words)) return;

  const std::filesystem::path folder = find_trace(line.operand(0));
  const std::filesystem::path page = page_file(line, folder / kTracePage);
  const Timeline timeline = read_trace(folder);
  const TraceSummary summary = summarize(timeline);
  deliver(line, trace_text(summary), trace_json(summary), page,
          trace_page(label_of(line.operand(0)), timeline, summary));
}

}  // namespace starquake
