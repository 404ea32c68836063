#include "scenario/zone_choice.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "scenario/absorbing_layers.hpp"
#include "scenario/medium/jumps.hpp"
#include "scenario/shot_points.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// A zone has as many points per wavelength as the top has in the slowest material, within these.
constexpr double kFewestPoints = 10;
constexpr double kMostPoints = 24;
/// Slow waves reach into the rock below them. That counts as this much faster than they are, for
/// each of their wavelengths that it lies deeper.
constexpr double kFading = 3;
/// The levels that an interface's rows take in each zone.
constexpr double kEndLevels = 5;
/// With more contrast in the density around an interface, the default step would be unstable.
constexpr double kMostDensityRatio = 2;
/// A jump within so many levels of the surface is several percent wrong, and crowding brings it
/// towards the second number. The error goes with the jump, and with the inverse square of the
/// points per wavelength. With kFewestPoints, this jump makes under 1%.
constexpr double kSurfaceLevels = 5;
constexpr double kWantedLevels = 8;
constexpr double kHarmlessJump = 0.1;
/// This one makes up to 0.7% in the rows of an interface.
constexpr double kBorneJump = 0.25;
constexpr int kDeepestInterface = 4096;  // in the domain's levels

// Work, in updates of a plain point.
constexpr double kPerAbsorbingPoint = 0.7;
constexpr double kPerInterfaceColumn = 8;
constexpr double kPerZone = 5e3;
constexpr double kLeastGain = 1.5;
constexpr double kMostForCrowding = 1.15;

class Chooser {
 public:
  Chooser(Survey& survey, std::optional<double> step)
      : survey_(survey),
        domain_(survey.common.domain),
        simulated_(survey.shots.empty() ? domain_ : survey.domain_of(0)),
        h_(domain_.spacing),
        step_(step) {
    const Scenario& common = survey.common;
    trial_ = {.physics = common.physics,
              .domain = domain_,
              .boundaries = common.boundaries,
              .medium = common.medium,
              .attenuation = common.attenuation};
    for (const Source& source : common.sources)
      frequency_ = std::max(frequency_, source.time_function.bandwidth());
    frequency_ = std::min({frequency_, common.lowpass.value_or(HUGE_VAL), common.max_frequency()});
    top_points_ = common.medium->bounds().vs_min / (frequency_ * h_);
    for (int k = 0; k < std::min(domain_.nodes[2], kDeepestInterface); ++k)
      slowest_.push_back(
          between(k * h_, (k + 1 < kDeepestInterface ? k : domain_.nodes[2]) * h_).vs_min);
    jumps_ = jumps_between(common.medium->layers());
    shots_ = some_shots(survey, trial_);
  }

  Zoning choose() {
    if (frequency_ == 0) return {};
    const double cells = cells_to_first_jump();
    // Below the surface's own rows a jump does less harm, and crowding must come cheap.
    const bool is_needed = cells < kSurfaceLevels;
    for (const double crowding :
         {std::clamp(cells / kWantedLevels, Zoning::kLeastCrowding, 1.0), 1.0}) {
      trial_.zoning = {.crowding = crowding};
      for (const int widest : {1, 2, 3, 4, 6, 8, 9, Zoning::kMostRatio}) {
        if (widest > 1 && first_depth(widest) >= domain_.end(2)) break;
        trial_.boundaries.absorbing_cells = absorbing_cells(survey_, widest);
        go_on(1, widest);
      }
      if (crowding == 1 || (is_needed && least_ < HUGE_VAL)) break;
      least_ /= kMostForCrowding;
    }
    return best_;
  }

 private:
  [[nodiscard]] MediumBounds between(double top, double bottom) const {
    return trial_.medium->bounds_between(top, bottom);
  }

  [[nodiscard]] bool has_jump(double top, double bottom) const {
    const auto first = std::ranges::upper_bound(jumps_, top, {}, &Jump::depth);
    return first != jumps_.end() && first->depth < bottom;
  }

