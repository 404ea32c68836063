// One domain on several ranks.

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/helpers/commands.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/launcher.hpp"

namespace starquake::test {
namespace {

using testing::HasSubstr;

/// Its source, and the middle one of its receivers, lie where two or four ranks meet. The model
/// differs along x and y.
constexpr const char* kWideCase = R"(
[domain]
x = [0, 2700]
y = [0, 2300]
depth = 1000
spacing = 100
[time]
duration = {}
[boundaries]
absorbing_cells = 4
[model]
vs = "vs.f32"
shape = [2, 2, 2]
spacing = 2700
corner = [0, 0, 0]
derive = "brocher"
[attenuation]
qs = 60
[[source]]
position = [1350, 1150, 400]
moment_tensor = {{ xy = 1e15, xz = 4e14 }}
time_function = {{ shape = "gaussian", sigma = 0.25, delay = 1 }}
[[receiver]]
name = "G"
grid = {{ from = [0, 0, 0], to = [2700, 2300, 150], count = [7, 5] }}
[output]
formats = ["segy"]
snapshots = {{ every = 0.2, planes = ["z=0", "x=1300"] }}
{})";

class Cluster : public Commands {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_MPI();
    const std::array<float, 8> vs{1500, 2500, 1600, 2600, 1700, 2700, 1800, 2800};
    put("vs.f32", {reinterpret_cast<const char*>(vs.data()), sizeof vs});
    put_case(1.2);
  }

  void put_case(double duration, const std::string& more = "") {
    put("case.toml", fmt::format(kWideCase, duration, more));
  }

  /// Of the folder "out", against a single process.
  void expect_as_alone(const Json& json) {
    if (alone_.is_null()) alone_ = json_of({"run", "case.toml", "-o", "alone", "--gpus", "0"});
    EXPECT_EQ(json["checksum"], alone_["checksum"]);
    EXPECT_EQ(json["fingerprint"], alone_["fingerprint"]);
    for (const std::string file : {"seismograms.sgy", "peak_motion.nc", "snapshots.nc"}) {
      EXPECT_TRUE(read_file(at("out/" + file)) == read_file(at("alone/" + file))) << file;
    }
    EXPECT_THAT(read_file(at("out/report.html")), HasSubstr(json["checksum"].get<std::string>()));
  }

  static int count_of(std::string_view text, std::string_view word) {
    int count = 0;
    for (std::size_t at = text.find(word); at != std::string_view::npos;
         at = text.find(word, at + 1))
      ++count;
    return count;
  }

  void expect_one_error(const Outcome& outcome, int status, const std::string& message) {
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_EQ(count_of(outcome.err, "error: "), 1) << outcome.err;
    EXPECT_THAT(outcome.err, testing::ContainsRegex(message));
    EXPECT_FALSE(exists(at("out/run.json")));
  }

  const Words anywhere{"run", "case.toml", "-o", "out", "--overwrite"};
  const Words run = anywhere + Words{"--gpus", "0"};

 private:
  Json alone_;
};

TEST_F(Cluster, OneToFourRanksGiveTheAnswerOfOneProcess) {
  for (const std::string transport : {"vader", "tcp"}) {
    for (int ranks = 1; ranks <= 4; ++ranks) {
      SCOPED_TRACE(fmt::format("{} ranks on {}", ranks, transport));
      const Json json = json_of(run, on_ranks(ranks, transport));
      EXPECT_EQ(json["ranks"], ranks);
      expect_as_alone(json);
      if (ranks == 4) {
        EXPECT_EQ(json["shares"][3]["x"], Json({18, 36}));  // the source is at i = 17.5
        EXPECT_EQ(json["shares"][3]["y"], Json({16, 32}));
      }
    }
  }
}

TEST_F(Cluster, NoSettingChangesTheAnswer) {
  for (const Words& flags :
       std::vector<Words>{{"--block-size", "1x16"},
                          {"--block-size", "17x15", "--wavefront", "5"},
                          {"--halo", "tasks", "--scheduler", "dmda", "--calibrate"}}) {
    SCOPED_TRACE(testing::PrintToString(flags));
    expect_as_alone(json_of(run + flags, on_ranks(flags[0] == "--halo" ? 2 : 4)));
  }
  // Each rank has flags of its own.
  expect_as_alone(json_of(
      run,
      on_ranks(3, "vader", R"(set -- "$@" --wavefront $((2 * r)) --block-size $((20 - 6 * r)))")));
}

TEST_F(Cluster, ARankMayHaveNothingToRecord) {
  std::string text = fmt::format(kWideCase, 0.5, "");
  text.replace(text.find("to = [2700"), 10, "to = [100");
  const std::string planes = R"("z=0", "x=1300")";
  put("case.toml", text.replace(text.find(planes), planes.size(), "'x=100'"));
  expect_as_alone(json_of(run, on_ranks(3)));
}

