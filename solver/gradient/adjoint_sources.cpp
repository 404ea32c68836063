#include "solver/gradient/adjoint_sources.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/seismograms.hpp"
#include "solver/source_tables.hpp"
#include "support/system/parallel.hpp"

namespace starquake {
namespace {

/// The transpose of a reading, in one zone.
class ColumnForces final : public SpreadSource {
 public:
  /// `fields` are those of the recorded phase, and must outlive it.
  ColumnForces(std::vector<ColumnWeights> columns, const Adjoint& adjoint,
               std::span<const Field> fields)
      : SpreadSource({}), columns_(std::move(columns)), fields_(fields) {
    std::ranges::stable_sort(columns_, {}, &ColumnWeights::i);
    std::array first{kMaxSteps, kMaxSteps, kMaxSteps};
    std::array<int, 3> end{};
    for (auto& [field, i, j, levels] : columns_) {
      for (int n = 0; n < levels.count; ++n)
        levels.weights[n] *= adjoint.force_per_weight(field, i, j, levels.first + n);
      first = {std::min(first[0], i), std::min(first[1], j), std::min(first[2], levels.first)};
      end = {std::max(end[0], i + 1), std::max(end[1], j + 1),
             std::max(end[2], levels.first + levels.count)};
    }
    box_ = {first, {end[0] - first[0], end[1] - first[1], end[2] - first[2]}};
  }

  [[nodiscard]] NodeBox box() const override { return box_; }
  void in_plane(Field field, int i, const Add& add) const override {
    for (auto column = std::ranges::lower_bound(columns_, i, {}, &ColumnWeights::i);
         column != columns_.end() && column->i == i; ++column) {
      if (fields_[column->field] == field) add(column->j, 1, column->levels, 0);
    }
  }

 private:
  std::vector<ColumnWeights> columns_;
  std::span<const Field> fields_;
  NodeBox box_;
};

}  // namespace

double nearest_power(double value) {
  return std::isnormal(value) ? std::ldexp(1.0, std::ilogb(value)) : 1;
}

AdjointSources::AdjointSources(const Scenario& scenario, const FrameTimes& times,
                               const Simulation& forward, std::span<const float> observed,
                               bool are_adjoint_sources, double typical_inertia,
                               StrainChanges& changes, int threads)
    : scenario_(scenario),
      threads_(threads),
      series_(scenario.receivers.size() * scenario.output.components()) {
  const std::vector<std::vector<float>>& readings = forward.readings();
  const Equation& equation = *forward.schemes()[0].equation;
  const TraceMaker maker(scenario, equation.phases()[equation.recorded()].time_offset);
  const AliasFilter filter(times.apart);
  const std::size_t samples = scenario.output_samples;
  std::vector<double> misfits(series_.size());
  std::vector<double> peaks(series_.size());
  parallel_for(series_.size(), threads, [&](std::size_t channel) {
    const std::span given = observed.subspan(channel * samples, samples);
    std::vector<double> by(given.begin(), given.end());
    const std::vector<float> own =
        are_adjoint_sources ? std::vector<float>() : maker.samples(readings[channel]);
    for (std::size_t n = 0; n < samples; ++n) {
      if (std::isnan(by[n])) {
        by[n] = 0;
      } else if (!are_adjoint_sources) {
        const double residual = own[n] - by[n];
        by[n] = residual * scenario.output_interval;
        misfits[channel] += residual * by[n] / 2;
      }
    }
    if (std::ranges::all_of(by, [](double value) { return value == 0; })) return;
    by = maker.transposed(by);
    changes.weigh(channel, by, readings);
    by = filter(by);
    for (const double value : by) peaks[channel] = std::max(peaks[channel], std::abs(value));
    // Each is kept near 1 until the largest of all is known.
    const double unit = 1 / nearest_power(peaks[channel]);
    StepIntegrals& series = series_[channel] = {1, 1 + static_cast<int>(by.size())};
    std::ranges::reverse(by);
    for (const double value : by) series.values.push_back(static_cast<float>(unit * value));
  });
  misfit_ = std::accumulate(misfits.begin(), misfits.end(), 0.0);
  const double peak = nearest_power(std::ranges::max(peaks));
  factor_ = nearest_power(typical_inertia) / peak;
  parallel_for(series_.size(), threads, [&](std::size_t channel) {
    const double scale = factor_ * nearest_power(peaks[channel]);
    for (float& value : series_[channel].values) value = static_cast<float>(scale * value);
  });
}

std::vector<std::vector<PointTables>> AdjointSources::place(const Schemes& schemes,
                                                            const Adjoints& adjoints,
                                                            const Partition& partition, int steps) {
  // By channel and then by zone.
  std::vector<std::unique_ptr<SpreadSource>> forces(series_.size() * schemes.size());
  parallel_for(series_.size(), threads_, [&](std::size_t channel) {
    if (series_[channel].values.empty()) return;
    std::map<int, std::vector<ColumnWeights>> by_zone;
    for (const auto& [zone, column] : reading_of(scenario_, schemes, channel))
      by_zone[zone].push_back(column);
    for (auto& [zone, columns] : by_zone) {
      const Equation& equation = *schemes[zone].equation;
      forces[channel * schemes.size() + zone] = std::make_unique<ColumnForces>(
          std::move(columns), *adjoints[zone], equation.phases()[equation.recorded()].fields);
    }
  });
  std::vector<SourcePlanes::Driving> drivings(schemes.size());
  for (std::size_t n = 0; n < forces.size(); ++n) {
    if (!forces[n]) continue;
    SourcePlanes::Driving& driving = drivings[n % schemes.size()];
    driving.sources.emplace_back(std::move(forces[n]), driving.series.size());
    driving.series.push_back(series_[n / schemes.size()]);
  }
  series_.clear();
  std::vector<std::vector<PointTables>> tables;
  for (const Scheme& scheme : schemes) {
    tables.push_back(
        place_sources(std::move(drivings[scheme.grid.zone]), steps, partition, scheme, threads_));
    for (PointTables& own : tables.back()) own.are_forces = true;
  }
  return tables;
}

}  // namespace starquake
