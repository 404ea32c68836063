#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "scenario/scenario.hpp"

namespace starquake {

/// A medium whose columns are each moved and stretched along z. That drapes a model over the
/// ground, and it shows a zone whose levels follow the ground its medium as if they were flat.
class RemappedMedium final : public Medium {
 public:
  /// A depth here lies at offset + scale times that in the source.
  struct Column {
    double offset = 0;
    double scale = 1;

    [[nodiscard]] double of(double depth) const { return offset + scale * depth; }
  };
  using Map = std::function<Column(const Vec2&)>;

  /// The pieces in each cell's depth that it shows of a source.
  static int pieces_per_cell(const Medium& source) { return source.layers().empty() ? 4 : 8; }

  /// The source covers that domain. `depths` are the middles of its own pieces.
  RemappedMedium(std::shared_ptr<const Medium> source, const Domain& domain, Map map,
                 std::vector<double> depths);

  void sample(const SampleBox& box, std::span<Material> values) const override;
  /// The same under the nearest node to a point, at depths that rise.
  void sample_column(const Vec2& point, std::span<const double> depths,
                     std::span<Material> values) const;
  [[nodiscard]] MediumBounds bounds() const override;
  /// Only for one that is draped.
  [[nodiscard]] MediumBounds bounds_between(double top, double bottom) const override;
  [[nodiscard]] std::uint64_t fingerprint() const override;
  [[nodiscard]] std::span<const double> points(int axis) const override { return points_[axis]; }
  void sample_points(const std::array<int, 3>& first, int columns,
                     std::span<Material> values) const override;
  [[nodiscard]] Material at_point(const Vec3& position) const override;
  [[nodiscard]] std::shared_ptr<const Medium> undraped() const override { return source_; }

 private:
  /// The source's pieces from `first` on, in some columns along y: its layers, or else its points
  /// or its nodes, of which `column` has the numbers.
  [[nodiscard]] std::vector<Material> pieces(bool at_points, const std::array<int, 2>& column,
                                             int columns, int first, int count) const;

  std::shared_ptr<const Medium> source_;
  Domain domain_;
  Map map_;
  std::array<std::vector<double>, 3> points_;
  std::vector<double> edges_;                  // of its own pieces
  std::array<std::vector<double>, 2> joints_;  // of the source's nodes and of its points
};

/// That which a model needs if its depths count from a domain's ground.
Domain domain_below_ground(const Domain& domain);

/// Lays such a model under the ground.
std::shared_ptr<const Medium> draped(std::shared_ptr<const Medium> model, const Domain& domain);

}  // namespace starquake
