#include "formats/case/case_file.hpp"

#include <fmt/format.h>

#include "scenario/beginning.hpp"
#include "tests/helpers/case_text.hpp"
#include "tests/helpers/places.hpp"
#include "tests/helpers/scenarios.hpp"

namespace starquake::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* kMoment = "moment_tensor = { xy = 1e15 }";
constexpr const char* kShape = R"(shape = "gaussian", sigma = 0.2)";

Scenario parse(std::string_view text) {
  Warnings ignored;
  return parse_case(text, "case.toml", ignored);
}

Warnings warnings_of(std::string_view text) {
  Warnings warnings;
  parse_case(text, "case.toml", warnings);
  return warnings;
}

TEST(CaseFile, FillsInTheDefaults) {
  const Scenario scenario = parse(case_with("top = 300", "top = 750"));
  EXPECT_THAT(scenario.domain.nodes, ElementsAre(11, 9, 9));
  EXPECT_THAT(scenario.domain.corner, ElementsAre(0, -400, 0));
  EXPECT_TRUE(scenario.boundaries.free_surface);
  EXPECT_FALSE(scenario.boundaries.closed_sides);
  EXPECT_EQ(scenario.boundaries.absorbing_cells, 16);
  EXPECT_DOUBLE_EQ(scenario.time_step, 0.45 * 100 / 4000);
  EXPECT_DOUBLE_EQ(scenario.output_interval, 0.01125);
  EXPECT_DOUBLE_EQ(scenario.max_frequency(), 2);
  EXPECT_DOUBLE_EQ(scenario.moment(), 1e15);
  EXPECT_THAT(warnings_of(kCase), testing::IsEmpty());
}

TEST(CaseFile, GrowsARangeToTheNextNodeButNotByRounding) {
  EXPECT_EQ(parse(case_with("[0, 1000]", "[0, 1000.5]")).domain.nodes[0], 12);
  EXPECT_EQ(parse(case_with("[0, 1000]", "[-0.1, 1099.9]")).domain.nodes[0], 12);
}

TEST(CaseFile, SamplesUpToAndIncludingTheDuration) {
  EXPECT_EQ(parse(std::string(kCase) + "[output]\ninterval = 0.1").output_samples, 16);
}

TEST(CaseFile, NumbersTheReceiversOfALine) {
  const std::vector<Receiver> receivers = parse(kCase).receivers;
  ASSERT_EQ(receivers.size(), 4);
  EXPECT_EQ(receivers[2].name, "L0002");
  EXPECT_THAT(receivers[2].position, ElementsAre(500, 50, 100));
  EXPECT_THAT(receivers[3].position, ElementsAre(1000, 50, 200));
}

TEST(CaseFile, NumbersTheReceiversOfAGrid) {
  const std::vector<Receiver> receivers =
      parse(case_with("line = { from = [0, 50, 0], to = [1000, 50, 200], count = 3 }",
                      "grid = { from = [0, 0, 0], to = [1000, 400, 0], count = [2, 3] }"))
          .receivers;
  ASSERT_EQ(receivers.size(), 7);
  EXPECT_THAT(receivers[2].position, ElementsAre(0, 200, 0));
  EXPECT_EQ(receivers[6].name, "L0006");
  EXPECT_THAT(receivers[6].position, ElementsAre(1000, 400, 0));
}

TEST(CaseFile, SuppliesQAndShortensTheStepForIt) {
  const auto with = [](const char* keys) {
    return parse(case_with("density = 2600", "density = 2600\nqs = 90") + "[attenuation]\n" + keys);
  };
  const Scenario scenario = on_uniform_grid(with("qs_per_vs = 0.02"));
  EXPECT_EQ(scenario.medium->at({0, 0, 0}), (Material{3000, 1600, 2200, 64, 32}));
  EXPECT_EQ(scenario.medium->at({0, 0, 500}), (Material{4000, 2300, 2600, 180, 90}));
  EXPECT_DOUBLE_EQ(
      scenario.time_step,
      0.45 * 100 / scenario.attenuation->unrelaxed(scenario.medium->at({0, 0, 500})).vp);
  EXPECT_LT(scenario.time_step, 0.45 * 100 / 4000);
  EXPECT_EQ(with("qs = 20\nqp = 30").medium->at({}).qp, 30);
  EXPECT_FALSE(with("enabled = false").attenuation);
}

