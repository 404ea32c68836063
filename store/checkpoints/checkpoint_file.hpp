#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "formats/seismograms/snapshot_file.hpp"
#include "scenario/beginning.hpp"
#include "support/system/files.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

inline constexpr int kCheckpointFormat = 5;

/// What the watchdog knows of the waves' energy; 0 for nothing yet.
struct EnergyBounds {
  double driven = 0;  // the most while the sources acted
  double least = 0;   // of the most in each stretch of time since
};

struct CheckpointHeader {
  int format = kCheckpointFormat;
  int step = 0;  // those done
  std::int64_t floats = 0;
  std::map<std::string, std::uint64_t> case_parts;  // Scenario::fingerprints()
  std::optional<Beginning> beginning;  // none in format 1, which is of the older scheme
  int motion_steps = 0;                // those that the peak maps cover
  EnergyBounds energy;
  SnapshotFile::Contents snapshots;
};

/// Without reading the rest. There is none if it is damaged, or of a later format.
std::optional<CheckpointHeader> peek_at_checkpoint(const std::filesystem::path& path);

/// A line of JSON, the floats, and a checksum of both. Everything throws RunError. Ranks make
/// and commit a file together, and each writes floats of its own.
class CheckpointWriter {
 public:
  CheckpointWriter(const std::filesystem::path& path, const CheckpointHeader& header,
                   const Ranks& ranks = Ranks::alone());

  /// From any thread, and once for each float.
  void write(std::int64_t at, std::span<const float> values);
  /// Returns when the file is complete and on disk.
  void commit();

 private:
  const Ranks& ranks_;
  std::filesystem::path path_;
  std::unique_ptr<RandomAccessFile> file_;
  std::int64_t floats_;
  std::int64_t first_byte_ = 0;
  std::atomic<std::uint64_t> checksum_ = 0;
};

class CheckpointReader {
 public:
  /// The ranks read it all once, a part each. Throws InputError if it is damaged, or of a later
  /// format.
  explicit CheckpointReader(const std::filesystem::path& path, const Ranks& ranks = Ranks::alone());

  [[nodiscard]] const CheckpointHeader& header() const { return header_; }
  /// Throws InputError unless it holds that many.
  void expect_floats(std::int64_t floats) const;
  /// From any thread.
  void read(std::int64_t at, std::span<float> values) const;

 private:
  /// Returns the checksum that it ends with.
  [[nodiscard]] std::uint64_t read_end() const;
  [[noreturn]] void refuse(const std::string& cause) const;

  std::string name_;
  std::unique_ptr<RandomAccessFile> file_;
  CheckpointHeader header_;
  std::int64_t first_byte_ = 0;
};

}  // namespace starquake