TEST_F(Cluster, RanksGoOutOfCoreTogether) {
  const Words bench{"bench", "--grid", "240x64x48", "--steps", "9", "--absorbing",
                    "5",     "--gpus", "0",         "--cpus",  "1"};
  const Json alone = json_of(bench);
  for (const std::string capped : {"0", "$r"}) {
    const Json json = json_of(
        bench, on_ranks(2, "vader",
                        R"(set -- "$@" --host-memory $((r == )" + capped + R"( ? 7 : 12 * 99))M)"));
    EXPECT_EQ(json["checksum"], alone["checksum"]);
    // A rank that is short of memory gets less, and goes to disk only if all are short.
    EXPECT_EQ(json["out_of_core"], capped != "0");
    const Json& share = json["shares"][0];
    EXPECT_LE(share["x"][1].get<int>() * share["y"][1].get<int>(),
              240 * 64 / (capped == "0" ? 4 : 2));
  }
}

TEST_F(Cluster, RanksShareAGpu) {
  SKIP_WITHOUT_GPU();
  for (const int ranks : {2, 4}) {
    const Json json = json_of(anywhere + Words{"--gpus", "1", "--cpus", "0"}, on_ranks(ranks));
    expect_as_alone(json);
    EXPECT_GT(json["tasks"]["velocity_fused"]["cuda"], 0);
  }
  expect_as_alone(json_of(anywhere, on_ranks(2, "tcp", R"(set -- "$@" --gpus $r)")));

  const Words bench{"bench",       "--grid", "400x128x64", "--steps", "12",
                    "--absorbing", "5",      "--gpus",     "1"};
  const Json streamed = json_of(bench + Words{"--gpu-memory", "100M"}, on_ranks(2));
  EXPECT_EQ(streamed["checksum"], json_of(bench)["checksum"]);
  EXPECT_EQ(streamed["out_of_core"], this_machine().gpus.size() == 1);
}

TEST_F(Cluster, OnlyFacesCrossAndOnlyOwnBlocksAreSubmitted) {
  const Words bench{"bench", "--grid",       "64x16x32", "--steps",     "10", "--gpus",
                    "0",     "--block-size", "16",       "--wavefront", "0"};
  const Json json = json_of(bench, on_ranks(2));

  EXPECT_EQ(json["tasks"], json_of(bench)["tasks"]);
  // Three planes of the three velocities, and two of the six stresses.
  const double faces = 10.0 * (3 * 3 + 2 * 6) * 16 * 32 * sizeof(float);
  int links = 0;
  for (const Json& link : json["transfers"]) {
    if (link["from"] != "host@0" && link["from"] != "host@1") continue;
    ++links;
    EXPECT_GE(link["bytes"], faces);
    EXPECT_LT(link["bytes"], 1.5 * faces);
  }
  EXPECT_EQ(links, 2);
}

TEST_F(Cluster, ACheckpointResumesOnOtherRanks) {
  const Words resume{"run", "case.toml", "-o", "out", "--resume", "--gpus", "0"};
  Json json;
  int step = 0;
  for (const auto& [ranks, duration] :
       std::vector<std::pair<int, double>>{{2, 0.5}, {1, 0.8}, {4, 1.1}, {3, 1.4}}) {
    put_case(duration, "[checkpoint]\nevery_steps = 11");
    json = json_of(resume, ranks == 1 ? "" : on_ranks(ranks));
    EXPECT_EQ(json["resumed_from_step"], step);
    step = static_cast<int>(duration / json["time_step"].get<double>() + 2.5) / 11 * 11;
  }
  expect_as_alone(json);

  const std::string last = list_folder(at("out/checkpoint")).back().lexically_relative(at("."));
  std::string bytes = read_file(at(last));
  bytes[bytes.size() - 100] ^= 1;
  put(last, bytes);
  const Outcome outcome = call(resume, on_ranks(2));
  EXPECT_EQ(count_of(outcome.err, "its checksum is wrong. Falling back"), 1) << outcome.err;
  expect_as_alone(Json::parse(read_file(at("out/run.json"))));
}

TEST_F(Cluster, ASignalToOneRankStopsAllAtACheckpoint) {
  put_case(60);
  Program job(at("."), run, on_ranks(2));
  ASSERT_TRUE(job.wait_for("updates/s"));
  kill(id_of_rank(at("."), 1), SIGTERM);

  expect_one_error(job.finish(), 3, "stopped by a signal at step [1-9]");
  EXPECT_EQ(list_folder(at("out/checkpoint")).back().extension(), ".ckpt");
}

TEST_F(Cluster, ASignalledLauncherWaitsForASlowCheckpoint) {
  put_case(200);
  // The second rank is beyond the launcher's signals, so that it can be held up.
  Program job(
      at("."), run,
      on_ranks(
          2, "vader",
          R"([ $r = 1 ] && { trap : TERM; setsid "$0" "$@" & echo $! >pid1; wait; wait; exit; })"));
  ASSERT_TRUE(job.wait_for("devices"));
  kill(id_of_rank(at("."), 0), SIGUSR1);
  ASSERT_TRUE(job.wait_for("checkpoint after"));
  kill(id_of_rank(at("."), 1), SIGSTOP);
  job.signal(SIGTERM);
  std::this_thread::sleep_for(std::chrono::seconds(3));  // it would kill after two
  kill(id_of_rank(at("."), 1), SIGCONT);

  EXPECT_THAT(job.finish().err, HasSubstr("add --resume"));
  EXPECT_EQ(survivors(at("."), 2), 0);
  for (const std::filesystem::path& file : list_folder(at("out/checkpoint")))
    EXPECT_NE(file.filename().string()[0], '.');
}

