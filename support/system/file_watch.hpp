#pragma once

#include <array>
#include <cstdint>
#include <filesystem>

#include "support/error.hpp"
#include "support/system/files.hpp"

namespace starquake {

/// An input has been rewritten while it was in use, so nothing more can be computed from it.
class InputChanged : public InputError {
 public:
  using InputError::InputError;
};

/// Notices that a file which is read piece by piece has been written to. One that is deleted or
/// replaced by a rename stays as it was for those who have it open.
class FileWatch {
 public:
  explicit FileWatch(const std::filesystem::path& path);

  /// Throws InputChanged.
  void require_unchanged() const;

 private:
  [[nodiscard]] std::array<std::int64_t, 3> stamp() const;

  std::filesystem::path path_;
  Descriptor file_;
  std::array<std::int64_t, 3> stamp_;
};

}  // namespace starquake
