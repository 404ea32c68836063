#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "support/error.hpp"
#include "support/sizes.hpp"

namespace starquake {

namespace fs = std::filesystem;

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

std::string system_error_text() { return std::generic_category().message(errno); }

std::string read_file(const fs::path& path) {
  constexpr std::size_t kLimit = std::size_t{1} << 30;
  const auto failure = [&] {
    return InputError({path.string()}, "cannot read it: " + system_error_text());
  };
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.number() < 0) throw failure();
  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (bytes.size() <= kLimit) {
    const ssize_t count = read(file.number(), piece.data(), piece.size());
    if (count == 0) return bytes;
    if (count < 0 && errno != EINTR) throw failure();
    if (count > 0) bytes.append(piece.data(), count);
  }
  throw InputError({path.string()}, "it is larger than the limit of " + format_bytes(kLimit));
}

void write_file(const fs::path& path, std::string_view bytes) {
  const auto failure = [&] {
    return RunError(fmt::format("{}: cannot write it: {}", path.string(), system_error_text()));
  };
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.number() < 0) throw failure();
  while (!bytes.empty()) {
    const ssize_t count = write(file.number(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw failure();
    if (count > 0) bytes.remove_prefix(count);
  }
  if (!file.close()) throw failure();
}

void replace_file(const fs::path& path, std::string_view bytes) {
  const TemporaryFolder staging(fs::absolute(path).parent_path(), ".partial-");
  write_file(staging.path() / path.filename(), bytes);
  fs::rename(staging.path() / path.filename(), path);
}

}  // namespace starquake
