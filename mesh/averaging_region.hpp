#pragma once

#include <algorithm>
#include <cmath>

#include "mesh/averaging.hpp"
#include "scenario/medium/lossy.hpp"

namespace starquake {

/// Cuts a flux to what leaves both cells well inside what is physical and stable.
template <class Form>
struct FluxLimit {
  using Values = typename Form::Values;

  /// `most_taken` holds for cells whose squared speed could be this much higher under the time
  /// step, as at the default one. It falls to nothing at the step's limit.
  static constexpr double kFullHeadroom = 0.16;
  static constexpr int kHalvings = 6;

  const Form& form;
  int axis;
  double most_taken;
  double top_speed;

  double operator()(const Values& before, const Values& after, const Values& change_before,
                    const Values& change_after) const {
    const double top = top_speed * top_speed;
    const double headroom =
        top * std::min(form.slowness_squared(before, axis), form.slowness_squared(after, axis)) - 1;
    if (headroom <= 0) return 0;
    const double kept = 1 - 2 * most_taken * std::min(1.0, headroom / kFullHeadroom);
    const auto bears = [&](const Values& mean, const Values& change, double share) {
      Values changed = mean;
      for (std::size_t n = 0; n < Form::kSharpened; ++n) changed[n] += 2 * share * change[n];
      const auto own = Form::sizes(mean);
      const auto sizes = Form::sizes(changed);
      for (std::size_t n = 0; n < sizes.size(); ++n) {
        if (sizes[n] < kept * own[n]) return false;
      }
      return top * form.slowness_squared(changed, axis) >= 1;
    };
    const auto fits = [&](double share) {
      return bears(before, change_before, share) && bears(after, change_after, share);
    };
    if (fits(1)) return 1;
    double share = 0;
    for (int n = 1; n <= kHalvings; ++n) {
      if (const double more = share + std::ldexp(1.0, -n); fits(more)) share = more;
    }
    return share;
  }
};

/// The nodes of the model that a box takes its medium from, and the pieces around them.
class Averaging::Region {
 public:
  /// One form's averages at one staggering.
  template <class Form>
  class Channel {
   public:
    using Values = typename Form::Values;

    Channel(const Region& region, Form form, const std::array<bool, 3>& half)
        : region_(region),
          form_(form),
          half_(half),
          count_(region.nodes_.count),
          plane_(std::size_t{1} * region.pieces_.count[1] * count_[2]),
          volume_(std::size_t{1} * region.pieces_.count[0] * count_[1] * count_[2]) {}

    void take_column(int y, std::span<const Material> materials) {
      column_.resize(materials.size());
      for (std::size_t n = 0; n < materials.size(); ++n) column_[n] = form_.of(materials[n]);
      pass(2, 0, column_.data(), 1, &plane_[std::size_t{1} * y * count_[2]]);
    }
    /// For one with the same materials as the one before.
    void repeat_column(int y) {
      const auto own = plane_.begin() + std::ptrdiff_t{y} * count_[2];
      std::copy(own - count_[2], own, own);
    }
    void end_plane(int x) {
      for (int k = 0; k < count_[2]; ++k)
        pass(1, k, &plane_[k], count_[2], &volume_[std::size_t{1} * x * count_[1] * count_[2] + k]);
    }
    void end_volume() {
      const std::ptrdiff_t plane = std::ptrdiff_t{count_[1]} * count_[2];
      cells_.resize(region_.nodes_.size());
      for (std::ptrdiff_t n = 0; n < plane; ++n)
        pass(0, static_cast<int>(n % count_[2]), &volume_[n], plane, &cells_[n]);
    }

    [[nodiscard]] const Form& form() const { return form_; }
    /// For the x axis.
    [[nodiscard]] const Values& operator[](std::size_t place) const { return cells_[place]; }

