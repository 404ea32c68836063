#include "runtime/model_folder.hpp"

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/numerics/hash.hpp"
#include "support/system/environment.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBus = "bus";

/// StarPU skips lines that start with #, so its tools can still read the cache.
std::string seal(std::string_view model) {
  return fmt::format("# starquake model 1 {:016x}\n", hash_text(model));
}

/// Calls copy(file, its path relative to `root`) for the models under `root`. One that fails is
/// skipped, since it can be measured again.
template <class Copy>
void for_each_model(const fs::path& root, const Copy& copy) {
  for (const char* kind : {kBus, "codelets"}) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(root / kind, error), end; !error && entry != end;
         entry.increment(error)) {
      try {
        if (entry->is_regular_file()) copy(entry->path(), entry->path().lexically_relative(root));
      } catch (const std::runtime_error&) {
        continue;
      }
    }
  }
}

}  // namespace

std::optional<fs::path> model_cache() {
  if (const auto folder = environment_variable("STARPU_PERF_MODEL_DIR")) return *folder;
  if (const auto folder = environment_variable("STARQUAKE_CACHE")) return *folder + "/models";
  if (const auto folder = environment_variable("XDG_CACHE_HOME")) {
    return *folder + "/starquake/models";
  }
  if (const auto home = environment_variable("HOME")) return *home + "/.cache/starquake/models";
  return std::nullopt;
}

void forget_bus(const fs::path& cache, const std::string& tag) {
  for (const fs::path& file : list_folder(cache / kBus)) {
    if (std::error_code ignored; file.filename().string().starts_with(tag)) remove(file, ignored);
  }
}

ModelFolder::ModelFolder(std::optional<fs::path> cache, const std::string& tag)
    : cache_(std::move(cache)) {
  const std::string preferred = environment_variable("TMPDIR").value_or("/tmp");
  for (const char* parent : {preferred.c_str(), "/tmp", "/dev/shm"}) {
    try {
      folder_.emplace(parent, "starquake-");
    } catch (const RunError&) {
      continue;
    }
    if (has_room()) {
      seed(tag);
      return;
    }
  }
  throw RunError(
      fmt::format("cannot write temporary files to {}: it is full or read-only, or file "
                  "sizes are limited. Point TMPDIR at a folder with room.",
                  preferred));
}

bool ModelFolder::has_room() const {
  constexpr std::size_t kLargestModel = 64 << 10;
  const fs::path probe = path() / "room";
  try {
    write_file(probe, std::string(kLargestModel, ' '));
    return fs::remove(probe);
  } catch (const std::runtime_error&) {
    return false;
  }
}

void ModelFolder::seed(const std::string& tag) const {
  if (!cache_) return;
  for_each_model(*cache_, [&](const fs::path& file, const fs::path& relative) {
    if (file.filename().string().find(tag) == std::string::npos) return;
    const std::string sealed = read_file(file);
    const std::string model = sealed.substr(sealed.find('\n') + 1);
    if (!sealed.starts_with(seal(model))) return;
    fs::create_directories((path() / relative).parent_path());
    replace_file(path() / relative, model);
  });
}

fs::path ModelFolder::withhold_bus() {
  withholds_bus_ = true;
  return path() / kBus;
}

void ModelFolder::publish() const noexcept {
  if (!cache_ || !has_room()) return;  // without room, StarPU may have cut a model short
  for_each_model(path(), [&](const fs::path& file, const fs::path& relative) {
    if (withholds_bus_ && *relative.begin() == kBus) return;
    const std::string model = read_file(file);
    fs::create_directories((*cache_ / relative).parent_path());
    replace_file(*cache_ / relative, seal(model) + model);
  });
}

}  // namespace starquake
