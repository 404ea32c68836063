#include <fmt/format.h>

#include "tests/helpers/places.hpp"
#include "traces/paje_repair.hpp"
#include "traces/summary.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string definition(const std::string& event, const std::vector<std::string>& fields) {
  std::string text = "%EventDef " + event + "\n";
  for (const std::string& field : fields) text += "%\t" + field + "\tstring\n";
  return text + "%EndEventDef\n";
}

std::string head() {
  return definition("PajeDefineEntityValue 6", {"Name"}) +
         definition("PajeNewEvent 9", {"Time", "Value"}) +
         definition("PajeSetState 10", {"Time", "Container", "Type", "Value"}) +
         definition("PajePushState 11", {"Time", "Container", "Type", "Value"}) +
         definition("PajePopState 12", {"Time", "Container", "Type"}) +
         definition("PajeEndLink 19", {"Time", "Value", "EndContainer", "Key"}) +
         definition("PajeSetState 20",
                    {"Time", "Container", "Type", "Value", "JobId", "Iteration", "Subiteration"}) +
         definition("PajeStartLink 24", {"Time", "Value", "StartContainer", "Key", "HName"});
}

TEST(PajeRepair, SortsAndMendsWhatPajeNgWouldRefuse) {
  Scratch folder;
  repair_paje(folder.put("raw", head() + R"(12 1 mm0 MS
19 2 64 mm1 began_earlier
10 3 w0 WS "stress"
6 stress
11 9.5 mm0 MS Co
20 3 w0 WS "stress" 7 0 0
24 10 5 mm0 large "a b"
24 11 5 mm0 never_ends "c"
19 12 4294967301 mm1 large
10 9.5 w0 WS "B"
12 13 mm0 MS
)"),
              folder / "repaired");

  EXPECT_EQ(read_file(folder / "repaired"), head() + R"(6 stress
20 3 w0 WS "stress" 7 0 0
11 9.5 mm0 MS Co
10 9.5 w0 WS "B"
24 10 4294967301 mm0 large "a b"
19 12 4294967301 mm1 large
12 13 mm0 MS
)");
}

/// A run of 100 ms, told event by event.
class Story {
 public:
  explicit Story(std::vector<std::string> workers)
      : key_{std::move(workers), {"host", "cuda0"}, {{{0, 8}, {0, 8}}}} {}

  /// Jobs count from 1.
  Story& task(int worker, double start, double end, const std::string& after = "",
              double submitted = 0) {
    events_ += fmt::format("20 {1} w{0} WS velocity {3} 0 0\n10 {2} w{0} WS B\n", worker,
                           50 + start, 50 + end, jobs_ + 1);
    join(after);
    records_ += fmt::format("SubmitTime: {}\n", 50 + submitted);
    return *this;
  }
  Story& join(const std::string& after) {
    records_ += fmt::format("\nJobId: {}\n", ++jobs_);
    if (!after.empty()) records_ += "DependsOn: " + after + "\n";
    return *this;
  }
  Story& upload(double start, double end) {
    events_ +=
        fmt::format("24 {0} 1000 mm0 c{0} data\n19 {1} 1000 mm1 c{0}\n", 50 + start, 50 + end);
    return *this;
  }

  TraceSummary summary(const std::string& ending = "9 150 stop_profiling\n") {
    return summarize(read_timeline(
        key_, folder_.put("paje", head() + "9 50 start_profiling\n" + events_ + ending),
        folder_.put("rec", records_)));
  }
  std::string limit() { return judge(summary()).limit; }

 private:
  Scratch folder_;
  TraceKey key_;
  std::string events_;
  std::string records_;
  int jobs_ = 0;
};

