#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace starquake {

/// Owns an open file descriptor; a negative one means that opening failed.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  [[nodiscard]] int number() const { return number_; }
  /// False on an error, which is where network file systems report a full disk.
  bool close();

 private:
  int number_;
};

/// Begins the names of folders in which files wait to be renamed into place.
inline constexpr std::string_view kStagingPrefix = ".partial-";

/// A new folder with a name of its own. It goes away with all that it holds.
class TemporaryFolder {
 public:
  /// Throws RunError.
  explicit TemporaryFolder(const std::filesystem::path& parent, std::string_view prefix);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Writes a file piece by piece. Everything throws RunError, also when the disk is full.
class FileWriter {
 public:
  explicit FileWriter(const std::filesystem::path& path);

  void write(std::string_view bytes);
  /// Without this, the file may lack its end.
  void close();

 private:
  void put(std::string_view bytes) const;
  [[noreturn]] void fail() const;

  std::string name_;
  Descriptor file_;
  std::string held_;
};

/// A file that any thread reads or writes at any offset.
class RandomAccessFile {
 public:
  enum class Mode : std::uint8_t { read, create, update };

  /// Reading throws InputError, and writing RunError.
  RandomAccessFile(const std::filesystem::path& path, Mode mode);

  [[nodiscard]] std::int64_t size() const;
  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  void write(std::int64_t offset, std::span<const std::byte> bytes) const;

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

/// Returns when a file, or the names in a folder, are on disk. Throws RunError.
void sync_path(const std::filesystem::path& path);

/// Removes the staging folders that killed runs left there.
void remove_staging_folders(const std::filesystem::path& folder);

/// A file of any size, seen as one text.
class MappedFile {
 public:
  /// Throws InputError.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  std::string_view text_;
};

/// The system's words for the current errno.
std::string system_error_text();

/// Throws InputError.
std::string read_file(const std::filesystem::path& path);

/// What a folder holds, sorted by name; nothing if it cannot be read.
std::vector<std::filesystem::path> list_folder(const std::filesystem::path& folder);

/// Throws RunError, also when the disk is full.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Like write_file, but readers see either the old file or the whole new one.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace starquake
