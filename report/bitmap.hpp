#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace starquake {

using Colours = std::array<std::array<std::uint8_t, 3>, 256>;

/// A data URL of an image whose pixels, row by row from the top, choose among the colours.
std::string bitmap_url(std::span<const std::uint8_t> pixels, int width, const Colours& colours);

}  // namespace starquake
