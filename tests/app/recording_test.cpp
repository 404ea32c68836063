// Strains and response spectra through the commands.

#include "tests/helpers/launcher.hpp"
#include "tests/helpers/same_runs.hpp"

namespace starquake::test {
namespace {

class StrainRuns : public SameRuns {
 protected:
  StrainRuns() {
    put("case.toml", std::string(kZonedCase) + "[[source]]" + std::string(kZonedSource) + R"(
[output]
quantity = "strain"
formats = ["segy", "sac"]
spectra = [0.5, 2]
snapshots = { every = 1 }
)");
  }
};

TEST_F(StrainRuns, AreTheSameInBlocksOnTheDefaultDevices) {
  expect_as_alone({"--block-size", "8x6"});
  EXPECT_TRUE(exists(at("out/seismograms/B.6.sac")));
  put("case.toml", kCase);
  json_of({"run", "case.toml", "-o", "out", "--overwrite"});
  EXPECT_FALSE(exists(at("out/seismograms/B.6.sac")));
}

TEST_F(StrainRuns, AreTheSameOutOfCore) {
  std::string text = read_file(at("case.toml"));
  text.replace(text.find("duration = 3"), 12, "duration = 0.6");
  put("case.toml", text.replace(text.find("x = [0, 1200]"), 13, "x = [0, 90000]"));
  expect_as_alone({"--gpus", "0", "--host-memory", "50M"});
  EXPECT_EQ(last["out_of_core"], true);
}

TEST_F(StrainRuns, AreTheSameOnRanks) {
  SKIP_WITHOUT_MPI();
  expect_as_alone({"--gpus", "0", "--cpus", "1"}, on_ranks(2));
}

TEST_F(Commands, ResumeOnlyWhatTheCheckpointHasRecorded) {
  const std::string text =
      "checkpoint = { every_steps = 20 }\n" + std::string(kCase) + "[output]\n";
  put("case.toml", text + "spectra = [1]");
  json_of({"run", "case.toml", "-o", "out"});
  const Words resume{"run", "case.toml", "-o", "out", "--resume"};
  put("case.toml", text + "spectra = [2]");
  expect_failure(2, resume, "changed .* peak_motion");
  put("case.toml", text + "spectra = [1]\nquantity = 'strain'");
  expect_failure(2, resume, "changed .* receivers");
}

TEST_F(Commands, RefuseFibresAndSpectraThatMeanNothing) {
  const auto expect = [&](const std::string& text, const std::string& pattern) {
    put("case.toml", text);
    expect_failure(2, {"check", "case.toml"}, "case.toml:[0-9]+: " + pattern);
  };
  const std::string points(kCase);
  const std::string line = case_with("[[receiver]]\nname = \"A\"\nposition = [800, 100, 0]\n", "");
  expect(points + "gauge_length = 10", "receiver.gauge_length is missing, and another");
  expect(line + "gauge_length = 0", "receiver.gauge_length = 0 must be from 0.0001 to 100000");
  expect(line + "gauge_length = 10\n[output]\nquantity = 'velocity'",
         ".*this run records the velocity");
  expect(
      line + "gauge_length = 10\n[[receiver]]\nname = 'B'\nposition = [1, 1, 1]\ngauge_length = 1",
      ".*needs a line");
  expect(points + "[output]\nspectra = [1, 0]", "output.spectra has 0, but periods");
  expect(points + "[output]\nspectra = [1, 2, 1]", "output.spectra has 1 twice");
  expect(points + "[output]\nspectra = 1", "output.spectra must be a list");
  expect(points + "[output]\nspectra = [1]\nquantity = 'strain'\npeak_motion = false",
         "output.spectra needs the ground's motion");
}

}  // namespace
}  // namespace starquake::test
