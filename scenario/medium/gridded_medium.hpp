#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "scenario/medium/cube.hpp"
#include "scenario/medium/profile.hpp"
#include "support/system/ranks.hpp"

namespace starquake {

/// A 3D model as the user describes it.
struct GriddedModel {
  /// vp, vs, density, qp and qs. Where one is null, its value in `constants` holds.
  std::array<std::unique_ptr<Cube>, 5> cubes;
  Material constants = kNoMaterial;
  std::optional<Profile> background;
  MaterialRules rules;
};

/// A model at the nodes of a domain, and beyond it as at the nearest one. Where the model is finer
/// than the grid, a node has its cell's mean density and mean compliances. A solid reaches up
/// through the water on it, and under a terrain through what the model lacks above its top.
class GriddedMedium final : public Medium {
 public:
  /// Looks at every node once, and throws InputError for one that the solver cannot take. Ranks do
  /// so together, a part each.
  GriddedMedium(GriddedModel model, const Domain& domain, const Ranks& ranks = Ranks::alone());

  void sample(const SampleBox& box, std::span<Material> values) const override;
  [[nodiscard]] std::span<const double> points(int axis) const override { return points_[axis]; }
  void sample_points(const std::array<int, 3>& first, int columns,
                     std::span<Material> values) const override;
  [[nodiscard]] Material at_point(const Vec3& position) const override;
  [[nodiscard]] MediumBounds bounds() const override { return bounds_; }
  [[nodiscard]] MediumBounds bounds_between(double top, double bottom) const override;
  [[nodiscard]] std::uint64_t fingerprint() const override { return fingerprint_; }
  // gridded_gradient.cpp has these three.
  [[nodiscard]] ModelSamples samples() const override;
  void pull_back(const SampleBox& box, std::span<const ByMaterial> by,
                 SampleSums& sums) const override;
  void pull_back_point(const Vec3& position, const ByMaterial& by, SampleSums& sums) const override;
  void pull_back_points(const std::array<int, 3>& first, int columns,
                        std::span<const ByMaterial> by, SampleSums& sums) const override;

  /// The depth of the model's water over a point of the domain, or the nearest.
  [[nodiscard]] double floor_at(const Vec2& point) const;
  /// The water there, at depths from `top` on. False if it has none, or air over a terrain. Throws
  /// InputError.
  bool sample_water(const Vec2& point, double top, double spacing,
                    std::span<Material> values) const;

 private:
  /// Some depths, and where they are in each cube.
  struct Depths {
    std::vector<double> all;
    std::array<std::vector<Cube::Between>, 5> in_cubes;
  };

  /// Those of one thread.
  struct Readers {
    std::array<std::optional<Cube::Reader>, 5> of_cubes;
    std::vector<float> values;
    bool met_water = false;
    bool checks = true;  // the constructor has checked the nodes
  };

  [[nodiscard]] Readers readers() const;
  [[nodiscard]] Depths located(std::vector<double> depths) const;
  [[nodiscard]] std::vector<double> find_points(int axis) const;
  /// Which of the bounds by depth a depth belongs to.
  [[nodiscard]] std::size_t band_at(double depth) const;
  /// Adds the highest vp at the points whose x lies in the cells of some planes.
  void include_points(int begin, int end, std::span<MediumBounds> bands) const;
  /// The coordinate of one of the parts that a node's cell is cut into along an axis.
  [[nodiscard]] double part_at(int axis, int node, int part) const;
  [[nodiscard]] Vec2 in_domain(const Vec2& point) const;
  /// What the cubes and the constants have under a point, at the depths from the `first` on.
  void interpolate_at(Readers& readers, const Vec2& point, const Depths& depths, std::size_t first,
                      std::span<Material> materials) const;
  /// Gives those of them that lie above the solid's top the material there.
  void raise_solid(Readers& readers, const Vec2& point, std::span<const double> depths,
                   std::span<Material> materials) const;
  /// Both, and then the rules.
  void evaluate_at(Readers& readers, const Vec2& point, const Depths& depths, std::size_t first,
                   std::span<Material> materials) const;
  /// The nodes of column (i, j) from `first` down. Returns whether a cell holds a sharp contrast.
  bool evaluate(Readers& readers, int i, int j, int first, std::span<Material> nodes) const;
  /// The nearest to one of a box's points along an axis.
  [[nodiscard]] int node_at(const SampleBox& box, int axis, int index) const;
  /// Whether those along z are one node after another.
  [[nodiscard]] bool steps_by_nodes(const SampleBox& box) const;
  /// The reverse of evaluate_at() and of evaluate(), for a misfit's derivatives.
  void pull_back_at(Readers& readers, const Vec2& point, const Depths& depths, std::size_t first,
                    std::span<const ByMaterial> by, SampleSums& sums) const;
  void pull_back_nodes(Readers& readers, int i, int j, int first, std::span<const ByMaterial> by,
                       SampleSums& sums) const;
  [[noreturn]] void refuse(const Vec3& position, const MaterialFault& fault) const;
  void survey(const Ranks& ranks);

  GriddedModel model_;
  Domain domain_;
  std::array<int, 3> parts_{1, 1, 1};
  Depths part_depths_;  // of every node's parts
  std::array<std::vector<double>, 3> points_;
  Depths point_depths_;
  MediumBounds bounds_;
  std::vector<MediumBounds> bands_;  // of the cells of each level; the last has all below it
  std::uint64_t fingerprint_ = 0;
};

}  // namespace starquake
