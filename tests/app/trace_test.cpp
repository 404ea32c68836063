#include <numeric>
#include <set>
#include <string>

#include "tests/helpers/browser.hpp"
#include "tests/helpers/commands.hpp"
#include "tests/helpers/lab.hpp"
#include "tests/helpers/launcher.hpp"

namespace starquake::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Traced : public Commands {
 protected:
  /// Traces a bench into out/, and holds the summary against run.json and then against pj_dump.
  Json check(const Words& flags, const std::string& prelude = "") {
    const Json run =
        json_of(Words{"bench", "-o", "out", "--overwrite", "--trace"} + flags, prelude);
    Json summary = json_of({"trace", "out"});

    EXPECT_EQ(summary["tasks"], run["tasks"]);
    EXPECT_EQ(moved(summary), moved(run));
    const double seconds = run["seconds"];
    EXPECT_EQ(summary["workers"].size(), run["workers"].size());
    for (std::size_t n = 0; n < run["workers"].size(); ++n) {
      const Json& worker = summary["workers"][n];
      EXPECT_EQ(worker["name"], run["workers"][n]["name"]);
      // The two clocks are read at slightly different points around each task.
      EXPECT_NEAR(worker["computing_seconds"], run["workers"][n]["busy"].get<double>() * seconds,
                  0.15 * seconds);
      EXPECT_NEAR(worker["computing"].get<double>() + worker["waiting"].get<double>() +
                      worker["idle"].get<double>(),
                  1, 1e-9);
    }
    EXPECT_LE(summary["critical_path"]["seconds"], summary["seconds"]);
    if (has_tool("pj_dump")) compare_with_pajeng(summary);
    return summary;
  }

  static std::map<std::string, double> moved(const Json& report) {
    std::map<std::string, double> bytes;
    for (const Json& link : report["transfers"]) {
      if (link["bytes"] > 0) bytes[link["from"].dump() + link["to"].dump()] = link["bytes"];
    }
    return bytes;
  }

  std::string output_of(const Words& words) {
    EXPECT_EQ(ChildProcess(words, at("stdout"), at("stderr")).wait(), 0) << read_file(at("stderr"));
    return read_file(at("stdout"));
  }

  void compare_with_pajeng(const Json& summary) {
    std::map<std::string, std::map<std::string, std::vector<double>>> milliseconds;
    for_each_line(output_of({"pj_dump", "--user-defined", at("out/trace/paje.trace")}),
                  [&](std::string_view line, int) {
                    const std::vector<std::string_view> cells = split(line, ',');
                    if (cells[0] == "Link" && line.find(" com_") != std::string_view::npos) {
                      EXPECT_THAT(std::string(line), ContainsRegex(", block[0-9]+\\.[a-z]"));
                    }
                    const std::string state(cells[0] == "State" ? trim(cells.at(7)) : "");
                    if (!summary["tasks"].contains(state)) return;
                    milliseconds[state][cells[1].starts_with(" CUDA") ? "cuda" : "cpu"].push_back(
                        parse_number(cells[5]).value());
                  });
    for (const auto& codelet : summary["tasks"].items()) {
      for (const char* kind : {"cpu", "cuda"}) {
        const std::vector<double>& all = milliseconds[codelet.key()][kind];
        EXPECT_EQ(codelet.value()[kind], all.size());
        EXPECT_NEAR(summary["task_seconds"][codelet.key()][kind],
                    1e-3 * std::accumulate(all.begin(), all.end(), 0.0), 1e-6);
      }
    }
  }
};

