#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "formats/seismograms/cf_file.hpp"

namespace starquake {

/// snapshots.nc, frame by frame. Writing throws RunError.
class SnapshotFile {
 public:
  /// Nodes of a view, counted from its first.
  struct Box {
    std::size_t view = 0;
    std::array<int, 3> first{};
    std::array<int, 3> count{};
  };
  struct Contents {
    int frames = 0;
    std::uint64_t checksum = 0;  // the same for any boxes
  };

  /// The scenario must outlive it. With an empty path, the file lies in memory.
  SnapshotFile(const std::filesystem::path& path, const Scenario& scenario);

  /// The values lie as [component][x][y][z].
  void write(int frame, const Box& box, const float* values);
  void finish_frame(int frame);
  [[nodiscard]] const Contents& contents() const { return contents_; }
  /// For reading, which needs no scenario.
  [[nodiscard]] std::shared_ptr<const NetcdfFile> file() const { return file_; }

  /// Takes over another file's first frames. Throws InputError unless they are those expected.
  void copy_from(const std::filesystem::path& other, const Contents& expected);
  /// Returns when the finished frames are on disk.
  void sync();
  void move_to(const std::filesystem::path& path);

 private:
  /// A box in one level of its view, as [x][y].
  void write_level(int frame, const Box& box, int component, int level,
                   const std::vector<float>& values);

  std::filesystem::path path_;
  const Scenario& scenario_;
  std::shared_ptr<CfFile> file_;
  std::vector<std::array<int, 3>> variables_;  // [view][component]
  Contents contents_;
};

/// One level of a view in such a file, as [x][y]. Throws InputError.
std::vector<float> read_snapshot_level(const NetcdfFile& file, const Scenario& scenario, int frame,
                                       std::size_t view, int component, int level);

}  // namespace starquake
