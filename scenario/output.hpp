#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace starquake {

enum class Quantity : std::uint8_t { displacement, velocity, acceleration, pressure };

struct QuantityNames {
  const char* name;
  const char* unit;
  std::array<const char*, 3> components;
  int count = 3;  // of those
};

constexpr QuantityNames names_of(Quantity quantity) {
  if (quantity == Quantity::displacement) return {"displacement", "m", {"ux", "uy", "uz"}};
  if (quantity == Quantity::velocity) return {"velocity", "m/s", {"vx", "vy", "vz"}};
  if (quantity == Quantity::pressure) return {"pressure", "Pa", {"p"}, 1};
  return {"acceleration", "m/s^2", {"ax", "ay", "az"}};
}

enum class Format : std::uint8_t { csv, sac, mseed, segy, netcdf };
inline constexpr std::array kFormatNames{"csv", "sac", "mseed", "segy", "netcdf"};

/// A plane or the volume: a box of the domain's nodes.
struct View {
  std::optional<int> across;  // the axis that a plane cuts
  std::array<int, 3> first{};
  std::array<int, 3> count{};
  bool follows_ground = false;  // in place of the plane z = 0

  [[nodiscard]] double nodes() const { return 1.0 * count[0] * count[1] * count[2]; }
};

/// Pictures of the velocity or the pressure, from t = 0 on.
struct Snapshots {
  double interval = 0;  // s
  int frames = 0;
  std::vector<View> views;
};

/// What a run is to record, beside the times of its seismograms.
struct Output {
  Quantity quantity = Quantity::velocity;
  std::string channel = "HX";  // SEED's band and instrument codes
  std::set<Format> formats{Format::csv};
  bool peak_motion = false;
  Snapshots snapshots;
  bool has_hydrophones = false;  // the pressure is that of the water over a solid

  /// A pressure has no direction, and is 0 on a free surface.
  [[nodiscard]] bool is_pressure() const { return quantity == Quantity::pressure; }
  /// What a solver advances and snapshots show.
  [[nodiscard]] Quantity field() const {
    return is_pressure() && !has_hydrophones ? quantity : Quantity::velocity;
  }
  [[nodiscard]] bool shows_pressure() const { return field() == Quantity::pressure; }
  [[nodiscard]] int shown_components() const { return names_of(field()).count; }
  [[nodiscard]] int components() const { return names_of(quantity).count; }
};

/// When checkpoints are due, apart from signals.
struct CheckpointPlan {
  std::optional<int> every_steps;
  std::optional<double> every_minutes;

  [[nodiscard]] bool is_periodic() const { return every_steps || every_minutes; }
};

}  // namespace starquake
