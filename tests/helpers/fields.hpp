#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "codelets/equations/elastic/fields.hpp"

namespace starquake::test {

using Point = std::array<int, 3>;

/// The fields of the velocity-stress equations, which the reference solves.
struct SolidField {
  static constexpr Field vx{0}, vy{1}, vz{2}, sxx{3}, syy{4}, szz{5}, sxy{6}, sxz{7}, syz{8};
};

constexpr bool on_half_nodes(Field field, int axis) {
  const int number = static_cast<int>(field);
  if (field <= SolidField::vz) return axis == number;
  return field >= SolidField::sxy && axis != static_cast<int>(SolidField::syz) - number;
}

inline constexpr std::array kFields{SolidField::vx,  SolidField::vy,  SolidField::vz,
                                    SolidField::sxx, SolidField::syy, SolidField::szz,
                                    SolidField::sxy, SolidField::sxz, SolidField::syz};

/// Nine arrays over the whole grid, in float64.
class Fields {
 public:
  explicit Fields(const Point& size)
      : size_(size), values_(kFields.size() * size[0] * size[1] * size[2]) {}

  double& operator()(Field field, const Point& p) { return values_[index(field, p)]; }

  /// Zero outside the grid.
  [[nodiscard]] double at(Field field, const Point& p) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (p[axis] < 0 || p[axis] >= size_[axis]) return 0;
    }
    return values_[index(field, p)];
  }

  template <class Visit>
  void for_each_point(const Visit& visit) const {
    for (int i = 0; i < size_[0]; ++i) {
      for (int j = 0; j < size_[1]; ++j) {
        for (int k = 0; k < size_[2]; ++k) visit(Point{i, j, k});
      }
    }
  }

 private:
  [[nodiscard]] std::size_t index(Field field, const Point& p) const {
    return ((static_cast<std::size_t>(field) * size_[0] + p[0]) * size_[1] + p[1]) * size_[2] +
           p[2];
  }

  Point size_;
  std::vector<double> values_;
};

}  // namespace starquake::test
