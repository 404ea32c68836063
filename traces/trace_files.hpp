#pragma once

// The names in a results folder's trace/.

#include <array>
#include <string>

namespace starquake {

inline constexpr const char* kTraceFolder = "trace";

/// StarPU adds "_" and the rank, for the name of what FxT records.
inline constexpr const char* kFxtStem = "prof_file";
inline constexpr const char* kFxtFile = "prof_file_0";
inline std::string fxt_file_of(int rank) { return kFxtStem + ("_" + std::to_string(rank)); }
/// What StarPU's converter can merge.
inline constexpr int kMostTracedRanks = 64;
inline constexpr const char* kPajeFile = "paje.trace";
inline constexpr const char* kTaskRecords = "tasks.rec";
inline constexpr const char* kDataRecords = "data.rec";
inline constexpr const char* kDotFile = "dag.dot";
inline constexpr const char* kTraceEventFile = "perfetto.json";
inline constexpr const char* kTraceKeyFile = "key.json";
inline constexpr const char* kTracePage = "timeline.html";

inline constexpr std::array kTraceFiles{kTraceKeyFile, kFxtFile, kPajeFile,       kTaskRecords,
                                        kDataRecords,  kDotFile, kTraceEventFile, kTracePage};

}  // namespace starquake
