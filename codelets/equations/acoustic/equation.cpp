#include "codelets/equations/acoustic/equation.hpp"

#include <algorithm>
#include <cmath>

#include "codelets/equations/acoustic/adjoint.hpp"
#include "codelets/equations/acoustic/density_term.hpp"
#include "codelets/equations/acoustic/kernels.hpp"

namespace starquake {
namespace {

using acoustic::kReach;

class FluidSource final : public SpreadSource {
 public:
  FluidSource(const Grid& grid, const Fluid& fluid, const Source& source)
      : SpreadSource(kPressureTiming),
        pressure_(source.pressure),
        stencil_(nodal_stencil(grid, source.position)) {
    // It adds to the older of the two pressures, which the update subtracts.
    const double scale =
        -grid.time_step / (std::pow(grid.spacing, 3) * fluid.relative_density(source.position));
    for (const auto& [vp, gain] : fluid.nodes(box_of(stencil_)))
      factors_.push_back(scale * vp * vp * gain);
  }

  [[nodiscard]] NodeBox box() const override { return box_of(stencil_); }
  void in_plane(Field field, int i, const Add& add) const override {
    if (field == kEven) add_scaled(stencil_, pressure_, factors_, i, add);
  }

 private:
  double pressure_;
  PointStencil stencil_;
  std::vector<double> factors_;
};

}  // namespace

AcousticEquation::AcousticEquation(const Scenario& scenario)
    : scenario_(scenario),
      grid_(scenario),
      edges_(grid_, scenario.medium->bounds()),
      gridded_(scenario.medium->layers().empty()),
      with_density_(has_density_term(scenario)) {
  const bool with_gain = with_density_ && !scenario.output.snapshots.views.empty();
  const int media = 1 + (with_density_ ? 1 : 0) + (with_gain ? 1 : 0);
  const acoustic::Kernel kernel{gridded_, with_density_};
  Phase pressure {
    .name = "pressure", .fields = {kEven, kOdd}, .layout = kScalarFields, .inputs = {{0, kReach}},
    .has_memory = true,
    .medium = {.arrays = gridded_ ? media : 0,
               .tables = gridded_ ? 0 : media,
               .gain = with_gain ? acoustic::gain : -1,
               .inertia = Inertia::inverse},
    .operations = 1 + 3 * 3 * kReach + 2 + 4 + (with_density_ ? 2 : 0),
    .cpu = acoustic::cpu_kernel(kernel),
#if STARQUAKE_CUDA
    .cuda = acoustic::cuda_kernel(kernel),
#endif
    .cpu_planes = cpu::kScalarPlanes,
    .variant = std::string(gridded_ ? "gridded" : "layered") + (with_density_ ? "_density" : "")
  };
  set_phases({std::move(pressure)}, /*recorded=*/0);
}

Costs AcousticEquation::costs() const {
  return gridded_ && with_density_ ? Costs{0.36, 0.28, kScalarFaceCosts}
                                   : Costs{0.29, 0.25, kScalarFaceCosts};
}

const Fluid& AcousticEquation::fluid() const {
  std::call_once(fluid_is_made_, [&] { fluid_.emplace(scenario_); });
  return *fluid_;
}

Equation::EdgeRows AcousticEquation::edges_at(int /*phase*/, int axis, int index) const {
  const FluidDamping damping = edges_.at(axis, index);
  return {damping.a, damping.a_slope, damping.b, damping.b_slope};
}

double AcousticEquation::layer_thickness(int axis) const {
  double cells = 0;
  for (int index = 0; index < grid_.boundaries.cells_before(axis); ++index)
    cells += 1 / edges_.at(axis, index).at_rest();
  return cells;
}

SpreadSources AcousticEquation::spread(const Source& source) const {
  SpreadSources all;
  if (source.pressure != 0) all.push_back(std::make_unique<FluidSource>(grid_, fluid(), source));
  return all;
}

void AcousticEquation::fill_medium(const Block& block, const Layout& layout, int i,
                                   float* medium) const {
  constexpr std::array kTile{32, 48, 128};
  const std::array all{gridded_ ? layout.nx + 1 : 1, gridded_ ? layout.ny + 1 : 1, layout.nz};
  for_each_tile(all, kTile, i, [&](const NodeBox& box) { fill_box(block, layout, box, medium); });
}

void AcousticEquation::fill_box(const Block& block, const Layout& layout, const NodeBox& box,
                                float* medium) const {
  const NodeBox own{{block.begin[0] + box.first[0], block.begin[1] + box.first[1], box.first[2]},
                    box.count};
  std::optional<DensityTerm> term;
  if (with_density_) term.emplace(grid_, edges_, own, gridded_ ? 0 : 2);
  const NodeBox& sampled = term ? term->around() : own;
  const std::vector<FluidNode> nodes = fluid().nodes(sampled);
  if (term) term->take(nodes);

  own.for_each([&](int i, int j, int k) {
    const auto set = [&](int array, double value) {
      medium[layout.medium.at(i - block.begin[0], j - block.begin[1], array) + k] =
          static_cast<float>(value);
    };
    const auto& [vp, gain] = nodes[sampled.place(i, j, k)];
    const double courant = vp * grid_.time_step / grid_.spacing;
    set(acoustic::courant_squared, courant * courant);
    if (term) set(acoustic::restoring, term->restoring(i, j, k));
    if (phases()[0].medium.gain >= 0) set(acoustic::gain, gain);
  });
}

std::unique_ptr<Adjoint> AcousticEquation::adjoint() const {
  return std::make_unique<FluidAdjoint>(scenario_, *this, grid_, edges_,
                                        [this]() -> const Fluid& { return fluid(); });
}

std::vector<double> AcousticEquation::gains(const NodeBox& box) const {
  if (!with_density_) return Equation::gains(box);
  std::vector<double> gains;
  for (const FluidNode& node : fluid().nodes(box)) gains.push_back(node.gain);
  return gains;
}

}  // namespace starquake
