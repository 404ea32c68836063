#include "store/common/lock_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <fstream>
#include <iterator>
#include <mutex>
#include <sstream>
#include <utility>

#include "support/error.hpp"
#include "support/numerics/hash.hpp"
#include "support/system/files.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

constexpr const char* kKindAndFormat = "starquake-lock-1";
constexpr int kTouchesPerPatience = 15;

std::string first_line(const fs::path& file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

/// Equal for processes that can see each other's ids.
std::string machine_id() {
  std::error_code ignored;
  return fmt::format("{:016x}", hash_text(first_line("/proc/sys/kernel/random/boot_id") +
                                          fs::read_symlink("/proc/self/ns/pid", ignored).string()));
}

/// Its id and when it started, since ids are used again; nothing once it has ended.
std::string process_id(const std::string& pid) {
  constexpr std::size_t kStartField = 19;  // from the state, which follows the name
  const std::string line = first_line("/proc/" + pid + "/stat");
  std::istringstream stream(line.substr(line.rfind(')') + 1));
  const std::vector<std::string> fields(std::istream_iterator<std::string>(stream), {});
  return fields.size() > kStartField && fields[0] != "Z" ? pid + " " + fields[kStartField] : "";
}

/// Only opening a file makes NFS ask its server.
std::pair<std::int64_t, std::int64_t> touched_at(const fs::path& file) {
  struct stat status {};
  fstat(Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC)).number(), &status);
  return {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

bool is_alive(const std::string& owner, const fs::path& file, std::chrono::milliseconds patience) {
  std::string kind;
  std::string machine;
  std::string pid;
  std::istringstream(owner) >> kind >> machine >> pid;
  if (kind == kKindAndFormat && machine == machine_id() && !process_id(pid).empty())
    return owner.ends_with(" " + process_id(pid));
  if (kind == kKindAndFormat && machine == machine_id() && !exists(fs::path("/proc") / pid))
    return false;
  // The machines' clocks may differ, so only a change counts.
  const auto before = touched_at(file);
  for (int n = 0; n < kTouchesPerPatience; ++n) {
    std::this_thread::sleep_for(patience / kTouchesPerPatience);
    if (touched_at(file) != before) return exists(file);
  }
  return false;
}

[[noreturn]] void refuse_as_busy(const fs::path& file) {
  throw InputError({file.parent_path().string()}, "another run is writing to this folder");
}

}  // namespace

LockFile::LockFile(const fs::path& folder, std::chrono::milliseconds patience)
    : path_(folder / kName),
      text_(fmt::format("{} {} {}", kKindAndFormat, machine_id(),
                        process_id(std::to_string(getpid())))) {
  if (!create()) {
    break_if_stale(patience);
    if (!create()) refuse_as_busy(path_);
  }
  toucher_ = std::jthread([this, patience](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, patience / kTouchesPerPatience,
                           [&] { return stop.stop_requested(); }))
      utimensat(AT_FDCWD, path_.c_str(), nullptr, 0);
  });
}

LockFile::~LockFile() {
  if (first_line(path_) == text_) unlink(path_.c_str());
}

bool LockFile::create() const {
  Descriptor file(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file.number() < 0 && errno == EEXIST) return false;
  if (write(file.number(), text_.data(), text_.size()) == std::ssize(text_) && file.close())
    return true;
  const std::string cause = system_error_text();
  unlink(path_.c_str());
  throw InputError({path_.parent_path().string()}, "cannot lock this folder: " + cause);
}

void LockFile::break_if_stale(std::chrono::milliseconds patience) const {
  const std::string owner = first_line(path_);
  if (is_alive(owner, path_, patience)) refuse_as_busy(path_);
  // Of several that have found it stale, a late one must not remove the winner's file.
  const fs::path turn = fmt::format("{}-{:016x}", path_.string(), hash_text(owner));
  if (mkdir(turn.c_str(), 0777) != 0) {
    throw InputError({turn.string()},
                     "another run is taking over this folder. If there is none, remove this.");
  }
  if (first_line(path_) == owner) unlink(path_.c_str());
  rmdir(turn.c_str());
}

}  // namespace starquake
