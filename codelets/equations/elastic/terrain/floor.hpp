#pragma once

// The water's fields, and what its floor does to them, on CPU and CUDA alike.
//
// The water advances its pressure by the wave equation, a step ahead of the solid. Its velocity
// only follows the pressure, so rounding cannot make vortices grow. A step leaves out the floor's
// motion, which is added when the solid has found it. The change of the pressure there then pushes
// the solid in the next step. The push is the transpose of that motion, so energy is conserved.

#include "codelets/equations/elastic/kernels/kernels.hpp"

namespace starquake::elastic {

/// The field after the three velocities, and the array of the medium after their buoyancies.
inline constexpr int kPressure = 3;
inline constexpr int kWaterFields = 2 * (kPressure + 1);
/// The pressure's unit in Pa, which gives it about the size of the velocity.
inline constexpr float kPressureUnit = 1 << 20;

/// The weights of the two nearer and the two farther columns, in a mean halfway between them.
inline constexpr double kMeanNear = 9.0 / 16;
inline constexpr double kMeanFar = -1.0 / 16;

/// The water's Coefficients in place of the first mechanism's.
enum WaterCoefficient : std::uint8_t {
  floor_gain,  // from the floor's velocity to a divergence, and from a pressure to a traction
  slope_of_tilt,
  filter_speed,  // over the stiffness
  is_tilted,
};

/// The water has no use for its ghost levels as such. Those of the velocity keep the next push, and
/// that of the pressure keeps the floor's last velocity.
STARQUAKE_INLINE int ghost_level(const Shape& shape, int field) {
  return shape.nz - (field == vz ? 2 : 1);
}

/// `velocity` is the solid's, at the node of a column.
STARQUAKE_INLINE void move_floor(const Update& update, const float* velocity, float lift, int i,
                                 int j) {
  const Layout& layout = update.layout;
  const float* coefficients = layout.coefficients.of[0];
  float* next = update.state + update.written + layout.column(i, j);
  const float* last = next + ((kPressure + 1) * layout.stride - 2 * update.written);
  const ColumnShape::Place& node = update.shape_of(i, j).at[at_node];
  float normal[3] = {0, 0, 1};
  float area = 1;
  for (int axis = 0; axis < 2; ++axis) {
    const float inverse = layout.axes[axis].table.in(update.constants)[axis == 0 ? i : j];
    normal[axis] =
        -coefficients[slope_of_tilt] * node.bottom_tilts[axis] * node.thickness * inverse;
    area /= inverse;
  }
  const float outflow = (normal[vx] * velocity[vx] + normal[vy] * velocity[vy]) + velocity[vz];
  const std::ptrdiff_t floor = kPressure * layout.stride + layout.nz - 2;
  const float stiffness = update.medium[layout.medium.at(i, j, kPressure) + layout.nz - 2];
  const float pressure =
      next[floor] - stiffness * (coefficients[floor_gain] * lift) * (outflow - last[floor + 1]);
  const float push = (coefficients[floor_gain] * area) * (pressure - last[floor]);
  next[floor] = pressure;
  next[floor + 1] = outflow;
  for (int c = 0; c < 3; ++c) next[c * layout.stride + ghost_level(layout, c)] = normal[c] * push;
}

}  // namespace starquake::elastic
