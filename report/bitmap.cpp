#include "report/bitmap.hpp"

#include "support/text/sizes.hpp"

namespace starquake {
namespace {

std::string base64(const std::string& bytes) {
  constexpr std::string_view kLetters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    std::uint32_t bits = 0;
    for (std::size_t n = at; n < at + 3; ++n)
      bits = bits << 8U | (n < bytes.size() ? static_cast<std::uint8_t>(bytes[n]) : 0U);
    for (std::size_t n = 0; n < 4; ++n)
      text += at + n <= bytes.size() ? kLetters[bits >> (18 - 6 * n) & 63U] : '=';
  }
  return text;
}

}  // namespace

std::string bitmap_url(std::span<const std::uint8_t> pixels, int width, const Colours& colours) {
  constexpr int kHeaderBytes = 14 + 40 + 4 * 256;
  const int height = static_cast<int>(pixels.size()) / width;
  const int row_bytes = round_up(width, 4);
  std::string file = "BM";
  // The file's size and where its rows begin; then the image's size, one plane of 8 bits, no
  // compression and 256 colours.
  for (const int word : {kHeaderBytes + row_bytes * height, 0, kHeaderBytes, 40, width, height,
                         0x80001, 0, 0, 0, 0, 256, 0}) {
    for (unsigned shift = 0; shift < 32; shift += 8)
      file += static_cast<char>(static_cast<unsigned>(word) >> shift);
  }
  for (const auto& [red, green, blue] : colours)
    file += {static_cast<char>(blue), static_cast<char>(green), static_cast<char>(red), '\0'};
  for (std::size_t row = height; row-- > 0;) {
    const auto line = pixels.subspan(row * width, width);
    file.append(line.begin(), line.end()).append(row_bytes - width, '\0');
  }
  return "data:image/bmp;base64," + base64(file);
}

}  // namespace starquake
