#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

#include "formats/common/segy_reader.hpp"
#include "scenario/survey.hpp"

namespace starquake {

/// A survey's Observations in a SEG-Y file. Traces belong to the shot and the receiver at their
/// coordinates. If they have none, all must be there in the case's order. Everything throws
/// InputError.
class SegyRecords {
 public:
  /// The survey must outlive it.
  SegyRecords(const std::filesystem::path& path, const Survey& survey);

  /// From any thread.
  [[nodiscard]] std::vector<float> of(std::size_t shot) const;

 private:
  /// -1 for a trace of something else than the case records, and -2 if it does not say.
  [[nodiscard]] int component_of(const SegyReader::Header& header) const;
  /// For each of a shot's traces, its channel or -1.
  [[nodiscard]] std::vector<std::ptrdiff_t> channels_of(const Scenario& scenario,
                                                        std::size_t shot) const;

  const Survey& survey_;
  SegyReader file_;
  Place place_;
  bool has_coordinates_ = false;
  std::vector<std::vector<int>> traces_;  // by shot
  mutable std::mutex mutex_;
};

}  // namespace starquake
