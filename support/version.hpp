#pragma once

namespace starquake {

/// CMakeLists.txt reads this line.
inline constexpr const char* kVersion = "0.1.0";

}  // namespace starquake
