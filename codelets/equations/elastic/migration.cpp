#include "codelets/equations/elastic/migration.hpp"

#include <cmath>

#include "codelets/equations/elastic/edges.hpp"
#include "codelets/equations/elastic/fields.hpp"
#include "codelets/equations/elastic/kernels/kernels.hpp"
#include "codelets/equations/elastic/vertical.hpp"
#include "codelets/kernels/pointwise.hpp"

namespace starquake {
namespace {

using Index = std::array<int, 3>;

/// The place of each stress among those stored, by its two axes.
constexpr std::array<Index, 3> kStoredStress{{{0, 2, 1}, {2, 4, 3}, {1, 3, 5}}};
/// The axes of each elastic::Stress.
constexpr std::array<std::array<int, 2>, elastic::stresses> kAxesOf{
    {{0, 1}, {1, 1}, {1, 2}, {0, 2}, {2, 2}, {0, 0}}};

/// That of the kernels' filter, in the medium's units.
double speed_at(const Update& update, int axis, int c, const Index& at) {
  using namespace elastic;  // NOLINT(google-build-using-namespace): the arrays' names
  const auto medium = [&](int array) -> double {
    return update.medium[update.layout.medium.at(at[0], at[1], array) + at[2]];
  };
  if (update.layout.medium.inertia == Inertia::inverse)
    return std::sqrt(medium(first_modulus + (c == axis ? c11 + axis : c44 + 3 - axis - c)) *
                     medium(first_buoyancy + c));
  const double mu = 1 / (4 * medium(quarter_compliance));
  return std::sqrt((c == axis ? medium(lambda) + 2 * mu : mu) / (2 * medium(half_density)));
}

/// A column held the three velocities, the six stresses, three memory variables of Q for each
/// stress, those of the absorbing layers, and the surface's motion. In format 1 the velocities had
/// memory variables too. None of the layers' are of use now.
class FromStresses final : public Migration {
 public:
  FromStresses(const Scenario& scenario, const Equation& equation, int format, int step)
      : grid_(scenario),
        copies_of_memory_(format == 1 ? 2 : 1),
        has_q_(scenario.attenuation.has_value()),
        motion_(scenario.output.peak_motion ? motion_values : 0) {
    const StepDispersion dispersion(scenario);
    for (const Source& source : scenario.sources) {
      if (source.force == Vec3{}) continue;
      std::unique_ptr<SpreadSource> force = std::move(equation.spread(source).front());
      const StepIntegrals series =
          integrate_over_steps(scenario, dispersion, source, {force->timing.offset});
      if (const int age = step - 1 - series.first_step; age >= 0 && age < std::ssize(series.values))
        forces_.emplace_back(std::move(force), series.values[age]);
    }
  }

  [[nodiscard]] StoredSizes sizes() const override {
    const std::int64_t nz = grid_.size[2];
    return {(9 + (has_q_ ? 18 : 0)) * nz + copies_of_memory_ * memory_along_z() + motion_,
            nz * kMemoryFields * copies_of_memory_};
  }

  void restore(const Columns& stored, const Block& block, int i,
               std::span<const Update> phases) const override {
    const Update& update = phases.back();
    const Layout& layout = update.layout;
    for (int j = 0; j < layout.ny; ++j) {
      const Around around = gather(stored, block.begin[0] + i, block.begin[1] + j);
      for (int k = 0; k < layout.nz; ++k) {
        for (int c = 0; c < 3; ++c)
          advance(update, around, {block.begin[0] + i, block.begin[1] + j, k}, {i, j, k}, c);
      }
      if (motion_ > 0)
        std::ranges::copy(around[0][kReach].all.last(motion_),
                          update.state + layout.motion_column(i, j));
    }
    add_forces(update, block, i);
    if (has_q_) restore_memory(stored, block, i, phases.front());
  }

 private:
  static constexpr int kReach = elastic::kStepReach;

  struct Column {
    std::span<const float> all;
    std::span<const float> from_stresses;
  };
  /// The columns in a row along x, and along y.
  using Around = std::array<std::array<Column, 2 * kReach + 1>, 2>;

  [[nodiscard]] std::int64_t memory_along_z() const {
    return std::int64_t{kMemoryFields} *
           (grid_.boundaries.cells_before(2) + grid_.boundaries.cells_after());
  }

  [[nodiscard]] Column column(const Columns& stored, int i, int j) const {
    const std::span<const float> all = stored(i, j);
    if (all.empty()) return {};
    const std::int64_t along_x_and_y = (std::ssize(all) - sizes().column) / copies_of_memory_;
    return {all, all.subspan(std::int64_t{3} * grid_.size[2] +
                             (copies_of_memory_ - 1) * (along_x_and_y + memory_along_z()))};
  }

  [[nodiscard]] Around gather(const Columns& stored, int i, int j) const {
    Around around;
    for (int n = -kReach; n <= kReach; ++n) {
      around[0][kReach + n] = column(stored, i + n, j);
      around[1][kReach + n] = column(stored, i, j + n);
    }
    return around;
  }

  /// Of a field that begins so many columns into a span; 0 outside the grid.
  [[nodiscard]] double value(std::span<const float> fields, int field, int k) const {
    return fields.empty() || k < 0 || k >= grid_.size[2]
               ? 0
               : fields[std::size_t{1} * field * grid_.size[2] + k];
  }

