// Receivers from what data centres and surveys hand out.

#include <fmt/format.h>

#include <cmath>

#include "tests/helpers/case_files.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kGeographic = "latitude = 45, longitude = 10";
constexpr const char* kBlow =
    "[[shot]]\nforce = [0, 0, 1]\ntime_function = { shape = 'ricker', frequency = 0.7 }\n";

/// Each as "name x y z", to the metre.
std::vector<std::string> listed(const std::vector<Receiver>& receivers) {
  std::vector<std::string> lines;
  lines.reserve(receivers.size());
  for (const auto& [name, at, gauge] : receivers)
    lines.push_back(fmt::format("{} {} {} {}", name, std::lround(at[0]), std::lround(at[1]),
                                std::lround(at[2])));
  return lines;
}

std::string plain(const std::string& keys = "") {
  return case_around("", "", "[[receiver]]\nfile = 'list'\n" + keys);
}

std::string with_origin(std::string text, std::string_view origin) {
  return text.replace(text.find(kGeographic), std::string_view(kGeographic).size(), origin);
}

class Stations : public CaseFiles {
 protected:
  std::vector<std::string> from(std::string_view list, const std::string& text = plain()) {
    scratch.put("list", list);
    return listed(read(text).receivers);
  }
  std::string refusal(std::string_view list, const std::string& text = plain()) {
    return error_of([&] { from(list, text); });
  }
};

TEST_F(Stations, LieAtTheirDepthUnderAnyUsualHeading) {
  for (const char* heading : {"stdp", "burial_depth", "Sensor depth (m)", "dep", "local_depth",
                              "depth_in_m", "BoreholeDepth"})
    EXPECT_THAT(from(fmt::format("name,x,y,{}\nA,1,2,500\n", heading)), ElementsAre("A 1 2 500"));
}

TEST_F(Stations, NeverLandOnTheSurfaceBesideAColumnThatMayBeTheirDepth) {
  for (const char* heading : {"Tiefe", "d", "below ground (ft)", "channel depth", ""})
    EXPECT_THAT(
        refusal(fmt::format("name,{},x,y\nA,500,1,2\n", heading)),
        HasSubstr(fmt::format("list:1: there is no 'depth' column, and column 2, '{}'", heading)));
  EXPECT_THAT(refusal("name,x,y,z,depth\nA,1,2,350,20\n"),
              HasSubstr("list:2: z = 350 and depth = 20 disagree"));
  EXPECT_THAT(from(",name,x,y,Vs30,site class,swell (s),owner,spare\n1,A,1,2,350,3,12,us,0\n"),
              ElementsAre("A 1 2 0"));
  EXPECT_THAT(from("name,x,y,z,Tiefe\nA,1,2,3,500\n"), ElementsAre("A 1 2 3"));
}

TEST_F(Stations, MayHaveMoreColumnsThanSpecfemWrites) {
  EXPECT_THAT(from("A XX 45.001 10 0 30 1.0\nB XX 45.002 10 0 0 in a cellar\n"),
              ElementsAre("XX.A 111 0 30", "XX.B 222 0 0"));
}

TEST_F(Stations, AreTakenInTheEpochOfTheEvent) {
  const char* list =
      "#Network|Station|Latitude|Longitude|Elevation|SiteName|StartTime|EndTime\n"
      "XX|A|45.001|10|0|6\" casing|2001-01-01T00:00:00|2015-03-07T23:59:58\n"
      "XX|A|45.002|10|0||2015-03-07T23:59:58|\n"
      "XX|FAR|1|2|0||2001-01-01|2002-01-01\nXX|FAR|3|4|0||2002-01-01|\n";
  EXPECT_THAT(from(list, dated(plain())), ElementsAre("XX.A 222 0 0"));
  EXPECT_THAT(from(list, dated(plain(), "2005-01-01T00:00:00Z")), ElementsAre("XX.A 111 0 0"));
  EXPECT_THAT(from(list, dated(plain(), "1980-01-01T00:00:00Z")), ElementsAre("XX.A 111 0 0"));
  scratch.put("CMT", kCmt);
  EXPECT_THAT(
      from(list, case_around("", "file = 'CMT'\nevent = 'FIRST'", "[[receiver]]\nfile = 'list'")),
      ElementsAre("XX.A 222 0 0"));
  EXPECT_THAT(refusal(list), testing::ContainsRegex("list:3: .*line 2.*Set time.origin"));
  put_changed("list", list, "2001-01-01T00:00:00", "01/02/2001");
  expect_refusal(dated(plain()), "list:2: .*'01/02/2001' is not written like");
}

