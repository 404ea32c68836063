#pragma once

#include <filesystem>
#include <string>

namespace starquake {

/// Has StarPU convert the folder's FxT file to Paje, under that name, and to tasks.rec and
/// data.rec. Throws RunError.
void convert_fxt(const std::filesystem::path& folder, const std::string& paje_name);

}  // namespace starquake
