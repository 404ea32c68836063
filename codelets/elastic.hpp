#pragma once

#include "codelets/equation.hpp"
#include "mesh/grid.hpp"

namespace starquake {

/// Velocity-stress elastodynamics. The medium must outlive it.
class ElasticEquation final : public Equation {
 public:
  ElasticEquation(const Grid& grid, const Medium& medium);

  [[nodiscard]] const std::vector<Phase>& phases() const override { return phases_; }
  void fill_medium(const Block& block, const Layout& layout, int i,
                   std::span<float* const> per_phase) const override;

 private:
  void fill_tables(int pitch, float* velocity, float* stress) const;
  void fill_arrays(const Block& block, const Layout& layout, int i, float* velocity,
                   float* stress) const;

  Grid grid_;
  const Medium& medium_;
  bool gridded_;
  double scale_;
  std::vector<Phase> phases_;
};

}  // namespace starquake
