#pragma once

#include "codelets/equations/elastic/terrain/shallows.hpp"
#include "codelets/equations/elastic/terrain/shapes.hpp"
#include "codelets/equations/equation.hpp"

namespace starquake {

/// The sea over a solid, as the first zone; floor.hpp tells how they meet. The scenario must
/// outlive it.
class WaterEquation final : public Equation {
 public:
  explicit WaterEquation(const Scenario& scenario);

  [[nodiscard]] EdgeRows edges_at(int phase, int axis, int index) const override;
  [[nodiscard]] ColumnShape shape_at(int i, int j) const override;
  [[nodiscard]] double layer_thickness(int axis) const override;
  void fill_medium(const Block& block, const Layout& layout, int i, float* medium) const override;
  /// It starts at rest.
  void start(const InitialState& /*initial*/, Field /*field*/, int /*i*/, int /*j*/,
             std::span<float> /*column*/) const override {}
  [[nodiscard]] bool has_local_medium() const override { return !scenario_.zoning.is_curved; }
  [[nodiscard]] SpreadSources spread(const Source& source) const override;
  [[nodiscard]] std::vector<int> channels() const override;
  [[nodiscard]] PointStencil stencil(const Grid& grid, Field field,
                                     const Vec3& position) const override;

 private:
  /// The weights that read one of the fields at one time, by its order.
  [[nodiscard]] PointStencil weights_of(int field, const Vec3& position) const;

  const Scenario& scenario_;
  Grid grid_;
  Shapes shapes_;
  Shallows shallows_;
  std::unique_ptr<const Medium> water_;  // at the nominal depths
};

}  // namespace starquake