TEST(CaseFile, ReadsEveryKindOfSource) {
  const auto source = [](const char* text) { return parse(case_with(kMoment, text)).sources[0]; };
  EXPECT_THAT(source("force = [1, 2.5, -3]").force, ElementsAre(1, 2.5, -3));
  EXPECT_DOUBLE_EQ(source("strike = 0\ndip = 90\nrake = 0\nmoment = 7").moment.xy, 7);
  EXPECT_NEAR(source("strike = 0\ndip = 90\nrake = 0\nmagnitude = 6").moment.xy, 1.2589e18, 1e14);
}

TEST(CaseFile, TakesAMomentTensorOnTheCataloguesAxes) {
  const MomentTensor m =
      parse(case_with("xy = 1e15", "rr = 1, tt = 2, pp = 3, rt = 4, rp = 5, tp = 6"))
          .sources[0]
          .moment;
  EXPECT_THAT((std::array{m.xx, m.yy, m.zz, m.xy, m.xz, m.yz}), ElementsAre(2, 3, 1, -6, 4, -5));
}

TEST(CaseFile, TakesChoicesInAnyCase) {
  const Scenario scenario = parse(
      "physics = 'Elastic'\n" + case_with("gaussian", "GAUSSIAN") +
      "[boundaries]\ntop = 'Absorbing'\n[output]\nformats = ['SAC']\nquantity = 'Displacement'\n"
      "channel = 'bx'\nsnapshots = { every = 1, planes = ['X=100'] }");
  EXPECT_FALSE(scenario.boundaries.free_surface);
  EXPECT_THAT(scenario.output.formats, ElementsAre(Format::sac));
  EXPECT_EQ(scenario.output.quantity, Quantity::displacement);
  EXPECT_EQ(scenario.output.channel, "BX");
  EXPECT_EQ(scenario.output.snapshots.views.at(0).across, 0);
}

TEST(CaseFile, KeepsThinSoilThatIsMeantInMetres) {
  std::string text = case_with("top = 300", "top = 0.5");
  EXPECT_EQ(parse(text.replace(text.find("1600"), 4, "200")).medium->layers()[1].top, 0.5);
}

TEST(CaseFile, FiltersByDefaultWhatIsTooSharpForTheGrid) {
  for (const char* sharp :
       {"shape = 'triangle', duration = 1", "shape = 'brune', corner_frequency = 1"}) {
    std::string text = case_with(kShape, sharp);
    EXPECT_EQ(parse(text).lowpass, 2) << sharp;
    EXPECT_THAT(warnings_of(text), ElementsAre(HasSubstr("low-pass filtered there")));
    text.insert(text.find("duration"), "lowpass = false\n");
    EXPECT_EQ(parse(text).lowpass, std::nullopt);
    EXPECT_THAT(warnings_of(text), ElementsAre(HasSubstr("will be wrong")));
  }
  for (const char* other : {"shape = 'triangle', duration = 2", "shape = 'gaussian', sigma = 0.1"})
    EXPECT_EQ(parse(case_with(kShape, other)).lowpass, std::nullopt) << other;
}

TEST(CaseFile, ReadsEveryTimeFunction) {
  const auto g = [](const char* text) {
    return parse(case_with(kShape, text)).sources[0].time_function;
  };
  EXPECT_EQ(g(kShape), TimeFunction::gaussian(0.2, 1));
  EXPECT_EQ(g("shape = 'ricker', frequency = 2"), TimeFunction::ricker(2, 0.75));
  EXPECT_EQ(g("shape = 'triangle', duration = 2"), TimeFunction::triangle(2, 0));
  EXPECT_EQ(g("shape = 'brune', corner_frequency = 2, delay = 1"), TimeFunction::brune(2, 1));
  EXPECT_DOUBLE_EQ(g("shape = 'triangle', duration = 5, unit = 'peak'")(2.5), 1);
}

