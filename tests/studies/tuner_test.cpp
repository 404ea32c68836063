#include "studies/tuning/tuner.hpp"

#include <linux/perf_event.h>

#include <cmath>
#include <set>
#include <thread>

#include "codelets/equations/synthetic.hpp"
#include "solver/workload.hpp"
#include "studies/tuning/short_runs.hpp"
#include "support/numerics/hash.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

TEST(Variance, OneWayMatchesTheSumsByHand) {
  // The groups' means are 2, 3 and 7: 42 between them, and 6 within.
  const Effect effect =
      one_way_anova({0, 0, 0, 1, 1, 1, 5, 5, 5}, {1, 2, 3, 2, 3, 4, 6, 7, 8}).value();
  EXPECT_NEAR(effect.share, 42.0 / 48, 1e-12);
  EXPECT_NEAR(effect.f, 21, 1e-9);
  EXPECT_EQ(effect.degrees, 2);
  EXPECT_EQ(effect.residual_degrees, 6);
  EXPECT_NEAR(effect.p, std::pow(1 + 2 * 21.0 / 6, -3), 1e-12);  // exact for two degrees
}

TEST(Variance, TwoWayTellsTheInteractionFromTheMainEffects) {
  // The cells' means are 1, 3, 5 and 11, and each value is 1 off its cell's.
  const TwoWayEffects effects =
      two_way_anova({0, 0, 0, 0, 1, 1, 1, 1}, {0, 0, 1, 1, 0, 0, 1, 1}, {0, 2, 2, 4, 4, 6, 10, 12});
  EXPECT_NEAR(effects.first.value().f, 72 / 2.0, 1e-9);
  EXPECT_NEAR(effects.second.value().f, 32 / 2.0, 1e-9);
  EXPECT_NEAR(effects.interaction.value().f, 8 / 2.0, 1e-9);
  EXPECT_NEAR(effects.interaction.value().share, 8 / 120.0, 1e-12);
}

TEST(Variance, SaysNothingWhereTheValuesCannotTell) {
  EXPECT_FALSE(one_way_anova({0, 0, 0}, {1, 2, 3}));
  EXPECT_FALSE(one_way_anova({0, 1, 2}, {1, 2, 3}));
  EXPECT_FALSE(one_way_anova({0, 1, 1}, {2, 2, 2}));
  EXPECT_FALSE(one_way_anova({}, {}));
  EXPECT_FALSE(two_way_anova({0, 0, 1, 1}, {0, 0, 1, 1}, {1, 2, 5, 6}).interaction);
}

/// In [0, 1).
template <class... Integers>
double drawn(Integers... keys) {
  return static_cast<double>(hash_of(keys...) % 1000) / 1000;
}

TEST(Regression, ScoresOnlyWhatItHasNotSeen) {
  Examples smooth;
  Examples blind;  // whose middle says nothing
  Examples noise;
  for (int n = 0; n < 60; ++n) {
    const double a = drawn(n, 0);
    const double b = drawn(n, 1);
    smooth.push_back({{a, b, 1}, {a * a, std::sin(3 * b)}, a * a + std::sin(3 * b)});
    blind.push_back({{a, b, 1}, {0, drawn(n, 2)}, smooth.back().output});
    noise.push_back({{a, b, 1}, {a, b}, drawn(n, 3)});
  }
  EXPECT_GT(held_out_quality(learn_in_one_layer, smooth).r_squared, 0.95);
  EXPECT_GT(held_out_quality(learn_in_two_layers, smooth).r_squared, 0.95);
  EXPECT_LT(held_out_quality(learn_in_two_layers, blind).r_squared, 0.2);
  const Quality of_noise = held_out_quality(learn_in_one_layer, noise);
  EXPECT_LT(of_noise.r_squared, 0.2);
  EXPECT_NEAR(of_noise.rmse, std::sqrt(1.0 / 12), 0.06);
}

