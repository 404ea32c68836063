#include "store/common/disk_room.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>

#include <map>
#include <string>

#include "support/text/sizes.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

fs::path nearest_existing(const fs::path& path) {
  fs::path found = fs::absolute(path);
  std::error_code ignored;
  while (!exists(found, ignored) && found.has_relative_path()) found = found.parent_path();
  return found;
}

}  // namespace

double snapshot_bytes(const Scenario& scenario, int first_frame) {
  const Snapshots& snapshots = scenario.output.snapshots;
  double nodes = 0;
  for (const View& view : snapshots.views) nodes += view.nodes();
  return nodes * scenario.output.shown_components() * sizeof(float) *
         (snapshots.frames - first_frame);
}

double recording_bytes(const Scenario& scenario) {
  constexpr double kCsvCell = 13;
  constexpr double kPeakMaps = 3;
  const Output& output = scenario.output;
  double per_sample = 0;
  for (const Format format : output.formats) {
    per_sample += format == Format::csv ? kCsvCell * (output.components() + 1)
                                        : 1.0 * sizeof(float) * output.components();
  }
  const double surface = 1.0 * scenario.domain.nodes[0] * scenario.domain.nodes[1];
  return per_sample * scenario.output_samples * static_cast<double>(scenario.receivers.size()) +
         (output.peak_motion
              ? (kPeakMaps + static_cast<double>(output.periods.size())) * sizeof(float) * surface
              : 0);
}

dev_t disk_of(const fs::path& path) {
  struct stat status {};
  stat(nearest_existing(path).c_str(), &status);
  return status.st_dev;
}

fs::space_info space_at(const fs::path& path) {
  std::error_code error;
  const fs::space_info space = fs::space(nearest_existing(path), error);
  return error || space.capacity == 0 ? fs::space_info{UINTMAX_MAX, UINTMAX_MAX, UINTMAX_MAX}
                                      : space;
}

void require_room(const std::vector<DiskNeed>& needs) {
  std::map<dev_t, std::vector<DiskNeed>> by_disk;
  for (const DiskNeed& need : needs) {
    if (need.bytes > 0) by_disk[disk_of(need.folder)].push_back(need);
  }
  for (const auto& [disk, its_needs] : by_disk) {
    double bytes = 0;
    std::vector<std::string> parts;
    for (const DiskNeed& need : its_needs) {
      bytes += need.bytes;
      parts.push_back(fmt::format("{} for the {}", format_bytes(need.bytes), need.what));
    }
    const auto free = static_cast<double>(space_at(its_needs[0].folder).available);
    if (bytes <= free) continue;
    throw InputError({its_needs[0].folder.string()},
                     fmt::format("the results need {}, and this disk has {} free. Record less, "
                                 "free some space or choose another folder.",
                                 fmt::join(parts, " and "), format_bytes(free)));
  }
}

}  // namespace starquake
