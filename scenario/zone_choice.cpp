#include "scenario/zone_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "scenario/absorbing_layers.hpp"
#include "scenario/medium/jumps.hpp"
#include "scenario/shot_points.hpp"
#include "scenario/terrain/water_zone.hpp"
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
/// A ground that is curved or under water has a poorer closure. Its levels crowd until the slowest
/// waves have so many points in z, but by no more than the second number.
constexpr double kOpenPoints = 12;
constexpr double kOpenCrowding = 0.75;

// Work, in updates of a plain point.
constexpr double kPerAbsorbingPoint = 0.7;
constexpr double kPerCurvedPoint = 1.2;
constexpr double kPerInterfaceColumn = 8;
constexpr double kPerZone = 5e3;
constexpr double kLeastGain = 1.5;
constexpr double kMostForCrowding = 1.15;

class Chooser {
 public:
  Chooser(Survey& survey, std::optional<double> step, bool coarsens)
      : survey_(survey),
        domain_(survey.common.domain),
        simulated_(survey.shots.empty() ? domain_ : survey.domain_of(0)),
        h_(domain_.spacing),
        step_(step),
        coarsens_(coarsens) {
    const Scenario& common = survey.common;
    trial_ = {.physics = common.physics,
              .domain = domain_,
              .boundaries = common.boundaries,
              .medium = common.medium,
              .attenuation = common.attenuation};
    start_ = zoning_of_terrain(trial_);
    for (const Source& source : common.sources)
      frequency_ = std::max(frequency_, source.time_function.bandwidth());
    frequency_ = std::min({frequency_, common.lowpass.value_or(HUGE_VAL), common.max_frequency()});
    top_points_ = common.slowest_speed() / (frequency_ * h_);
    for (int k = 0; k < std::min(domain_.nodes[2], kDeepestInterface); ++k) {
      const double depth = domain_.position(2, k);
      const double end = domain_.position(2, k + 1 < kDeepestInterface ? k : domain_.nodes[2]);
      slowest_.push_back(between(depth, end).vs_min);
      if (domain_.has_water() && depth <= domain_.terrain->ground.bottom())
        slowest_.back() = std::min(slowest_.back(), domain_.terrain->water->bounds().vp_min);
    }
    jumps_ = jumps_between(common.medium->layers());
    shots_ = some_shots(survey, trial_);
  }

  /// Nothing if none fits.
  std::optional<Zoning> choose() {
    coarsens_ = coarsens_ && frequency_ > 0;
    if (!coarsens_ && !domain_.terrain) return Zoning{};
    const double cells = coarsens_ ? cells_to_first_jump() : HUGE_VAL;
    const double widest_apart =
        start_.has_open_ground() ? std::clamp(top_points_ / kOpenPoints, kOpenCrowding, 1.0) : 1;
    // Below the surface's own rows a jump does less harm, and crowding must come cheap.
    const bool is_needed = cells < kSurfaceLevels;
    for (const double crowding :
         {std::clamp(cells / kWantedLevels, Zoning::kLeastCrowding, widest_apart), widest_apart}) {
      trial_.zoning = start_;
      trial_.zoning.crowding = crowding;
      for (const int widest : {1, 2, 3, 4, 6, 8, 9, Zoning::kMostRatio}) {
        if (widest > 1 && (!coarsens_ || first_depth(widest) >= domain_.end(2))) break;
        trial_.boundaries.absorbing_cells = absorbing_cells(survey_, widest);
        go_on(1, widest);
      }
      if (crowding == widest_apart || (is_needed && least_ < HUGE_VAL)) break;
      least_ /= kMostForCrowding;
    }
    if (!domain_.terrain) return best_;
    if (least_ == HUGE_VAL) return std::nullopt;
    trial_.zoning = best_;
    thin_water(trial_, step_);
    return trial_.zoning;
  }

