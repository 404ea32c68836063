#pragma once

namespace starquake {

/// CMakeLists.txt reads this line.
inline constexpr const char* kVersion = "0.2.0";

/// Raise this when a kernel's speed changes, so that machines measure it again.
inline constexpr int kKernelRevision = 6;

}  // namespace starquake
