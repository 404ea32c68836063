#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "formats/common/netcdf_file.hpp"
#include "store/results/gather.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

/// A folder that a run or a survey of any release has finished. Everything throws InputError, also
/// once other results have replaced those that it opened.
class StoredResults {
 public:
  /// A survey has one for each shot.
  struct Part {
    Gather gather;
    std::shared_ptr<const NetcdfFile> maps;  // these two are null if there are none
    std::shared_ptr<const NetcdfFile> snapshots;
  };

  explicit StoredResults(const std::filesystem::path& folder);

  [[nodiscard]] const Json& summary() const { return summary_; }
  /// Empty if there is none.
  [[nodiscard]] std::string report() const;
  /// If the summary is a gradient's, which has a misfit.
  [[nodiscard]] std::shared_ptr<const NetcdfFile> gradient() const;
  /// The run, or that shot of the survey. The seismograms come from any format that is there.
  [[nodiscard]] Part read(std::optional<std::size_t> shot) const;

 private:
  [[nodiscard]] Part read_shot(std::size_t shot) const;

  std::filesystem::path folder_;
  std::filesystem::file_time_type written_;
  Json summary_;
};

}  // namespace starquake
