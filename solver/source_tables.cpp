#include "solver/source_tables.hpp"

#include <algorithm>
#include <map>

#include "mesh/points.hpp"
#include "mesh/step_integrals.hpp"
#include "support/parallel.hpp"

namespace starquake {
namespace {

/// A value's terms are summed beforehand into one series, if there are at least that many and the
/// sum is no more steps long for each. A finite fault then costs the time loop next to nothing.
constexpr std::int64_t kLeastSummed = 8;
constexpr std::int64_t kStepsPerSummed = 8;

#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
__attribute__((target_clones("avx2", "default")))
#endif
void add_scaled(float* __restrict sum, const float* __restrict values, std::size_t count, float weight) {
  for (std::size_t n = 0; n < count; ++n) sum[n] += weight * values[n];
}

/// A value in an x plane of the grid.
struct Target {
  int j = 0;
  int k = 0;
  int field = 0;
  int first_step = kMaxSteps;
  int end_step = 0;
  std::int64_t terms = 0;
  bool is_summed = false;
  std::int64_t first = 0;  // among the plane's terms, or its sums
  std::int64_t filled = 0;
};

struct Plane {
  std::vector<Target> targets;    // by j
  std::vector<SourceTerm> terms;  // with the whole grid's series
  std::vector<float> sums;
};

class SourcePlacer {
 public:
  SourcePlacer(const Scenario& scenario, const Grid& grid, const Phase& phase, int threads)
      : scenario_(scenario), grid_(grid), phase_(phase) {
    std::map<std::pair<TimeFunction, bool>, int> series_of;
    std::vector<const Source*> distinct;
    for (const Source& source : scenario.sources) {
      const SpreadSource spread(grid, *scenario.medium, source);
      if (std::none_of(phase.fields.begin(), phase.fields.end(),
                       [&](Field field) { return spread.acts_on(field); }))
        continue;
      const auto [entry, fresh] =
          series_of.try_emplace({source.time_function, source.may_precede_zero}, distinct.size());
      if (fresh) distinct.push_back(&source);
      sources_.push_back({spread, entry->second});
    }
    series_.resize(distinct.size());
    parallel_for(distinct.size(), threads, [&](std::size_t n) {
      series_[n] = integrate_over_steps(scenario, *distinct[n], phase.time_offset);
    });

    std::map<int, std::vector<const Placed*>> in_plane;
    for (const Placed& source : sources_) {
      for (int i = source.spread.begin(0); i < source.spread.end(0); ++i)
        in_plane[i].push_back(&source);
    }
    std::vector<int> order;
    for (const auto& entry : in_plane)
      order.push_back(planes_.try_emplace(entry.first).first->first);
    parallel_for(order.size(), threads, [&](std::size_t n) {
      planes_.at(order[n]) = gather(order[n], in_plane.at(order[n]));
    });
  }

  [[nodiscard]] PointTables tables_of(const Block& block) const {
    const Layout shape = block_shape(grid_, block, phase_);
    PointTables tables;
    std::vector<int> own_series;  // by the whole grid's
    for (auto plane = planes_.lower_bound(block.begin[0]);
         plane != planes_.lower_bound(block.begin[0] + block.size[0]); ++plane) {
      const std::vector<Target>& targets = plane->second.targets;
      const auto from = [&](int j) {
        return std::partition_point(targets.begin(), targets.end(),
                                    [&](const Target& t) { return t.j < j; });
      };
      for (const Target& target :
           std::span(from(block.begin[1]), from(block.begin[1] + block.size[1]))) {
        const int i = plane->first - block.begin[0];
        const int j = target.j - block.begin[1];
        const std::int64_t first_term = std::ssize(tables.terms);
        add_terms(plane->second, target, own_series, tables);
        tables.targets.push_back({i, j, target.first_step, target.first_step + steps_of(target),
                                  shape.column(i, j) + target.field * shape.stride + target.k,
                                  first_term, std::ssize(tables.terms)});
      }
    }
    return tables;
  }

 private:
  struct Placed {
    SpreadSource spread;
    int series;
  };

  /// Those that the run reaches.
  [[nodiscard]] int steps_of(const Target& target) const {
    return std::min(target.end_step, scenario_.steps) - target.first_step;
  }

