// The solver knows an equation only by its phases, so it must also get a made-up one right.

#include <atomic>

#include "codelets/equations/synthetic.hpp"
#include "mesh/step_dispersion.hpp"
#include "runtime/cluster.hpp"
#include "runtime/node_share.hpp"
#include "solver/solve.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/launcher.hpp"
#include "tests/helpers/program.hpp"
#include "tests/helpers/toy_kernels.hpp"

namespace starquake::test {
namespace {

/// The field of a phase after that many steps.
Field toy_field(int phase, int steps) {
  return static_cast<Field>(phase + (phase == toy::kWithTwoCopies ? steps % 2 : 0));
}

template <int kPhase>
void advance_toy(const Update& update, const Rect& columns, cpu::Sweep& /*sweep*/) {
  const toy::Inputs inputs(update, kPhase);
  NodeBox{{columns.i0, columns.j0, 0},
          {columns.i1 - columns.i0, columns.j1 - columns.j0, update.layout.nz}}
      .for_each([&](int i, int j, int k) { toy::advance_point(kPhase, update, inputs, i, j, k); });
}

class ToyEquation final : public Equation {
 public:
  explicit ToyEquation(const Scenario& /*scenario*/) {
    std::vector<Phase> all;
    for (int n = 0; n < toy::kPhases; ++n) {
      Phase phase{.name = "toy" + std::to_string(n),
                  .fields = {toy_field(n, 0)},
                  .layout = {1, 1},
                  .cpu = std::array{advance_toy<0>, advance_toy<1>, advance_toy<2>}[n]};
      if (n == toy::kWithTwoCopies) {
        phase.fields.push_back(toy_field(n, 1));
        phase.layout = kScalarFields;
      }
      for (int input = 0; input < toy::inputs_of(n); ++input) {
        const auto [read, reach, has_corners] = toy::reading(n, input);
        phase.inputs.push_back({read, reach, has_corners});
      }
#if STARQUAKE_CUDA
      phase.cuda = toy::cuda_kernel(n);
#endif
      all.push_back(phase);
    }
    set_phases(all, toy::kRecorded);
  }
};

Scenario toy_scenario(const Point& nodes) {
  static const Physics physics = [] {
    Physics own = physics_of("acoustic");
    own.make_equation = make<ToyEquation>;
    return own;
  }();
  Scenario scenario = synthetic_scenario(nodes, 0, 0, "acoustic");
  scenario.physics = &physics;
  scenario.initial_state = [](Field field, int i, int j, std::span<float> column) {
    fill_with_noise(field, i, j, 1, column);
  };
  scenario.output_interval = scenario.time_step;
  scenario.set_duration(4.25 * scenario.time_step);
  scenario.steps = 7;
  scenario.receivers = {{"on a node", {300, 200, 400}}, {"between", {440, 350, 310}}};
  return scenario;
}

/// By plain loops over the whole grid. It also reads the first receiver after each step.
Fields toy_reference(const Scenario& scenario, std::vector<double>& readings) {
  const Point size = Grid(scenario).size;
  Fields fields(size);
  std::vector<float> column(size[2]);
  fields.for_each_point([&](const Point& p) {
    for (const Field field : {Field{0}, Field{1}, Field{2}, Field{3}}) {
      scenario.initial_state(field, p[0], p[1], column);
      fields(field, p) = column[p[2]];
    }
  });
  for (int step = 0; step < scenario.steps; ++step) {
    for (int phase = 0; phase < toy::kPhases; ++phase) {
      fields.for_each_point([&](const Point& p) {
        double& value = fields(toy_field(phase, step + 1), p);
        value = toy::advanced(phase, static_cast<float>(value), [&](int input, int a, int b) {
          const Field field = toy_field(toy::reading(phase, input).phase, step);
          return static_cast<float>(fields.at(field, {p[0] + a, p[1] + b, p[2]}));
        });
      });
    }
    readings.push_back(fields.at(toy_field(toy::kRecorded, 0), {3, 2, 4}));
  }
  return fields;
}

void expect_toy_is_right(Lab& lab, unsigned seed) {
  Dice dice(seed);
  const Scenario scenario = toy_scenario({dice.between(8, 20), dice.between(8, 20), 8});
  std::vector<double> readings;
  const Fields expected = toy_reference(scenario, readings);
  const auto whole = lab.run(scenario);
  std::atomic<int> wrong = 0;
  whole->visit_columns([&](Field field, int i, int j, std::span<const float> column) {
    for (int k = 0; k < std::ssize(column); ++k)
      wrong += column[k] != expected.at(field, {i, j, k}) ? 1 : 0;
  });
  EXPECT_EQ(wrong, 0) << "seed " << seed;
  const std::vector<float> samples = whole->seismograms()[0].channels.at(0).samples;
  const std::vector<double> restored = StepDispersion(scenario).restore(readings, 0, 1);
  ASSERT_GE(samples.size(), 4);
  for (std::size_t n = 1; n < samples.size(); ++n) EXPECT_NEAR(samples[n], restored[n - 1], 1e-5);

  const Answer answer = answer_of(*whole);
  for (int trial = 0; trial < 4; ++trial) {
    const Cut cut = random_cut(dice, trial % 2 == 0 ? 5 : 20);
    EXPECT_EQ(answer_of(*lab.run(scenario, cut)), answer) << "seed " << seed << ", " << cut;
  }
}

void expect_toy_is_right(int cpus, int gpus) {
  Lab lab(cpus, gpus);
  for (unsigned seed = 0; seed < 12; ++seed) expect_toy_is_right(lab, seed);
}

TEST(AnyEquation, IsRightWithAnyBlocksOnTheCpu) {
  expect_toy_is_right(std::min(2, this_machine().cores), 0);
}

TEST(AnyEquation, IsRightWithAnyBlocksOnTheGpu) {
  SKIP_WITHOUT_GPU();
  expect_toy_is_right(0, 1);
}

TEST(AnyEquation, GetsItsCornersFromOtherRanks) {
  const Scenario scenario = toy_scenario({24, 24, 8});
  // Under the launcher, this test is one of the ranks.
  if (const std::optional<std::string> expected = environment_variable("TOY_ANSWER")) {
    const ExitStatus status = run_job([&](const Ranks& ranks) {
      const Machine machine = detect_machine(ranks);
      for (const int wavefront : {0, 2}) {
        Warnings ignored;
        const Options options{.cpus = 1, .gpus = 0, .block_size = {{2, 5}}, .wavefront = wavefront};
        const RunSetup setup =
            set_up(scenario, machine, typical_rates(machine.cores, machine.gpus.size()), options,
                   ignored, ranks);
        EXPECT_EQ(setup.plan.cut.division.rows(0), 2);
        const Results results = solve(scenario, setup, {}, 0, nullptr, ranks);
        EXPECT_TRUE(!ranks.is_first() || std::to_string(results.checksum) == *expected);
      }
    });
    EXPECT_EQ(status, ExitStatus{});
    return;
  }
  SKIP_WITHOUT_MPI();
  const Scratch folder;
  const std::string as_rank =
      fmt::format("TOY_ANSWER={} exec \"{}\" --gtest_filter=AnyEquation.GetsItsCorners*",
                  Lab(1, 0).run(scenario)->checksum(),
                  std::filesystem::read_symlink("/proc/self/exe").string());
  const Outcome outcome =
      Program(folder.path(), {},
              "unset GTEST_TOTAL_SHARDS GTEST_SHARD_INDEX\n" + on_ranks(4, "vader", as_rank))
          .finish();
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace starquake::test