/// A tuner on a machine that exists only as a formula.
class Tuners : public testing::Test {
 protected:
  Tuners() {
    search.budget = 1000;
    search.clock = [this] { return now; };
    search.measure = [this](const Settings& settings, double /*seconds*/) {
      now += 1;
      const double seconds = seconds_of(settings) * (1 + noise * drawn(search.seed, now));
      return std::optional(
          Measurement{seconds, seconds * settings.cpus.value_or(8), {0, drawn(now)}});
    };
  }

  const Settings& winner_of(const Tuned& tuned) {
    return space.candidates[tuned.trials[tuned.winner].candidate].settings;
  }

  /// Its best has slabs, a tile of 32 and three steps. The halo and the scheduler do not matter.
  std::function<double(const Settings&)> seconds_of = [](const Settings& settings) {
    const auto off = [](double value, double best) { return std::pow(std::log(value / best), 2); };
    return (1 + 0.1 * off(settings.block_size.value_or(Extent{64, 64})[1], 256)) *
           (1 + 0.15 * off(settings.cpu_tile.value_or(96), 32)) *
           (1 + 0.3 * off(1 + settings.wavefront.value_or(2), 4)) *
           std::sqrt(8.0 / settings.cpus.value_or(8));
  };
  double noise = 0.02;
  double now = 0;
  Workload workload = workload_of(synthetic_scenario({256, 256, 128}, 0, 1000));
  Machine machine{.cores = 8, .cache_bytes = {32 << 10, 1 << 20, 0}, .memory_bytes = 1e11};
  Rates rates = typical_rates(8, 0);
  Options request;
  TuningSpace space = make_space(
      {workload, machine, rates, request},
      {{"cpu-tile", {{.cpu_tile = 12}, {.cpu_tile = 32}, {.cpu_tile = 96}}},
       {"wavefront", {{.wavefront = 0}, {.wavefront = 1}, {.wavefront = 3}, {.wavefront = 8}}}});
  Search search;
};

TEST_F(Tuners, ATenthOfTheSpaceFindsTheBest) {
  ASSERT_GE(space.candidates.size(), 400);
  for (search.seed = 1; search.seed <= 3; ++search.seed) {
    now = 0;
    const Tuned tuned = tune(space, search);
    EXPECT_LE(seconds_of(winner_of(tuned)), 1.05);
    EXPECT_LE(tuned.trials.size(), space.candidates.size() / 10);
    EXPECT_GT(tuned.models.value().one_layer.r_squared, 0.7);
    EXPECT_FALSE(tuned.models.value().used_two_layers);
    const auto& [axis, effect] = tuned.main_effects.at(0);
    EXPECT_THAT(space.axes[axis].flag,
                testing::AnyOf("cpus", "wavefront"));  // as strong as each other
    EXPECT_LT(effect.p, 0.01);
  }
}

TEST_F(Tuners, TheObjectiveChangesTheWinner) {
  search.objective = Objective::energy;
  EXPECT_EQ(winner_of(tune(space, search)).cpus, 4);
  const Measurement run{2, 5};
  EXPECT_EQ(run.cost(Objective::edp), 10);
}

TEST_F(Tuners, ALuckyRunDoesNotBeatTheDefault) {
  std::set<std::string> seen;
  seconds_of = [&](const Settings& settings) {
    return is_default(settings) ? 1 : seen.insert(flags_of(settings)).second ? 0.5 : 1.1;
  };
  const Tuned tuned = tune(space, search);
  EXPECT_EQ(flags_of(winner_of(tuned)), "");
  EXPECT_EQ(tuned.gain(), 1);
}

TEST_F(Tuners, TheFinalsSeeASmallGainThroughNoise) {
  noise = 0.2;
  search.sample = 7;
  for (const double others : {0.94, 1.05}) {
    seconds_of = [=](const Settings& settings) { return is_default(settings) ? 1 : others; };
    for (search.seed = 1; search.seed <= 10; ++search.seed) {
      now = 0;
      EXPECT_EQ(tune(space, search).winner != 0, others < 1) << search.seed;
    }
  }
}

TEST_F(Tuners, KeepsWithinAnyBudget) {
  for (const double budget : {1, 2, 5, 12, 30, 60}) {
    now = 0;
    search.budget = budget;
    const Tuned tuned = tune(space, search);
    EXPECT_LE(now, budget);
    EXPECT_LE(seconds_of(winner_of(tuned)), seconds_of({}));
    EXPECT_EQ(tuned.models.has_value(), budget >= 30);
  }
}

