// Sources and receivers from files.

#include <cmath>

#include "formats/seismograms/channels.hpp"
#include "tests/helpers/case_files.hpp"

namespace starquake::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Points = CaseFiles;

TEST_F(Points, ACmtSolutionIsATriangleOnItsCentroid) {
  scratch.put("CMT", kCmt);
  const Scenario scenario = read(case_around("", "file = 'CMT'\nevent = 'FIRST'"));
  ASSERT_EQ(scenario.sources.size(), 1);
  const Source& source = scenario.sources[0];
  expect_near(source.moment,
              {.xx = 2e15, .yy = -3e15, .zz = 1e15, .xy = -6e15, .xz = 4e15, .yz = -5e15}, 1e-4);
  EXPECT_NEAR(source.position[0], 333.4, 0.1);
  EXPECT_NEAR(source.position[1], 157.7, 0.1);
  EXPECT_EQ(source.position[2], 400);
  EXPECT_NEAR(source.time_function(0.5), 1 / 0.8, 1e-9);
  EXPECT_NEAR(source.time_function.begin(), -0.3, 1e-9);
  EXPECT_EQ(format_instant(*scenario.epoch), "2015-03-07T23:59:58.250000Z");
  EXPECT_EQ(source.origin_time, 0);
  EXPECT_THAT(scenario.first_sample_time(),
              testing::AllOf(testing::Le(-0.3), testing::Gt(-0.3 - scenario.output_interval)));
}

TEST_F(Points, SeveralEventsKeepTheirTimes) {
  scratch.put("CMT", kCmt);
  expect_refusal(case_around("", "file = 'CMT'"), "case.toml:14: .*holds 2 events");
  expect_refusal(case_around("", "file = 'CMT'\nevent = 'SECUND'"), "Did you mean 'SECOND'");
  const Scenario scenario = read(case_around("", "file = 'CMT'\nevent = 'all'"));
  const TimeFunction& second = scenario.sources.at(1).time_function;
  EXPECT_NEAR((second.begin() + second.end()) / 2, 1.75 - 0.25, 1e-9);
  EXPECT_NEAR(second.bandwidth(), scenario.max_frequency(), 1e-9);

  const Scenario given = read(case_around(
      "", "file = 'CMT'\nevent = 'all'\ntime_function = { shape = 'triangle', duration = 2 }"));
  EXPECT_EQ(given.sources[0].time_function, TimeFunction::triangle(2, 0));
  EXPECT_EQ(given.sources[1].time_function, TimeFunction::triangle(2, 1));
}

TEST_F(Points, AMechanismByLatitudeRefersToTrueNorth) {
  // 111 km east of the origin, the grid's x points a degree east of north.
  const std::string source =
      "latitude = 45\nlongitude = 11.41421\ndepth = 0\nstrike = 31\ndip = 50\nrake = 70\nmoment = "
      "1\ntime_function = { shape = 'gaussian', sigma = 1 }";
  put_changed("case.toml", case_around("", source), "[-400, 400]", "[111000, 112000]");
  expect_near(read_case(scratch / "case.toml", warnings).sources[0].moment,
              double_couple(30, 50, 70, 1), 1e-5);
}

TEST_F(Points, RefusesABadCmtSolutionByItsLine) {
  for (const auto& [passage, replacement, pattern] :
       {std::array{"Mtt:       2.0e+22\n", "", "CMT:1: this event has no line 'Mtt:'"},
        {"Mtt:  ", "Mtx:  ", "CMT:9: .*no line of a CMTSOLUTION"},
        {"2.0e+22", "2.0f+22", "CMT:9: Mtt = .* not a finite number"},
        {"  3  7", "  2 30", "CMT:1: .*date and time that exist"},
        {"45.0030", "8696.0", "CMT:5: .*no latitude"},
        {"0.4000", "12", "CMT:1: .*outside the domain, where z"}}) {
    put_changed("CMT", kCmt, passage, replacement);
    expect_refusal(case_around("", "file = 'CMT'\nevent = 'all'"), pattern);
  }
}

TEST_F(Points, AFaultHasEveryBlockAndBothSlips) {
  scratch.put("fault", kSrf);
  const Scenario scenario =
      read(case_around("vp = 6000\nvs = 3000\ndensity = 2000", "file = 'fault'"));
  ASSERT_EQ(scenario.sources.size(), 3);
  EXPECT_EQ(scenario.source_points(), 3) << "two that slip, and one that does not";
  // 1e4 m^2 slip by 0.3 and 0.4 m in the file's 1e10 Pa, and by 0.1 m in the model's 1.8e10 Pa.
  expect_near(scenario.sources[0].moment, {.xy = 3e13}, 1e-9);
  expect_near(scenario.sources[1].moment, {.yz = -4e13}, 1e-9);
  expect_near(scenario.sources[2].moment, {.xy = -1.8e13}, 1e-9);
  EXPECT_NEAR(scenario.moment(), 5e13 + 1.8e13, 1e5);
  EXPECT_NEAR(scenario.sources[0].time_function(0.4), 200.0 / 30, 1e-6);
  EXPECT_NEAR(scenario.sources[1].time_function(0.35), 200.0 / 40, 1e-6);
}

TEST_F(Points, AFaultCutOutOfALargerOneMayEndInAStrayLine) {
  scratch.put("a.srf", std::string(kSrf) + "10.0 45.0 0.5 0 90 1.0e8 0.5 0.1\n");
  EXPECT_EQ(read(case_around("", "file = 'a.srf'")).source_points(), 3);
  EXPECT_THAT(warnings, Contains(HasSubstr("a.srf:20: this last line is no whole point")));
}

