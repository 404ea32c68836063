#include "solver/shared_medium.hpp"

#include <memory>

#include "scenario/survey.hpp"
#include "support/system/parallel.hpp"

namespace starquake {
namespace {

Scenario uncropped(Scenario scenario) {
  scenario.domain = scenario.whole_domain.value_or(scenario.domain);
  scenario.whole_domain.reset();
  return scenario;
}

/// The block whose medium, which reaches one column further, covers the domain's nodes.
Block block_of_nodes(const Scenario& scenario) {
  const int cells = scenario.boundaries.cells_before(0);
  return {{cells, cells}, {scenario.domain.nodes[0] - 1, scenario.domain.nodes[1] - 1}};
}

std::size_t floats_of(const Scenario& scenario, const Phase& phase) {
  const Layout shape = block_shape(Grid(scenario), block_of_nodes(scenario), phase);
  return shape.medium.column(shape.nx + 1, 0, phase.medium_arrays);
}

}  // namespace

double SharedMedium::bytes_for(const Scenario& scenario) {
  const Scenario whole = uncropped(scenario);
  const std::unique_ptr<Equation> equation = make_equation(whole);
  if (!whole.medium->layers().empty() || !equation->has_local_medium()) return 0;
  std::size_t floats = 0;
  for (const Phase& phase : equation->phases())
    floats += Buffer::footprint(floats_of(whole, phase));
  return static_cast<double>(floats * sizeof(float));
}

SharedMedium::SharedMedium(const Scenario& scenario, int threads)
    : memory_(static_cast<std::size_t>(bytes_for(scenario)) / sizeof(float)) {
  const Scenario whole = uncropped(scenario);
  domain_ = whole.domain;
  const std::unique_ptr<Equation> equation = make_equation(whole);
  const Block block = block_of_nodes(whole);
  const Layout shape = block_shape(Grid(whole), block, equation->phases()[0]);
  std::vector<float*> arrays;
  for (const Phase& phase : equation->phases()) {
    phases_.push_back({shape.medium.stride, Buffer(&memory_, floats_of(whole, phase))});
    arrays.push_back(phases_.back().buffer.host());
  }
  parallel_for(domain_.nodes[0], threads, [&](std::size_t i) {
    equation->fill_medium(block, shape, static_cast<int>(i), arrays);
  });
}

MediumCopy SharedMedium::copy_for(const Scenario& part, int phase, const BlockPhase& data) const {
  const int x = first_node(domain_, part.domain, 0);
  const int y = first_node(domain_, part.domain, 1);
  const int cells = part.boundaries.cells_before(0);
  return {.arrays = data.phase->medium_arrays,
          .pitch = data.layout.pitch,
          .planes = data.layout.nx + 1,
          .columns = data.layout.ny + 1,
          .from_stride = phases_[phase].stride,
          .to_stride = data.layout.medium.stride,
          .first_x = x + data.block.begin[0] - cells,
          .first_y = y + data.block.begin[1] - cells,
          .nodes = {x, x + part.domain.nodes[0], y, y + part.domain.nodes[1]}};
}

}  // namespace starquake
