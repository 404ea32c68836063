// Sources from catalogues and rupture models, and the slips that people make with them.

#include <fmt/format.h>

#include "tests/helpers/case_files.hpp"

namespace starquake::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Events : public CaseFiles {
 protected:
  Scenario from(std::string_view text, const std::string& keys = "") {
    scratch.put("events", text);
    return read(case_with_file(keys));
  }
  static std::string case_with_file(const std::string& keys = "") {
    return case_around("", "file = 'events'\n" + keys);
  }

  void expect_like_cmt(std::string_view text, const std::string& event) {
    const Scenario expected = from(kCmt, "event = '" + event + "'");
    const Scenario found = from(text, "event = '" + event + "'");
    EXPECT_EQ(found.epoch, expected.epoch);
    ASSERT_EQ(found.sources.size(), expected.sources.size());
    for (std::size_t n = 0; n < found.sources.size(); ++n) {
      expect_near(found.sources[n].moment, expected.sources[n].moment, 1e-12);
      EXPECT_EQ(found.sources[n].position, expected.sources[n].position);
      EXPECT_EQ(found.sources[n].time_function, expected.sources[n].time_function);
    }
  }

  /// One point of 1e4 m^2 in rock of 1e10 Pa, with rates 0.1 s apart.
  static std::string point(std::string_view slips, std::string_view rock = "") {
    return fmt::format("POINTS 1\n10 45 0.5 0 90 1e8 0 0.1 {}\n0 {}\n", rock, slips);
  }
};

TEST_F(Events, InNdkAreThoseOfACmtSolution) {
  expect_like_cmt(kNdk, "all");
  put_changed("events", kNdk, "TRIHD", "BOXHD");
  const Scenario boxcar = read(case_with_file("event = 'FIRST'"));
  EXPECT_DOUBLE_EQ(boxcar.sources[0].time_function(-0.29), 1 / 1.6);
  EXPECT_DOUBLE_EQ(boxcar.sources[0].time_function.area(), 1);
  EXPECT_TRUE(boxcar.lowpass);
  for (const auto& [passage, replacement, pattern] :
       {std::array{"03/07", "02/30", "events:1: .*date and time that exist"},
        {"TRIHD", "TRI", "events:2: .*half duration"},
        {"  6.000 0.038", "", "events:4: this line has 11 numbers"}}) {
    put_changed("events", kNdk, passage, replacement);
    expect_refusal(case_with_file("event = 'all'"), pattern);
  }
}

TEST_F(Events, InQuakeMlHaveATensorOrAPlane) {
  expect_like_cmt(kQuakeMl, "FIRST");
  expect_near(from(kQuakeMl, "event = 'PLANE'").sources.at(0).moment,
              double_couple(30, 50, 70, moment_of_magnitude(4)), 1e-9);
  EXPECT_EQ(from(kQuakeMl, "event = 'all'").sources.size(), 2);
  EXPECT_THAT(warnings, Contains(HasSubstr("events:27: the event 'BARE' has no moment tensor")));
  expect_refusal(case_with_file("event = 'BARE'"), "events:27: .*no moment tensor or fault plane");
  for (const auto& [passage, replacement, pattern] :
       {std::array{"<value>400<", "<value>0.4<", "events:6: a depth of 0.4 m looks like km"},
        {"6e15", "6e22", "events:14: .*must be in N m"},
        {"</tensor>", "", "events:17: this is not valid XML"}}) {
    put_changed("events", kQuakeMl, passage, replacement);
    expect_refusal(case_with_file("event = 'FIRST'"), pattern);
  }
}

TEST_F(Events, CannotLieFarFromTheOriginTime) {
  scratch.put("events", kCmt);
  const std::string text = case_with_file("event = 'FIRST'");
  expect_refusal(
      dated(text, "2015-03-08T00:59:58.25Z"),
      "events:1: .*2015-03-07T23:59:58.25.*3600 s before time.origin = 2015-03-08T00:59:58.25");
  expect_refusal(dated(text, "2015-03-07T23:59:58.25+01:00"), "3600 s after time.origin");
  EXPECT_EQ(read(dated(text, "2015-03-08T00:00:00Z")).sources[0].origin_time, -1.75);
}

TEST_F(Events, TypedByLatitudeCannotHaveADepthInKm) {
  const auto at = [](const char* depth, const char* mechanism) {
    return case_around("",
                       fmt::format("latitude = 45\nlongitude = 10\ndepth = {}\n{}\ntime_function = "
                                   "{{ shape = 'gaussian', sigma = 1 }}",
                                   depth, mechanism));
  };
  const char* earthquake = "strike = 0\ndip = 90\nrake = 0\nmagnitude = 4";
  expect_refusal(at("8", earthquake), "case.toml:16: a depth of 8 m looks like km.*as 8000");
  EXPECT_EQ(read(at("80", earthquake)).sources[0].position[2], 80);
  for (const char* shallow :
       {"moment_tensor = { xx = 1e15, yy = 1e15, zz = 1e15 }", "force = [0, 0, 1e15]"})
    EXPECT_EQ(read(at("8", shallow)).sources[0].position[2], 8);
}

TEST_F(Events, ASlipThatSwingsBackRadiatesAsGiven) {
  // What remains is rounded in the file, and must not scale the 10 cm of the swing.
  for (const char* net : {"0.00", "0.01", "0.03", "-0.01", "20.0"}) {
    const Source source = from(point(fmt::format("{} 3 0 0 0 0\n0 100 -99.8", net))).sources.at(0);
    EXPECT_NEAR(source.moment.xy * source.time_function(0.1), 1e14, 1e8) << net;
    EXPECT_NEAR(source.moment.xy * source.time_function.area(), 2e10, 1e7) << net;
  }
}

TEST_F(Events, ASlipAndItsRatesMustAgree) {
  EXPECT_NEAR(from(point("10.5 2 0 0 0 0\n0 100")).moment(), 1.05e13, 1e6);
  for (const auto& [slips, pattern] :
       {std::array{"0.1 2 0 0 0 0\n0 100", "10 cm, which is 100 times"},
        {"-10 2 0 0 0 0\n0 100", "-1 times"},
        {"0 2 0 0 0 0\n0 100", "the slip is 0 cm"},
        {"10 0 0 0 0 0", "add up to 0 cm"}}) {
    scratch.put("events", point(slips));
    expect_refusal(case_with_file(), std::string("events:3: .*") + pattern);
  }
  EXPECT_NEAR(read(case_with_file("time_function = { shape = 'gaussian', sigma = 1 }")).moment(),
              1e13, 1e6)
      << "which replaces the rates";
}

TEST_F(Events, AFaultsRockCannotBeInMetres) {
  scratch.put("events", point("10 2 0 0 0 0\n0 100", "2000 2.5"));
  expect_refusal(case_with_file(), "events:2: vs = 2000 is in cm/s.* the model has 2000 m/s");
}

TEST_F(Events, PointsThatNeverSlipMayHoldAnything) {
  const Scenario scenario =
      from(point("10 2 0 0 0 0\n0 100") + "POINTS 2\n10 45 0.5 0 90 1e8 1e10 0\nnan 0 0 0 0 0 0\n" +
           "10 45 0.5 0 90 1e8 inf 0.1 0 0\n0 0.00 2 0 0 0 0\n0 0\n");
  EXPECT_EQ(scenario.source_points(), 3);
  EXPECT_NEAR(scenario.moment(), 1e13, 1e6);
}

}  // namespace
}  // namespace starquake::test