  /// The velocity phase of a step of the first order, at an index of the grid and of the block.
  void advance(const Update& update, const Around& around, const Index& global, const Index& at,
               int c) const {
    if (is_on_wall(grid_, c, global)) return;
    const Layout& layout = update.layout;
    const double own = value(around[0][kReach].all, c, at[2]);
    double next = own;
    for (int axis = 0; axis < 3; ++axis) {
      const auto beside = [&](int n) -> const Column& {
        return around[axis % 2][kReach + (axis < 2 ? n : 0)];
      };
      const auto level = [&](int n) { return at[2] + (axis == 2 ? n : 0); };
      const AxisLayout& edges = layout.axes[axis];
      const float* rows = edges.table.in(update.constants) + at[axis];
      const std::ptrdiff_t half = axis == c ? 1 : 0;

      const int reach = axis == 2 && at[2] < elastic::kSurfaceLevels ? elastic::kSurfaceLevels
                                                                     : elastic::kDifferenceReach;
      double slope = 0;
      for (int n = -reach; n <= reach; ++n) {
        if (const double stress = value(beside(n).from_stresses, kStoredStress[axis][c], level(n));
            stress != 0)
          slope +=
              stress * difference_weight(grid_, axis, half == 1, global[axis], global[axis] + n);
      }
      next += buoyancy_at(update, c, at[0], at[1], at[2]) * slope * rows[half * edges.row_length] /
              (axis == 2 ? kVerticalNear : horizontal_near(grid_));

      if (!edges.absorbs(at[axis])) continue;
      double filtered = 0;
      for (int n = 0; n < elastic::kFilterWeights; ++n) {
        const int distance = n - kReach + (n < kReach ? 0 : 1);
        filtered += rows[(elastic::first_filter_weight + half * elastic::kFilterWeights + n) *
                         edges.row_length] *
                    (value(beside(distance).all, c, level(distance)) - own);
      }
      next += update.state[layout.memory_at(axis, at[0], at[1], at[2], c)] =
          static_cast<float>(speed_at(update, axis, c, at) * filtered);
    }
    float* point = update.state + layout.column(at[0], at[1]) + c * layout.stride + at[2];
    point[update.written] = static_cast<float>(own);
    point[update.recorded] = static_cast<float>(next);
  }

  void add_forces(const Update& update, const Block& block, int i) const {
    const Layout& layout = update.layout;
    for (const auto& force : forces_) {
      for (int c = 0; c < 3; ++c) {
        force.first->in_plane(
            kVelocities[c], block.begin[0] + i,
            [&](int y, double weight, const Interpolation& levels, int) {
              const int j = y - block.begin[1];
              for (int k = levels.first;
                   layout.all().holds(i, j) && k < levels.first + levels.count; ++k) {
                if (is_on_wall(grid_, c, {block.begin[0] + i, y, k})) continue;
                update.state[update.recorded + layout.column(i, j) + c * layout.stride + k] -=
                    static_cast<float>(buoyancy_at(update, c, i, j, k) * weight *
                                       levels.weights[k - levels.first] * force.second);
              }
            });
      }
    }
  }

  /// A shear stress was stored with the node before it, and a cell has it with the one after.
  [[nodiscard]] float memory_of(const Columns& stored, const Index& cell, int stress,
                                int mechanism) const {
    const auto [a, b] = kAxesOf[stress];
    Index from = cell;
    for (const int axis : {a, b}) {
      if (a != b && axis < 2) --from[axis];
      if (a != b && from[axis] + 1 >= grid_.size[axis]) return 0;  // beyond the wall
    }
    return static_cast<float>(value(column(stored, from[0], from[1]).from_stresses,
                                    6 + 3 * kStoredStress[a][b] + mechanism, from[2]));
  }

  void restore_memory(const Columns& stored, const Block& block, int i,
                      const Update& update) const {
    const InnerLayout& inner = update.layout.inner;
    const Rect cells = with_margin(update.layout, i, inner.before);
    float* first =
        inner.values.in(update.state) + inner.apart(0, 0, inner.first_after(update.step));
    NodeBox{{cells.i0, cells.j0, 0}, {cells.i1 - cells.i0, cells.j1 - cells.j0, update.layout.nz}}
        .for_each([&](int x, int y, int k) {
          for (int l = 0; l < elastic::kMostMechanisms; ++l) {
            for (int n = 0; n < elastic::stresses; ++n)
              first[inner.at(x, y, l * elastic::stresses + n) + k] =
                  memory_of(stored, {block.begin[0] + x, block.begin[1] + y, k}, n, l);
          }
        });
  }

  Grid grid_;
  int copies_of_memory_;
  bool has_q_;
  int motion_;  // floats
  std::vector<std::pair<std::unique_ptr<SpreadSource>, double>>
      forces_;  // with their step's integral
};

}  // namespace

std::unique_ptr<Migration> migration_from_stresses(const Scenario& scenario,
                                                   const Equation& equation, int format, int step) {
  return std::make_unique<FromStresses>(scenario, equation, format, step);
}

}  // namespace starquake