    /// Adds to a misfit's derivatives by that. The functions below take those back, pass by pass.
    void add_by(std::size_t place, const Values& by) {
      by_cells_.resize(cells_.size());
      for (std::size_t n = 0; n < by.size(); ++n) by_cells_[place][n] += by[n];
    }
    void pull_volume() {
      const std::ptrdiff_t plane = std::ptrdiff_t{count_[1]} * count_[2];
      by_volume_.resize(volume_.size());
      for (std::ptrdiff_t n = 0; n < plane; ++n)
        pull(0, static_cast<int>(n % count_[2]), &volume_[n], plane, &by_cells_[n], &by_volume_[n]);
    }
    /// After that plane's columns have been taken again.
    void pull_plane(int x) {
      by_plane_.assign(plane_.size(), {});
      for (int k = 0; k < count_[2]; ++k) {
        pull(1, k, &plane_[k], count_[2],
             &by_volume_[std::size_t{1} * x * count_[1] * count_[2] + k], &by_plane_[k]);
      }
    }
    void pull_column(int y, std::span<const Material> materials, std::span<ByMaterial> by) {
      for (std::size_t n = 0; n < materials.size(); ++n) column_[n] = form_.of(materials[n]);
      by_column_.assign(materials.size(), {});
      pull(2, 0, column_.data(), 1, &by_plane_[std::size_t{1} * y * count_[2]], by_column_.data());
      for (std::size_t n = 0; n < materials.size(); ++n)
        by[n] += form_.pull_of(materials[n], by_column_[n]);
    }

   private:
    [[nodiscard]] const CellFilter& filter_along(int axis) const {
      return region_.filters_[2 * axis + (half_[axis] ? 1 : 0)];
    }
    /// The pieces of the region that come before its own.
    [[nodiscard]] int skipped(int axis) const {
      return filter_along(axis).begin() - region_.pieces_.first[axis];
    }
    /// By the face. A pass along x or y is at that one of the region's levels.
    [[nodiscard]] auto limits(int axis, int level) const {
      return [this, axis, level](int face) {
        const Averaging& owner = region_.owner_;
        const int k = region_.nodes_.first[2] + (axis == 2 ? face - 1 : level);
        return FluxLimit<Form>{form_, axis, owner.rule_.most_taken,
                               owner.rule_.sharpens ? owner.top_speed(k) : 0};
      };
    }

    void pass(int axis, int level, const Values* pieces, std::ptrdiff_t step, Values* cells) const {
      pieces += skipped(axis) * step;
      filter_along(axis).template apply<Form::kSharpened>(
          [&](int n) -> const Values& { return pieces[n * step]; }, limits(axis, level),
          [&](int n, const Values& values) {
            cells[n * step] = axis > 0 ? form_.turned(values, axis) : values;
          });
    }
    void pull(int axis, int level, const Values* pieces, std::ptrdiff_t step,
              const Values* by_cells, Values* by_pieces) const {
      pieces += skipped(axis) * step;
      by_pieces += skipped(axis) * step;
      filter_along(axis).template pull_back<Form::kSharpened>(
          [&](int n) -> const Values& { return pieces[n * step]; }, limits(axis, level),
          [&](int n, const Values& values) {
            return axis > 0 ? form_.pull_turned(values, axis, by_cells[n * step])
                            : by_cells[n * step];
          },
          [&](int n) -> Values& { return by_pieces[n * step]; });
    }

    const Region& region_;
    Form form_;
    std::array<bool, 3> half_;
    std::array<int, 3> count_;
    std::vector<Values> column_;
    std::vector<Values> plane_;   // after z
    std::vector<Values> volume_;  // after y
    std::vector<Values> cells_;
    std::vector<Values> by_column_;
    std::vector<Values> by_plane_;
    std::vector<Values> by_volume_;
    std::vector<Values> by_cells_;
  };

