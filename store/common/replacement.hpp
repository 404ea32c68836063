#pragma once

#include <filesystem>
#include <map>
#include <utility>
#include <vector>

namespace starquake {

/// Changes several files of a folder as one. Until commit() has put a journal on disk, the old
/// files are untouched. After that, finish_replacement() completes what a kill cuts short, and
/// meanwhile the folder holds old files or new ones, never both.
///
/// All names are relative to the folder, which the caller has locked. Everything throws RunError.
class Replacement {
 public:
  explicit Replacement(std::filesystem::path folder) : folder_(std::move(folder)) {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  /// Drops what was staged, unless a journal still needs it.
  ~Replacement();

  /// A hidden folder on the disk of that subfolder, which may be a link to another.
  [[nodiscard]] std::filesystem::path staging_for(const std::filesystem::path& subfolder);
  /// Where to write the file that is to have that name.
  [[nodiscard]] std::filesystem::path stage(const std::filesystem::path& name);
  /// Moves all that staging_for(subfolder) holds to `parent / subfolder`.
  void move_staged(const std::filesystem::path& subfolder, const std::filesystem::path& parent);
  /// The file that is moved last marks a whole set: its predecessor is the first to go.
  void move(const std::filesystem::path& from, const std::filesystem::path& to);
  /// A file or, if it is empty by then, a folder.
  void remove(const std::filesystem::path& name) { removals_.push_back(name); }

  /// Returns when the change is on disk. Another can then begin.
  void commit();

 private:
  void bring_to_their_disks();
  void drop_staging();

  std::filesystem::path folder_;
  std::map<std::filesystem::path, std::filesystem::path> staging_;  // by subfolder
  std::vector<std::pair<std::filesystem::path, std::filesystem::path>> moves_;
  std::vector<std::filesystem::path> removals_;
};

[[nodiscard]] bool has_unfinished_replacement(const std::filesystem::path& folder);
/// The caller has locked the folder. Throws InputError if the journal is damaged.
void finish_replacement(const std::filesystem::path& folder);

// Work that is stored piece by piece, a survey or a sweep, grows in a subfolder `replacement-N`
// until it is whole and can take the place of the earlier one.

/// The names of those that hold a file `mark`, the newest first.
std::vector<std::filesystem::path> replacement_folders(const std::filesystem::path& folder,
                                                       const char* mark);
/// A name for one more.
std::filesystem::path next_replacement_folder(const std::filesystem::path& folder);

/// All that lies below a subfolder and then that itself, each before the folder that holds it.
std::vector<std::filesystem::path> names_below(const std::filesystem::path& folder,
                                               const std::filesystem::path& subfolder);

}  // namespace starquake
