#pragma once

// How the grid's spacing changes with depth.

#include <array>
#include <vector>

namespace starquake {

struct Boundaries;
struct Domain;

/// A slab of the domain with a spacing of its own. Its first and last levels lie on its ends.
struct Zone {
  int ratio = 1;      // of its spacing in x and y to the domain's
  int cells = 0;      // from its top to its bottom
  double bottom = 0;  // m

  bool operator==(const Zone&) const = default;
};

/// Where a zone's levels lie. A `level` counts from its top, and need not be whole.
class LevelDepths {
 public:
  /// Over about this many levels, crowded ones return to their spacing.
  static constexpr double kCrowdedLevels = 14;

  LevelDepths() = default;
  /// At the top they are `crowding` times as far apart as deep down.
  LevelDepths(double top, const Zone& zone, double crowding);

  /// How deep a level lies, in the spacings of those deep down.
  static double crowded(double level, double crowding);

  [[nodiscard]] double depth_at(double level) const;
  [[nodiscard]] double level_at(double depth) const;
  /// In m.
  [[nodiscard]] double spacing_at(double level) const;

 private:
  double top_ = 0;
  double spacing_ = 0;
  double crowding_ = 1;
};

/// The zones of a grid, from the top down.
///
/// Where two meet, each has a *ghost level* beyond its end, which holds the other's velocity.
struct Zoning {
  /// A zone with a neighbour has at least this many levels in memory. If that lies below it, they
  /// are a multiple of kLevelsAtOnce.
  static constexpr int kLeastLevels = 16;
  static constexpr int kLevelsAtOnce = 4;
  static constexpr int kMostRatio = 12;
  static constexpr double kLeastCrowding = 0.3;
  /// The cells of water or of a curved zone. A GPU keeps whole columns of them in shared memory.
  static constexpr int kLeastFollowingCells = 14;
  static constexpr int kMostFollowingLevels = 1200;

  std::vector<Zone> zones;  // none if the grid's nodes are the domain's
  double crowding = 1;      // of the ground's zone
  /// With a terrain, the first zone may be water, and the next then has the ground as its top.
  /// Where that is not level, the two have *nominal* depths, which fit the columns where each is
  /// thickest.
  bool has_water = false;
  bool is_curved = false;
  double ground = 0;  // m; the nominal top of its zone
  /// Where the sea is not much deeper than this, its zone reaches up into the air. In m.
  double thinnest_water = 0;

  bool operator==(const Zoning&) const = default;

  [[nodiscard]] bool is_uniform() const { return zones.empty(); }
  [[nodiscard]] int count() const { return is_uniform() ? 1 : static_cast<int>(zones.size()); }
  [[nodiscard]] int ratio(int zone) const { return is_uniform() ? 1 : zones[zone].ratio; }
  /// That of the last zone. Blocks are cut between its columns.
  [[nodiscard]] int widest_ratio() const { return ratio(count() - 1); }
  /// A zone's columns along x or y for each of those.
  [[nodiscard]] int fineness(int zone) const { return widest_ratio() / ratio(zone); }
  [[nodiscard]] int ground_zone() const { return has_water ? 1 : 0; }
  [[nodiscard]] bool is_water(int zone) const { return zone < ground_zone(); }
  /// Whether the ground has the closure of an interface.
  [[nodiscard]] bool has_open_ground() const { return has_water || is_curved; }
  [[nodiscard]] double top(int zone) const {
    return zone == ground_zone() ? ground : zone == 0 ? 0 : zones[zone - 1].bottom;
  }
  /// The solid one that holds a depth. An interface belongs to the upper zone.
  [[nodiscard]] int zone_at(double depth) const;
  /// Not for a uniform grid.
  [[nodiscard]] LevelDepths depths(int zone) const {
    return {top(zone), zones[zone], zone == ground_zone() ? crowding : 1};
  }
  /// A zone's top and bottom where the ground has that depth, and its levels there.
  [[nodiscard]] std::array<double, 2> span_under(int zone, double ground_depth) const;
  [[nodiscard]] LevelDepths depths_under(int zone, double ground_depth) const;

  /// A zone's nodes in a domain. In x and y they reach a node of the last zone.
  [[nodiscard]] std::array<int, 3> nodes(int zone, const Domain& domain) const;
  /// Its absorbing cells before and after those. In x and y they are equally thick in all zones.
  [[nodiscard]] std::array<int, 2> absorbing(int zone, int axis,
                                             const Boundaries& boundaries) const;
  /// All that it stores, with the ghost levels.
  [[nodiscard]] std::array<int, 3> size(int zone, const Domain& domain,
                                        const Boundaries& boundaries) const;
  /// The first zone's columns, and the levels of all.
  [[nodiscard]] std::array<int, 3> size(const Domain& domain, const Boundaries& boundaries) const;
  [[nodiscard]] double points(const Domain& domain, const Boundaries& boundaries) const;

  /// Whether the solver can take it.
  [[nodiscard]] bool fits(const Domain& domain, const Boundaries& boundaries) const;

 private:
  [[nodiscard]] bool fits_terrain(const Domain& domain, const Boundaries& boundaries) const;
};

}  // namespace starquake
