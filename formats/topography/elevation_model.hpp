#pragma once

#include <memory>

#include "scenario/description.hpp"
#include "scenario/frame.hpp"
#include "support/error.hpp"

namespace starquake {

/// The part of the map that a case needs, in its own x and y.
struct MapWindow {
  Vec2 low{};
  Vec2 high{};
  double margin = 0;  // m around that, where elevations are used if the file has any
  double finest = 0;  // m; samples that lie closer together may be averaged
};

/// The ground's height within a window and its margin.
class ElevationModel {
 public:
  virtual ~ElevationModel() = default;

  /// In m above z = 0. Its slope has no jumps, and a plane stays exactly one. Beyond the file's
  /// samples it is as at the nearest. Called from any thread.
  [[nodiscard]] virtual double at(const Vec2& point) const = 0;
  /// Between its samples, in m.
  [[nodiscard]] virtual double spacing() const = 0;
};

/// Fills the voids, with a warning. Throws InputError, also if the file does not cover the window.
std::unique_ptr<ElevationModel> read_elevations(const TopographyKeys& keys, const Frame& frame,
                                                const MapWindow& window, Warnings& warnings);

}  // namespace starquake
