#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "app/command_line.hpp"
#include "app/commands.hpp"
#include "app/console.hpp"
#include "formats/seismograms/seismogram_csv.hpp"
#include "store/results/common_json.hpp"
#include "store/results/results_folder.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

std::map<std::string, double> compare_folders(const std::string& folder,
                                              const std::string& reference_folder) {
  std::map<std::string, fs::path> trials;
  for (const fs::path& file : list_seismograms(folder)) trials[file.stem()] = file;

  std::map<std::string, double> misfits;
  for (const fs::path& file : list_seismograms(reference_folder)) {
    const Seismogram reference = read_seismogram_csv(file);
    const auto trial_file = trials.find(reference.name);
    if (trial_file == trials.end()) {
      throw InputError({folder}, fmt::format("there is no seismogram '{}' to compare with {}",
                                             reference.name, file.string()));
    }
    const Seismogram trial = read_seismogram_csv(trial_file->second);
    try {
      misfits[reference.name] = misfit(trial, reference);
    } catch (const InputError& error) {
      throw InputError({trial_file->second}, error.what());
    }
    trials.erase(trial_file);
  }
  if (!trials.empty()) {
    warn({fmt::format("{}: seismograms without a reference are left out: {}, such as '{}'", folder,
                      trials.size(), trials.begin()->first)});
  }
  return misfits;
}

}  // namespace

void misfit_command(const Words& words) {
  CommandLine line(
      "misfit DIR REFERENCE_DIR [--json]",
      "Prints each receiver's misfit: the L2 norm of the difference over that of the\n"
      "reference, over all samples and components. Each folder holds CSV seismograms,\n"
      "or is a run's output folder.",
      {"the folder of seismograms", "the folder of references"});
  if (!line.parse(words)) return;

  const std::map<std::string, double> misfits = compare_folders(line.operand(0), line.operand(1));
  const auto worst = std::max_element(misfits.begin(), misfits.end(),
                                      [](auto& a, auto& b) { return a.second < b.second; });
  if (line.has("json")) {
    Json json = versioned_json();
    json.update(
        {{"receivers", misfits}, {"worst", worst->second}, {"worst_receiver", worst->first}});
    return print(format_json(json));
  }
  std::string text;
  for (const auto& [name, value] : misfits)
    text += fmt::format("{:10} {:8.3f}%\n", name, 100 * value);
  print(text + fmt::format("{:10} {:8.3f}% at {}\n", "worst", 100 * worst->second, worst->first));
}

}  // namespace starquake
