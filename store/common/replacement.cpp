#include "store/common/replacement.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <string>
#include <string_view>

#include "store/common/disk_room.hpp"
#include "support/system/files.hpp"
#include "support/text/json_file.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJournalFile = ".commit.json";
constexpr int kJournalFormat = 1;
constexpr std::string_view kFolderPrefix = "replacement-";

struct Journal {
  std::vector<std::pair<fs::path, fs::path>> moves;
  std::vector<fs::path> removals;
};

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return exists(fs::symlink_status(path, ignored));
}

/// Folders are passed around, so a journal must not reach beyond its own.
fs::path inner_name(const Json& json) {
  fs::path name = json.get<std::string>();
  if (name.empty() || name.is_absolute() || std::ranges::count(name, fs::path("..")) > 0)
    throw InputError(fmt::format("'{}' lies outside the folder", name.string()));
  return name;
}

Journal read_journal(const fs::path& file) {
  return interpret_json(file, kJournalFormat, "a journal of renames", [](const Json& json) {
    Journal journal;
    for (const Json& move : json.at("move"))
      journal.moves.emplace_back(inner_name(move.at(0)), inner_name(move.at(1)));
    for (const Json& name : json.at("remove")) journal.removals.push_back(inner_name(name));
    return journal;
  });
}

/// One call for each disk, since a survey may have a million files.
void sync_disks(const fs::path& folder, const Journal& journal) {
  std::set<fs::path> parents{fs::path()};
  for (const auto& move : journal.moves) parents.insert(move.second.parent_path());
  std::set<dev_t> done;
  for (const fs::path& parent : parents) {
    if (!done.insert(disk_of(folder / parent)).second) continue;
    const Descriptor on_disk(open((folder / parent).c_str(), O_RDONLY | O_CLOEXEC));
    if (syncfs(on_disk.number()) != 0)
      throw RunError(folder.string() + ": cannot write the results: " + system_error_text());
  }
}

/// It may be cut short anywhere and begun again: a move whose source is gone has been made.
void carry_out(const fs::path& folder, Journal journal) {
  std::erase_if(journal.moves, [&](const auto& move) { return !is_there(folder / move.first); });
  std::error_code ignored;
  for (std::size_t n = journal.moves.size(); n-- > 0;)
    remove(folder / journal.moves[n].second, ignored);
  for (const fs::path& name : journal.removals) unlink((folder / name).c_str());
  for (const auto& [from, to] : journal.moves) {
    create_directories((folder / to).parent_path());
    rename(folder / from, folder / to);
  }
  for (const fs::path& name : journal.removals) rmdir((folder / name).c_str());
  sync_disks(folder, journal);
  remove(folder / kJournalFile);
  sync_path(folder);
}

std::map<std::int64_t, fs::path> numbered_folders(const fs::path& folder) {
  std::map<std::int64_t, fs::path> names;
  for (const fs::path& entry : list_folder(folder)) {
    const std::string name = entry.filename();
    if (!name.starts_with(kFolderPrefix)) continue;
    if (const auto number = parse_integer(name.substr(kFolderPrefix.size()))) names[*number] = name;
  }
  return names;
}

}  // namespace

Replacement::~Replacement() {
  if (!has_unfinished_replacement(folder_)) drop_staging();
}

fs::path Replacement::staging_for(const fs::path& subfolder) {
  if (!staging_.contains(subfolder)) {
    const fs::path parent = is_directory(folder_ / subfolder) ? subfolder : fs::path();
    std::string path = (folder_ / parent / kStagingPrefix).string() + "XXXXXX";
    if (mkdtemp(path.data()) == nullptr) {
      throw RunError(fmt::format("{}: cannot write here: {}", (folder_ / parent).string(),
                                 system_error_text()));
    }
    staging_[subfolder] = parent / fs::path(path).filename();
  }
  return folder_ / staging_[subfolder];
}

fs::path Replacement::stage(const fs::path& name) {
  fs::path file = staging_for(name.parent_path()) / name.filename();
  move(staging_[name.parent_path()] / name.filename(), name);
  return file;
}

void Replacement::move_staged(const fs::path& subfolder, const fs::path& parent) {
  for (const fs::path& file : list_folder(staging_for(subfolder)))
    move(staging_[subfolder] / file.filename(), parent / subfolder / file.filename());
}

void Replacement::move(const fs::path& from, const fs::path& to) { moves_.emplace_back(from, to); }

void Replacement::bring_to_their_disks() {
  for (auto& [from, to] : moves_) {
    if (disk_of((folder_ / from).parent_path()) == disk_of((folder_ / to).parent_path())) continue;
    fs::path subfolder = to.parent_path();
    while (!is_directory(folder_ / subfolder)) subfolder = subfolder.parent_path();
    const fs::path copy = staging_for(subfolder) / fmt::format("copy-{}", removals_.size());
    copy_file(folder_ / from, copy);
    removals_.push_back(std::exchange(from, staging_[subfolder] / copy.filename()));
  }
}

void Replacement::commit() {
  finish_replacement(folder_);
  std::set<fs::path> targets;
  std::erase_if(moves_, [&](const auto& move) {
    return !is_there(folder_ / move.first) || !targets.insert(move.second).second;
  });
  for (const fs::path& target : targets) {
    if (is_directory(fs::symlink_status(folder_ / target)))
      throw RunError((folder_ / target).string() + ": cannot write it: it is a folder");
  }
  // A new file must outlast the removals under both its names.
  std::set<fs::path> spared = std::move(targets);
  for (const auto& move : moves_) spared.insert(move.first);
  std::erase_if(removals_, [&](const fs::path& name) { return spared.contains(name); });
  bring_to_their_disks();

  const Journal journal{std::exchange(moves_, {}), std::exchange(removals_, {})};
  sync_disks(folder_, journal);
  Json json{{"format", kJournalFormat}, {"move", Json::array()}, {"remove", Json::array()}};
  for (const auto& [from, to] : journal.moves)
    json["move"].push_back(Json::array({from.string(), to.string()}));
  for (const fs::path& name : journal.removals) json["remove"].push_back(name.string());
  replace_file(folder_ / kJournalFile, format_json(json));
  sync_path(folder_);
  carry_out(folder_, journal);
  drop_staging();
}

void Replacement::drop_staging() {
  std::error_code ignored;
  for (const auto& entry : std::exchange(staging_, {})) remove_all(folder_ / entry.second, ignored);
}

bool has_unfinished_replacement(const fs::path& folder) { return is_there(folder / kJournalFile); }

void finish_replacement(const fs::path& folder) {
  if (has_unfinished_replacement(folder)) carry_out(folder, read_journal(folder / kJournalFile));
}

std::vector<fs::path> replacement_folders(const fs::path& folder, const char* mark) {
  std::vector<fs::path> names;
  for (const auto& [number, name] : numbered_folders(folder)) {
    if (is_there(folder / name / mark)) names.insert(names.begin(), name);
  }
  return names;
}

fs::path next_replacement_folder(const fs::path& folder) {
  const auto names = numbered_folders(folder);
  return fmt::format("{}{}", kFolderPrefix, names.empty() ? 1 : names.rbegin()->first + 1);
}

std::vector<fs::path> names_below(const fs::path& folder, const fs::path& subfolder) {
  std::vector<fs::path> names{subfolder};
  std::error_code ignored;
  for (const auto& entry : fs::recursive_directory_iterator(folder / subfolder, ignored))
    names.push_back(entry.path().lexically_relative(folder));
  std::ranges::reverse(names);
  return names;
}

}  // namespace starquake
