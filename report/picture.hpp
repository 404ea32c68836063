#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scenario/frame.hpp"

namespace starquake {

/// Values as colours. Those beyond its ends get the colours there.
struct ColourScale {
  enum class Palette : std::uint8_t { shaking, rock, signs };

  Palette palette = Palette::shaking;
  double least = 0;
  double most = 1;
  bool is_logarithmic = false;
  std::string label;  // without one, the scale is not shown
};

/// An axis of a picture, from its left or its top, in m.
struct PictureAxis {
  std::string label;
  double from = 0;
  double to = 0;
  int pixels = 0;
};

struct Marker {
  Vec2 at{};  // across and down, on the axes
  bool is_source = false;
  std::string label;
};

/// The ground at a pixel of a map, or at a column of a section.
struct Relief {
  double depth = 0;  // m
  bool is_wet = false;
};

struct Picture {
  PictureAxis across;
  PictureAxis down;
  ColourScale scale;
  std::vector<std::vector<float>> frames;  // each row by row, from the top
  std::vector<std::string> captions;       // of each frame; a single one needs none
  std::vector<Marker> markers;
  /// Under a terrain, a map has it for each pixel and a section for each column.
  std::vector<Relief> relief;
};

/// As markup for a Page. Several frames make an animation.
std::string picture_plot(const Picture& picture);

}  // namespace starquake
