#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "api/include/starquake.hpp"
#include "scenario/shot_sums.hpp"
#include "store/results/output_folder.hpp"

namespace starquake {

/// The folder of a gradient. Until that is whole, the sums of finished shots lie in checkpoint/.
class GradientFolder final : public OutputFolder {
 public:
  /// The fingerprint is that of the case and the data. To resume, it adds what it finds to the
  /// sums. Throws InputError if the folder holds other work, or a gradient that the options do not
  /// give up.
  GradientFolder(std::filesystem::path path, std::string fingerprint, const Options& options,
                 ShotSums& sums, Warnings& warnings);

  /// Stores the sum from that shot on, in place of those within it. Throws RunError.
  void keep(std::size_t first, const Gradient& sum);

  std::string commit(Json run) override;

 private:
  /// Their first shots and their counts, from the largest sum.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> stored_parts() const;
  static std::filesystem::path name_of(std::size_t first, std::size_t count);
  void take_up(ShotSums& sums, Warnings& warnings);

  std::string fingerprint_;
  bool drops_stored_ = false;  // once there is something new
};

}  // namespace starquake