 private:
  /// Whether the trial's next zone is the ground's.
  [[nodiscard]] bool is_at_ground() const {
    return trial_.zoning.zones.size() == start_.zones.size();
  }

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
    // Under a curved ground, only a model that follows it keeps its jumps near the surface.
    const std::shared_ptr<const Medium> undraped = trial_.medium->undraped();
    if (!undraped && start_.is_curved) return HUGE_VAL;
    const Medium& medium = undraped ? *undraped : *trial_.medium;
    const double ground = undraped ? 0 : start_.ground;
    const auto first_of = [&](const std::vector<Jump>& all) {
      const auto first = std::ranges::find_if(
          all, [&](const Jump& jump) { return jump.depth > ground && jump.size > least; });
      return first == all.end() ? HUGE_VAL : (first->depth - ground) / h_;
    };
    std::vector<double> speeds;
    for (int k = 0; k < std::min<double>(domain_.nodes[2], kWantedLevels + 1); ++k)
      speeds.push_back(medium.bounds_between(ground + k * h_, ground + k * h_).vs_min);
    // A jump between layers makes a bend too, up to a cell above it.
    const double exact = first_of(jumps_between(medium.layers()));
    const double bend = first_of(bends_in(speeds, ground, h_));
    const double cells = bend < exact - 1 ? bend : exact;
    const bool has_surface = trial_.boundaries.free_surface || start_.has_water;
    return has_surface && cells < kWantedLevels - 1 ? cells : HUGE_VAL;
  }

  /// The least depth at which a zone of that ratio may begin.
  double first_depth(int ratio) {
    const auto [entry, fresh] = first_depths_.try_emplace(ratio, domain_.corner[2]);
    double& depth = entry->second;
    if (!fresh || ratio == 1) return depth;
    const double needed =
        ratio * h_ * std::clamp(top_points_, kFewestPoints, kMostPoints) * frequency_ * (1 - 1e-9);
    for (int k = 0; k < std::ssize(slowest_); ++k) {
      if (slowest_[k] < needed)
        depth = std::max(
            depth, domain_.position(2, k + 0.5) + (needed - slowest_[k]) / (kFading * frequency_));
    }
    if (slowest_.back() < needed) depth = HUGE_VAL;
    for (const ShotPoints& shot : shots_) {
      depth = std::max({depth, below_close_pairs(shot, ratio * h_),
                        below_close_jumps(*trial_.medium, shot, domain_, ratio, frequency_)});
    }
    return depth;
  }

  /// The depth that so many cells of a zone after those of the trial reach.
  [[nodiscard]] double reach(int ratio, int cells) const {
    const Zoning& zoning = trial_.zoning;
    return is_at_ground() ? zoning.ground + h_ * LevelDepths::crowded(cells, zoning.crowding)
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
    if (ratio > 1 || zoning.crowding < 1 || domain_.terrain) {
      // Under a terrain there must be one, if only below the domain.
      const int fewest =
          std::max(kMinDepthPoints - 1, Zoning::kLeastLevels - 2 - trial_.boundaries.cells_after());
      const bool may_be_deeper = domain_.terrain && !trial_.boundaries.closed_sides;
      const int cells = cells_to(domain_.end(2), ratio, may_be_deeper ? fewest : 1, 1);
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
        work_per_step() * (zoning.widest_ratio() > 1 ? kLeastGain : 1) / step_.value_or(own_step);
    if (work < least_) best_ = zoning;
    least_ = std::min(least_, work);
  }

  [[nodiscard]] double work_per_step() const {
    const Zoning& zoning = trial_.zoning;
    double work = 0;
    for (int zone = 0; zone < zoning.count(); ++zone) {
      const std::array<int, 3> size = zoning.size(zone, simulated_, trial_.boundaries);
      double effort = zoning.is_curved && zone == zoning.ground_zone() ? 1 + kPerCurvedPoint : 1;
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

  /// The fewest cells from so many on that the trial's next zone may have, if another follows it.
  [[nodiscard]] int least_cells(int cells) const {
    const int others = 2 + (trial_.zoning.zones.empty() ? trial_.boundaries.cells_before(2) : 1);
    return round_up(cells + others, Zoning::kLevelsAtOnce) - others;
  }

  /// Where a curved zone could end. The deeper it is, the less the relief squeezes its levels.
  [[nodiscard]] std::vector<Zone> curved_endings(int next) {
    constexpr double kLeastCellsInValleys = 5;
    constexpr int kMostTried = 8;
    const double lowest = domain_.terrain->ground.bottom();
    const int least = least_cells(Zoning::kLeastFollowingCells);
    std::vector<Zone> found;
    for (const double reliefs : {0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 9.0}) {
      const double depth = std::max(
          first_depth(next),
          lowest + std::max(kLeastCellsInValleys * h_, reliefs * (lowest - start_.ground)));
      if (depth > reach(1, Zoning::kMostFollowingLevels)) break;
      const int first = cells_to(depth + h_, 1, least, Zoning::kLevelsAtOnce);
      // It ends on one of the domain's levels, where a smooth model has its nodes.
      const auto zone_of = [&](int tried) {
        const int cells = first + tried * Zoning::kLevelsAtOnce;
        return Zone{1, cells, std::floor(reach(1, cells) / h_) * h_};
      };
      int tried = 0;
      while (tried < kMostTried && !suits_interface(zone_of(tried).bottom, 1, next)) ++tried;
      if (tried < kMostTried || next == 1) found.push_back(zone_of(tried % kMostTried));
    }
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

  /// Where a zone after those of the trial could end: on the first jumps between layers, and at the
  /// first of its own levels that has no jump near.
  [[nodiscard]] std::vector<Zone> endings(int ratio, int next, double first) const {
    constexpr int kApart = Zoning::kLevelsAtOnce;
    constexpr std::size_t kMostOnJumps = 2;
    constexpr double kMostStretch = 1.05;  // of the levels, which then resolve that much less
    const int least = least_cells(Zoning::kLeastLevels - 3);
    const double last = std::min(domain_.end(2), kDeepestInterface * h_);
    std::vector<Zone> found;
    for (const Jump& jump : jumps_) {
      const double depth = jump.depth;
      if (depth < first || depth < std::lerp(start_.ground, reach(ratio, least), 0.8) ||
          found.size() >= 2 * kMostOnJumps || !suits_interface(depth, ratio, next))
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
  void go_on(int ratio, int widest) {  // NOLINT(misc-no-recursion): at most five deep
    const bool is_curved = start_.is_curved && is_at_ground();
    if (ratio == widest && !is_curved) return end_with(ratio);
    for (const int next : {ratio, 2 * ratio, 3 * ratio}) {
      if (widest % next != 0 || (next == ratio && !is_curved)) continue;
      for (const Zone& zone :
           is_curved ? curved_endings(next) : endings(ratio, next, first_depth(next))) {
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
  bool coarsens_;
  Zoning start_;                 // of every trial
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

Zoning best_zoning(Survey& survey, std::optional<double> step, bool coarsens) {
  std::optional<Zoning> best = Chooser(survey, step, coarsens).choose();
  // The step is then refused, with its limit.
  if (!best && step) best = Chooser(survey, std::nullopt, coarsens).choose();
  if (best) return *best;
  const Domain& domain = survey.common.domain;
  const Ground& ground = domain.terrain->ground;
  const bool is_shallow = survey.common.boundaries.closed_sides &&
                          domain.end(2) < Zoning::kMostFollowingLevels * domain.spacing;
  throw InputError(
      domain.place,
      fmt::format("no grid of {:g} m fits a ground that runs from z = {:.0f} to {:.0f} m. {}",
                  domain.spacing, ground.top(), ground.bottom(),
                  is_shallow
                      ? "Deepen the domain, or let its sides absorb."
                      : fmt::format("The sea, and the rock down to well below the relief, may "
                                    "each have {} levels, so use a wider spacing.",
                                    Zoning::kMostFollowingLevels)));
}

}  // namespace

Zoning finest_zoning(Survey& survey, std::optional<double> step) {
  return best_zoning(survey, step, /*coarsens=*/false);
}

void choose_zoning(Survey& survey, std::optional<double> step) {
  Scenario& common = survey.common;
  fit_absorbing_layers(survey);
  common.zoning = best_zoning(survey, step, common.may_coarsen);
  fit_absorbing_cells(survey);
}

}  // namespace starquake
