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
  const double reach = reach_of(smoothing) - 0.5;
  Cell before{};
  for (int index = first - 1; index <= first + count; ++index) {
    const Cell cell = cell_at(index);
    inverse_lengths_.push_back(1 / (cell.to - cell.from));
    means_.push_back(stencil_within(cell.from, cell.to, [&](double joint) {
      return (cell.to - joint) * inverse_lengths_.back();
    }));
    const auto flux_from = [&](double joint) {
      double flux = flux_of_step(smoothing, cell.from - joint);
      for (const double mirror : pieces.mirrors)
        flux -= flux_of_step(smoothing, cell.from - (2 * mirror - joint));
      return flux;
    };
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
