#include "mesh/cell_filter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace starquake {
namespace {

/// The cells over which a step is spread, on each side.
constexpr int reach_of(Smoothing smoothing) { return smoothing == Smoothing::cubic ? 2 : 3; }

/// A unit step at 0 under the cubic kernel. It overshoots by 4%.
double cubic_step(double cells) {
  const double u = std::min(std::abs(cells), 2.0);
  const double half = u < 1 ? u * (1 + u * (-1.0 / 4 + u * (-1.0 / 3 + u / 8)))
                            : 1.0 / 6 + u * (1 + u * (-11.0 / 12 + u * (1.0 / 3 - u / 24)));
  return 0.5 + std::copysign(half, cells);
}

/// The same under Lanczos's. It overshoots by 7%.
double lanczos_step(double cells) {
  constexpr int kReach = reach_of(Smoothing::lanczos);
  constexpr int kPerCell = 256;
  constexpr int kCount = 2 * kReach * kPerCell;
  static const std::array<double, kCount + 1> table = [] {
    // Its copies a cell apart add up to 1 only nearly, and a flux needs that exactly.
    const auto kernel = [](int n) {
      const double angle = std::numbers::pi * ((n + 0.5) / kPerCell - kReach);
      return std::sin(angle) * std::sin(angle / kReach) / (angle * angle);
    };
    std::array<double, kCount + 1> sums{};
    for (int n = 0; n < kCount; ++n) {
      double copies = 0;
      for (int m = n % kPerCell; m < kCount; m += kPerCell) copies += kernel(m);
      sums[n + 1] = sums[n] + kernel(n) / copies / kPerCell;
    }
    return sums;
  }();
  const double at = std::clamp((cells + kReach) * kPerCell, 0.0, kCount - 1e-9);
  const auto below = static_cast<int>(at);
  return std::lerp(table[below], table[below + 1], at - below);
}

/// What the cells before a face get from the kernel beyond their means, of a unit step that many
/// cells before the face.
double flux_of_step(Smoothing smoothing, double cells) {
  if (std::abs(cells) >= reach_of(smoothing) - 0.5) return 0;
  double sum = 0;
  for (int n = 0; cells - n - 0.5 > -reach_of(smoothing); ++n) {
    const double centre = cells - n - 0.5;
    sum += (smoothing == Smoothing::cubic ? cubic_step(centre) : lanczos_step(centre)) -
           std::clamp(centre + 0.5, 0.0, 1.0);
  }
  return sum;
}

/// The fluxes that a unit step at a joint causes.
class StepFlux {
 public:
  StepFlux(Smoothing smoothing, const CellFilter::Pieces& pieces,
           const std::function<CellFilter::Cell(int)>& cell_at)
      : smoothing_(smoothing), pieces_(pieces) {
    for (const CellFilter::UnevenEnd& end : pieces.uneven_ends) {
      std::vector<double>& faces = faces_.emplace_back(1, end.place);
      for (int n = 0; n < kUneven + kMended; ++n) {
        const CellFilter::Cell cell = cell_at(end.cell + n * end.inward);
        if (cell.is_sealed) break;
        faces.push_back(end.inward > 0 ? cell.to : cell.from);
      }
    }
  }

  /// The farthest joint that matters to a face.
  [[nodiscard]] double reach(double face) const {
    const bool is_mended = std::ranges::any_of(pieces_.uneven_ends, [&](const auto& end) {
      return std::abs(face - end.place) < kUneven + kMended;
    });
    return std::max(reach_of(smoothing_) - 0.5, is_mended ? kMendingReach : 0);
  }

  [[nodiscard]] double at(double face, double joint) const {
    const auto distance = [&](const auto& end) { return std::abs(joint - end.place); };
    const auto nearest = std::ranges::min_element(pieces_.uneven_ends, {}, distance);
    if (nearest == pieces_.uneven_ends.end() || distance(*nearest) > kUneven)
      return of_kernel(face, joint);
    return of_kernel(face, joint) +
           mending(*nearest, faces_[nearest - pieces_.uneven_ends.begin()], face, joint);
  }

 private:
  static constexpr int kUneven = 8;  // cells from an end
  static constexpr int kMended = 4;  // beyond those
  static constexpr double kMendingReach = 2.5;

