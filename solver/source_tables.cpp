#include "solver/source_tables.hpp"

#include <memory>

#include "support/system/parallel.hpp"

namespace starquake {
namespace {

PointTables tables_of(const SourcePlanes& planes, const Block& block) {
  PointTables tables;
  const auto add_series = [&](int first_step, std::span<const float> values) {
    tables.series.push_back(
        {first_step, static_cast<int>(values.size()), tables.amplitude_count()});
    tables.amplitudes.push_back(values);
    return static_cast<int>(tables.series.size() - 1);
  };
  std::vector<int> own_series;  // by the whole grid's
  for (int i = 0; i < block.size[0]; ++i) {
    for (const SourcePlanes::Target& target :
         planes.targets(block.begin[0] + i, block.begin[1], block.begin[1] + block.size[1])) {
      const std::int64_t first_term = std::ssize(tables.terms);
      if (!target.sum.empty())
        tables.terms.push_back({1, add_series(target.first_step, target.sum)});
      for (const auto& [weight, series] : target.terms) {
        own_series.resize(planes.series().size(), -1);
        int& own = own_series[series];
        if (own < 0)
          own = add_series(planes.series()[series].first_step, planes.series()[series].values);
        tables.terms.push_back({weight, own});
      }
      const int j = target.j - block.begin[1];
      tables.targets.push_back({i, j, target.k, target.field, target.first_step, target.end_step,

                                first_term, std::ssize(tables.terms)});
    }
  }
  return tables;
}

}  // namespace

std::vector<PointTables> place_sources(const Scenario& scenario, const Partition& partition,
                                       const Scheme& scheme, int threads) {
  const auto spread = [&](const Source& source) { return scheme.equation->spread(source); };
  return place_sources(
      SourcePlanes::driving_of(scenario, scheme.grid, spread,
                               partition.territory().refined(scheme.grid.fineness), threads),
      scenario.steps, partition, scheme, threads);
}

std::vector<PointTables> place_sources(SourcePlanes::Driving driving, int steps,
                                       const Partition& partition, const Scheme& scheme,
                                       int threads) {
  const Equation& equation = *scheme.equation;
  const int fineness = scheme.grid.fineness;
  const Phase& phase = equation.phases()[equation.recorded()];
  const auto planes = std::make_shared<const SourcePlanes>(
      std::move(driving), steps, phase.fields, partition.territory().refined(fineness), threads);
  std::vector<PointTables> tables(partition.count());
  parallel_for(tables.size(), threads, [&](std::size_t n) {
    tables[n] = tables_of(*planes, partition.block(static_cast<std::int64_t>(n)).refined(fineness));
    tables[n].amplitudes_owner = planes;
  });
  return tables;
}

}  // namespace starquake
