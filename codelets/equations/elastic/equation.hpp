#pragma once

#include <mutex>

#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/equations/elastic/solid.hpp"
#include "codelets/equations/equation.hpp"

namespace starquake {

/// Velocity-stress elastodynamics, with or without attenuation. The scenario must outlive it.
class ElasticEquation final : public Equation {
 public:
  explicit ElasticEquation(const Scenario& scenario);

  [[nodiscard]] Costs costs() const override;
  [[nodiscard]] EdgeRows edges_at(int phase, int axis, int index) const override;
  [[nodiscard]] double layer_thickness(int axis) const override;
  void fill_medium(const Block& block, const Layout& layout, int i,
                   std::span<float* const> per_phase) const override;
  [[nodiscard]] std::unique_ptr<SpreadSource> spread(const Source& source,
                                                     int phase) const override;
  [[nodiscard]] PointStencil stencil(const Grid& grid, Field field,
                                     const Vec3& position) const override;

 private:
  void add_attenuation(Phase& stress) const;
  /// What a mechanism's share is multiplied by in the trapezoidal rule.
  [[nodiscard]] double drive_factor(int mechanism) const;
  /// What the velocity phase multiplies the filter's second half by, but for the stretch.
  [[nodiscard]] double filter_response(int axis, int index, bool half) const;
  // These two are made when they are first needed, since a plan must not pay for them.
  [[nodiscard]] const Solid& solid() const;
  [[nodiscard]] const std::vector<SolidCell>& levels() const;
  [[nodiscard]] std::vector<SolidCell> unrelaxed_cells(const NodeBox& box) const;
  void fill_tables(int pitch, std::span<float* const> per_phase) const;
  void fill_nodes(const Block& block, const Layout& layout, int i, float* velocity,
                  float* stress) const;
  void fill_cells(const Block& block, const Layout& layout, const NodeBox& box, float* velocity,
                  float* stress) const;

  const Scenario& scenario_;
  Grid grid_;
  const std::optional<Attenuation>& attenuation_;
  elastic::Storage storage_;
  double scale_;
  mutable std::optional<Solid> solid_;
  mutable std::once_flag solid_is_made_;
  mutable std::vector<SolidCell> levels_;  // of a layered medium
  mutable std::once_flag levels_are_made_;
};

}  // namespace starquake