TEST_F(Traced, OnCores) {
  Json summary = check({"--grid", "128x96x96", "--steps", "12", "--gpus", "0", "--cpus", "2",
                        "--block-size", "64x32", "--halo", "tasks", "--wavefront", "0"});

  EXPECT_GE(summary["critical_path"]["tasks"], 2 * 12);
  std::set<std::tuple<std::string, int, int>> visits;
  const Json events = Json::parse(read_file(at("out/trace/perfetto.json")))["traceEvents"];
  for (const Json& event : events) {
    if (event["ph"] == "X")
      visits.emplace(event["name"], event["args"]["block"], event["args"]["step"]);
  }
  EXPECT_EQ(visits.size(), 3 * 6 * 12);
  EXPECT_EQ(*visits.rbegin(), std::tuple("velocity", 5, 2 + 11));
  EXPECT_THAT(read_file(at("out/trace/dag.dot")),
              AllOf(HasSubstr("stress\\nblock 5, step 13"), HasSubstr(" -> ")));
  SKIP_WITHOUT("acyclic");
  output_of({"acyclic", "-n", at("out/trace/dag.dot")});
}

TEST_F(Traced, HoldsEveryTaskWhenItsBufferFills) {
  const Json run = json_of({"bench", "--grid", "64x64x16", "--steps", "60", "--block-size", "8",
                            "--gpus", "0", "--wavefront", "0", "--trace", "-o", "out"},
                           "export STARPU_TRACE_BUFFER_SIZE=4");
  Json summary = json_of({"trace", "out"});
  EXPECT_EQ(summary["tasks"], run["tasks"]);
  EXPECT_GT(summary["flush_seconds"], 0);
}

TEST_F(Traced, ThroughTheDisk) {
  Json summary = check({"--grid", "320x96x64", "--steps", "6", "--gpus", "0", "--cpus", "2",
                        "--host-memory", "40M", "--scratch", "."});
  EXPECT_EQ(summary["transfers"].size(), 2);
  EXPECT_GT(summary["workers"][0]["waiting"], 0);
}

TEST_F(Traced, OnCoresAndTheGpu) {
  SKIP_WITHOUT_GPU();
  Json summary = check({"--grid", "256x256x128", "--steps", "12", "--gpus", "1", "--cpus", "3",
                        "--block-size", "64", "--scheduler", "eager"});
  EXPECT_GT(summary["tasks"]["velocity_fused"]["cpu"], 0);
  EXPECT_GT(summary["tasks"]["velocity_fused"]["cuda"], 0);
}

TEST_F(Traced, OnTheGpuInAndOutOfCore) {
  SKIP_WITHOUT_GPU();
  const Words bench{"--grid", "512x256x128", "--steps", "24", "--gpus", "1"};
  check(bench);
  EXPECT_EQ(check(bench + Words{"--gpu-memory", "400M", "--wavefront", "2"})["transfers"].size(),
            2);
}

TEST_F(Traced, CountsATeamsTaskOnce) {
  const Json run = json_of({"run", "case.toml", "-o", "out", "--trace", "--gpus", "0", "--cpus",
                            "2", "--scheduler", "peager"});
  EXPECT_EQ(json_of({"trace", "out/trace"})["tasks"], run["tasks"]);
}

TEST_F(Traced, ChangesNoAnswerAndLeavesNothingElsewhere) {
  create_directory(at("tmp"));
  const std::string deep = std::string(200, 'a') + "/" + std::string(200, 'b');
  const Json traced = json_of(
      {"run", "case.toml", "-o", deep, "--trace", "--no-tuning"},
      "export TMPDIR=tmp STARPU_FXT_TRACE=1 STARPU_FXT_PREFIX=$PWD/tmp STARPU_GENERATE_TRACE=1");

  EXPECT_TRUE(is_empty(at("tmp")));
  EXPECT_EQ(list_folder(at(".")).size(), 3);
  Words names;
  for (const auto& file : list_folder(at(deep) / "trace")) names.push_back(file.filename());
  EXPECT_THAT(names, ElementsAre("dag.dot", "data.rec", "key.json", "paje.trace", "perfetto.json",
                                 "prof_file_0", "tasks.rec"));

  put(deep + "/trace/notes.txt", "mine");
  EXPECT_EQ(json_of({"run", "case.toml", "-o", deep, "--overwrite"})["checksum"],
            traced["checksum"]);
  EXPECT_THAT(list_folder(at(deep) / "trace"), ElementsAre(at(deep) / "trace/notes.txt"));
  expect_failure(2, {"trace", deep}, "no finished trace here. Add --trace");
  expect_failure(2, {"bench", "--grid", "9x9x9", "--steps", "1", "--trace"}, "add -o DIR");
}

