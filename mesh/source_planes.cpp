#include "mesh/source_planes.hpp"

#include <algorithm>
#include <tuple>

#include "support/numerics/cloned.hpp"
#include "support/system/parallel.hpp"

namespace starquake {
namespace {

/// Terms are summed if there are at least that many, and the sum is no more steps long for each.
constexpr std::int64_t kLeastSummed = 8;
constexpr std::int64_t kStepsPerSummed = 12;

STARQUAKE_CLONED("avx2")
void add_scaled(float* __restrict sum, const float* __restrict values, std::size_t count,
                float weight) {
  for (std::size_t n = 0; n < count; ++n) sum[n] += weight * values[n];
}

/// For each source that lies in the zone, and drives one of the fields within the region.
std::vector<SpreadSources> spread_within(const Scenario& scenario, const Grid& grid,
                                         const SourcePlanes::Spread& spread, const Block& region,
                                         int threads) {
  std::vector<SpreadSources> spreads(scenario.sources.size());

  parallel_for(spreads.size(), threads, [&](std::size_t n) {
    const Source& source = scenario.sources[n];
    const auto misses = [&](int axis) {
      const double index = grid.index_at(axis, source.position[axis]);
      return index + kMostLagrangePoints < region.begin[axis] ||
             index - kMostLagrangePoints > region.begin[axis] + region.size[axis];
    };
    if (scenario.zone_of(source) == grid.zone && !misses(0) && !misses(1))
      spreads[n] = spread(source);
  });
  return spreads;
}

}  // namespace

/// Works out one plane.
class SourcePlanes::Gatherer {
 public:
  Gatherer(const std::vector<StepIntegrals>& series, int steps, int i, Plane& plane)
      : series_(series), steps_(steps), i_(i), plane_(plane) {
    for (const Placed* source : plane.sources) {
      for (const int axis : {1, 2}) {
        begin_[axis] = std::min(begin_[axis], source->box.first[axis]);
        end_[axis] = std::max(end_[axis], source->box.end(axis));
      }
    }
    bundles_.resize(std::size_t{SpreadSource::kKinds} * (end_[1] - begin_[1]));
  }

  void gather(Field field, int number) {
    target_at_.assign(std::size_t{1} * (end_[1] - begin_[1]) * (end_[2] - begin_[2]), -1);
    const std::size_t first = plane_.targets.size();
    for_each_bundle(field, [&](int j, const Bundle& bundle) { count(j, number, bundle); });
    make_room(std::span(plane_.targets).subspan(first));
    for_each_bundle(field, [&](int j, const Bundle& bundle) { add(j, bundle); });
  }

 private:
  /// Consecutive sources that reach the same levels of a column, as those of a fault's row do.
  struct Bundle {
    Interpolation levels;
    std::vector<std::pair<double, int>> strands;  // weights and series
    int first_step = kMaxSteps;
    int end_step = 0;
  };

  template <class Body>
  void for_each_bundle(Field field, const Body& body) {
    const auto close = [&](int j, Bundle& bundle) {
      if (!bundle.strands.empty()) body(j, bundle);
      bundle.strands.clear();
      bundle.first_step = kMaxSteps;
      bundle.end_step = 0;
    };
    for (const Placed* source : plane_.sources) {
      const StepIntegrals& series = series_[source->series];
      const auto add = [&](int j, double weight, const Interpolation& levels, int kind) {
        Bundle& bundle = bundles_[SpreadSource::kKinds * (j - begin_[1]) + kind];
        if (bundle.levels != levels) {
          close(j, bundle);
          bundle.levels = levels;
        }
        bundle.strands.emplace_back(weight, source->series);
        bundle.first_step = std::min(bundle.first_step, series.first_step);
        bundle.end_step = std::max(bundle.end_step, series.end_step);
      };
      source->spread.in_plane(field, i_, std::cref(add));
    }
    for (int n = 0; n < std::ssize(bundles_); ++n)
      close(begin_[1] + n / SpreadSource::kKinds, bundles_[n]);
  }

  int& slot(int j, int k) {
    return target_at_[std::size_t{1} * (j - begin_[1]) * (end_[2] - begin_[2]) + (k - begin_[2])];
  }

  /// Those of them that the run reaches.
  [[nodiscard]] std::size_t steps_between(int first, int end) const {
    return std::max(0, std::min(end, steps_) - first);
  }

  void count(int j, int field, const Bundle& bundle) {
    for (int k = bundle.levels.first; k < bundle.levels.first + bundle.levels.count; ++k) {
      if (slot(j, k) < 0) {
        slot(j, k) = static_cast<int>(plane_.targets.size());
        plane_.targets.push_back({j, k, field});
      }
      Target& target = plane_.targets[slot(j, k)];
      target.first_step = std::min(target.first_step, bundle.first_step);
      target.end_step = std::max(target.end_step, bundle.end_step);
      target.count += static_cast<int>(bundle.strands.size());
    }
  }