TEST_F(Stations, AreNamedByTheirSensorsOnlyWhereThoseLieApart) {
  EXPECT_THAT(from("#Network|Station|Location|Channel|Latitude|Longitude|Elevation|Depth\n"
                   "XX|A|00|HHZ|45|10|0|100\nXX|A|10|HHZ|45|10|0|0\n"
                   "XX|B|00|HHZ|45|10|0|5\nXX|B|10|HNZ|45|10|0|5\n"
                   "XX|C|--|HHZ|45|10|0|9\nXX|C|--|HNZ|45|10|0|0\n"),
              ElementsAre("XX.A.00 0 0 100", "XX.A.10 0 0 0", "XX.B 0 0 5", "XX.C..HH 0 0 9",
                          "XX.C..HN 0 0 0"));
}

TEST_F(Stations, ComeFromStationXml) {
  EXPECT_THAT(from(kStationXml, dated(plain())), ElementsAre("AA.ONE 222 0 0", "AA.TWO.00 0 0 150",
                                                             "AA.TWO 333 0 0", "AA.THREE 445 0 0"));
  put_changed("list", kStationXml, "45.004", "north");
  expect_refusal(dated(plain()), "list:12: Latitude = 'north' is not a finite number");
  EXPECT_THAT(refusal(kQuakeMl), HasSubstr("<quakeml>, where <FDSNStationXML> is due"));
}

TEST_F(Stations, ComeByEastingAndNorthing) {
  EXPECT_THAT(from("name,Easting,Northing\nA,500300,4000100\n",
                   with_origin(plain(), "easting = 500000, northing = 4000000, azimuth = 90")),
              ElementsAre("A 300 -100 0"));
  // Latitude 45, longitude 10 in UTM zone 32.
  const char* in_utm = "name,easting,northing,z\nA,578815.30,4983436.77,5\n";
  EXPECT_THAT(
      from(in_utm, with_origin(plain("crs = 'EPSG:32632'"), "latitude = 44.999, longitude = 10")),
      ElementsAre("A 111 0 5"));
  EXPECT_THAT(refusal(in_utm), HasSubstr("or a crs"));
  EXPECT_THAT(refusal(in_utm, plain("crs = 'EPSG:4326'")), HasSubstr("no map projection"));
}

TEST_F(Stations, CannotAllLieOutside) {
  EXPECT_THAT(refusal("P1 XX 50.0 40.0 0 0\nP2 XX 52.0 40.0 0 0\n"),
              testing::ContainsRegex("list:1: no receiver .*'XX.P1', is at .*swapped.*metres"));
}

/// Two shots 100 m apart along x, each with a streamer behind it. The second has lost a group.
std::string towed_line(const std::vector<SegyField>& binary = {}) {
  const auto trace = [](int record, int source_x, int group_x, int kind = 11) {
    return SegyTrace{0,
                     0,
                     {0},
                     {{9, record},
                      {29, kind, 2},
                      {41, -150},
                      {49, 80},
                      {69, -10, 2},
                      {71, -100, 2},
                      {73, 5000},
                      {77, 100 * source_x},
                      {81, 5000},
                      {85, 100 * group_x}}};
  };
  return segy_bytes({trace(101, 600, 0, 4), trace(101, 600, 500), trace(101, 600, 500, 12),
                     trace(101, 600, 390), trace(102, 700, 605)},
                    true, binary);
}

TEST_F(Stations, FollowTheirShotsInSegyHeaders) {
  scratch.put("line.sgy", towed_line());
  const std::string receivers = "[[receiver]]\nfile = 'line.sgy'\n";
  const std::string text = case_around("", "", kBlow + ("file = 'line.sgy'\n" + receivers));
  const Survey survey = read_survey(scratch.put("case.toml", text), Use::survey, warnings);
  ASSERT_EQ(survey.shots.size(), 2);
  EXPECT_EQ(survey.shots[1].name, "102");
  EXPECT_THAT(survey.shots[1].sources[0].position, ElementsAre(700, 50, 8));
  EXPECT_THAT(listed(survey.scenario_of(0).receivers),
              ElementsAre("R0001 500 50 15", "R0002 390 50 15"));
  const Scenario second = survey.scenario_of(1);
  EXPECT_THAT(second.receivers.at(0).position, ElementsAre(605, 50, 15));
  EXPECT_TRUE(second.domain.outside_along(second.receivers.at(1).position)) << "so it is dead";

  // Another source is recorded wherever the file has a group.
  scratch.put("line.sgy", towed_line({{3255, 2, 2}}));
  EXPECT_THAT(listed(read(case_around("", "", receivers + "name = 'G'")).receivers),
              ElementsAre("G0001 152 15 5", "G0002 119 15 5", "G0003 184 15 5"));
  scratch.put("line.sgy", segy_bytes({{1, 1, {0}}}, true));
  expect_refusal(case_around("", "", receivers), "line.sgy: .*no source or group coordinates");
}

}  // namespace
}  // namespace starquake::test
