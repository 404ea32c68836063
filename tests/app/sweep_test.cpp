// sweep and compare.

#include <csignal>

#include "report/table.hpp"
#include "tests/helpers/browser.hpp"
#include "tests/helpers/commands.hpp"

namespace starquake::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Sweeps : public Commands {
 protected:
  static Words bench(const Words& flags) {
    return Words{"sweep", "--grid", "32x32x16", "--steps", "5", "--gpus", "0", "-o", "out"} + flags;
  }
  Json run_at(const std::string& folder) {
    return Json::parse(read_file(at("out/runs/" + folder + "/run.json")));
  }
};

TEST_F(Sweeps, GivesTheMedianAndRangeOfEachCombination) {
  Json sweep = json_of(
      bench({"--scheduler", "auto,dmda", "--block-size", "8,16x32", "--assume-watts", "10"}),
      "export STARQUAKE_SYSFS=.");

  ASSERT_EQ(sweep["settings"].size(), 4);
  Json& last = sweep["settings"][3];
  std::vector<double> seconds;
  for (const std::string repeat : {"1", "2", "3"}) {
    Json run = run_at("scheduler=dmda,block-size=16x32,gpus=0/" + repeat);
    EXPECT_EQ(run["blocks"], 2);
    EXPECT_EQ(run["calibrated"], true);
    seconds.push_back(run["seconds"]);
  }
  EXPECT_EQ(run_at("block-size=8,gpus=0/1")["calibrated"], false);
  std::sort(seconds.begin(), seconds.end());
  EXPECT_THAT(seconds,
              ElementsAre(last["seconds_min"], last["seconds_median"], last["seconds_max"]));
  EXPECT_DOUBLE_EQ(last["joules_median"], 10 * seconds[1]);
  EXPECT_EQ(last["energy_covers"], "assumed");
  EXPECT_GT(last["idle_median"], 0);

  const Json fastest =
      *std::min_element(sweep["settings"].begin(), sweep["settings"].end(),
                        [](auto& a, auto& b) { return a["seconds_median"] < b["seconds_median"]; });
  EXPECT_EQ(sweep["fastest"], fastest["setting"]);
  EXPECT_EQ(sweep["most_frugal"], fastest["setting"]);
  EXPECT_THAT(sweep["warnings"], IsEmpty());
  EXPECT_THAT(read_file(at("out/sweep.csv")),
              HasSubstr(",dmda,16x32,0,ok,3," + last["seconds_median"].dump()));
}

TEST_F(Sweeps, RecordsAFailureAndGoesOn) {
  Json sweep = json_of(bench({"--host-memory", "1K,auto", "--repeats", "2"}));
  EXPECT_EQ(sweep["settings"][0]["status"], "failed");
  EXPECT_THAT(sweep["settings"][0]["error"], HasSubstr("is too small for this grid"));
  EXPECT_EQ(sweep["settings"][1]["runs"], 2);
  EXPECT_EQ(call(bench({"--host-memory", "1K"})).status, 1);
}

TEST_F(Sweeps, StopsARunAtItsTimeLimitAndTriesAgainWithALongerOne) {
  const auto tried_with = [&](const std::string& timeout) {
    const Outcome outcome = call({"sweep", "--grid", "64x64x64", "--steps", "5000000", "--gpus",
                                  "0", "-o", "out", "--timeout", timeout});
    EXPECT_THAT(outcome.out, ContainsRegex("--gpus 0 +timeout"));
    return outcome.err.find("3 of 3") != std::string::npos;
  };
  EXPECT_TRUE(tried_with("0.3"));
  EXPECT_FALSE(tried_with("0.3"));
  EXPECT_TRUE(tried_with("0.4"));
}

TEST_F(Sweeps, ResumesAfterASignal) {
  for (const int signal : {SIGINT, SIGKILL}) {
    remove_all(at("out"));
    Program program(at("."), bench({"--block-size", "8,16", "--repeats", "1000"}));
    ASSERT_TRUE(program.wait_for("2 of 2000"));
    program.signal(signal);
    EXPECT_EQ(program.finish().status, signal == SIGINT ? 3 : 128 + SIGKILL);
    const Json first = run_at("block-size=8,gpus=0/1");

    Json sweep = json_of(bench({"--block-size", "8,16", "--repeats", "3"}));

    EXPECT_EQ(run_at("block-size=8,gpus=0/1"), first);
    EXPECT_EQ(list_folder(at("out")).size(), 4) << "runs/ and three files";
    for (Json& setting : sweep["settings"]) EXPECT_EQ(setting["status"], "ok") << setting;
  }
}