TEST(CaseFile, ReadsTheSameWithAByteOrderMarkAndCrlf) {
  const auto windows = [](std::string_view text) {
    std::string bytes = "\xEF\xBB\xBF";
    for (const char letter : text) bytes += letter == '\n' ? "\r\n" : std::string(1, letter);
    return bytes;
  };
  Scratch scratch;
  Warnings warnings;
  EXPECT_EQ(read_case(scratch.put("a.toml", windows(kCase)), warnings).steps, parse(kCase).steps);
  const auto bad = scratch.put("b.toml", windows(case_with("vs = 2300", "vs = 0")));
  EXPECT_THAT(error_of([&] { read_case(bad, warnings); }), HasSubstr("b.toml:16: "));
}

TEST(CaseFile, RefusesBadInputWithItsLineAndCause) {
  struct Fault {
    const char* passage;
    const char* replacement;
    int line;
    const char* cause;
  };
  const std::initializer_list<Fault> faults{
      {"spacing = 100", "spacing 100", 5, "not valid TOML"},
      {"spacing = 100\n", "", 1, "domain.spacing is missing"},
      {"spacing = 100", "spaceing = 100", 5, "Did you mean 'spacing'?"},
      {"spacing = 100", "spacing = '100'", 5, "must be a number"},
      {"spacing = 100", "spacing = 1e-9", 5, "of memory"},
      {"[domain]", "format = 2\n[domain]", 1, "reads format 1"},
      {"[domain]", "physics = 'elastik'\n[domain]", 1, "Did you mean 'elastic'?"},
      {"[time]", "[boundaries]\nsides = 'open'\n[time]", 7, "is unknown"},
      {"[time]", "[boundaries]\nabsorbing_cells = 2.5\n[time]", 7, "whole number"},
      {"[0, 1000]", "[1000, 0]", 2, "from low to high"},
      {"duration = 1.5", "duration = inf", 7, "not a finite number"},
      {"duration = 1.5", "duration = 1e12", 7, "the limit"},
      {"duration = 1.5", "duration = 1.5\nstep = 0.0123", 8,
       "is unstable: the limit for vp = 4000"},
      {"vp = 3000", "vp = nan", 10, "not a finite number"},
      {"vp = 3000", "vp = -3000", 10, "must be positive"},
      {"vs = 2300", "vs = 0", 16, "is water, which may only lie on top"},
      {"vs = 1600", "vs = 2600", 11, "too high for vp"},
      {"density = 2200", "density = 2200\nqs = 50", 14, "layer.qs is missing"},
      {"density = 2200", "density = 2200\nqs = 2", 13, "at least 5"},
      {"[domain]", "physics = 'acustic'\n[domain]", 1, "acoustic"},
      {"[time]", "[model]\nvs = 1\n[time]", 10, "does not go with [model]"},
      {"[time]", "[checkpoint]\nevery_steps = 0\n[time]", 7, "whole number"},
      {"[time]", "[output]\nformats = ['msed']\n[time]", 7, "Did you mean 'mseed'?"},
      {"[time]", "[output]\nchannel = 'HXZ'\n[time]", 7, "two capitals"},
      {"[time]", "[output]\ninterval = 0.04\nformats = ['segy']\n[time]", 8, "whole microseconds"},
      {"[time]", "[output]\nsnapshots = { every = 0.001 }\n[time]", 7,
       "shorter than the time step"},
      {"[time]", "[output]\nsnapshots = { every = 1, planes = ['y=500'] }\n[time]", 7,
       "outside the domain"},
      {"[time]", "[output]\nsnapshots = { every = 1, planes = ['top'] }\n[time]", 7, "no plane"},
      {"duration = 1.5", "duration = 1.5\nlowpass = 100", 8, "time step can hold"},
      {"duration = 1.5", "duration = 1.5\norigin = '2009-04-06'", 8, "without quotes"},
      {"position = [300, 0, 400]", "latitude = 1\nlongitude = 2\ndepth = 3", 19, "domain.origin"},
      {"position = [300, 0, 400]", "file = 'absent'", 20, "does not go with file"},
      {"top = 0", "top = 10", 9, "must be 0"},
      {"top = 300", "top = 0", 14, "from the top down"},
      {"[300, 0, 400]", "[300, 0, -1]", 19, "outside the domain"},
      {"[300, 0, 400]", "[300]", 19, "list of 3 numbers"},
      {kMoment, "", 18, "exactly one of"},
      {kMoment, "force = [1, 0, 0]\nstrike = 1", 18, "exactly one of"},
      {kMoment, "strike = 0\ndip = 91\nrake = 0\nmoment = 1", 21, "0 to 90"},
      {"xy = 1e15", "yx = 1e15", 20, "unknown key"},
      {"sigma = 0.2", "frequency = 2", 21, "does not go with shape"},
      {"xy = 1e15", "xy = 1e15, rr = 1", 20, "does not go with rr"},
      {"density = 2200", "density = 2.2", 12, "looks like g/cm^3"},
      {"vp = 3000\nvs = 1600", "vp = 3\nvs = 1.6", 11, "looks like km/s"},
      {"depth = 800", "depth = 8", 4, "not km"},
      {"top = 300", "top = 0.3", 14, "look like km"},
      {"count = 3", "count = [3, 1]", 27, "must be a number"},
      {"sigma = 0.2", "sigma = 0", 21, "must be positive"},
      {"[800, 100, 0]", "[800, 401, 0]", 24, "of 'A' is outside the domain"},
      {"[1000, 50, 200]", "[1001, 50, 200]", 27, "outside the domain"},
      {"\"A\"", "'L0003'", 26, "the receiver on line 23 already has that name"},
      {"\"A\"", "'../A'", 23, "inside the output folder"},
      {"\"A\"", "'/A'", 23, "inside the output folder"},
      {"\"A\"", R"("A\u0000")", 23, "control characters"},
  };
  for (const Fault& fault : faults) {
    EXPECT_THAT(
        error_of([&] { parse(case_with(fault.passage, fault.replacement)); }),
        AllOf(StartsWith(fmt::format("case.toml:{}: ", fault.line)), HasSubstr(fault.cause)))
        << fault.replacement;
  }
}

