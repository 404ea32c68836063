#pragma once

#include <filesystem>

namespace starquake {

/// Copies what StarPU's converter wrote, in a form that PajeNG accepts: in the order of time, and
/// without what began or ended outside the recording. Each task is one state.
void repair_paje(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace starquake
