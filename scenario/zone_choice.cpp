#include "scenario/zone_choice.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "scenario/absorbing_layers.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

/// A zone has as many points per wavelength as the top has in the slowest material, within these.
constexpr double kFewestPoints = 10;
constexpr double kMostPoints = 24;
/// Slow waves reach into the rock below them. That counts as this much faster than they are, for
/// each of their wavelengths that it lies deeper.
constexpr double kFading = 3;
/// The cells that must lie between a source and a receiver, for the near field.
constexpr double kNearCells = 8;
/// The levels that an interface's rows take in each zone.
constexpr double kEndLevels = 4;
/// With more contrast in the density around an interface, the default step would be unstable.
constexpr double kMostDensityRatio = 2;
/// The least Jump that counts.
constexpr double kJump = 0.07;
/// A jump within so many levels of the surface is several percent wrong, and crowding brings it
/// towards the second number. The error goes with the jump, and with the inverse square of the
/// points per wavelength. With kFewestPoints, this jump makes under 1%.
constexpr double kSurfaceLevels = 5;
constexpr double kWantedLevels = 8;
constexpr double kHarmlessJump = 0.1;
constexpr int kDeepestInterface = 4096;  // in the domain's levels

// Work, in updates of a plain point.
constexpr double kPerAbsorbingPoint = 0.7;
constexpr double kPerInterfaceColumn = 8;
constexpr double kPerZone = 5e3;
constexpr double kLeastGain = 1.5;
constexpr double kMostForCrowding = 1.15;

/// Some of the items, evenly spread.
template <class Body>
void for_some(std::size_t count, std::size_t most, const Body& body) {
  for (std::size_t n = 0; n < count; n += 1 + count / most) body(n);
}

struct Jump {
  double depth;
  double size;  // in the logarithm of vs
};

class Chooser {
 public:
  /// The absorbing cells of a grid whose last zone has that ratio.
  using LayersFor = std::function<int(int ratio, double thickening)>;

  Chooser(const Survey& survey, LayersFor layers_for, std::optional<double> step)
      : survey_(survey),
        layers_for_(std::move(layers_for)),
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
    jumps_ = common.medium->layers().empty() ? bends() : layers_jumps();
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
        for (const double thickening : kZonedThickenings) {
          thickening_ = widest > 1 ? thickening : 1;
          trial_.boundaries.absorbing_cells = layers_for_(widest, thickening_);
          go_on(1, widest);
        }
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

  /// Those between layers, which tell exactly where they lie.
  [[nodiscard]] std::vector<Jump> layers_jumps() const {
    std::vector<Jump> found;
    const std::span<const Layer> layers = trial_.medium->layers();
    for (std::size_t n = 1; n < layers.size(); ++n) {
      const double size = std::abs(std::log(layers[n].material.vs / layers[n - 1].material.vs));
      if (size > kJump) found.push_back({layers[n].top, size});
    }
    return found;
  }

  /// The levels at which the slowest speed bends, as it does beside a jump or in a steep gradient.
  [[nodiscard]] std::vector<Jump> bends() const {
    std::vector<Jump> found;
    for (int k = 1; k + 1 < std::ssize(slowest_); ++k) {
      const double size =
          std::abs(std::log(slowest_[k - 1] * slowest_[k + 1] / std::pow(slowest_[k], 2)));
      if (size > kJump) found.push_back({k * h_, size});
    }
    return found;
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
    const double bend = first_of(bends());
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
    return depth = std::max(depth, below_close_pairs(kNearCells * ratio * h_));
  }

  /// A depth well below each source and receiver that are closer to one another than that.
  [[nodiscard]] double below_close_pairs(double distance) const {
    constexpr std::size_t kMostShots = 16;
    constexpr std::size_t kMostSources = 64;
    double depth = 0;
    Survey bare{trial_, survey_.relative, {{}}};
    bare.common.receivers = survey_.common.receivers;
    for_some(survey_.shots.size(), kMostShots, [&](std::size_t shot) {
      const Shot& whole = survey_.shots[shot];
      bare.shots[0] = {.spreads = whole.spreads};
      for_some(whole.sources.size(), kMostSources,
               [&](std::size_t n) { bare.shots[0].sources.push_back(whole.sources[n]); });
      const Scenario scenario = bare.scenario_of(0);
      for (const Source& source : scenario.sources) {
        for (const Receiver& receiver : scenario.receivers) {
          const Vec3& a = source.position;
          const Vec3& b = receiver.position;
          if (std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < distance)
            depth = std::max({depth, a[2] + distance / 2, b[2] + distance / 2});
        }
      }
    });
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
    if (zoning.fits(domain_, trial_.boundaries) && thickening_for_zones(trial_) == thickening_ &&
        (zoning.is_uniform() || !(step_ > trial_.default_time_step()))) {
      const double work = work_per_step() * (ratio > 1 ? kLeastGain : 1) /
                          step_.value_or(trial_.default_time_step());
      if (work < least_) best_ = zoning;
      least_ = std::min(least_, work);
    }
    zoning = before;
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

  [[nodiscard]] bool suits_interface(double depth, int above, int below) const {
    const double top = depth - kEndLevels * above * h_;
    const double bottom = depth + kEndLevels * below * h_;
    const MediumBounds around = between(top, bottom);
    const double rounding = 1e-6 * h_;
    return around.density_max <= kMostDensityRatio * around.density_min &&
           !has_jump(top, depth - rounding) && !has_jump(depth + rounding, bottom);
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
      if (trial_.medium->layers().empty() || depth < first || depth < 0.8 * reach(ratio, least) ||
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

  const Survey& survey_;
  LayersFor layers_for_;
  const Domain& domain_;
  Domain simulated_;  // within a shot's aperture
  double h_;
  std::optional<double> step_;
  Scenario trial_;               // without sources
  double thickening_ = 1;        // of its absorbing layers
  double frequency_ = 0;         // the highest that matters
  double top_points_ = 0;        // per wavelength, at that, in the slowest material
  std::vector<double> slowest_;  // vs, at each of the domain's levels
  std::vector<Jump> jumps_;      // from the top down
  std::map<int, double> first_depths_;
  Zoning best_;
  double least_ = HUGE_VAL;  // its work for a second
};

}  // namespace

void choose_zoning(Survey& survey, std::optional<double> step) {
  Scenario& common = survey.common;
  fit_absorbing_layers(survey);
  const auto layers_for = [&](int ratio, double thickening) {
    common.zoning = {{{ratio}}};
    const int cells = absorbing_cells(survey, thickening);
    common.zoning = {};
    return cells;
  };
  common.zoning = Chooser(survey, layers_for, step).choose();
  fit_absorbing_cells(survey);
}

}  // namespace starquake