  [[nodiscard]] double of_kernel(double face, double joint) const {
    double flux = flux_of_step(smoothing_, face - joint);
    for (const double mirror : pieces_.mirrors)
      flux -= flux_of_step(smoothing_, face - (2 * mirror - joint));
    return flux;
  }

  /// The kernel is made for equal cells, and among others it leaves the first two moments of a step
  /// as wrong as plain means do. This is the smallest flux near the step that puts them right.
  [[nodiscard]] double mending(const CellFilter::UnevenEnd& end, std::span<const double> faces,
                               double face, double joint) const {
    // Lengths count inwards from the joint. The moments are those of what lies outside it.
    const auto inward = [&](double place) { return end.inward * (place - joint); };
    const double outermost = inward(end.place);
    if (outermost >= 0 || inward(faces.back()) < kMendingReach) return 0;
    std::array<double, 2> excess{std::pow(outermost, 2) / 2, std::pow(outermost, 3) / 3};
    std::array<double, 3> spread{};
    std::array<double, 2> own{};
    for (std::size_t n = 0; n + 1 < faces.size(); ++n) {
      const double point = inward(end.point) + static_cast<double>(n);
      const double share = std::min(inward(faces[n + 1]), 0.0) - std::min(inward(faces[n]), 0.0);
      // A flux moves some of it to the next point, whichever way the axis runs.
      const double flux = of_kernel(faces[n + 1], joint);
      const double lever = 2 * point + 1;
      excess[0] += share * point + flux;
      excess[1] += share * point * point + flux * lever;
      const double weight =
          std::pow(std::max(0.0, 1 - std::pow(inward(faces[n + 1]) / kMendingReach, 2)), 2);
      spread = {spread[0] + weight, spread[1] + weight * lever, spread[2] + weight * lever * lever};
      if (faces[n + 1] == face) own = {weight, weight * lever};
    }
    return (own[0] * (spread[1] * excess[1] - spread[2] * excess[0]) +
            own[1] * (spread[1] * excess[0] - spread[0] * excess[1])) /
           (spread[0] * spread[2] - spread[1] * spread[1]);
  }

  Smoothing smoothing_;
  const CellFilter::Pieces& pieces_;
  std::vector<std::vector<double>> faces_;  // from each uneven end inwards
};

}  // namespace

CellFilter::CellFilter(Smoothing smoothing, const Pieces& pieces,
                       const std::function<Cell(int)>& cell_at, int first, int count) {
  const std::span<const double> joints = pieces.joints;
  const auto stencil_within = [&](double from, double to, const auto& weight_of) {
    auto joint = std::ranges::upper_bound(joints, from);
    Stencil stencil{static_cast<int>(joint - joints.begin())};
    for (; joint != joints.end() && *joint < to; ++joint)
      stencil.weights.push_back(weight_of(*joint));
    return stencil;
  };
  const StepFlux flux(smoothing, pieces, cell_at);
  Cell before{};
  for (int index = first - 1; index <= first + count; ++index) {
    const Cell cell = cell_at(index);
    inverse_lengths_.push_back(1 / (cell.to - cell.from));
    means_.push_back(stencil_within(cell.from, cell.to, [&](double joint) {
      return (cell.to - joint) * inverse_lengths_.back();
    }));
    const double reach = flux.reach(cell.from);
    const auto flux_from = [&](double joint) { return flux.at(cell.from, joint); };
    if (index >= first) {
      fluxes_.push_back(before.is_sealed || cell.is_sealed
                            ? Stencil{means_.back().first}
                            : stencil_within(cell.from - reach, cell.from + reach, flux_from));
    }
    before = cell;
  }

  begin_ = means_[0].first;
  for (const std::vector<Stencil>* stencils : {&means_, &fluxes_}) {
    for (const Stencil& stencil : *stencils) {
      begin_ = std::min(begin_, stencil.first);
      end_ = std::max(end_, stencil.first + static_cast<int>(stencil.weights.size()) + 1);
    }
  }
  for (std::vector<Stencil>* stencils : {&means_, &fluxes_}) {
    for (Stencil& stencil : *stencils) stencil.first -= begin_;
  }
}

}  // namespace starquake
