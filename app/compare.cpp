#include <map>

#include "app/console.hpp"
#include "app/page_file.hpp"
#include "report/comparison.hpp"
#include "store/results/results_folder.hpp"
#include "store/results/run_summary.hpp"
#include "support/text/anonymous.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

/// From a run.json or its folder, which names it.
NamedRun read_run(const fs::path& given) {
  std::error_code ignored;
  const fs::path file = is_directory(given, ignored) ? given / "run.json" : given;
  settle(fs::absolute(file).parent_path());
  const bool is_in_folder = file.filename() == "run.json" && file.has_parent_path();
  return {label_of(is_in_folder ? file.parent_path() : file), read_run_summary(file)};
}

/// Runs of one name are numbered by their places on the command line.
void tell_apart(std::vector<NamedRun>& runs) {
  std::map<std::string, int> counts;
  for (const NamedRun& run : runs) ++counts[run.name];
  for (std::size_t n = 0; n < runs.size(); ++n) {
    if (counts[runs[n].name] > 1) runs[n].name += " (" + std::to_string(n + 1) + ")";
  }
}

}  // namespace

void compare_command(const Words& words) {
  CommandLine line(
      "compare RUN.json... [FLAGS]",
      "Sets runs from any machines side by side, as a table and a page: time, energy\n"
      "and efficiency, with ratios to the first. A run's folder stands for its run.json.",
      {"a run.json", "..."});
  line.add_value("output,o", "FILE.html", "the page (default compare.html)");
  if (!line.parse(words)) return;

  std::vector<NamedRun> runs;
  for (const std::string& operand : line.operands()) runs.push_back(read_run(operand));
  tell_apart(runs);
  const fs::path page = page_file(line, "compare.html");
  warn(find_differences(runs));
  deliver(line, comparison_table(runs).text() + "\n", comparison_json(runs), page,
          comparison_page(runs));
}

}  // namespace starquake
