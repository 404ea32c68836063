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

/// The nodes of a scenario's whole domain, as one block.
struct WholeBlock {
  explicit WholeBlock(const Scenario& part)
      : scenario(uncropped(part)),
        equation(make_equation(scenario)),
        block{{scenario.boundaries.cells_before(0), scenario.boundaries.cells_before(1)},
              {scenario.domain.nodes[0], scenario.domain.nodes[1]}},
        shape(block_shape(Grid(scenario), block, equation->phases()[0])) {}

  [[nodiscard]] std::size_t floats() const {
    return shape.medium.around(shape.nx) * shape.medium.plane;
  }

  Scenario scenario;
  std::unique_ptr<Equation> equation;
  Block block;
  Layout shape;
};

}  // namespace

double SharedMedium::bytes_for(const Scenario& scenario) {
  const WholeBlock whole(scenario);
  if (!scenario.medium->layers().empty() || !whole.equation->has_local_medium()) return 0;
  return static_cast<double>(Buffer::footprint(whole.floats()) * sizeof(float));
}

SharedMedium::SharedMedium(const Scenario& scenario, int threads) {
  const WholeBlock whole(scenario);
  domain_ = whole.scenario.domain;
  layout_ = whole.shape.medium;
  memory_ = std::make_unique<HostMemory>(Buffer::footprint(whole.floats()));
  buffer_ = Buffer(memory_.get(), whole.floats());
  float* values = buffer_.host();
  parallel_for(layout_.around(whole.shape.nx), threads, [&](std::size_t plane) {
    whole.equation->fill_medium(whole.block, whole.shape, static_cast<int>(plane) - layout_.before,
                                values);
  });
}

MediumCopy SharedMedium::copy_for(const Scenario& part, const BlockPhase& data) const {
  const int x = first_node(domain_, part.domain, 0) + layout_.before;
  const int y = first_node(domain_, part.domain, 1) + layout_.before;
  const int cells = part.boundaries.cells_before(0) + layout_.before;
  const MediumLayout& own = data.layout.medium;
  return {.arrays = own.arrays,
          .pitch = data.layout.pitch,
          .planes = own.around(data.layout.nx),
          .columns = own.around(data.layout.ny),
          .from_stride = layout_.stride,
          .to_stride = own.stride,
          .first_x = x + data.block.begin[0] - cells,
          .first_y = y + data.block.begin[1] - cells,
          .nodes = {x, x + part.domain.nodes[0], y, y + part.domain.nodes[1]}};
}

}  // namespace starquake