  Region(const Averaging& owner, const NodeBox& box) : owner_(owner), box_(box) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int index = box.first[axis]; index < box.end(axis); ++index)
        node_at_[axis].push_back(owner.node_of(axis, index));
      const auto [first, last] = std::ranges::minmax(node_at_[axis]);
      nodes_.first[axis] = first;
      nodes_.count[axis] = last - first + 1;
      filters_.push_back(owner.filter(axis, false, first, nodes_.count[axis]));
      filters_.push_back(owner.rule_.is_staggered
                             ? owner.filter(axis, true, first, nodes_.count[axis])
                             : filters_.back());
      const std::span both = std::span(filters_).last(2);
      pieces_.first[axis] = std::min(both[0].begin(), both[1].begin());
      pieces_.count[axis] = std::max(both[0].end(), both[1].end()) - pieces_.first[axis];
    }
  }

  template <class... Channels>
  void fill(Channels&... channels) const {
    constexpr int kSampledAtOnce = 8192;
    const int levels = pieces_.count[2];
    const int most = std::max(1, kSampledAtOnce / levels);
    std::vector<Material> columns;
    for (int x = 0; x < pieces_.count[0]; ++x) {
      for (int y = 0; y < pieces_.count[1]; ++y) {
        if (y % most == 0) sample(x, y, std::min(most, pieces_.count[1] - y), columns);
        const std::span<const Material> column(&columns[std::size_t{1} * (y % most) * levels],
                                               levels);
        if (y % most > 0 && std::equal(column.begin(), column.end(), column.data() - levels)) {
          (channels.repeat_column(y), ...);
        } else {
          (channels.take_column(y, column), ...);
        }
      }
      (channels.end_plane(x), ...);
    }
    (channels.end_volume(), ...);
  }

  /// After fill() and the channels' add_by(): adds the derivatives by the model's samples.
  template <class... Channels>
  void pull_back(SampleSums& sums, Channels&... channels) const {
    (channels.pull_volume(), ...);
    const std::size_t levels = pieces_.count[2];
    std::vector<Material> plane;
    std::vector<ByMaterial> by;
    for (int x = 0; x < pieces_.count[0]; ++x) {
      sample(x, 0, pieces_.count[1], plane);
      by.assign(plane.size(), {});
      const auto column = [&](auto& all, int y) {
        return std::span(all).subspan(y * levels, levels);
      };
      for (int y = 0; y < pieces_.count[1]; ++y) (channels.take_column(y, column(plane, y)), ...);
      (channels.pull_plane(x), ...);
      for (int y = 0; y < pieces_.count[1]; ++y)
        (channels.pull_column(y, column(plane, y), column(by, y)), ...);
      const Medium& medium = owner_.medium_;
      if (!medium.layers().empty() || owner_.has_points_) {
        medium.pull_back_points(first_piece(x, 0), pieces_.count[1], by, sums);
      } else {
        medium.pull_back(nodes_of(x, 0, pieces_.count[1]), by, sums);
      }
    }
  }

  /// Where an index of the box lies in a channel.
  [[nodiscard]] std::size_t place(int i, int j, int k) const {
    return nodes_.place(node_at_[0][i - box_.first[0]], node_at_[1][j - box_.first[1]],
                        node_at_[2][k - box_.first[2]]);
  }

  /// make(place in a channel) for each index of the box.
  template <class Make>
  [[nodiscard]] auto collect(const Make& make) const {
    std::vector<decltype(make(0))> cells;
    cells.reserve(box_.size());
    for (const int i : node_at_[0]) {
      for (const int j : node_at_[1]) {
        for (const int k : node_at_[2]) cells.push_back(make(nodes_.place(i, j, k)));
      }
    }
    return cells;
  }

 private:
  [[nodiscard]] std::array<int, 3> first_piece(int x, int y) const {
    return {pieces_.first[0] + x, pieces_.first[1] + y, pieces_.first[2]};
  }
  /// If the pieces are the domain's nodes.
  [[nodiscard]] SampleBox nodes_of(int x, int y, int count) const {
    const Domain& whole = owner_.whole_;
    const auto [i, j, k] = first_piece(x, y);
    return {{whole.position(0, i), whole.position(1, j), whole.position(2, k)},
            whole.spacing,
            {1, count, pieces_.count[2]}};
  }

  /// So many columns of pieces along y.
  void sample(int x, int y, int count, std::vector<Material>& room) const {
    const Medium& medium = owner_.medium_;
    const std::array first = first_piece(x, y);
    room.resize(std::size_t{1} * count * pieces_.count[2]);
    if (!medium.layers().empty()) {
      for (std::size_t n = 0; n < room.size(); ++n)
        room[n] = medium.layers()[first[2] + n % pieces_.count[2]].material;
    } else if (owner_.has_points_) {
      medium.sample_points(first, count, room);
    } else {
      medium.sample(nodes_of(x, y, count), room);
    }
  }

  const Averaging& owner_;
  NodeBox box_;
  std::array<std::vector<int>, 3> node_at_;  // for each of the box's indices
  NodeBox nodes_;
  NodeBox pieces_;
  std::vector<CellFilter> filters_;  // by axis, for nodes and for half nodes
};

}  // namespace starquake
