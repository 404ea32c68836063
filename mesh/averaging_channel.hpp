#pragma once

#include "mesh/averaging_region.hpp"
#include "mesh/flux_limit.hpp"

namespace starquake {

/// Along z it filters a bundle of columns at a time, and along y and x a bundle of levels.
template <class Form>
class Averaging::Region::Channel {
 public:
  using Values = typename Form::Values;

  Channel(const Region& region, Form form, const std::array<bool, 3>& half)
      : region_(region),
        form_(form),
        half_(half),
        levels_(region.nodes_.count[2]),
        per_column_(region.padded_.count[2] / kBundled),
        per_plane_(per_column_ * region.nodes_.count[1]),
        column_(region.pieces_.count[2]),
        filtered_(levels_),
        plane_(region.pieces_.count[1] * per_column_),
        volume_(region.pieces_.count[0] * per_plane_) {
    if (!region.is_pulled_back_) return;
    const std::ptrdiff_t planes = region.pieces_.count[0];
    const std::array lines{per_plane_, planes * per_column_, planes * bundles_across()};
    for (int axis = 0; axis < 3; ++axis)
      shares_[axis].resize(lines[axis] * filter_along(axis).faces());
  }

  void take_columns(int x, int y, const Columns& materials) {
    convert(materials);
    pass<2>(line_down(x, y), column_.data(), 1, filtered_.data());
    for (int lane = 0; lane < region_.columns_from(y); ++lane) {
      Lines* own = &plane_[(y + lane) * per_column_];
      for (int k = 0; k < per_column_ * kBundled; ++k)
        own[k / kBundled].set(k % kBundled, filtered_[std::min(k, levels_ - 1)].at(lane));
    }
  }
  /// For a bundle with the same materials as the one before.
  void repeat_columns(int x, int y) {
    const auto own = plane_.begin() + y * per_column_;
    std::copy(own - kBundled * per_column_, own, own);
    if (FluxShares* shares = shares_of(2, line_down(x, y)))
      std::copy(shares - filter_along(2).faces(), shares, shares);
  }
  void end_plane(int x) {
    for (int n = 0; n < per_column_; ++n)
      pass<1>(x * per_column_ + n, &plane_[n], per_column_, &volume_[x * per_plane_ + n]);
  }
  void end_volume() {
    cells_.resize(region_.nodes_.count[0] * per_plane_);
    for (std::ptrdiff_t n = 0; n < per_plane_; ++n) pass<0>(n, &volume_[n], per_plane_, &cells_[n]);
  }

  [[nodiscard]] const Form& form() const { return form_; }
  /// For the x axis.
  [[nodiscard]] Values operator[](std::size_t place) const {
    return cells_[place / kBundled].at(static_cast<int>(place % kBundled));
  }

  /// Adds to a misfit's derivatives by that. The functions below take those back, pass by pass.
  void add_by(std::size_t place, const Values& by) {
    by_cells_.resize(cells_.size());
    for (std::size_t n = 0; n < by.size(); ++n)
      by_cells_[place / kBundled].members[n][place % kBundled] += by[n];
  }
  void pull_volume() {
    by_volume_ = std::move(volume_);
    std::ranges::fill(by_volume_, Lines{});
    for (std::ptrdiff_t n = 0; n < per_plane_; ++n)
      pull<0>(n, &by_cells_[n], per_plane_, &by_volume_[n]);
  }
  /// With the bundles of that plane's columns.
  void pull_plane(int x, std::span<const Columns> materials) {
    for (int y = 0; Form::kTurns && y < region_.pieces_.count[1]; y += kBundled)
      take_columns(x, y, materials[y / kBundled]);
    by_plane_.assign(plane_.size(), {});
    for (int n = 0; n < per_column_; ++n) {
      Lines* by = &by_volume_[x * per_plane_ + n];
      turn_back<1>(x * per_column_ + n, &plane_[n], per_column_, by);
      pull<1>(x * per_column_ + n, by, per_column_, &by_plane_[n]);
    }
  }
  void pull_columns(int x, int y, const Columns& materials, std::span<Bundle<ByMaterial>> by) {
    by_filtered_.assign(levels_, {});
    for (int lane = 0; lane < region_.columns_from(y); ++lane) {
      const Lines* own = &by_plane_[(y + lane) * per_column_];
      for (int k = 0; k < levels_; ++k)
        by_filtered_[k].set(lane, own[k / kBundled].at(k % kBundled));
    }
    if (Form::kTurns) convert(materials);
    turn_back<2>(line_down(x, y), column_.data(), 1, by_filtered_.data());
    by_column_.assign(column_.size(), {});
    pull<2>(line_down(x, y), by_filtered_.data(), 1, by_column_.data());
    pull_conversion(materials, by);
  }

 private:
  using Lines = Bundle<Values>;

