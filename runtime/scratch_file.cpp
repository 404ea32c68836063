#include "runtime/scratch_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <system_error>

#include "support/error.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

constexpr const char* kRemedy = "Free some space, choose another --scratch or raise --host-memory.";

int open_nameless(const std::filesystem::path& folder) {
  std::string name = folder / "starquake-XXXXXX";
  const int number = mkostemp(name.data(), O_CLOEXEC);
  if (number >= 0) unlink(name.c_str());
  return number;
}

}  // namespace

ScratchFile::ScratchFile(const std::filesystem::path& folder, double bytes)
    : folder_(folder.string()), file_(open_nameless(folder)) {
  // Where the file system cannot reserve space, a full disk shows in a later write.
  if (file_.number() < 0 ||
      (bytes > 0 && fallocate(file_.number(), 0, 0, static_cast<off_t>(bytes)) != 0 &&
       errno != EOPNOTSUPP)) {
    const std::string cause = system_error_text();
    throw RunError(fmt::format("cannot reserve {} in the scratch folder {}: {}. {}",
                               format_bytes(bytes), folder_, cause, kRemedy));
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

std::future<void> ScratchFile::read(void* to, std::size_t bytes, std::int64_t offset) {
  return enqueue(std::packaged_task<void()>([this, to, bytes, offset] {
    // The kernels would follow stray offsets in what is left there.
    if (!transfer(pread, static_cast<char*>(to), bytes, offset)) std::memset(to, 0, bytes);
  }));
}

std::future<void> ScratchFile::write(const void* from, std::size_t bytes, std::int64_t offset) {
  return enqueue(std::packaged_task<void()>([this, from, bytes, offset] {
    transfer(pwrite, static_cast<const char*>(from), bytes, offset);
  }));
}

void ScratchFile::check() const {
  if (const int error = error_; error != 0) {
    throw RunError(fmt::format("cannot use the scratch folder {}: {}. {}", folder_,
                               std::generic_category().message(error), kRemedy));
  }
}

std::future<void> ScratchFile::enqueue(std::packaged_task<void()> job) {
  const std::scoped_lock lock(mutex_);
  wanted_.notify_one();
  return queue_.emplace_back(std::move(job)).get_future();
}

void ScratchFile::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wanted_.wait(lock, stop, [&] { return !queue_.empty(); })) {
    std::packaged_task<void()> job = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    job();
    lock.lock();
  }
}

template <class Move, class Byte>
bool ScratchFile::transfer(Move move, Byte* memory, std::size_t bytes, std::int64_t offset) {
  const auto start = std::chrono::steady_clock::now();
  while (bytes > 0 && error_ == 0) {
    const ssize_t moved = move(file_.number(), memory, bytes, offset);
    if (moved > 0) {
      memory += moved;
      offset += moved;
      bytes -= moved;
    } else if (moved == 0 || errno != EINTR) {
      error_ = moved == 0 ? EIO : errno;
    }
  }
  seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return error_ == 0;
}

}  // namespace starquake
