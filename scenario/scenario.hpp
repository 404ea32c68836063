#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "scenario/medium.hpp"
#include "scenario/moment_tensor.hpp"
#include "scenario/time_function.hpp"
#include "support/error.hpp"

namespace starquake {

/// dt vp / h. The scheme's own limit is 0.4949.
inline constexpr double kDefaultCourant = 0.45;
inline constexpr double kMaxCourant = 0.49;
inline constexpr double kPointsPerWavelength = 8;

/// The surface rows of the derivatives and a six-point stencil must fit in a column.
inline constexpr int kMinDepthPoints = 8;
/// These keep every index along an axis, and in time, within an int.
inline constexpr int kMaxAxisPoints = 100'000'000;
inline constexpr int kMaxAbsorbingCells = 10'000;
inline constexpr int kMaxSteps = 2'000'000'000;

/// The region of interest. Absorbing cells lie outside it.
struct Domain {
  Vec3 corner{};
  std::array<int, 3> nodes{};
  double spacing = 0;
  Place place;

  [[nodiscard]] double end(int axis) const { return corner[axis] + (nodes[axis] - 1) * spacing; }
};

struct Boundaries {
  bool free_surface = true;  // otherwise the top absorbs
  bool rigid_sides = false;  // otherwise the four sides and the bottom absorb
  int absorbing_cells = 12;

  [[nodiscard]] int cells_before(int axis) const {
    return (axis == 2 ? free_surface : rigid_sides) ? 0 : absorbing_cells;
  }
  [[nodiscard]] int cells_after() const { return rigid_sides ? 0 : absorbing_cells; }
};

struct Source {
  Vec3 position{};
  MomentTensor moment;
  Vec3 force{};
  TimeFunction time_function;
  Place place;
};

struct Receiver {
  std::string name;
  Vec3 position{};
};

/// The numbers enter checksums, so they never change.
enum class Field : std::uint8_t { vx, vy, vz, sxx, syy, szz, sxy, sxz, syz };

constexpr const char* name_of(Field field) {
  constexpr std::array kNames{"vx", "vy", "vz", "sxx", "syy", "szz", "sxy", "sxz", "syz"};
  return kNames[static_cast<std::size_t>(field)];
}

/// Fills one field's column (i, j) of the grid, absorbing cells included. Called from any thread.
using InitialState = std::function<void(Field field, int i, int j, std::span<float> column)>;

/// What to simulate. Whoever makes one has validated it.
struct Scenario {
  Domain domain;
  Boundaries boundaries;
  std::shared_ptr<const Medium> medium;
  std::vector<Source> sources;
  std::vector<Receiver> receivers;
  InitialState initial_state;  // at rest if empty
  double time_step = 0;
  int steps = 0;
  double output_interval = 0;
  int output_samples = 0;

  /// Sets the steps and samples that cover the times from 0 to `duration`.
  void set_duration(double duration);
  /// The highest frequency that the grid resolves.
  [[nodiscard]] double max_frequency() const;
  /// The summed scalar moment that the sources release.
  [[nodiscard]] double moment() const;
};

double time_step_for(double courant, const Domain& domain, const Medium& medium);

/// The time step, rounded down to whole microseconds where it is that long.
double default_output_interval(double time_step);

/// What is valid in a scenario, but probably not meant.
Warnings find_doubts(const Scenario& scenario);

}  // namespace starquake