TEST_F(Cluster, ARankThatDiesEndsTheJob) {
  put_case(200);
  Program job(at("."), run, on_ranks(2));
  ASSERT_TRUE(job.wait_for("devices"));
  kill(id_of_rank(at("."), 1), SIGKILL);
  EXPECT_NE(job.finish().status, 0);
  EXPECT_EQ(survivors(at("."), 2), 0);
}

TEST_F(Cluster, AnErrorOnAnyRankEndsAllWithOneMessage) {
  expect_one_error(call({"run", "missing.toml", "-o", "out"}, on_ranks(3)), 2, "missing.toml");
  put("elsewhere/case.toml", "[domain");
  expect_one_error(call(run, on_ranks(3, "vader", "[ $r = 2 ] && cd elsewhere")), 2,
                   "case.toml:1: .*on rank 2");
  put("elsewhere/case.toml", fmt::format(kWideCase, 1.3, ""));
  put("elsewhere/vs.f32", read_file(at("vs.f32")));
  expect_one_error(call(run, on_ranks(2, "vader", "[ $r = 1 ] && cd elsewhere")), 2,
                   "ranks 0 and 1 have different work");
  expect_one_error(call({"bench", "--grid", "3x3x8", "--steps", "1"}, on_ranks(2)), 2,
                   "cannot be divided among 2 ranks");
  EXPECT_FALSE(exists(at("out")));

  std::string text = fmt::format(kWideCase, 5, "");
  put("case.toml", text.replace(text.find("1e15"), 4, "1e60"));
  expect_one_error(call(run, on_ranks(2)), 1, "blew up");
  EXPECT_EQ(survivors(at("."), 2), 0);
}

TEST_F(Cluster, AFailureInTheTimeLoopEndsThoseThatWaitForFaces) {
  // The second rank's scratch file cannot grow.
  const Outcome outcome =
      call({"bench", "--grid", "240x64x48", "--steps", "9", "--gpus", "0", "--host-memory", "10M"},
           on_ranks(2, "tcp", "[ $r = 1 ] && ulimit -f 9000"));
  expect_one_error(outcome, 1, "scratch.*on rank 1");

  Program job(at("."), {"bench", "--grid", "40x40x16", "--steps", "30000", "--gpus", "0"},
              on_ranks(2));
  ASSERT_TRUE(job.wait_for("updates/s"));
  kill(id_of_rank(at("."), 1), SIGINT);
  expect_one_error(job.finish(), 3, "stopped by a signal.*on rank 1");
  EXPECT_EQ(survivors(at("."), 2), 0);
}

TEST_F(Cluster, DevicesListsEveryRankAndDividesTheNode) {
  const Json alone = json_of({"devices"});
  const Json ranks = json_of({"devices"}, on_ranks(2))["ranks"];

  ASSERT_EQ(ranks.size(), 2);
  EXPECT_EQ(ranks[1]["node"], 0);
  EXPECT_NEAR(ranks[0]["cores"].get<int>() + ranks[1]["cores"].get<int>(),
              alone["cores"].get<int>(), alone["cores"].get<int>() % 2);
  EXPECT_NEAR(ranks[1]["memory_bytes"], alone["memory_bytes"].get<double>() / 2, 1);
  EXPECT_EQ(json_of({"check", "case.toml"}, on_ranks(2))["shares"].size(), 2);
  EXPECT_EQ(count_of(call({"--version"}, on_ranks(2)).out, "starquake"), 1);
  EXPECT_EQ(count_of(call({"--version"}, on_ranks(2, "vader", "export STARQUAKE_MPI=0")).out,
                     "starquake"),
            2);
}

TEST_F(Cluster, ALoneRankTakesEveryCoreUnlessItsBindingWasChosen) {
  const std::string chosen = "export OMPI_MCA_hwloc_base_binding_policy=core\n";
  EXPECT_EQ(json_of({"devices"}, on_ranks(1))["cores"], this_machine().cores);
  EXPECT_EQ(json_of({"devices"}, chosen + on_ranks(1))["cores"], 1);
}

TEST_F(Commands, WarnsOfTasksThatCannotFindEachOther) {
  const std::string task = "export SLURM_STEP_NUM_TASKS=4 SLURM_TASK_PID=$$";
  EXPECT_THAT(call({"devices"}, task).err, HasSubstr("--mpi=pmix"));
  EXPECT_EQ(call({"devices"}, task + " STARQUAKE_MPI=0").err, "");
}

}  // namespace
}  // namespace starquake::test
