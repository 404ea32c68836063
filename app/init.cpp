#include <fmt/format.h>

#include <filesystem>

#include "app/command_line.hpp"
#include "app/commands.hpp"
#include "app/console.hpp"
#include "store/results/common_json.hpp"
#include "support/system/files.hpp"

namespace starquake {

extern const char* const kStarterCase;

void init_command(const Words& words) {
  namespace fs = std::filesystem;
  constexpr const char* kUsualName = "case.toml";
  CommandLine line("init [CASE.toml | DIR]",
                   "Writes a commented case to start from, as case.toml unless a file is named.",
                   {"..."});
  line.add_switch("overwrite", "replace a file that is there");
  if (!line.parse(words)) return;
  if (line.operands().size() > 1)
    throw InputError(fmt::format("unexpected argument '{}': init takes one file", line.operand(1)));

  fs::path path = line.operands().empty() ? kUsualName : line.operand(0);
  std::error_code error;
  if (!path.has_filename() || fs::is_directory(path, error)) path /= kUsualName;
  if (fs::exists(fs::symlink_status(path, error)) && !line.has("overwrite"))
    throw InputError({path.string()}, "this file exists. Name another, or add --overwrite.");
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  replace_file(path, kStarterCase);

  if (!line.has("json"))
    return print(fmt::format("Wrote {}. Its first lines say how to run it.\n", path.string()));
  Json json = versioned_json();
  json["case"] = path.string();
  print(format_json(json));
}

}  // namespace starquake
