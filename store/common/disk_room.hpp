#pragma once

// What results will take of a disk, and whether it has that much.

#include <sys/types.h>

#include <filesystem>
#include <vector>

#include "scenario/scenario.hpp"

namespace starquake {

/// Of the frames from that one on.
double snapshot_bytes(const Scenario& scenario, int first_frame = 0);
/// Of the seismograms in all formats, and the peak maps. Only that of CSV is an estimate.
double recording_bytes(const Scenario& scenario);

// A path that does not exist yet counts as the nearest folder above it that does.

dev_t disk_of(const std::filesystem::path& path);
/// Of a disk that does not tell, both are the largest possible.
std::filesystem::space_info space_at(const std::filesystem::path& path);

struct DiskNeed {
  const char* what;
  std::filesystem::path folder;
  double bytes = 0;
};

/// Throws InputError if a disk cannot hold all that is to lie on it.
void require_room(const std::vector<DiskNeed>& needs);

}  // namespace starquake