TEST_F(Sweeps, RefusesBadListsAndAnotherSweepsFolder) {
  expect_failure(2, bench({"--scheduler", "lws,dmdr"}), "Did you mean");
  expect_failure(2, bench({"--cpus", "1,,2"}), "--cpus");
  expect_failure(2, bench({"case.toml"}), "either one case file");
  expect_failure(2, {"sweep", "absent.toml", "-o", "out"}, "absent.toml: cannot read");
  EXPECT_FALSE(exists(at("out")));
  put("mine/sweep.csv", "notes");
  expect_failure(2, {"sweep", "case.toml", "-o", "mine"}, "add --overwrite");

  const Words of_case{"sweep", "case.toml", "-o", "out", "--repeats", "1", "--gpus", "0"};
  json_of(of_case);
  put("case.toml", case_with("1.5", "1.2"));
  expect_failure(2, of_case, "holds another sweep");
  const Json steps = run_at("gpus=0/1")["steps"];
  json_of(of_case + Words{"--overwrite"});
  EXPECT_LT(run_at("gpus=0/1")["steps"], steps);
}

TEST_F(Sweeps, AnEarlierSweepStaysUntilTheNewOneIsWhole) {
  json_of(bench({"--repeats", "1"}));
  const std::string table = read_file(at("out/sweep.csv"));
  const Json run = run_at("gpus=0/1");
  const Words other = bench({"--block-size", "8,16", "--repeats", "3", "--assume-watts", "5"});

  Program program(at("."), other + Words{"--overwrite"});
  ASSERT_TRUE(program.wait_for("1 of 6"));
  program.signal(SIGINT);
  ASSERT_EQ(program.finish().status, 3);
  EXPECT_EQ(read_file(at("out/sweep.csv")), table);
  EXPECT_EQ(run_at("gpus=0/1"), run);

  EXPECT_THAT(call(other).err, testing::Not(HasSubstr("1 of 6")));
  EXPECT_NE(read_file(at("out/sweep.csv")), table);
  EXPECT_EQ(list_folder(at("out")).size(), 4);
  EXPECT_EQ(list_folder(at("out/runs")).size(), 2);
}

TEST_F(Sweeps, KeepsNamesAsText) {
  const std::string name = "=1+1<b>x.toml";
  put(name, kCase);
  json_of({"sweep", name, "-o", "out", "--repeats", "1", "--gpus", "0", "--cpus", "0,1,2",
           "--assume-watts", "5"});
  EXPECT_THAT(read_file(at("out/sweep.csv")), HasSubstr("\n'" + name + ",1,0,ok"));

  SKIP_WITHOUT("chromium");
  Browser browser(at("out/sweep.html"));
  EXPECT_THAT(browser.text(),
              AllOf(HasSubstr("Sweep of " + name), HasSubstr("Fastest: --cpus"),
                    HasSubstr("Most frugal: --cpus"), HasSubstr("nothing would compute")));
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('.lines circle').length"), 2);
  EXPECT_THAT(browser.complaints(), IsEmpty());
}

TEST(Csv, KeepsTextFromBecomingAFormula) {
  EXPECT_EQ(
      (Table{{"=1+1", " +a", "@b", "-c", "-1.5"}, {{"a,b", "x;=1", "\"", "a=b", "1e-05"}}}.csv()),
      "'=1+1,' +a,'@b,'-c,-1.5\n\"a,b\",\"x;=1\",\"\"\"\",a=b,1e-05\n");
}

