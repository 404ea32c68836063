#pragma once

#include <mutex>
#include <optional>

#include "codelets/equations/acoustic/edges.hpp"
#include "codelets/equations/acoustic/fluid.hpp"
#include "codelets/equations/equation.hpp"

namespace starquake {

/// The wave equation of pressure, with or without a density. The scenario must outlive it.
class AcousticEquation final : public Equation {
 public:
  explicit AcousticEquation(const Scenario& scenario);

  [[nodiscard]] Costs costs() const override;
  [[nodiscard]] EdgeRows edges_at(int phase, int axis, int index) const override;
  [[nodiscard]] double layer_thickness(int axis) const override;
  void fill_medium(const Block& block, const Layout& layout, int i, float* medium) const override;
  [[nodiscard]] bool has_local_medium() const override { return !(gridded_ && with_density_); }
  [[nodiscard]] SpreadSources spread(const Source& source) const override;
  [[nodiscard]] std::vector<double> gains(const NodeBox& box) const override;
  [[nodiscard]] std::unique_ptr<Adjoint> adjoint() const override;

 private:
  /// A plan must not pay for it.
  [[nodiscard]] const Fluid& fluid() const;
  void fill_box(const Block& block, const Layout& layout, const NodeBox& box, float* medium) const;

  const Scenario& scenario_;
  Grid grid_;
  FluidEdges edges_;
  bool gridded_;
  bool with_density_;
  mutable std::optional<Fluid> fluid_;
  mutable std::once_flag fluid_is_made_;
};

}  // namespace starquake