TEST(TraceSums, TellsWaitingForDataFromWaitingForTasks) {
  const TraceSummary summary = Story({"cuda0", "cuda0", "cpu0"})
                                   .task(0, 0, 20)
                                   .task(1, 10, 30)
                                   .task(2, 0, 50)
                                   .upload(35, 45)  // while the core holds up job 4
                                   .upload(50, 65)
                                   .upload(55, 70)
                                   .task(0, 75, 100, "3 1")
                                   .summary();

  ASSERT_EQ(summary.workers.size(), 2);
  const TraceSummary::Worker& gpu = summary.workers[0];
  EXPECT_EQ(gpu.tasks, 3);
  EXPECT_NEAR(gpu.computing, 0.55, 1e-9);
  EXPECT_NEAR(gpu.waiting, 0.20, 1e-9);
  EXPECT_NEAR(gpu.idle(), 0.25, 1e-9);
  EXPECT_EQ(summary.workers[1].waiting, 0);
  EXPECT_NEAR(summary.codelets.at("velocity").cuda.seconds, 0.065, 1e-9);
  EXPECT_EQ(summary.links.at(0).bytes, 3000);
  EXPECT_NEAR(summary.links.at(0).busy, 0.30, 1e-9);
}

TEST(TraceSums, FindsTheCriticalPathThroughJoins) {
  const TraceSummary::Path path = Story({"cpu0", "cpu1"})
                                      .task(0, 0, 10, "99")  // a job from before the recording
                                      .task(1, 0, 30)
                                      .task(0, 10, 25, "1")
                                      .task(0, 40, 60, "5")
                                      .join("2 3")
                                      .task(1, 60, 100)
                                      .summary()
                                      .critical_path;
  EXPECT_THAT(path.tasks, ElementsAre(1, 3));
  EXPECT_NEAR(path.seconds, 0.050, 1e-9);
}

TEST(TraceSums, NamesWhatLimitedTheRun) {
  const std::vector<std::string> cores{"cpu0", "cpu1"};
  EXPECT_EQ(Story(cores).task(0, 0, 95).task(1, 0, 90).limit(), "computing");
  EXPECT_EQ(Story({"cuda0", "cpu0"}).task(0, 0, 95).limit(), "computing");
  EXPECT_EQ(Story({"cuda0"}).upload(0, 70).task(0, 70, 100).limit(), "transfers");
  EXPECT_EQ(Story({"cuda0"}).upload(0, 70).task(0, 70, 100, "", 70).limit(), "transfers");
  EXPECT_EQ(Story(cores).task(0, 0, 50).task(1, 50, 100, "1").limit(), "dependencies");
  EXPECT_EQ(Story(cores).task(0, 0, 50).task(0, 50, 100).task(1, 0, 10).limit(), "imbalance");
  EXPECT_EQ(Story({"cpu0"}).task(0, 0, 10).task(0, 90, 100, "", 89).limit(), "submission");
  EXPECT_EQ(Story({"cpu0"}).task(0, 0, 10).task(0, 90, 100).limit(), "overhead");
  EXPECT_THAT(
      judge(Story({"cuda0", "cpu0"}).task(1, 0, 80).task(0, 80, 100, "1").summary()).sentence,
      HasSubstr("took 80.0% of it, and the GPU computed 20.0%"));
}

TEST(TraceSums, RefusesADamagedTraceWithItsLine) {
  const auto error = [](const std::string& ending) {
    return error_of([&] { Story({"cpu0"}).task(0, 0, 10).summary(ending); });
  };
  EXPECT_THAT(error(""), HasSubstr("paje: it is cut short"));
  EXPECT_THAT(error("10 70 w0"), HasSubstr("paje:50: this line is cut short"));
  EXPECT_THAT(error("10 70 w1 WS B\n"), HasSubstr("paje:50: 'w1' does not belong"));
  EXPECT_THAT(error("20 70 w0 WS v 2 0 1\n"), HasSubstr("paje:50: '1' does not belong"));
  EXPECT_THAT(error("20 x w0 WS v 2 0 0\n"), HasSubstr("paje:50: 'x' is not a number"));
  EXPECT_THAT(error("77 70\n"), HasSubstr("paje:50: this event is not defined"));
  EXPECT_THAT(error("20 70 w0 WS v 2 0 0\n10 80 w0 WS B\n9 150 stop_profiling"),
              HasSubstr("rec: it is cut short"));
}

}  // namespace
}  // namespace starquake::test
