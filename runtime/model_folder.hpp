#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "support/system/files.hpp"

namespace starquake {

/// Where runs keep performance models for later ones: STARPU_PERF_MODEL_DIR, or the user's cache.
std::optional<std::filesystem::path> model_cache();

/// Removes the cache's model of a machine's bus, so that StarPU times it again.
void forget_bus(const std::filesystem::path& cache, const std::string& tag);

/// A private folder for StarPU's performance models. StarPU aborts on a model that another process
/// is writing, on a truncated one and on a full disk, so it never sees the shared cache. There,
/// each file starts with a comment that holds a format version and a hash of the rest.
class ModelFolder {
 public:
  /// Starts with the cache's intact files whose names hold `tag`.
  ModelFolder(std::optional<std::filesystem::path> cache, const std::string& tag);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_->path(); }

  /// The folder for a model of the bus that suits this run alone, and is not to be published.
  std::filesystem::path withhold_bus();

  /// Copies the models to the cache, each atomically. A cache that cannot be written is no error.
  void publish() const noexcept;

 private:
  [[nodiscard]] bool has_room() const;
  void seed(const std::string& tag) const;

  std::optional<std::filesystem::path> cache_;
  std::optional<TemporaryFolder> folder_;
  bool withholds_bus_ = false;
};

}  // namespace starquake
