#pragma once

#include <mutex>

#include "codelets/equation.hpp"
#include "mesh/edges.hpp"

namespace starquake {

/// Velocity-stress elastodynamics, with or without attenuation. The scenario must outlive it.
class ElasticEquation final : public Equation {
 public:
  explicit ElasticEquation(const Scenario& scenario);

  [[nodiscard]] const std::vector<Phase>& phases() const override { return phases_; }
  [[nodiscard]] EdgeRows edges_at(int phase, int axis, int index) const override;
  void fill_medium(const Block& block, const Layout& layout, int i,
                   std::span<float* const> per_phase) const override;

 private:
  void add_attenuation(Phase& stress) const;
  /// What a mechanism's share is multiplied by in the trapezoidal rule.
  [[nodiscard]] double drive_factor(int mechanism) const;
  void make_tables(int pitch) const;
  void fill_arrays(const Block& block, const Layout& layout, int i, float* velocity,
                   float* stress) const;

  Grid grid_;
  const Medium& medium_;
  Edges edges_;
  const std::optional<Attenuation>& attenuation_;
  bool gridded_;
  double scale_;
  std::vector<Phase> phases_;
  // By phase, and the same for every block. A plan must not pay for them.
  mutable std::array<std::vector<float>, 2> tables_;
  mutable std::once_flag tables_are_made_;
};

}  // namespace starquake
