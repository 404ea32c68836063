#include "traces/trace_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/system/files.hpp"
#include "support/text/json_file.hpp"
#include "traces/exports.hpp"
#include "traces/fxt.hpp"
#include "traces/paje_repair.hpp"
#include "traces/trace_files.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr int kFormat = 1;

TraceKey read_key(const fs::path& file) {
  return interpret_json(file, kFormat, "the key of a trace", [](const Json& json) {
    TraceKey key{json.at("workers"), json.at("memories"), json.at("block_edges")};
    for (const std::vector<int>& edges : key.edges) {
      if (edges.size() < 2 || !std::is_sorted(edges.begin(), edges.end())) {
        throw InputError("its block_edges must rise");
      }
    }
    key.ranks = json.value("ranks", key.ranks);
    for (const auto& [worker, memory] : key.ranks) {
      if (worker < 0 || memory < 0) throw InputError("its ranks must not be negative");
    }
    return key;
  });
}

void convert(const fs::path& folder, const TraceKey& key, std::optional<std::int64_t> tasks) {
  {
    const TemporaryFolder raw(folder, "raw-");
    convert_fxt(folder, raw.path().filename() / kPajeFile,
                std::max(1, static_cast<int>(key.ranks.size())));
    repair_paje(raw.path() / kPajeFile, folder / kPajeFile);
  }
  const Timeline timeline = read_timeline(key, folder / kPajeFile, folder / kTaskRecords);
  if (tasks && std::ssize(timeline.tasks) != *tasks) {
    throw RunError(fmt::format("it holds {} of {} tasks", timeline.tasks.size(), *tasks));
  }
  write_dot(timeline, folder / kDotFile);
  write_trace_events(timeline, folder / kTraceEventFile);
  write_file(folder / kTraceKeyFile, format_json({{"format", kFormat},
                                                  {"workers", key.workers},
                                                  {"memories", key.memories},
                                                  {"block_edges", key.edges},
                                                  {"ranks", key.ranks}}));
}

}  // namespace

void finish_trace(const fs::path& folder, const TraceKey& key, std::optional<std::int64_t> tasks) {
  try {
    convert(folder, key, tasks);
  } catch (const std::exception&) {
    for (const fs::path& file : list_folder(folder)) {
      if (!file.filename().string().starts_with(kFxtStem)) remove(file);
    }
    throw;
  }
}

Timeline read_trace(const fs::path& folder) {
  return read_timeline(read_key(folder / kTraceKeyFile), folder / kPajeFile, folder / kTaskRecords);
}

}  // namespace starquake
