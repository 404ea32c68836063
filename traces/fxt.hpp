#pragma once

#include <filesystem>
#include <string>

namespace starquake {

/// Has StarPU convert the folder's FxT files, one for each rank, to one Paje file under that name,
/// and to tasks.rec and data.rec. Throws RunError.
void convert_fxt(const std::filesystem::path& folder, const std::string& paje_name, int ranks);

}  // namespace starquake