TEST_F(Traced, AFullDiskCostsTheTraceButNotTheResults) {
  expect_failure(1,
                 {"run", "case.toml", "-o", "out", "--trace", "--gpus", "0", "--block-size", "8"},
                 "results are in out, but their trace", "ulimit -f 1000");
  EXPECT_TRUE(exists(at("out/seismograms/A.csv")));
  EXPECT_FALSE(exists(at("out/trace/paje.trace")));
}

TEST_F(Traced, ThePageZoomsAndExplains) {
  SKIP_WITHOUT("chromium");
  json_of({"bench", "--grid", "128x96x64", "--steps", "4", "--gpus", "0", "--cpus", "1",
           "--block-size", "64x32", "--wavefront", "0", "--trace", "-o", "<b>x"});
  EXPECT_THAT(call({"trace", "<b>x"}).out, HasSubstr("limited this run"));

  Browser browser(at("<b>x/trace/timeline.html"));
  const auto tip = [&]() -> std::string {
    return browser.evaluate("tip.hidden ? '' : tip.textContent");
  };

  EXPECT_THAT(browser.text(), HasSubstr("Trace of <b>x"));
  const double x =
      browser.evaluate("LABELS + (rows[0].start[0] + rows[0].end[0]) / 2 / perPixel()");
  browser.mouse("timeline", x, 34);
  EXPECT_THAT(tip(), ContainsRegex("^stress\nblock [0-5], step 2\ncpu0, at "));
  browser.mouse("map", 5, 5);
  EXPECT_EQ(tip(), "block 0: i 0 to 63, j 0 to 31\ncpu0: 8 tasks");

  const Json whole = browser.evaluate("timeline.toDataURL()");
  browser.mouse("timeline", 600, 34, {{"type", "mouseWheel"}, {"deltaX", 0}, {"deltaY", -600}});
  EXPECT_LT(browser.evaluate("(view.to - view.from) / total"), 0.2);
  EXPECT_NE(browser.evaluate("timeline.toDataURL()"), whole);
  EXPECT_EQ(browser.evaluate("element('all').click(), timeline.toDataURL()"), whole);
  EXPECT_THAT(browser.complaints(), IsEmpty());
}

TEST(BrowserHelper, NoticesScriptErrorsAndRequests) {
  SKIP_WITHOUT("chromium");
  Scratch folder;
  const Browser browser(folder.put("bad.html", "<img src=beside.png><script>undefined.x</script>"));
  EXPECT_THAT(browser.complaints(),
              testing::IsSupersetOf({HasSubstr("request for file:"), HasSubstr("TypeError")}));
}

TEST_F(Traced, RanksKeepTheirOwnCopiesApart) {
  SKIP_WITHOUT_MPI();
  const Words grid{"--grid", "240x64x48", "--steps", "6"};
  EXPECT_EQ(moved(check(grid + Words{"--gpus", "0", "--host-memory", "10M"}, on_ranks(2))).size(),
            6);
  if (this_machine().gpus.empty()) return;
  EXPECT_EQ(moved(check(grid + Words{"--gpus", "1", "--cpus", "0"}, on_ranks(2))).size(), 6);
}

TEST_F(Traced, RanksHaveOneMergedTrace) {
  SKIP_WITHOUT_MPI();
  const Json summary = check(
      {"--grid", "48x40x24", "--steps", "6", "--gpus", "0", "--cpus", "1", "--block-size", "12x20"},
      on_ranks(2));

  EXPECT_EQ(summary["workers"].at(1)["name"], "cpu0@1");
  EXPECT_EQ(moved(summary).size(), 2);
  json_of({"bench", "--grid", "16x16x16", "--steps", "1", "-o", "out", "--overwrite"});
  EXPECT_FALSE(exists(at("out/trace")));
}

}  // namespace
}  // namespace starquake::test