TEST_F(Points, AFaultMayOpen) {
  scratch.put("a.srf", "1.0\nPOINTS 1\n10 45 0.5 0 90 1e8 0 0.1\n0 0 0 0 0 100 2\n0 1000\n");
  expect_near(read(case_around("", "file = 'a.srf'")).sources.at(0).moment,
              {.xx = 2e14, .yy = 4e14, .zz = 2e14}, 1e-9);
}

TEST_F(Points, RefusesABadFaultByItsLine) {
  for (const auto& [passage, replacement, pattern] :
       {std::array{"POINTS 1", "POINTS 2000000000", "srf:8: .*more than the remaining"},
        {"30.0 3", "30.0 2000000000", "srf:10: .*more than the remaining"},
        {"POINTS 1", "POINTS 2", "srf:14: this block begins before"},
        {"POINTS 2", "POINTS 1", "srf:18: there are more points"},
        {"40.0 2", "40.0 1", "srf:13: there are more slip rates"},
        {"2.0e5 2.5", "2.0 2.5", "srf:9: .*cm/s"},
        {"2.0\n", "3.0\n", "srf:1: version 3"}}) {
    put_changed("a.srf", kSrf, passage, replacement);
    expect_refusal(case_around("", "file = 'a.srf'"), pattern);
  }
}

TEST_F(Points, ReadsSampledTimeFunctions) {
  const auto source = [](const std::string& file) {
    return case_around(
        "",
        "position = [0, 0, 0]\nforce = [1, 0, 0]\ntime_function = { shape = 'samples', file = '" +
            file + "' }");
  };
  scratch.put("a.csv", "time (ms),rate\n-500,0\n-250,4\n250,0\n");
  scratch.put("b.txt", "-0.5,0\n-0.25,4\n0.25,0\n");
  scratch.put("c.sac", sac_bytes({0, 4, 2, 0}, false));
  scratch.put("d", sac_bytes({0, 4, 2, 0}, true));
  scratch.put("e.csv", "n;Value;t\n1;0;-0,5\n2;4,000;-0,25\n3;0;0,25\n");
  for (const char* file : {"a.csv", "b.txt", "c.sac", "d", "e.csv"}) {
    const Scenario scenario = read(source(file));
    const TimeFunction& g = scenario.sources[0].time_function;
    EXPECT_DOUBLE_EQ(g(0.125), 1) << file;
    EXPECT_DOUBLE_EQ(g.integral(0), 1.25) << file;
    EXPECT_DOUBLE_EQ(g.area(), 1.5) << file;
    EXPECT_EQ(scenario.onset(), -0.5 - scenario.ringing()) << file;
  }
  scratch.put("c.sac", sac_bytes({0, 4, 2, 0}, false).substr(0, 640));
  expect_refusal(source("c.sac"), "c.sac: its header announces 4 samples, but it holds 2");
}

TEST_F(Points, StationsKeepTheirNetworksAndThoseOutsideAreCounted) {
  scratch.put("STATIONS", kStations);
  const std::vector<Receiver> receivers =
      read(case_around("", "", "[[receiver]]\nfile = 'STATIONS'")).receivers;
  ASSERT_EQ(receivers.size(), 2);
  EXPECT_EQ(receivers[0].name, "AA.ONE");
  EXPECT_EQ(receivers[1].name, "BB.ONE");
  EXPECT_NEAR(receivers[1].position[1], -157.7, 0.1);
  EXPECT_EQ(receivers[1].position[2], 30);
  EXPECT_THAT(warnings, Contains(HasSubstr("2 of 4 receivers lie outside")));
  EXPECT_THAT(warnings, Contains(HasSubstr("elevations are ignored")));
}

TEST_F(Points, ReadsTablesOfStations) {
  const std::string text = case_around("", "", "[[receiver]]\nfile = 'list'");
  scratch.put("list",
              "#Network | Station | Latitude | Longitude | Elevation | "
              "SiteName\nAA|ONE|45|10|0|Hill, north\nAA|ONE|45|10|0|\n");
  EXPECT_THAT(read(text).receivers, ElementsAre(testing::Field(&Receiver::name, "AA.ONE")));
  scratch.put("list", "y (km),Name,x (km)\n0.25,007,0.5\n");
  EXPECT_THAT(read(text).receivers.at(0).position, ElementsAre(500, 250, 0));
  for (const auto& [table, pattern] :
       {std::array{"name,x,y\nA,0,0\nA,1,0\n", "list:3: .*line 2 already"},
        {"name,x,y\n../A,0,0\n", "list:2: .*inside the output folder"},
        {"name,x,y,lat,lon\nA,0,0,45,10\n", "list:1: there are both"},
        {"name;x;y\nA;0,5;1.200\n", "list:2: y = '1.200' could be a fraction or thousands"},
        {"name\tx\ty\nA\t-1,200\t0.5\n", "list:2: x = '-1,200' could be"},
        {"A XX 67000 0 0 0\n", "list:1: .*no latitude"}}) {
    scratch.put("list", table);
    expect_refusal(text, pattern);
  }
}

TEST(SeedCodes, DifferWhateverTheNames) {
  std::vector<std::string> codes;
  for (const StationCode& code :
       seed_codes({{"receiver1"}, {"IU.ANMO"}, {"00001"}, {"A"}, {"SY.A"}}))
    codes.push_back(code.text());
  EXPECT_THAT(codes, ElementsAre("SY.00002", "IU.ANMO", "SY.00001", "SY.A", "SY.00005"));
}

}  // namespace
}  // namespace starquake::test
