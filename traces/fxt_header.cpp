#include "traces/fxt_header.hpp"

#include <cstdint>
#include <span>
#include <string>

#include "support/system/files.hpp"

namespace starquake {
namespace {

/// After four bytes for the processor, the file is a tree of these, in the writer's byte order.
struct Block {
  std::int64_t size;  // with this head
  std::int64_t type;
};

constexpr std::int64_t kFirstBlock = 4;
constexpr std::int64_t kHead = sizeof(Block);
constexpr std::int64_t kInfos = 1;         // holds the other two
constexpr std::int64_t kUname = 0x11;      // a length of four bytes, and the text
constexpr std::int64_t kProcesses = 0x14;  // for each, a number and a name
constexpr std::int64_t kNumberBytes = 8;
constexpr std::int64_t kNameBytes = 16;

}  // namespace

void blank_fxt_header(const std::filesystem::path& path) {
  const RandomAccessFile file(path, RandomAccessFile::Mode::read);
  const RandomAccessFile writer(path, RandomAccessFile::Mode::update);
  const auto block_at = [&](std::int64_t at) {
    Block block{};
    if (at + kHead <= file.size()) file.read(at, std::as_writable_bytes(std::span(&block, 1)));
    return block.size >= kHead && block.size <= file.size() - at ? block : Block{};
  };
  const auto blank = [&](std::int64_t begin, std::int64_t end) {
    if (end <= begin) return;
    const std::string zeros(end - begin, '\0');
    writer.write(begin, std::as_bytes(std::span(zeros)));
  };
  const Block infos = block_at(kFirstBlock);
  if (infos.type != kInfos) return;
  for (std::int64_t at = kFirstBlock + kHead; at < kFirstBlock + infos.size;) {
    const Block block = block_at(at);
    if (block.size == 0) return;
    const std::int64_t end = at + block.size;
    if (block.type == kUname) blank(at + kHead + std::int64_t{sizeof(std::uint32_t)}, end);
    for (std::int64_t name = at + kHead + kNumberBytes;
         block.type == kProcesses && name + kNameBytes <= end; name += kNumberBytes + kNameBytes) {
      blank(name, name + kNameBytes);
    }
    at = end;
  }
}

}  // namespace starquake