TEST(CaseFile, WarnsOfWhatIsProbablyNotMeant) {
  EXPECT_THAT(warnings_of(case_with("sigma = 0.2", "sigma = 0.1")),
              ElementsAre(AllOf(StartsWith("case.toml:21: "), HasSubstr("above the 2 Hz"))));
  EXPECT_THAT(warnings_of(case_with("sigma = 0.2", "sigma = 0.2, delay = 0")),
              ElementsAre(HasSubstr("cut off")));
  EXPECT_THAT(warnings_of(case_with("top = 300", "top = 900")),
              ElementsAre(HasSubstr("below the domain")));
  EXPECT_THAT(warnings_of(std::string(kCase) + "[output]\ninterval = 0.5"),
              ElementsAre(HasSubstr("filters out")));
}

TEST(CaseFile, ADamagedFileIsReadOrRefusedByName) {
  constexpr std::string_view kLetters = "0123456789-.e[]{}=, \n\"x";
  Dice dice(7);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text(kCase);
    for (int n = dice.between(1, 3); n > 0; --n) {
      text[dice.between(0, kCase.size() - 1)] = kLetters[dice.between(0, kLetters.size() - 1)];
    }
    const std::string message = error_of([&] { parse(text); });
    if (message.empty()) continue;
    ++refused;
    ASSERT_THAT(message, StartsWith("case.toml:")) << text;
  }
  EXPECT_GT(refused, 1000);
}

TEST(Examples, AreValidAndRaiseNoWarning) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(project_path("examples"))) {
    if (entry.path().extension() != ".toml") continue;
    Warnings warnings;
    read_survey(entry.path(), Use::either, warnings);
    EXPECT_THAT(warnings, testing::IsEmpty());
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace starquake::test
