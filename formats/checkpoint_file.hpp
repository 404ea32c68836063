#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "formats/snapshot_file.hpp"
#include "support/files.hpp"

namespace starquake {

struct CheckpointHeader {
  int step = 0;  // those done
  std::int64_t floats = 0;
  std::map<std::string, std::uint64_t> case_parts;  // Scenario::fingerprints()
  float driven_peak = 0;                            // the largest velocity while the sources acted
  SnapshotFile::Contents snapshots;
};

/// A line of JSON, the floats, and a checksum of both. Everything throws RunError.
class CheckpointWriter {
 public:
  CheckpointWriter(const std::filesystem::path& path, const CheckpointHeader& header);

  /// From any thread, and once for each float.
  void write(std::int64_t at, std::span<const float> values);
  /// Returns when the file is complete and on disk.
  void commit();

 private:
  std::filesystem::path path_;
  RandomAccessFile file_;
  std::int64_t floats_;
  std::int64_t first_byte_ = 0;
  std::atomic<std::uint64_t> checksum_ = 0;
};

class CheckpointReader {
 public:
  /// Reads it all once. Throws InputError if it is damaged, or of a later format.
  explicit CheckpointReader(const std::filesystem::path& path);

  [[nodiscard]] const CheckpointHeader& header() const { return header_; }
  /// Throws InputError unless it holds that many.
  void expect_floats(std::int64_t floats) const;
  /// From any thread.
  void read(std::int64_t at, std::span<float> values) const;

 private:
  /// Returns the line.
  std::string read_header();
  [[noreturn]] void refuse(const std::string& cause) const;

  std::string name_;
  RandomAccessFile file_;
  CheckpointHeader header_;
  std::int64_t first_byte_ = 0;
};

}  // namespace starquake
