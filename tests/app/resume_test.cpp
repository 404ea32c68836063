// Signals, kills and --resume.

#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "formats/case/case_file.hpp"
#include "store/checkpoints/checkpoint_folder.hpp"
#include "tests/helpers/commands.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

using testing::HasSubstr;

class Resume : public Commands {
 protected:
  void put_case(const std::string& duration, const std::string& more) {
    put("case.toml",
        case_with("[time]\nduration = 1.5", "coarsen = false\n[time]\nduration = " + duration) +
            "[attenuation]\nqs = 80\n[output]\nsnapshots = { every = 0.25 }\n" + more);
  }

  /// Of the folder "out", against a new run into "whole".
  void expect_as_if_unbroken() {
    EXPECT_EQ(Json::parse(read_file(at("out/run.json")))["checksum"],
              json_of({"run", "case.toml", "-o", "whole", "--overwrite"})["checksum"]);
    for (const std::string file :
         {"seismograms/A.csv", "seismograms/L0002.csv", "peak_motion.nc", "snapshots.nc"}) {
      EXPECT_TRUE(read_file(at("out/" + file)) == read_file(at("whole/" + file))) << file;
    }
  }

  void flip_a_bit(const std::string& file) {
    std::string bytes = read_file(at(file));
    bytes[bytes.size() / 3] ^= 4;
    put(file, bytes);
  }

  const Words resume{"run", "case.toml", "-o", "out", "--resume"};
};

TEST_F(Resume, TwentyKillsChangeNothing) {
  put_case("40", "[checkpoint]\nevery_steps = 7");
  Dice dice(5);
  for (int kill = 0; kill < 20; ++kill) {
    Program program(
        at("."), resume + Words{"--gpus", "0", "--block-size", std::to_string(dice.between(7, 35)),
                                "--wavefront", std::to_string(dice.between(0, 4))});
    // Most die among their checkpoints, and the others while they start.
    ASSERT_TRUE(program.wait_for(kill % 4 == 3 ? "" : "checkpoint after step"));
    std::this_thread::sleep_for(std::chrono::microseconds(dice.between(0, 50'000)));
    program.signal(SIGKILL);
    ASSERT_EQ(program.finish().status, 128 + SIGKILL);
  }
  EXPECT_GE(json_of(resume)["resumed_from_step"], 15 * 7);
  expect_as_if_unbroken();
  EXPECT_EQ(list_folder(at("out/checkpoint")).size(), 2);
}

TEST_F(Resume, SignalsWriteCheckpoints) {
  put_case("60", "");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXCPU}) {
    Program program(at("."), resume + Words{"--gpus", "0"});
    ASSERT_TRUE(program.wait_for("devices"));
    program.signal(signal == SIGXCPU ? SIGUSR2 : SIGUSR1);
    ASSERT_TRUE(program.wait_for("checkpoint after step"));
    program.signal(signal);
    const Outcome outcome = program.finish();
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.err, HasSubstr("add --resume"));
    EXPECT_FALSE(exists(at("out/run.json")));
  }
  expect_failure(2, {"run", "case.toml", "-o", "out"}, "holds a checkpoint");
  EXPECT_GE(json_of(resume)["resumed_from_step"], 4);
  expect_as_if_unbroken();
  EXPECT_FALSE(exists(at("out/checkpoint")));
}

TEST_F(Resume, TakesALongerDurationButNoOtherChange) {
  put_case("1.5", "[checkpoint]\nevery_steps = 50");
  EXPECT_EQ(json_of(resume)["resumed_from_step"], 0);
  put_case("0.5", "");
  expect_failure(2, resume, "step-0000000100.ckpt: .*duration must be longer");
  put_case("3", "[[receiver]]\nname = 'B'\nposition = [0, 0, 0]");
  expect_failure(2, resume, "step-0000000100.ckpt: the case case.toml has changed .* receivers");
  put_case("3", "");
  EXPECT_EQ(json_of(resume)["resumed_from_step"], 100);
  expect_as_if_unbroken();
  put("case.toml", kCase);
  expect_failure(2, resume, "has changed since these results");
}

TEST_F(Resume, ACheckpointBeyondTheDurationServesThatDurationAlone) {
  const auto leave_one_in_the_tail = [&] {
    put_case("1.5", "[checkpoint]\nevery_steps = 50");
    ASSERT_EQ(call({"run", "case.toml", "-o", "out", "--overwrite"}).status, 0);
    Warnings ignored;
    const Scenario scenario = read_case(at("case.toml"), ignored);
    CheckpointFolder folder(at("out"), scenario);
    folder.resume(ignored);
    Lab lab(1, 0);
    const auto simulation = lab.start(scenario, {}, folder.snapshots(), folder.resumed());
    simulation->advance(scenario.steps - 3 - simulation->steps_done());
    folder.add(scenario.steps - 3,
               [&](const std::filesystem::path& file) { simulation->save(file); });
  };
  leave_one_in_the_tail();
  const Json json = json_of(resume);
  EXPECT_EQ(json["resumed_from_step"], json["steps"].get<int>() - 3);
  expect_as_if_unbroken();

  leave_one_in_the_tail();
  put_case("3", "");
  EXPECT_THAT(call(resume).err,
              testing::ContainsRegex("cannot serve a longer one.*Falling back on .*0100.ckpt"));
  expect_as_if_unbroken();
}

