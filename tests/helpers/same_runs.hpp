#pragma once

#include "tests/helpers/commands.hpp"

namespace starquake::test {

/// Runs a case.toml that has several zones and writes SEG-Y, peak maps and snapshots in many ways.
class SameRuns : public Commands {
 protected:
  void expect_as_alone(const Words& flags, const std::string& prelude = "") {
    if (alone_.is_null()) alone_ = json_of({"run", "case.toml", "-o", "alone", "--gpus", "0"});
    ASSERT_GT(alone_["zones"].size(), 1);
    last = json_of(Words{"run", "case.toml", "-o", "out", "--overwrite"} + flags, prelude);
    EXPECT_EQ(last["checksum"], alone_["checksum"]);
    for (const std::string file : {"seismograms.sgy", "peak_motion.nc", "snapshots.nc"})
      EXPECT_TRUE(read_file(at("out/" + file)) == read_file(at("alone/" + file))) << file;
  }

  void expect_shots_as_alone() {
    const Json survey = json_of({"survey", "case.toml", "-o", "all"});
    ASSERT_GT(survey["zones"].size(), 1);
    double updates = 0;
    for (const Json& shot : survey["shots"]) {
      last = json_of({"run", "case.toml", "--shot", shot["name"], "-o", "out", "--overwrite"});
      const Json among =
          Json::parse(read_file(at("all/shots") / shot["name"].get<std::string>() / "run.json"));
      EXPECT_EQ(among["checksum"], last["checksum"]);
      updates += last["updates"].get<double>();
    }
    EXPECT_EQ(survey["updates"], updates);
  }

  Json last;

 private:
  Json alone_;
};

}  // namespace starquake::test
