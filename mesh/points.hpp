#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "mesh/grid.hpp"
#include "mesh/step_integrals.hpp"
#include "support/numerics/lagrange.hpp"

namespace starquake {

/// Weights along x, y and z that read a field at a position between its grid points.
using PointStencil = std::array<Interpolation, 3>;

inline NodeBox box_of(const PointStencil& stencil) {
  const auto& [x, y, z] = stencil;
  return {{x.first, y.first, z.first}, {x.count, y.count, z.count}};
}

/// A part of a reading that is no product of weights along the axes.
struct ColumnWeights {
  int field;
  int i;
  int j;
  Interpolation levels;
};

inline void scale_weights(std::vector<ColumnWeights>& columns, double factor) {
  for (ColumnWeights& column : columns) {
    for (double& weight : column.levels.weights) weight *= factor;
  }
}

/// For a field on the nodes that is 0 on the grid's mirrors.
PointStencil nodal_stencil(const Grid& grid, const Vec3& position);

/// A source as the transpose of a receiver, which keeps the scheme reciprocal.
class SpreadSource {
 public:
  /// In each step, a value in column j gains `weight` times its level's weight times the step's
  /// integral of g. If a source gives a column several kinds of levels, each has its own `kind`.
  using Add = std::function<void(int j, double weight, const Interpolation& levels, int kind)>;
  static constexpr int kKinds = 5;

  const SourceTiming timing;

  explicit SpreadSource(SourceTiming own) : timing(own) {}

  virtual ~SpreadSource() = default;

  /// It holds all that the source reaches.
  [[nodiscard]] virtual NodeBox box() const = 0;
  /// Calls `add` for a field's columns in plane i, which lies in that box.
  virtual void in_plane(Field field, int i, const Add& add) const = 0;

 protected:
  /// The same for a stencil with a factor at each point of its box.
  static void add_scaled(const PointStencil& stencil, double strength,
                         std::span<const double> factors, int i, const Add& add);
};

using SpreadSources = std::vector<std::unique_ptr<SpreadSource>>;

}  // namespace starquake
