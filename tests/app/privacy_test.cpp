// What people pass on names neither them nor their computer.

#include <sys/utsname.h>

#include "runtime/machine.hpp"
#include "support/text/anonymous.hpp"
#include "tests/helpers/commands.hpp"
#include "tests/helpers/launcher.hpp"

namespace starquake::test {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;

/// The user's cases, cache, meters and results are all in a folder of her name.
class Privacy : public Commands {
 protected:
  Privacy() {
    // One receiver's name earns a warning, which begins with the case's path.
    put("Jane Marker/case.toml", case_with("duration = 1.5", "duration = 0.1") +
                                     "[[receiver]]\nname = 'far too long'\nposition = [0, 0, 0]\n"
                                     "[output]\nformats = ['sac', 'mseed', 'segy', 'netcdf']\n");
    put("Jane Marker/sys/class/powercap/intel-rapl:0/name", "package-0\n");
    environment_.set("STARQUAKE_CACHE", hers("cache"));
    environment_.set("STARQUAKE_SYSFS", hers("sys"));
    environment_.set("STARQUAKE_CORE_SHARE", "1");
  }

  [[nodiscard]] std::string hers(const std::string& name) const {
    return at("Jane Marker/" + name);
  }

  static void expect_nobody(const std::string& bytes, const std::string& what) {
    utsname system{};
    uname(&system);
    const std::string host = system.nodename;
    // A short name may turn up by chance, but not in these surroundings.
    for (const std::string& word :
         Words{"Jane", "Marker", "codelets/codelet.cpp", "Linux " + host, '"' + host + '"',
               " on " + host + ",", ">" + host + "<", host + ")</"})
      EXPECT_EQ(bytes.find(word), std::string::npos) << word << " is in " << what;
  }
  void expect_nobody_in(const std::string& folder) const {
    for (const fs::path& file : fs::recursive_directory_iterator(hers(folder))) {
      if (is_regular_file(file)) expect_nobody(read_file(file), file);
    }
  }

 private:
  ScopedEnvironment environment_;
};

TEST_F(Privacy, MessagesKeepOnlyTheNamesOfFiles) {
  const std::string file = hers("case.toml");
  EXPECT_EQ(anonymous(file + ":3: 5 m/s, and/or 1/2.5 of " + file + "."),
            "case.toml:3: 5 m/s, and/or 1/2.5 of case.toml.");
  EXPECT_EQ(anonymous("the folder " + at("Jane Marker").string() + " is full"),
            "the folder ... is full");
  EXPECT_EQ(anonymous("'" + hers("gone/a.sac") + "': no room (on rank 2, janes-laptop)"),
            "'a.sac': no room (on rank 2)");
  EXPECT_EQ(anonymous("see ../jane/model.nc or /gone/jane"), "see model.nc or ...");
  EXPECT_EQ(anonymous("chmod o+r /sys/class/*/energy_uj"), "chmod o+r /sys/class/*/energy_uj");
}

TEST_F(Privacy, ARunAndItsPagesNameNobody) {
  const Json tuned = json_of({"tune", hers("case.toml"), "--sample", "1", "--budget", "1"});
  expect_nobody(tuned.dump(), "tune's JSON");
  Words run{"run", hers("case.toml"), "-o", hers("out/a")};
  if (build_features().fxt) run.emplace_back("--trace");
  EXPECT_EQ(json_of(run)["tuning_file"], tuned["tuning_file"]);
  if (build_features().fxt) json_of({"trace", hers("out/a")});
  put("Jane Marker/case.toml",
      read_file(hers("case.toml")) + "[boundaries]\nabsorbing_cells = 32\n");
  json_of({"run", "Jane Marker/case.toml", "-o", "Jane Marker/out/b/a", "--gpus", "0", "--cpus",
           "1", "--host-memory", "12M", "--scratch", at("Jane Marker")});
  EXPECT_THAT(read_file(hers("out/b/a/report.html")),
              testing::AllOf(HasSubstr("Warning: case.toml:"), HasSubstr("scratch folder ...")));

  const Json compared =
      json_of({"compare", hers("out/a"), "Jane Marker/out/b/a/run.json", "-o", hers("out")});
  EXPECT_EQ(compared["runs"][1]["name"], "a (2)");
  expect_nobody(json_of({"devices"}).dump(), "the list of devices");
  expect_nobody_in("out");
}

TEST_F(Privacy, ASurveyAndASweepNameNobodyInTheirErrors) {
  std::string survey = read_file(hers("case.toml"));
  put("Jane Marker/survey.toml",
      survey.replace(survey.find("[[source]]"), 10, "[[shot]]\nname = 'one'"));
  const Words command{"survey", hers("survey.toml"), "-o", hers("out/survey"), "--resume"};
  ASSERT_EQ(call(command).status, 0);
  // The shot is to be done again, and its own run.json cannot replace a folder.
  const std::string manifest = read_file(hers("out/survey/manifest.jsonl"));
  put("Jane Marker/out/survey/manifest.jsonl", manifest.substr(0, manifest.find('\n') + 1));
  remove(at("Jane Marker/out/survey/shots/one/run.json"));
  put("Jane Marker/out/survey/shots/one/run.json/kept", "");
  const Outcome failed = call(command);
  EXPECT_THAT(failed.err, testing::ContainsRegex("failed on .*Marker"));

  put("Jane Marker/huge.toml", case_with("spacing = 100", "spacing = 0.02"));
  const Outcome swept = call({"sweep", hers("huge.toml"), "-o", hers("out/sweep"), "--gpus", "0",
                              "--scratch", at("Jane Marker")});
  EXPECT_THAT(swept.out, testing::ContainsRegex("Failed: .*Marker"));
  EXPECT_THAT(read_file(hers("out/sweep/sweep.json")), HasSubstr("huge.toml"));
  expect_nobody_in("out");
}

TEST_F(Privacy, RanksOnOneComputerShareANodesName) {
  SKIP_WITHOUT_MPI();
  const Json json =
      json_of({"run", hers("case.toml"), "-o", hers("out"), "--gpus", "0"}, on_ranks(2));
  EXPECT_EQ(json["shares"][1]["machine"]["host"], "node0");
  expect_nobody_in("out");
}

}  // namespace
}  // namespace starquake::test