TEST_F(Tuners, LeavesOutSettingsThatFail) {
  search.measure = [works = search.measure](const Settings& settings, double seconds) {
    const std::optional<Measurement> run = works(settings, seconds);
    return settings.wavefront == 3 ? std::nullopt : run;
  };
  const Tuned tuned = tune(space, search);
  EXPECT_NE(winner_of(tuned).wavefront, 3);
}

TEST_F(Tuners, TheSpaceKeepsToTheLimitsAndHoldsNoPlanTwice) {
  request.cpus = 1;
  const TuningSpace::Lists lists{
      {"block-size", {{.block_size = {{256, 256}}}, {.block_size = {{999, 999}}}}},
      {"cpu-tile", {{.cpu_tile = 7}}},
      {"wavefront", {{.wavefront = 2}}}};
  // A lone block has no halo, which leaves the two schedulers and the default.
  EXPECT_EQ(make_space({workload, machine, rates, request}, lists).candidates.size(), 3);
  EXPECT_THAT(error_of([&] {
                make_space({workload, machine, rates, request}, {{"gpus", {{.gpus = 1}}}});
              }),
              testing::HasSubstr("none of these"));
}

TEST_F(Tuners, CoresJoinAGpuOnlyIfTheyCanHelpIt) {
  machine.gpus = {{"GPU", 16e9, 80}};
  rates = typical_rates(8, 1);
  for (const double gpu_rate : {2e9, 30e9}) {
    rates.gpus[0].updates.samples[0].rate = gpu_rate;
    const TuningSpace found = make_space({workload, machine, rates, request}, {});
    EXPECT_EQ(std::ranges::any_of(found.candidates,
                                  [](const auto& one) { return one.settings.cpus == 7; }),
              gpu_rate < 10e9);
  }
}

/// Any Linux has this one, where it allows counters at all.
std::vector<Counters::Event> task_clock() {
  return {{"task clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
          {"nothing", PERF_TYPE_SOFTWARE, 1U << 20U}};
}

TEST(Counters, CountTheThreadsThatStartLater) {
  const Counters counters(task_clock());
  EXPECT_NE(counters.refusal(), "");
  if (counters.names().empty()) GTEST_SKIP() << "no counters: " << counters.refusal();
  EXPECT_THAT(counters.names(), testing::ElementsAre("task clock"));
  std::jthread([] {
    for (timespec used{}; used.tv_nsec < 30'000'000 && used.tv_sec == 0;)
      clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }).join();
  EXPECT_GE(counters.read()[0], 25e6);
}

TEST(ShortRuns, TheMiddleHasCountersOrElseStarPusFigures) {
  const Scenario scenario = synthetic_scenario({40, 40, 40}, 0, 1);
  const Workload workload = workload_of(scenario);
  const Rates rates = typical_rates(this_machine().cores, 0);
  const Options request{.cpus = 1, .gpus = 0};
  const Problem problem{workload, this_machine(), rates, request};
  const Settings settings{.block_size = {{10, 40}}, .wavefront = 0};
  {
    ShortRuns runs(scenario, problem, Objective::time, {}, {}, {});
    const Measurement run = runs.measure(settings, 0.01);
    EXPECT_THAT(runs.middle_names(),
                testing::ElementsAre("bytes moved", "idle time", "task count"));
    EXPECT_EQ(run.middle[0], 0);
    EXPECT_LT(std::expm1(run.middle[1]), 1e9 * run.seconds);
    EXPECT_NEAR(std::expm1(run.middle[2]), 2 * 4, 1e-9);
  }
  ShortRuns runs(scenario, problem, Objective::time, {}, {}, task_clock());
  if (!runs.has_counters()) GTEST_SKIP() << "no counters: " << runs.why_no_counters();
  EXPECT_THAT(runs.measure(settings, 0.01).middle, testing::ElementsAre(testing::Gt(0)));
}

}  // namespace
}  // namespace starquake::test
