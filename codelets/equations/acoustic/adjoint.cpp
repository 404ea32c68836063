#include "codelets/equations/acoustic/adjoint.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "codelets/equations/acoustic/correlate.hpp"
#include "codelets/equations/acoustic/density_term.hpp"
#include "support/numerics/cloned.hpp"

namespace starquake {
namespace {

template <bool kDensity>
[[gnu::always_inline]] inline void correlate_columns(const Update& update,
                                                     const Correlation& arrays) {
  const int levels = update.layout.nz;
  const AxisLayout& edges = update.layout.axes[2];
  const int plain_end = std::min(edges.high, levels);
  std::vector<std::pair<int, acoustic::Stretch>> layers;
  for (int k = 0; k < levels; ++k) {
    if (edges.absorbs(k))
      layers.emplace_back(k, acoustic::Stretch(edges, update.constants, k, arrays.span.apart));
  }
  for (int i = 0; i < update.layout.nx; ++i) {
    for (int j = 0; j < update.layout.ny; ++j) {
      const acoustic::CorrelatedColumn<kDensity> column(update, arrays, i, j);
      STARQUAKE_INDEPENDENT
      for (int k = edges.low; k < plain_end; ++k) column.template add<1>(k);
      for (const auto& layer : layers)
        column.template add<1>(layer.first, [&](int /*level*/) { return layer.second; });
    }
  }
}

STARQUAKE_CLONED("avx2")
void correlate_fluid(const Update& update, const Correlation& arrays) {
  if (arrays.sums.arrays == acoustic::sums_with_density)
    return correlate_columns<true>(update, arrays);
  correlate_columns<false>(update, arrays);
}

/// Only the ratios of densities matter, so a model that can have but one has no derivative by it.
Adjoint::Form fluid_form(const Scenario& scenario) {
  const Samples density = scenario.medium->samples()[2];
  const bool with_density = has_density_term(scenario) || density.size() > 1 || density.is_derived;
  Adjoint::Form form{.own_work = 3,
                     .sums = with_density ? acoustic::sums_with_density : acoustic::restoring_sum,
                     .target_sums = with_density ? acoustic::target_sum : -1,
                     .tile = {40, 40, 192},
                     .cpu = correlate_fluid};
#if STARQUAKE_CUDA
  form.cuda = acoustic::cuda_correlation(with_density);
#endif
  return form;
}

}  // namespace

FluidAdjoint::FluidAdjoint(const Scenario& scenario, const Equation& equation, const Grid& grid,
                           const FluidEdges& edges, std::function<const Fluid&()> fluid)
    : Adjoint(fluid_form(scenario)),
      equation_(equation),
      grid_(grid),
      edges_(edges),
      fluid_(std::move(fluid)) {}

double FluidAdjoint::typical_field(const Source& source) const {
  return std::abs(source.pressure) * source.time_function.peak() / grid_.spacing;
}

std::vector<SourceChannel> FluidAdjoint::channels_of(const Source& source,
                                                     bool is_one_of_many) const {
  if (is_one_of_many && !takes_density()) return {};
  std::vector weights = equation_.reading(grid_, 0, source.position);
  scale_weights(weights,
                1 / (grid_.spacing * grid_.time_step * fluid_().relative_density(source.position)));
  return {{kPressurePart, source.pressure, kPressureTiming, std::move(weights)}};
}

ReadingCount FluidAdjoint::count_channels(const Source& /*source*/, bool is_one_of_many) const {
  if (is_one_of_many && !takes_density()) return {};
  return {1, std::pow(equation_.costs().stencil_points, 2)};
}

void FluidAdjoint::take(const Source& source, const SourceGradient& gradient,
                        std::span<const double> /*by_own*/, SampleSums& samples) {
  if (!takes_density()) return;
  fluid_().pull_back(source.position, -source.pressure * gradient.by_mechanism[kPressurePart],
                     samples);
}

void FluidAdjoint::pull_back(const NodeBox& box, const Sums& sums, double factor,
                             SampleSums& samples) const {
  if (!takes_density() && fluid_().has_one_density()) {
    const auto inertia = [&](int i, int j) {
      const FieldColumn column = sums(i, j);
      return column.first + acoustic::inertia_sum * column.stride;
    };
    return fluid_().pull_back_slownesses(
        box, inertia, -factor * std::pow(grid_.spacing / grid_.time_step, 2), samples);
  }
  std::optional<DensityTerm> term;
  if (takes_density()) term.emplace(grid_, edges_, box, 0);
  const NodeBox& around = term ? term->around() : box;
  const auto by_nodes = [&](std::span<const FluidNode> nodes) {
    if (term) term->take(nodes);
    std::vector<Fluid::ByNode> by(nodes.size());
    std::vector<double> by_gains(term ? nodes.size() : 0);
    FieldColumn column{};
    box.for_each([&](int i, int j, int k) {
      if (k == box.first[2]) column = sums(i, j);
      const auto sum = [&](int array) { return factor * column.first[array * column.stride + k]; };
      const std::size_t own = around.place(i, j, k);
      const double courant = nodes[own].vp * grid_.time_step / grid_.spacing;
      by[own].vp = 2 * sum(acoustic::inertia_sum) / (courant * courant);
      if (!term) return;
      term->pull_back(i, j, k, sum(acoustic::restoring_sum), by_gains);
      by_gains[own] += sum(acoustic::target_sum);
    });
    for (std::size_t n = 0; n < by_gains.size(); ++n) by[n].gain = by_gains[n];
    return by;
  };
  fluid_().pull_back(around, by_nodes, samples);
}

}  // namespace starquake
