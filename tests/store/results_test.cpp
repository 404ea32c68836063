// CSV seismograms, the codes of stations, and the folder that holds results.

#include "formats/seismograms/channels.hpp"
#include "formats/seismograms/seismogram_csv.hpp"
#include "store/results/results_folder.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void write_run(const std::filesystem::path& path, bool overwrite, const std::string& receiver,
               const char* format, const Names& seismograms, const Names& files = {}) {
  ResultsFolder folder(path, overwrite);
  for (const std::string_view name : seismograms)
    write_file(folder.stage_seismogram(std::string(name)), "");
  for (const std::string_view name : files) write_file(folder.stage(std::string(name)), "");
  folder.commit({{"time_step", 1},
                 {"quantity", "velocity"},
                 {"formats", {format}},
                 {"receivers", {{{"name", receiver}}}}});
}

TEST(SeismogramCsv, ReadsBackEveryBit) {
  const std::vector<float> samples{1.0F / 3, -1.17549435e-38F, 3.4028235e38F, 0, 16777215};
  Scratch scratch;
  const Seismogram read = read_seismogram_csv(
      scratch.put("R.1.csv", format_seismogram_csv({"", 0, 0.012857, {{"vz", samples}}})));
  EXPECT_EQ(read.name, "R.1");
  EXPECT_DOUBLE_EQ(read.interval, 0.012857);
  EXPECT_EQ(read.channels.at(0).name, "vz");
  EXPECT_EQ(read.channels.at(0).samples, samples);
}

TEST(SeismogramCsv, ReadsWhatSpreadsheetsSave) {
  Scratch scratch;
  for (const char* text : {"time,vx\r\n0,1.5\r\n1,-2\r\n\r\n", "\"Time\";\"VX\"\n0;1,5\n1;-2\n",
                           "# a note\nvx\ttime\n1.5\t0\n-2\t1", "time  vx\n 0  1.5\n 1  -2e0\n"}) {
    EXPECT_THAT(read_seismogram_csv(scratch.put("a.csv", text)).channels.at(0).samples,
                ElementsAre(1.5, -2))
        << text;
  }
}

TEST(SeismogramCsv, RefusesBadRowsByLine) {
  Scratch scratch;
  for (const char* row : {"1,abc", "1,nan", "1", "1,2,3", "1,1e99", "0,1", "#N/A,1"}) {
    const auto path = scratch.put("a.csv", std::string("time,vx\n0,1\n") + row + "\n2,1\n");
    EXPECT_THAT(error_of([&] { read_seismogram_csv(path); }), HasSubstr("a.csv:3: ")) << row;
  }
}

std::vector<std::string> texts_of(const std::vector<StationCode>& codes) {
  std::vector<std::string> texts;
  texts.reserve(codes.size());
  for (const StationCode& code : codes) texts.push_back(code.text());
  return texts;
}

TEST(StationCodes, DifferAndKeepToTheirFormatsLetters) {
  const std::vector<Receiver> receivers{{"borehole1"}, {"borehole2"},  {"a-1"},  {"A1"},
                                        {"iu.anmo"},   {"IU.ANMO.10"}, {"Zürn"}, {"P 1"},
                                        {"SY.P 1"},    {"00002"},      {"--"}};
  EXPECT_THAT(texts_of(seed_codes(receivers)),
              ElementsAre("SY.00001", "SY.00003", "SY.00004", "SY.A1", "IU.ANMO", "IU.ANMO.10",
                          "SY.00007", "SY.P1", "SY.00009", "SY.00002", "SY.00011"));
  EXPECT_THAT(texts_of(sac_codes(receivers)),
              ElementsAre("SY.00001", "SY.00003", "SY.a-1", "SY.A1", "iu.anmo", "IU.ANMO.10",
                          "SY.00007", "SY.P 1", "SY.00009", "SY.00002", "SY.--"));
}

TEST(ResultsFolder, OverwritesItsOwnFilesAlone) {
  Scratch scratch;
  write_run(scratch.path(), false, "old", "csv", {"old.csv"});
  scratch.put("seismograms/old.Z.sac", "kept");
  scratch.put("seismograms/mine.csv", "kept");
  EXPECT_THAT(error_of([&] { ResultsFolder(scratch.path(), false); }), HasSubstr("--overwrite"));

  write_run(scratch.path(), true, "new", "csv", {"new.csv"});

  EXPECT_THAT(list_seismograms(scratch.path()),
              ElementsAre(scratch / "seismograms/mine.csv", scratch / "seismograms/new.csv"));
  EXPECT_THAT(read_file(scratch / "run.json"), HasSubstr("new"));
  EXPECT_EQ(read_file(scratch / "seismograms/old.Z.sac"), "kept");
}

TEST(ResultsFolder, LeavesNoFileOfAnEarlierRunsFormats) {
  Scratch scratch;
  write_run(scratch.path(), false, "A", "sac", {"A.N.sac", "A.E.sac", "A.Z.sac"}, {"snapshots.nc"});
  write_run(scratch.path(), true, "B", "csv", {});
  EXPECT_THAT(list_folder(scratch.path()),
              ElementsAre(scratch / "run.json", scratch / "seismograms"));
  EXPECT_TRUE(is_empty(scratch / "seismograms"));
}

TEST(ResultsFolder, RemovesNothingOutsideItself) {
  Scratch scratch;
  scratch.put("precious.csv", "kept");
  write_run(scratch / "out", false, "../../precious", "csv", {"a.csv"});
  write_run(scratch / "out", true, "B", "csv", {});
  EXPECT_EQ(read_file(scratch / "precious.csv"), "kept");
}

TEST(ResultsFolder, AdmitsOneRunAtATime) {
  const Scratch scratch;
  const ResultsFolder first(scratch.path(), false);
  EXPECT_THAT(error_of([&] { ResultsFolder(scratch.path(), true); }), HasSubstr("another run"));
}

}  // namespace
}  // namespace starquake::test
