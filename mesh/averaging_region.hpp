#pragma once

#include <algorithm>

#include "mesh/averaging.hpp"
#include "scenario/medium/lossy.hpp"
#include "support/text/sizes.hpp"

namespace starquake {

/// The nodes of the model that a box takes its medium from, and the pieces around them.
class Averaging::Region {
 public:
  /// One form's averages at one staggering.
  template <class Form>
  class Channel;

  Region(const Averaging& owner, const NodeBox& box, bool is_pulled_back = false)
      : owner_(owner), box_(box), is_pulled_back_(is_pulled_back) {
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
    padded_ = nodes_;
    padded_.count[2] = round_up(nodes_.count[2], kBundled);
  }

  template <class... Channels>
  void fill(Channels&... channels) const {
    std::vector<Material> materials;
    std::vector<Material> before;
    Columns columns;
    for (int x = 0; x < pieces_.count[0]; ++x) {
      for (int y = 0; y < pieces_.count[1]; y += kBundled) {
        materials.swap(before);
        sample(x, y, materials);
        if (y > 0 && materials == before) {
          (channels.repeat_columns(x, y), ...);
        } else {
          bundle(materials, columns);
          (channels.take_columns(x, y, columns), ...);
        }
      }
      (channels.end_plane(x), ...);
    }
    (channels.end_volume(), ...);
  }

  /// If it `is_pulled_back`, after fill() and the channels' add_by(): adds the derivatives by the
  /// model's samples.
  template <class... Channels>
  void pull_back(SampleSums& sums, Channels&... channels) const {
    (channels.pull_volume(), ...);
    const std::size_t levels = pieces_.count[2];
    std::vector<Material> materials;
    std::vector<Columns> plane(divide_up(pieces_.count[1], kBundled));
    std::vector<Bundle<ByMaterial>> by_columns;
    std::vector<ByMaterial> by(pieces_.count[1] * levels);
    for (int x = 0; x < pieces_.count[0]; ++x) {
      for (int y = 0; y < pieces_.count[1]; y += kBundled) {
        sample(x, y, materials);
        bundle(materials, plane[y / kBundled]);
      }
      (channels.pull_plane(x, plane), ...);
      for (int y = 0; y < pieces_.count[1]; y += kBundled) {
        by_columns.assign(levels, {});
        (channels.pull_columns(x, y, plane[y / kBundled], by_columns), ...);
        for (int lane = 0; lane < columns_from(y); ++lane) {
          for (std::size_t k = 0; k < levels; ++k)
            by[(y + lane) * levels + k] = by_columns[k].at(lane);
        }
      }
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
    return padded_.place(node_at_[0][i - box_.first[0]], node_at_[1][j - box_.first[1]],
                         node_at_[2][k - box_.first[2]]);
  }

  /// make(place in a channel) for each index of the box.
  template <class Make>
  [[nodiscard]] auto collect(const Make& make) const {
    std::vector<decltype(make(0))> cells(box_.size());
    auto next = cells.begin();
    for (const int i : node_at_[0]) {
      for (const int j : node_at_[1]) {
        const std::size_t top = padded_.place(i, j, padded_.first[2]);
        for (const int k : node_at_[2]) *next++ = make(top + (k - padded_.first[2]));
      }
    }
    return cells;
  }

 private:
  /// The pieces of a bundle of columns, level by level.
  using Columns = std::vector<Bundle<Material>>;

  /// How many the bundle has that begins there.
  [[nodiscard]] int columns_from(int y) const { return std::min(kBundled, pieces_.count[1] - y); }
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

  /// The last column fills the lanes that are left.
  void bundle(std::span<const Material> materials, Columns& columns) const {
    const std::size_t levels = pieces_.count[2];
    columns.resize(levels);
    for (int lane = 0; lane < kBundled; ++lane) {
      const Material* own = &materials[std::min(lane * levels, materials.size() - levels)];
      for (std::size_t k = 0; k < levels; ++k) columns[k].set(lane, own[k]);
    }
  }

  /// The pieces of the bundle that begins there, column by column.
  void sample(int x, int y, std::vector<Material>& room) const {
    const int count = columns_from(y);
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
  bool is_pulled_back_;
  std::array<std::vector<int>, 3> node_at_;  // for each of the box's indices
  NodeBox nodes_;
  NodeBox padded_;  // to whole bundles of levels
  NodeBox pieces_;
  std::vector<CellFilter> filters_;  // by axis, for nodes and for half nodes
};

}  // namespace starquake