  /// Infinite if none that matters lies near a free surface.
  [[nodiscard]] double cells_to_first_jump() const {
    const double least = kHarmlessJump * std::pow(std::max(1.0, top_points_ / kFewestPoints), 2);
    const auto first_of = [&](const std::vector<Jump>& all) {
      const auto first =
          std::ranges::find_if(all, [&](const Jump& jump) { return jump.size > least; });
      return first == all.end() ? HUGE_VAL : first->depth / h_;
    };
    // A jump between layers makes a bend too, up to a cell above it.
    const double exact = first_of(jumps_);
    const double bend = first_of(bends_in(slowest_, 0, h_));
    const double cells = bend < exact - 1 ? bend : exact;
    return trial_.boundaries.free_surface && cells < kWantedLevels - 1 ? cells : HUGE_VAL;
  }

  /// The least depth at which a zone of that ratio may begin.
  double first_depth(int ratio) {
    const auto [entry, fresh] = first_depths_.try_emplace(ratio, 0);
    double& depth = entry->second;
    if (!fresh) return depth;
    const double needed =
        ratio * h_ * std::clamp(top_points_, kFewestPoints, kMostPoints) * frequency_ * (1 - 1e-9);
    for (int k = 0; k < std::ssize(slowest_); ++k) {
      if (slowest_[k] < needed)
        depth = std::max(depth, (k + 0.5) * h_ + (needed - slowest_[k]) / (kFading * frequency_));
    }
    if (slowest_.back() < needed) depth = HUGE_VAL;
    for (const ShotPoints& shot : shots_) {
      depth = std::max({depth, below_close_pairs(shot, ratio * h_),
                        below_close_jumps(*trial_.medium, shot, h_, ratio, frequency_)});
    }
    return depth;
  }

  /// The depth that so many cells of a zone after those of the trial reach.
  [[nodiscard]] double reach(int ratio, int cells) const {
    const Zoning& zoning = trial_.zoning;
    return zoning.is_uniform() ? h_ * LevelDepths::crowded(cells, zoning.crowding)
                               : zoning.zones.back().bottom + cells * ratio * h_;
  }

  /// The fewest cells that do so, from `least` on in such steps.
  [[nodiscard]] int cells_to(double depth, int ratio, int least, int apart) const {
    const auto below = static_cast<int>((depth - reach(ratio, least)) / (ratio * h_ * apart));
    int cells = least + apart * std::max(0, below);
    while (reach(ratio, cells) < depth - 1e-6 * h_) cells += apart;
    return cells;
  }

  /// Weighs the trial's zones with a last one of that ratio.
  void end_with(int ratio) {
    Zoning& zoning = trial_.zoning;
    const Zoning before = zoning;
    if (ratio > 1 || zoning.crowding < 1) {
      const int cells = cells_to(domain_.end(2), ratio, 1, 1);
      // A wall stays where it is.
      zoning.zones.push_back(
          trial_.boundaries.closed_sides
              ? Zone{ratio, cells - (reach(ratio, cells) > domain_.end(2) + 1e-6 * h_ ? 1 : 0),
                     domain_.end(2)}
              : Zone{ratio, cells, reach(ratio, cells)});
    }
    if (zoning.fits(domain_, trial_.boundaries)) weigh();
    zoning = before;
  }

  void weigh() {
    const Zoning& zoning = trial_.zoning;
    const double own_step = trial_.default_time_step();
    if (!zoning.is_uniform() && step_ > own_step) return;
    const double work =
        work_per_step() * (zoning.count() > 1 ? kLeastGain : 1) / step_.value_or(own_step);
    if (work < least_) best_ = zoning;
    least_ = std::min(least_, work);
  }