  [[nodiscard]] int bundles_across() const { return divide_up(region_.pieces_.count[1], kBundled); }
  /// The number of the bundle of columns that begins there.
  [[nodiscard]] std::ptrdiff_t line_down(std::ptrdiff_t x, int y) const {
    return x * bundles_across() + y / kBundled;
  }
  /// Null unless the region is pulled back.
  [[nodiscard]] FluxShares* shares_of(int axis, std::ptrdiff_t line) {
    return shares_[axis].empty() ? nullptr : &shares_[axis][line * filter_along(axis).faces()];
  }
  [[nodiscard]] const CellFilter& filter_along(int axis) const {
    return region_.filters_[2 * axis + (half_[axis] ? 1 : 0)];
  }
  /// The pieces of the region that come before its own.
  [[nodiscard]] int skipped(int axis) const {
    return filter_along(axis).begin() - region_.pieces_.first[axis];
  }
  [[nodiscard]] double top_speed(int level) const {
    const Averaging& owner = region_.owner_;
    return owner.rule_.sharpens ? owner.top_speed(region_.nodes_.first[2] + level) : 0;
  }
  template <int kAxis>
  [[nodiscard]] auto limits(const Form& form, std::ptrdiff_t line, FluxShares* kept) const {
    const auto bundle = static_cast<int>(line % per_column_);  // of levels, along x or y
    FluxLimit<Form> limit{form, kAxis, region_.owner_.rule_.most_taken};
    for (int lane = 0; lane < kBundled; ++lane)
      limit.top_speeds[lane] = top_speed(std::min(bundle * kBundled + lane, levels_ - 1));
    return [this, limit, kept](int face, const auto&... values) {
      FluxLimit<Form> own = limit;
      if (kAxis == 2) own.top_speeds.fill(top_speed(face - 1));
      const PerLane shares = own(values...);
      if (kept != nullptr) kept[face].set(shares);
      return shares;
    };
  }

  STARQUAKE_BUNDLED void convert(const Columns& materials) {
    const Form form = form_;
    for (std::size_t k = 0; k < column_.size(); ++k)
      for_each_lane([&](int lane) { column_[k].set(lane, form.of(materials[k].at(lane))); });
  }
  STARQUAKE_BUNDLED void pull_conversion(const Columns& materials,
                                         std::span<Bundle<ByMaterial>> by) const {
    const Form form = form_;
    for (std::size_t k = 0; k < column_.size(); ++k) {
      for_each_lane([&](int lane) {
        ByMaterial sum = by[k].at(lane);
        by[k].set(lane, sum += form.pull_of(materials[k].at(lane), by_column_[k].at(lane)));
      });
    }
  }

  /// These three take one bundle of lines along an axis, which has that number.
  template <int kAxis>
  STARQUAKE_BUNDLED void pass(std::ptrdiff_t line, const Lines* pieces, std::ptrdiff_t step,
                              Lines* cells) {
    const Form form = form_;
    FluxShares* kept = shares_of(kAxis, line);
    pieces += skipped(kAxis) * step;
    filter_along(kAxis).template apply<Form::kSharpened>(
        [&](int n) -> const Lines& { return pieces[n * step]; }, limits<kAxis>(form, line, kept),
        /*asks_always=*/kept != nullptr,
        [&](int n, const Lines& values) {
          Lines& cell = cells[n * step];
          if constexpr (Form::kTurns && kAxis > 0) {
            for_each_lane([&](int lane) { cell.set(lane, form.turned(values.at(lane), kAxis)); });
          } else {
            cell = values;
          }
        });
  }
  /// Takes the derivatives by a pass's cells to those by its values before their turn.
  template <int kAxis>
  STARQUAKE_BUNDLED void turn_back(std::ptrdiff_t line, const Lines* pieces, std::ptrdiff_t step,
                                   Lines* by_cells) {
    if constexpr (Form::kTurns) {
      const Form form = form_;
      const FluxShares* kept = shares_of(kAxis, line);
      pieces += skipped(kAxis) * step;
      filter_along(kAxis).template apply<Form::kSharpened>(
          [&](int n) -> const Lines& { return pieces[n * step]; },
          [&](int face, const auto&... /*values*/) { return kept[face].get(); },
          /*asks_always=*/true,
          [&](int n, const Lines& values) {
            Lines& by = by_cells[n * step];
            for_each_lane([&](int lane) {
              by.set(lane, form.pull_turned(values.at(lane), kAxis, by.at(lane)));
            });
          });
    }
  }
  template <int kAxis>
  STARQUAKE_BUNDLED void pull(std::ptrdiff_t line, const Lines* by_cells, std::ptrdiff_t step,
                              Lines* by_pieces) {
    const FluxShares* kept = shares_of(kAxis, line);
    by_pieces += skipped(kAxis) * step;
    filter_along(kAxis).template pull_back<Form::kSharpened>(
        [&](std::size_t face) { return kept[face].get(); },
        [&](std::ptrdiff_t n) -> const Lines& { return by_cells[n * step]; },
        [&](int n) -> Lines& { return by_pieces[n * step]; });
  }

  const Region& region_;
  Form form_;
  std::array<bool, 3> half_;
  int levels_;
  std::ptrdiff_t per_column_;  // bundles of levels
  std::ptrdiff_t per_plane_;
  std::vector<Lines> column_;
  std::vector<Lines> filtered_;  // after z
  std::vector<Lines> plane_;     // the same, in bundles of levels
  std::vector<Lines> volume_;    // after y
  std::vector<Lines> cells_;
  std::array<std::vector<FluxShares>, 3> shares_;  // by axis, as [line][face]
  std::vector<Lines> by_column_;
  std::vector<Lines> by_filtered_;
  std::vector<Lines> by_plane_;
  std::vector<Lines> by_volume_;
  std::vector<Lines> by_cells_;
};

}  // namespace starquake