  void make_room(std::span<Target> targets) {
    const auto sizes = [&](const Target& target) -> std::pair<std::size_t, std::size_t> {
      if (target.count < kLeastSummed ||
          target.end_step - target.first_step > kStepsPerSummed * target.count)
        return {target.count, 0};
      return {0, steps_between(target.first_step, target.end_step)};
    };
    std::pair<std::size_t, std::size_t> all;
    for (const Target& target : targets)
      all = {all.first + sizes(target).first, all.second + sizes(target).second};
    Term* terms = plane_.terms.emplace_back(all.first).data();
    float* sums = plane_.sums.emplace_back(all.second).data();
    for (Target& target : targets) {
      target.terms = std::span(terms, 0);
      target.sum = std::span(sums, sizes(target).second);
      terms += sizes(target).first;
      sums += target.sum.size();
    }
  }

  void add(int j, const Bundle& bundle) {
    row_.clear();
    for (int c = 0; c < bundle.levels.count && bundle.first_step < steps_; ++c) {
      Target& target = plane_.targets[slot(j, bundle.levels.first + c)];
      const double share = bundle.levels.weights[c];
      if (!target.sum.empty()) {
        if (row_.empty()) sum_up(bundle);
        add_scaled(target.sum.data() + (bundle.first_step - target.first_step), row_.data(),
                   row_.size(), static_cast<float>(share));
        continue;
      }
      for (const auto& [weight, series] : bundle.strands) {
        target.terms = {target.terms.data(), target.terms.size() + 1};
        target.terms.back() = {static_cast<float>(weight * share), series};
      }
    }
  }

  void sum_up(const Bundle& bundle) {
    row_.resize(steps_between(bundle.first_step, bundle.end_step));
    for (const auto& [weight, number] : bundle.strands) {
      const StepIntegrals& series = series_[number];
      if (series.values.empty()) continue;
      add_scaled(&row_[series.first_step - bundle.first_step], series.values.data(),
                 series.values.size(), static_cast<float>(weight));
    }
  }

  const std::vector<StepIntegrals>& series_;
  int steps_;
  int i_;
  Plane& plane_;
  std::array<int, 3> begin_{0, kMaxSteps, kMaxSteps};  // of what its sources reach
  std::array<int, 3> end_{};
  std::vector<Bundle> bundles_;  // that are open, by column and kind
  std::vector<int> target_at_;
  std::vector<float> row_;  // a bundle's sum
};

SourcePlanes::Driving SourcePlanes::driving_of(const Scenario& scenario, const Grid& grid,
                                               const Spread& spread, const Block& region,
                                               int threads) {
  auto spreads = spread_within(scenario, grid, spread, region, threads);
  std::map<std::tuple<TimeFunction, bool, double, bool>, int> series_of;
  std::vector<std::pair<const Source*, SourceTiming>> distinct;
  Driving driving;
  for (std::size_t n = 0; n < spreads.size(); ++n) {
    const Source& source = scenario.sources[n];
    for (std::unique_ptr<SpreadSource>& part : spreads[n]) {
      const auto [entry, fresh] =
          series_of.try_emplace({source.time_function, source.may_precede_zero, part->timing.offset,
                                 part->timing.is_differenced},
                                distinct.size());
      if (fresh) distinct.emplace_back(&source, part->timing);
      driving.sources.emplace_back(std::move(part), entry->second);
    }
  }
  driving.series.resize(distinct.size());
  const StepDispersion dispersion(scenario);
  parallel_for(distinct.size(), threads, [&](std::size_t n) {
    driving.series[n] =
        integrate_over_steps(scenario, dispersion, *distinct[n].first, distinct[n].second);
  });
  return driving;
}

SourcePlanes::SourcePlanes(Driving driving, int steps, const std::vector<Field>& fields,
                           const Block& region, int threads)
    : series_(std::move(driving.series)) {
  std::vector<Placed> placed;
  placed.reserve(driving.sources.size());
  for (const auto& [source, series] : driving.sources)
    placed.push_back({*source, source->box(), series});
  for (const Placed& source : placed) {
    const int end = std::min(source.box.end(0), region.begin[0] + region.size[0]);
    for (int i = std::max(source.box.first[0], region.begin[0]); i < end; ++i)
      planes_[i].sources.push_back(&source);
  }
  std::vector<int> order;
  for (const auto& entry : planes_) order.push_back(entry.first);
  parallel_for(order.size(), threads, [&](std::size_t n) {
    Plane& plane = planes_.at(order[n]);
    Gatherer gatherer(series_, steps, order[n], plane);
    for (int field = 0; field < std::ssize(fields); ++field) gatherer.gather(fields[field], field);
    plane.sources = {};
    std::erase_if(plane.targets,
                  [&](const Target& target) { return target.terms.empty() && target.sum.empty(); });
    std::sort(plane.targets.begin(), plane.targets.end(), [](const Target& a, const Target& b) {
      return std::tie(a.j, a.field, a.k) < std::tie(b.j, b.field, b.k);
    });
  });
}

std::span<const SourcePlanes::Target> SourcePlanes::targets(int i, int j0, int j1) const {
  const auto plane = planes_.find(i);
  if (plane == planes_.end()) return {};
  const std::vector<Target>& all = plane->second.targets;
  const auto from = [&](int j) {
    return std::partition_point(all.begin(), all.end(),
                                [&](const Target& target) { return target.j < j; });
  };
  return {from(j0), from(j1)};
}

}  // namespace starquake