  /// Sources that share a value add to it in the case's order.
  [[nodiscard]] Plane gather(int i, const std::vector<const Placed*>& sources) const {
    std::array<int, 3> begin = grid_.size;
    std::array<int, 3> end{};
    for (const Placed* source : sources) {
      for (const int axis : {1, 2}) {
        begin[axis] = std::min(begin[axis], source->spread.begin(axis));
        end[axis] = std::max(end[axis], source->spread.end(axis));
      }
    }
    Plane plane;
    std::vector<int> target_at(std::size_t{1} * (end[1] - begin[1]) * (end[2] - begin[2]));
    const auto slot = [&](int j, int k) -> int& {
      return target_at[std::size_t{1} * (j - begin[1]) * (end[2] - begin[2]) + (k - begin[2])];
    };
    for (int field = 0; field < std::ssize(phase_.fields); ++field) {
      const auto for_each_term = [&](const auto& body) {
        for (const Placed* source : sources) {
          source->spread.in_plane(phase_.fields[field], i, [&](int j, int k, double weight) {
            body(j, k, weight, source->series);
          });
        }
      };
      std::fill(target_at.begin(), target_at.end(), -1);
      const std::size_t first = plane.targets.size();
      for_each_term([&](int j, int k, double, int series) {
        int& at = slot(j, k);
        if (at < 0) {
          at = static_cast<int>(plane.targets.size());
          plane.targets.push_back({j, k, field});
        }
        Target& target = plane.targets[at];
        target.first_step = std::min(target.first_step, series_[series].first_step);
        target.end_step = std::max(target.end_step, series_[series].end_step);
        ++target.terms;
      });
      make_room(std::span(plane.targets).subspan(first), plane);
      for_each_term([&](int j, int k, double weight, int series) {
        add(plane.targets[slot(j, k)], {static_cast<float>(weight), series}, plane);
      });
    }
    std::erase_if(plane.targets, [&](const Target& target) { return steps_of(target) <= 0; });
    std::sort(plane.targets.begin(), plane.targets.end(), [](const Target& a, const Target& b) {
      return std::tie(a.j, a.field, a.k) < std::tie(b.j, b.field, b.k);
    });
    return plane;
  }

  void make_room(std::span<Target> targets, Plane& plane) const {
    std::int64_t terms = std::ssize(plane.terms);
    std::int64_t sums = std::ssize(plane.sums);
    for (Target& target : targets) {
      target.is_summed = target.terms >= kLeastSummed &&
                         target.end_step - target.first_step <= kStepsPerSummed * target.terms;
      target.first = target.is_summed ? sums : terms;
      (target.is_summed ? sums : terms) +=
          target.is_summed ? std::max(0, steps_of(target)) : target.terms;
    }
    plane.terms.resize(terms);
    plane.sums.resize(sums);
  }

  void add(Target& target, const SourceTerm& term, Plane& plane) const {
    const StepIntegrals& series = series_[term.series];
    if (series.values.empty()) return;
    if (target.is_summed) {
      add_scaled(&plane.sums[target.first + series.first_step - target.first_step],
                 series.values.data(), series.values.size(), term.weight);
    } else {
      plane.terms[target.first + target.filled++] = term;
    }
  }

  void add_terms(const Plane& plane, const Target& target, std::vector<int>& own_series,
                 PointTables& tables) const {
    const auto add_series = [&](int first_step, std::span<const float> values) {
      tables.series.push_back(
          {first_step, static_cast<int>(values.size()), std::ssize(tables.amplitudes)});
      tables.amplitudes.insert(tables.amplitudes.end(), values.begin(), values.end());
      return static_cast<int>(tables.series.size() - 1);
    };
    if (target.is_summed) {
      tables.terms.push_back(
          {1, add_series(target.first_step,
                         std::span(plane.sums).subspan(target.first, steps_of(target)))});
      return;
    }
    own_series.resize(series_.size(), -1);
    for (const SourceTerm& term : std::span(plane.terms).subspan(target.first, target.filled)) {
      int& own = own_series[term.series];
      if (own < 0) own = add_series(series_[term.series].first_step, series_[term.series].values);
      tables.terms.push_back({term.weight, own});
    }
  }

  const Scenario& scenario_;
  const Grid& grid_;
  const Phase& phase_;
  std::vector<Placed> sources_;
  std::vector<StepIntegrals> series_;
  std::map<int, Plane> planes_;
};

}  // namespace

std::vector<PointTables> place_sources(const Scenario& scenario, const Grid& grid,
                                       const Partition& partition, const Phase& phase,
                                       int threads) {
  const SourcePlacer placer(scenario, grid, phase, threads);
  std::vector<PointTables> tables(partition.count());
  parallel_for(tables.size(), threads, [&](std::size_t block) {
    tables[block] = placer.tables_of(partition.block(static_cast<std::int64_t>(block)));
  });
  return tables;
}

}  // namespace starquake