  [[nodiscard]] double work_per_step() const {
    const Zoning& zoning = trial_.zoning;
    double work = 0;
    for (int zone = 0; zone < zoning.count(); ++zone) {
      const std::array<int, 3> size = zoning.size(zone, simulated_, trial_.boundaries);
      double effort = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const auto [before, after] = zoning.absorbing(zone, axis, trial_.boundaries);
        effort += kPerAbsorbingPoint * (before + after) / size[axis];
      }
      const int ends = (zone > 0 ? 1 : 0) + (zone + 1 < zoning.count() ? 1 : 0);
      work += kPerZone + 1.0 * size[0] * size[1] * (effort * size[2] + kPerInterfaceColumn * ends);
    }
    return work;
  }

  /// Whether the rows of an interface, in a zone of that ratio, can take what jumps a 3D model has
  /// anywhere between two depths.
  [[nodiscard]] bool bears_jumps(double top, double bottom, int ratio) const {
    const MediumBounds rows = between(top, bottom);
    const double points = rows.vs_min / (frequency_ * ratio * h_);
    return std::log(rows.vs_step) <= kBorneJump * std::pow(points / kFewestPoints, 2);
  }

  [[nodiscard]] bool suits_interface(double depth, int above, int below) const {
    const double top = depth - kEndLevels * above * h_;
    const double bottom = depth + kEndLevels * below * h_;
    const MediumBounds around = between(top, bottom);
    const double rounding = 1e-6 * h_;
    if (around.density_max > kMostDensityRatio * around.density_min) return false;
    if (trial_.medium->layers().empty())
      return bears_jumps(top, depth, above) && bears_jumps(depth, bottom, below);
    return !has_jump(top, depth - rounding) && !has_jump(depth + rounding, bottom);
  }

  /// Where a zone after those of the trial could end: on the first jumps between layers, and at the
  /// first of its own levels that has no jump near.
  [[nodiscard]] std::vector<Zone> endings(int ratio, int next, double first) const {
    constexpr int kApart = Zoning::kLevelsAtOnce;
    constexpr std::size_t kMostOnJumps = 2;
    constexpr double kMostStretch = 1.05;  // of the levels, which then resolve that much less
    const int others = 2 + (trial_.zoning.is_uniform() ? trial_.boundaries.cells_before(2) : 1);
    const int least = round_up(Zoning::kLeastLevels - 3 + others, kApart) - others;
    const double last = std::min(domain_.end(2), kDeepestInterface * h_);
    std::vector<Zone> found;
    for (const Jump& jump : jumps_) {
      const double depth = jump.depth;
      if (depth < first || depth < 0.8 * reach(ratio, least) || found.size() >= 2 * kMostOnJumps ||
          !suits_interface(depth, ratio, next))
        continue;
      const int cells = cells_to(depth, ratio, least, kApart);
      found.push_back({ratio, cells, depth});
      if (cells > least && depth - reach(ratio, 0) <=
                               kMostStretch * (reach(ratio, cells - kApart) - reach(ratio, 0)))
        found.push_back({ratio, cells - kApart, depth});
    }
    for (int cells = cells_to(first, ratio, least, kApart); reach(ratio, cells) < last;
         cells += kApart) {
      if (!suits_interface(reach(ratio, cells), ratio, next)) continue;
      found.push_back({ratio, cells, reach(ratio, cells)});
      break;
    }
    return found;
  }

  /// Weighs all ways to go on with a zone of that ratio, and coarser ones up to the widest.
  void go_on(int ratio, int widest) {  // NOLINT(misc-no-recursion): at most four deep
    if (ratio == widest) return end_with(ratio);
    for (const int next : {2 * ratio, 3 * ratio}) {
      if (widest % next != 0) continue;
      for (const Zone& zone : endings(ratio, next, first_depth(next))) {
        trial_.zoning.zones.push_back(zone);
        go_on(next, widest);
        trial_.zoning.zones.pop_back();
      }
    }
  }

  Survey& survey_;
  const Domain& domain_;
  Domain simulated_;  // within a shot's aperture
  double h_;
  std::optional<double> step_;
  Scenario trial_;               // without sources
  double frequency_ = 0;         // the highest that matters
  double top_points_ = 0;        // per wavelength, at that, in the slowest material
  std::vector<double> slowest_;  // vs, at each of the domain's levels
  std::vector<Jump> jumps_;      // between layers, from the top down
  std::vector<ShotPoints> shots_;
  std::map<int, double> first_depths_;
  Zoning best_;
  double least_ = HUGE_VAL;  // its work for a second
};

}  // namespace

void choose_zoning(Survey& survey, std::optional<double> step) {
  Scenario& common = survey.common;
  fit_absorbing_layers(survey);
  common.zoning = Chooser(survey, step).choose();
  fit_absorbing_cells(survey);
}

}  // namespace starquake
