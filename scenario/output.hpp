#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace starquake {

enum class Quantity : std::uint8_t {
  displacement,
  velocity,
  acceleration,
  pressure,
  strain,
  fibre_strain
};

inline constexpr int kMostComponents = 6;

struct QuantityNames {
  const char* name;
  const char* unit;
  std::array<const char*, kMostComponents> components;
  int count = 3;  // of those
  /// The last letters of SEED's channels.
  std::string_view sensors = "NEZ";
  const char* channel = "HX";  // and the usual first two
};

constexpr QuantityNames names_of(Quantity quantity) {
  if (quantity == Quantity::displacement) return {"displacement", "m", {"ux", "uy", "uz"}};
  if (quantity == Quantity::velocity) return {"velocity", "m/s", {"vx", "vy", "vz"}};
  if (quantity == Quantity::pressure) return {"pressure", "Pa", {"p"}, 1, "H", "HD"};
  if (quantity == Quantity::strain)
    return {"strain", "m/m", {"exx", "eyy", "ezz", "exy", "exz", "eyz"}, 6, "123456", "HS"};
  if (quantity == Quantity::fibre_strain) return {"strain", "m/m", {"e"}, 1, "F", "HS"};
  return {"acceleration", "m/s^2", {"ax", "ay", "az"}};
}

/// A "strain" is that at a point.
constexpr std::optional<Quantity> quantity_named(std::string_view name) {
  for (int n = 0; n <= static_cast<int>(Quantity::strain); ++n) {
    if (name == names_of(static_cast<Quantity>(n)).name) return static_cast<Quantity>(n);
  }
  return std::nullopt;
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
  std::vector<double> periods;   // s, of the response spectra

  /// A pressure has no direction, and is 0 on a free surface.
  [[nodiscard]] bool is_pressure() const { return quantity == Quantity::pressure; }
  [[nodiscard]] bool is_strain() const {
    return quantity == Quantity::strain || quantity == Quantity::fibre_strain;
  }
  [[nodiscard]] bool has_spectra_at_receivers() const {
    return !periods.empty() && !is_pressure() && !is_strain();
  }
  [[nodiscard]] std::size_t mapped_periods() const { return peak_motion ? periods.size() : 0; }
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
