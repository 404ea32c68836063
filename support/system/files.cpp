#include "support/system/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "support/error.hpp"
#include "support/text/sizes.hpp"

namespace starquake {

namespace fs = std::filesystem;

namespace {

InputError unreadable(const fs::path& path) {
  const std::string cause = system_error_text();
  return {{path.string()}, "cannot read it: " + cause};
}

RunError unwritable(const fs::path& path) {
  return RunError(fmt::format("{}: cannot write it: {}", path.string(), system_error_text()));
}

}  // namespace

bool Descriptor::close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

TemporaryFolder::TemporaryFolder(const fs::path& parent, std::string_view prefix) {
  std::string name = (parent / prefix).string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw RunError(fmt::format("{}: cannot write here: {}", parent.string(), system_error_text()));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

FileWriter::FileWriter(const fs::path& path)
    : name_(path.string()),
      file_(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
  if (file_.number() < 0) fail();
}

void FileWriter::write(std::string_view bytes) {
  constexpr std::size_t kMostHeld = 1 << 20;
  if (held_.size() + bytes.size() > kMostHeld) {
    put(held_);
    held_.clear();
  }
  if (bytes.size() > kMostHeld) return put(bytes);
  held_ += bytes;
}

void FileWriter::close() {
  put(std::exchange(held_, {}));
  if (!file_.close()) fail();
}

void FileWriter::put(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file_.number(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) bytes.remove_prefix(count);
  }
}

void FileWriter::fail() const { throw unwritable(name_); }

RandomAccessFile::RandomAccessFile(const fs::path& path, Mode mode)
    : path_(path),
      file_(open(path.c_str(),
                 O_CLOEXEC | (mode == Mode::read ? O_RDONLY : O_WRONLY) |
                     (mode == Mode::create ? O_CREAT | O_TRUNC : 0),
                 0666)) {
  if (file_.number() >= 0) return;
  if (mode == Mode::read) throw unreadable(path);
  throw unwritable(path);
}

std::int64_t RandomAccessFile::size() const {
  struct stat status {};
  if (fstat(file_.number(), &status) != 0) throw unreadable(path_);
  if (!S_ISREG(status.st_mode)) throw InputError({path_.string()}, "this is not a file");
  return status.st_size;
}

void RandomAccessFile::read(std::int64_t offset, std::span<std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pread(file_.number(), &bytes[done], bytes.size() - done, offset + done);
    if (count == 0) throw InputError({path_.string()}, "it ends too soon");
    if (count < 0 && errno != EINTR) throw unreadable(path_);
    if (count > 0) done += count;
  }
}

void RandomAccessFile::write(std::int64_t offset, std::span<const std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(file_.number(), &bytes[done], bytes.size() - done, offset + done);
    if (count < 0 && errno != EINTR) throw unwritable(path_);
    if (count > 0) done += count;
  }
}

void sync_path(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // Some file systems cannot sync a folder.
  if (file.number() < 0 || (fsync(file.number()) != 0 && errno != EINVAL)) throw unwritable(path);
}

void remove_staging_folders(const fs::path& folder) {
  for (const fs::path& entry : list_folder(folder)) {
    const std::string name = entry.filename();
    std::error_code ignored;
    if (name.starts_with(kStagingPrefix) && name.size() == kStagingPrefix.size() + 6)
      remove_all(entry, ignored);
  }
}

MappedFile::MappedFile(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (file.number() < 0 || fstat(file.number(), &status) != 0) throw unreadable(path);
  if (status.st_size == 0) return;
  const void* bytes = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (bytes == MAP_FAILED) throw unreadable(path);
  text_ = {static_cast<const char*>(bytes), static_cast<std::size_t>(status.st_size)};
}

MappedFile::~MappedFile() {
  if (!text_.empty()) munmap(const_cast<char*>(text_.data()), text_.size());
}

std::string system_error_text() { return std::generic_category().message(errno); }

std::string read_file(const fs::path& path) {
  constexpr std::size_t kLimit = std::size_t{1} << 30;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.number() < 0) throw unreadable(path);
  std::string bytes;
  if (struct stat status{}; fstat(file.number(), &status) == 0) {
    if (std::cmp_greater(status.st_size, kLimit)) {
      throw InputError({path.string()},
                       fmt::format("it has {}, and the limit is {}", format_bytes(status.st_size),
                                   format_bytes(kLimit)));
    }
    bytes.reserve(status.st_size);
  }
  std::array<char, 1 << 16> piece{};
  while (bytes.size() <= kLimit) {
    const ssize_t count = read(file.number(), piece.data(), piece.size());
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) throw unreadable(path);
    if (count > 0) bytes.append(piece.data(), count);
  }
  throw InputError({path.string()}, "it is larger than the limit of " + format_bytes(kLimit));
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::error_code ignored;
  std::vector<fs::path> entries(fs::directory_iterator(folder, ignored), {});
  std::sort(entries.begin(), entries.end());
  return entries;
}

void write_file(const fs::path& path, std::string_view bytes) {
  FileWriter file(path);
  file.write(bytes);
  file.close();
}

void replace_file(const fs::path& path, std::string_view bytes) {
  const TemporaryFolder staging(fs::absolute(path).parent_path(), kStagingPrefix);
  write_file(staging.path() / path.filename(), bytes);
  sync_path(staging.path() / path.filename());  // or a crash could leave neither
  fs::rename(staging.path() / path.filename(), path);
}

}  // namespace starquake