class Comparisons : public Commands {
 protected:
  /// With only the keys of the first release.
  void put_run(const std::string& file, const Json& changes) {
    Json run = Json::parse(R"({"format": 1, "physics": "elastic", "grid": [100, 100, 100],
      "steps": 1000, "block_size": [50, 100], "scheduler": "lws", "cpus": 2, "gpus": 0,
      "halo": "inline", "wavefront": 1, "machine": {"host": "desk", "cpu": "Chip", "gpus": []},
      "seconds": 10, "checksum": "00ff", "resumed_from_step": 0, "out_of_core": false, "traced": false,
      "workers": [], "energy": {"joules": null, "measured": false, "operations_per_update": 109}})");
    run.merge_patch(changes);
    put(file, run.dump(2));
  }
  static Json metered(double seconds, double joules, const Words& covers) {
    return {{"seconds", seconds},
            {"energy", {{"joules", joules}, {"measured", true}, {"covers", covers}}}};
  }
};

TEST_F(Comparisons, GiveRatiosToTheFirstRun) {
  put_run("server/run.json", metered(10, 2000, {"cpu"}));
  put_run("board.json", metered(40, 500, {"cpu"}));

  Json json = json_of({"compare", "server", "board.json"});

  Json& board = json["runs"][1];
  EXPECT_EQ(board["watts"], 12.5);
  EXPECT_DOUBLE_EQ(board["gflops_per_watt"], 109.0 / 500);
  EXPECT_EQ(board["ratios"]["seconds"], 4);
  EXPECT_EQ(board["ratios"]["joules"], 0.25);
  EXPECT_EQ(board["ratios"]["updates_per_joule"], 4);
  EXPECT_EQ(board["ratios"]["energy_delay_product"], 1);
  EXPECT_THAT(json["warnings"], IsEmpty());
  EXPECT_THAT(call({"compare", "server/run.json", "board.json"}).out,
              ContainsRegex("Energy +2 kJ +500 J .0.25x."));
}

TEST_F(Comparisons, WarnOfOtherProblemsAndOtherMeters) {
  put_run("a", metered(10, 2000, {"cpu", "dram"}));
  const auto warning_for = [&](const Json& changes) {
    put_run("b", changes);
    const Outcome outcome = call({"compare", "a", "b"});
    EXPECT_EQ(outcome.status, 0);
    return outcome.err;
  };
  EXPECT_THAT(warning_for(metered(10, 9, {"gpu"})),
              ContainsRegex("coverage differs.*cpu, dram for a; gpu for b"));
  EXPECT_THAT(warning_for({{"energy", {{"joules", 40}}}}), HasSubstr("assumed for b"));
  EXPECT_THAT(warning_for({{"steps", 7}}), ContainsRegex("problems differ.*7 steps for b"));
  EXPECT_THAT(warning_for({{"checksum", "1"}}), HasSubstr("their checksums"));
}

TEST_F(Comparisons, RefuseWhatIsNoRunAndSpareOtherFiles) {
  put("cut.json", "{\n\"format\": 1,\n\"grid\": [1,");
  put_run("later.json", {{"format", 2}});
  put_run("plan.json", {{"seconds", nullptr}});
  put_run("zero.json", {{"seconds", 0}});
  expect_failure(2, {"compare", "cut.json"}, "cut.json:3: this is not JSON");
  expect_failure(2, {"compare", "later.json"}, "format 2, from a later");
  expect_failure(2, {"compare", "plan.json"}, "plan.json: this is not a run.json: key 'seconds'");
  expect_failure(2, {"compare", "zero.json"}, "must be positive");

  put_run("good.json", Json::object());
  put("compare.html", "my notes");
  expect_failure(2, {"compare", "good.json"}, "not a page that starquake wrote");
  expect_failure(2, {"compare", "good.json", "-o", "good.json"}, "not a page that starquake wrote");
  EXPECT_EQ(read_file(at("compare.html")), "my notes");
}

TEST_F(Comparisons, KeepNamesAsTextOnThePage) {
  SKIP_WITHOUT("chromium");
  json_of({"run", "case.toml", "-o", "<b>x", "--assume-watts", "4"});
  put_run("other.json", {{"machine", {{"cpu", "<img src=x>"}}}});
  json_of({"compare", "<b>x", "other.json", "-o", "pages"});

  Browser browser(at("pages/compare.html"));

  EXPECT_THAT(browser.text(),
              AllOf(HasSubstr("<b>x"), HasSubstr("<img src=x>"), HasSubstr("problems differ")));
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('b, img').length"), 0);
  EXPECT_THAT(browser.complaints(), IsEmpty());
}

}  // namespace
}  // namespace starquake::test
