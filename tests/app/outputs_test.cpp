// An earthquake from the field's files, to the field's tools and the report.

#include "tests/helpers/browser.hpp"
#include "tests/helpers/commands.hpp"
#include "tests/helpers/field_files.hpp"

namespace starquake::test {
namespace {

using testing::HasSubstr;

class Outputs : public Commands {
 protected:
  Outputs() {
    put("CMT", kCmt);
    put("STATIONS", kStations);
    put("a.nd", kNd);
  }

  void run(const std::string& text, const std::string& folder) {
    put("case.toml", text);
    json_of({"run", "case.toml", "-o", folder});
  }
};

TEST_F(Outputs, ACmtSolutionEqualsTheSameTensorTyped) {
  const std::string receivers = "[[receiver]]\nfile = 'STATIONS'";
  const std::string function = "\ntime_function = { shape = 'gaussian', sigma = 0.2 }";
  run(case_around("", "file = 'CMT'\nevent = 'FIRST'" + function, receivers), "a");
  run(case_around("",
                  "latitude = 45.003\nlongitude = 10.002\ndepth = 400\n"
                  "moment_tensor = { xx = 2e15, yy = -3e15, zz = 1e15, xy = -6e15, xz = 4e15, yz = "
                  "-5e15 }" +
                      function,
                  receivers),
      "b");
  EXPECT_LE(json_of({"misfit", "a", "b"})["worst"], 1e-6);
}

TEST_F(Outputs, ObspySegyioAndXarrayReadThem) {
  SKIP_WITHOUT("python-with-readers");
  const std::string output =
      "[output]\ninterval = 0.0125\nchannel = 'BX'\nformats = ['csv', 'sac', 'mseed', 'segy', "
      "'netcdf']\n"
      "snapshots = { every = 0.25, planes = ['z=0', 'y=-200'], volume = true }\n"
      "[[receiver]]\nname = 'on a node'\nposition = [700, -200, 0]\n";
  std::string earth = case_around("file = 'a.nd'", "file = 'CMT'\nevent = 'FIRST'",
                                  output + "[[receiver]]\nfile = 'STATIONS'");
  run(earth.insert(earth.find("duration"), "lowpass = 1.75\n"), "earth");
  std::string survey =
      case_around("",
                  "position = [300, 0, 400]\nmoment_tensor = { xy = 1e15 }\n"
                  "time_function = { shape = 'triangle', duration = 1, delay = 0.25 }",
                  output +
                      "[[receiver]]\nname = 'on a nod<&'\nposition = [700, 100, 50]\n"
                      "[[receiver]]\nname = 'xx.one.10'\nposition = [0, 0, 0]\n");
  const std::string_view origin = "latitude = 45, longitude = 10";
  run(survey.replace(survey.find(origin), origin.size(),
                     "easting = 500000, northing = 6000000, azimuth = 90"),
      "survey");

  EXPECT_THAT(Json::parse(read_file(at("survey/run.json")))["files"],
              testing::Contains("seismograms.xml"));

  const int status =
      ChildProcess({"python-with-readers", project_path("tests/readers/read_outputs.py"),
                    at("earth"), at("survey")},
                   at("out"), at("err"))
          .wait();
  EXPECT_EQ(status, 0) << read_file(at("err"));
}

TEST_F(Outputs, TheReportShowsTheRunAndPlaysItsSnapshots) {
  SKIP_WITHOUT("chromium");
  run(case_around("file = 'a.nd'", "",
                  "[output]\nsnapshots = { every = 0.5 }\n[[receiver]]\nname = '<b>x&'\nposition = "
                  "[0, 0, 0]"),
      "out");
  Browser browser(at("out/report.html"));
  for (const char* text :
       {"The ground moves fastest", "vs (m/s)", "vz (down)", "<b>x&", "checksum"})
    EXPECT_THAT(browser.text(), HasSubstr(text));
  EXPECT_EQ(browser.evaluate("document.querySelectorAll('b').length"), 0);
  browser.evaluate(
      "{ const slider = document.getElementById('frame'); slider.value = 3; slider.oninput(); } 0");
  EXPECT_THAT(browser.text(), HasSubstr("t = 1.5 s"));
  EXPECT_EQ(browser.evaluate("[...document.querySelectorAll('#animation [data-caption]')].map(f => "
                             "f.style.visibility[0]).join('')"),
            "hhhvh");
  EXPECT_THAT(browser.complaints(), testing::IsEmpty());
}

TEST_F(Outputs, TheReportShowsManyReceiversAsARecordSection) {
  run(case_with("count = 3", "count = 300") + "[output]\npeak_motion = false\nformats = ['netcdf']",
      "out");
  EXPECT_THAT(read_file(at("out/report.html")), HasSubstr("64 of the 301 receivers"));
  EXPECT_EQ(Json::parse(read_file(at("out/run.json")))["files"],
            Json({"report.html", "seismograms.nc"}));
}

}  // namespace
}  // namespace starquake::test
