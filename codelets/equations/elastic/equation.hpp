#pragma once

#include <mutex>

#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/equations/elastic/solid.hpp"
#include "codelets/equations/equation.hpp"

namespace starquake {

/// Elastodynamics on a staggered grid, with or without attenuation. The scenario must outlive it.
class ElasticEquation final : public Equation {
 public:
  /// If it `is_split`, the stresses' rates are stored, by a phase of their own. Under a
  /// terrain they never are.
  ElasticEquation(const Scenario& scenario, bool is_split, int zone);

  [[nodiscard]] Costs costs() const override;
  [[nodiscard]] EdgeRows edges_at(int phase, int axis, int index) const override;
  [[nodiscard]] ColumnShape shape_at(int i, int j) const override;
  [[nodiscard]] double layer_thickness(int axis) const override;
  void fill_medium(const Block& block, const Layout& layout, int i, float* medium) const override;
  void start(const InitialState& initial, Field field, int i, int j,
             std::span<float> column) const override;
  [[nodiscard]] std::unique_ptr<Migration> migration(int format, int step) const override;
  [[nodiscard]] bool has_local_medium() const override { return !scenario_.zoning.is_curved; }
  [[nodiscard]] SpreadSources spread(const Source& source) const override;
  [[nodiscard]] PointStencil stencil(const Grid& grid, Field field,
                                     const Vec3& position) const override;
  [[nodiscard]] std::vector<ColumnWeights> strain(std::span<const StrainPart> parts) const override;
  [[nodiscard]] std::unique_ptr<Adjoint> adjoint() const override;

 private:
  [[nodiscard]] Phase phase_for(elastic::Work work) const;
  void add_attenuation(Phase& phase) const;
  // These two are made when they are first needed, since a plan must not pay for them.
  [[nodiscard]] const Solid& solid() const;
  [[nodiscard]] const std::vector<SolidCell>& levels() const;
  [[nodiscard]] std::vector<SolidCell> unrelaxed_cells(const NodeBox& box) const;
  void fill_nodes(const Block& block, const Layout& layout, int i, float* medium) const;
  /// What scales the mass and the stiffness at a level: next to nothing for a ghost.
  [[nodiscard]] double presence(bool half, int k) const;
  /// Into the arrays or tables of a column, from level k on. The last of the grid also pads it.
  /// `thickness` is the zone's at each velocity, over its nominal one.
  void store_cell(const SolidCell& cell, const Vec3& thickness, const Layout& layout, int k,
                  float* column) const;

  const Scenario& scenario_;
  Grid grid_;
  const std::optional<Attenuation>& attenuation_;
  elastic::Storage storage_;
  bool is_layered_;
  bool is_split_;
  int mechanisms_;  // at each point
  double scale_;
  mutable std::optional<Solid> solid_;
  mutable std::once_flag solid_is_made_;
  mutable std::vector<SolidCell> levels_;  // of a layered medium
  mutable std::once_flag levels_are_made_;
};

}  // namespace starquake