TEST_F(Resume, FallsBackFromADamagedCheckpoint) {
  put_case("1.5", "[checkpoint]\nevery_steps = 50");
  ASSERT_EQ(call(resume).status, 0);
  flip_a_bit("out/checkpoint/step-0000000100.ckpt");
  EXPECT_THAT(call(resume).err,
              testing::ContainsRegex(
                  "warning: .*0100.ckpt: this checkpoint is damaged.*Falling back on .*0050.ckpt"));
  expect_as_if_unbroken();

  flip_a_bit("out/snapshots.nc");
  expect_failure(2, resume, "snapshots.nc: .*damaged");
  resize_file(at("out/checkpoint/step-0000000100.ckpt"), 5000);
  flip_a_bit("out/checkpoint/step-0000000050.ckpt");
  expect_failure(2, resume, "0100.ckpt.*0050.ckpt.*No sound checkpoint");
  EXPECT_TRUE(exists(at("out/run.json")));
}

TEST_F(Resume, CheckpointsComeByTheClockAndAFailedOneIsOnlyAWarning) {
  put("case.toml", std::string(kCase) + "[checkpoint]\nevery_minutes = 1e-9");
  const Outcome outcome = call(resume + Words{"--no-tuning", "--wavefront", "4"}, "ulimit -f 1000");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("warning: no checkpoint was written"));
  EXPECT_FALSE(exists(at("out/checkpoint")));
}

TEST_F(Resume, AnIgnoredHangUpStaysIgnored) {
  put_case("30", "");
  Program program(at("."), resume, "trap '' HUP");
  ASSERT_TRUE(program.wait_for("devices"));
  program.signal(SIGHUP);
  EXPECT_EQ(program.finish().status, 0);
}

TEST_F(Resume, ClosedStreamsChangeNothing) {
  put_case("1.5", "");
  // The second leaves both on a pipe that has lost its reader.
  for (const char* prelude : {"exec <&- >&- 2>&-", "mkfifo pipe; exec 3<>pipe >pipe 2>pipe 3<&-"}) {
    EXPECT_EQ(call({"run", "case.toml", "-o", "out", "--overwrite"}, prelude).status, 0);
    expect_as_if_unbroken();
  }
}

TEST_F(Resume, NeverReplacesFinishedResultsWithLess) {
  const auto put_with = [&](const std::string& duration, const std::string& output) {
    put("case.toml", case_with("duration = 1.5", "duration = " + duration) + "[output]\n" + output);
  };
  put_with("1.5", "");
  ASSERT_EQ(call(resume + Words{"--trace"}).status, 0);
  const std::string before = read_file(at("out/seismograms/A.csv"));
  for (const auto& [duration, output, cause] : {std::array{"1", "", "longer than"},
                                                {"1.5", "formats = ['sac']", "csv"},
                                                {"3", "interval = 0.1", "more finely"},
                                                {"3", "quantity = 'displacement'", "velocity"}}) {
    put_with(duration, output);
    expect_failure(2, resume, std::string("would lose finished results.*") + cause);
  }
  EXPECT_EQ(read_file(at("out/seismograms/A.csv")), before);

  put_with("2", "formats = ['csv', 'sac']");
  EXPECT_EQ(call(resume).status, 0);
  EXPECT_TRUE(exists(at("out/trace/key.json")));
  put("out/run.json", "{");
  expect_failure(2, resume, "no run.json that tells");
}

TEST_F(Resume, OverwritingKeepsTheCheckpointsUntilItHasItsOwn) {
  put_case("1.5", "[checkpoint]\nevery_steps = 50");
  ASSERT_EQ(call(resume).status, 0);
  const std::string old_case = read_file(at("case.toml"));
  const std::string old_results = read_file(at("out/snapshots.nc"));
  const auto old_checkpoints = list_folder(at("out/checkpoint"));
  const auto stop_another = [&](int signal) {
    put_case("15", "[[receiver]]\nname = 'B'\nposition = [0, 0, 0]");
    Program program(at("."), {"run", "case.toml", "-o", "out", "--overwrite"});
    ASSERT_TRUE(program.wait_for("updates/s"));
    program.signal(signal);
    EXPECT_EQ(program.finish().status, signal == SIGKILL ? 128 + SIGKILL : 3);
    EXPECT_TRUE(read_file(at("out/snapshots.nc")) == old_results);
  };

  stop_another(SIGKILL);
  EXPECT_THAT(list_folder(at("out/checkpoint")), testing::IsSupersetOf(old_checkpoints));
  put("old.toml", old_case);
  EXPECT_EQ(json_of({"run", "old.toml", "-o", "out", "--resume"})["resumed_from_step"], 100);

  for (const int signal : {SIGKILL, SIGTERM}) {
    stop_another(signal);
    EXPECT_EQ(exists(old_checkpoints[0]), signal == SIGKILL);
    EXPECT_EQ(json_of(resume)["resumed_from_step"] == 0, signal == SIGKILL);
    expect_as_if_unbroken();
    EXPECT_FALSE(exists(at("out/checkpoint")));
    ASSERT_EQ(call({"run", "old.toml", "-o", "out", "--overwrite"}).status, 0);
  }
}

TEST_F(Resume, SnapshotsThatNoDiskHoldsAreRefused) {
  std::string text = case_with("duration = 1.5", "duration = 2e6");
  text.replace(text.find("spacing = 100"), 13, "spacing = 20");
  put("case.toml", text.substr(0, text.find("[[receiver]]")) +
                       "[output]\nsnapshots = { every = 0.01, volume = true }");
  expect_failure(2, resume, "TiB for the snapshots", "ulimit -f 100000");
  EXPECT_FALSE(exists(at("out")));
}

}  // namespace
}  // namespace starquake::test
