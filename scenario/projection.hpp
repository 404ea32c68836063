#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "scenario/frame.hpp"
#include "support/error.hpp"

struct pj_ctx;
struct PJconsts;

namespace starquake {

/// The map that a user's file has its eastings and northings on. Any thread may use it.
class Projection {
 public:
  /// Takes what PROJ does, such as "EPSG:32632" or WKT. Throws InputError for `place`.
  Projection(const std::string& definition, const Place& place, bool may_be_geographic = false);

  /// Whether its northings and eastings are latitudes and longitudes on its own datum.
  [[nodiscard]] bool is_geographic() const { return is_geographic_; }
  /// Northing and easting in m; infinite where the map has none.
  [[nodiscard]] Vec2 to_map(const LatLon& location) const;
  [[nodiscard]] LatLon to_geographic(const Vec2& point) const;
  /// Of the map's own unit of length.
  [[nodiscard]] double metres_per_unit() const { return metres_per_unit_; }

 private:
  struct Free {
    void operator()(pj_ctx* context) const;
    void operator()(PJconsts* object) const;
  };
  using Object = std::unique_ptr<PJconsts, Free>;

  std::unique_ptr<pj_ctx, Free> context_;
  Object operation_;
  double metres_per_unit_ = 1;
  bool is_geographic_ = false;
  mutable std::mutex mutex_;
};

}  // namespace starquake
