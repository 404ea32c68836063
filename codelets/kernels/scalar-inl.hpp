// One step of a scalar field from its Laplacian, for every instruction set and CUDA alike. It is
// included like a solid's levels-inl.hpp.
//
// A Rule has the stencil's weights and the step; see an equation's update-inl.hpp. A Point is a
// back end's view of some nodes, as a Vector:
//
//   tap(axis, distance)      the newer field, that far along an axis
//   look_down()              comes before the first tap along z
//   older(), medium(array)   the field that the step replaces, and the medium
//   absorbs(axis)            whether the nodes have memory variables, if kAbsorbs
//   edge(axis, row)          a row of that axis's edge table
//   recall(axis, n), remember(axis, memory)

#include "codelets/kernels/layout.hpp"

namespace starquake::STARQUAKE_TARGET {

/// The second difference along an axis in a convolutional PML, which filters each derivative: it
/// is F (F p')' = F (F p'' + F' p'). That needs no neighbour's memory variables.
template <class Rule, class Point, class V = typename Point::Vector>
STARQUAKE_KERNEL V absorbed_difference(const Point& point, int axis, V second) {
  V first = V::splat(0);
  STARQUAKE_UNROLL
  for (int distance = Rule::kReach; distance > 0; --distance) {
    const V ahead = point.tap(axis, distance);
    const V behind = point.tap(axis, -distance);
    second = fma(V::splat(Rule::second(distance)), ahead + behind, second);
    first = fma(V::splat(Rule::first(distance)), ahead - behind, first);
  }
  const V a = point.edge(axis, AxisLayout::a);
  const V b = point.edge(axis, AxisLayout::b);
  const V of_first = point.recall(axis, 0);
  const V from_slopes = fma(point.edge(axis, AxisLayout::b + AxisLayout::kSlope), of_first,
                            point.edge(axis, AxisLayout::a + AxisLayout::kSlope) * first);
  const V its_slope = fma(b, point.recall(axis, 1), fma(a, second, from_slopes));
  const V inner = second + its_slope;
  const V of_inner = fma(b, point.recall(axis, 2), a * inner);
  const V memory[kMemoryFields] = {fma(b, of_first, a * first), its_slope, of_inner};
  point.remember(axis, memory);
  return inner + of_inner;
}

template <class Rule, class Point, class V = typename Point::Vector>
STARQUAKE_KERNEL V second_difference(const Point& point, int axis, V sum) {
  if constexpr (Point::kAbsorbs) {
    if (point.absorbs(axis)) return absorbed_difference<Rule>(point, axis, sum);
  }
  STARQUAKE_UNROLL
  for (int distance = Rule::kReach; distance > 0; --distance) {
    sum = fma(V::splat(Rule::second(distance)),
              point.tap(axis, distance) + point.tap(axis, -distance), sum);
  }
  return sum;
}

template <class Rule, class Point, class V = typename Point::Vector>
STARQUAKE_KERNEL V advanced(const Point& point) {
  const V centre = point.tap(0, 0);
  const V own = V::splat(Rule::second(0)) * centre;
  V laplacian = second_difference<Rule>(point, 0, own);
  laplacian = laplacian + second_difference<Rule>(point, 1, own);
  point.look_down();
  laplacian = laplacian + second_difference<Rule>(point, 2, own);
  return Rule::step(point, centre, laplacian);
}

/// A column of the newer field, and how it goes on from one to the next along the other axis.
struct ScalarLine {
  const float* first;  // null for zeros
  std::ptrdiff_t step;
  float sign;
};

/// Row `index` along x or y, which may lie beyond the block by its halo, from its first column on.
STARQUAKE_KERNEL ScalarLine scalar_line(const Update& update, int axis, int index) {
  const Layout& layout = update.layout;
  const std::ptrdiff_t plane = layout.column(1, 0);
  const Mirrors::Image image = layout.axes[axis].mirrors.of(index);
  const int beyond = image.index - layout.size(axis);
  const int low_side = 2 * axis;
  if (image.sign == 0) return {nullptr, 0, 0};
  if (image.index < 0)
    return {update.input.halo[low_side][-1 - image.index], layout.pitch, image.sign};
  if (beyond >= 0) return {update.input.halo[low_side + 1][beyond], layout.pitch, image.sign};
  if (axis == 0) return {update.input.state + image.index * plane, layout.pitch, image.sign};
  return {update.input.state + layout.column(0, image.index), plane, image.sign};
}

}  // namespace starquake::STARQUAKE_TARGET
