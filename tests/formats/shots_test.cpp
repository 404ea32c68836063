#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "formats/case/case_file.hpp"
#include "tests/helpers/case_text.hpp"
#include "tests/helpers/field_files.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kBlow =
    "force = [0, 0, 1e9]\ntime_function = { shape = 'ricker', frequency = 1 }\n";

class Shots : public testing::Test {
 protected:
  /// They begin on line 28.
  Survey read(const std::string& shots, Use use = Use::survey) {
    return parse_survey(std::string(kCase) + shots, folder / "case.toml", use, warnings);
  }

  static std::vector<std::string> names_of(const Survey& survey) {
    std::vector<std::string> names;
    for (const Shot& shot : survey.shots) names.push_back(shot.name);
    return names;
  }

  Scratch folder;
  Warnings warnings;
  const std::string shot = std::string("[[shot]]\n") + kBlow;
};

TEST_F(Shots, ComeFromPositionsLinesGridsAndTables) {
  folder.put("named.csv",
             "Shot;x (km);y (km);depth\nP1;0,25;0,1;20\nP2;0,5;0;30\nTotal;0,75;0,1;50\n");
  folder.put("bare.txt", "x y\n10 20\n");
  const Survey survey =
      read(shot + "name = 'one'\nposition = [1, 2, 3]\n" + shot + "position = [4, 5, 6]\n" + shot +
           "name = 'L'\nline = { from = [0, 0, 0], to = [100, 0, 0], count = 2 }\n" + shot +
           "grid = { from = [0, 0, 0], to = [100, 50, 0], count = [1, 2] }\n" + shot +
           "file = 'named.csv'\n" + shot + "name = 'B'\nfile = 'bare.txt'\n");

  EXPECT_THAT(names_of(survey), ElementsAre("one", "shot0002", "L0001", "L0002", "shot0005",
                                            "shot0006", "P1", "P2", "B"));
  EXPECT_EQ(survey.shots[5].sources.at(0).position, (Vec3{0, 50, 0}));
  EXPECT_EQ(survey.shots[6].sources.at(0).position, (Vec3{250, 100, 20}));
  EXPECT_EQ(survey.scenario_of(7).sources.at(0).force[2], 1e9);
  EXPECT_THAT(survey.common.output.formats, ElementsAre(Format::segy));
  EXPECT_FALSE(survey.common.output.peak_motion);
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("leaves [[source]] out")));
}

TEST_F(Shots, EachEventOfACatalogueHasItsOwnOriginTime) {
  folder.put("CMT", kCmt);
  folder.put("a.nd", kNd);
  const Survey survey = parse_survey(case_around("file = 'a.nd'", "", "[[shot]]\nfile = 'CMT'"),
                                     folder / "case.toml", Use::shot, warnings);

  ASSERT_EQ(survey.shots.size(), 2);
  EXPECT_NE(survey.shots[0].epoch, survey.shots[1].epoch);
  for (const std::size_t n : {0, 1}) {
    const Scenario alone = parse_case(
        case_around("file = 'a.nd'", "file = 'CMT'\nevent = '" + survey.shots[n].name + "'"),
        folder / "case.toml", warnings);
    EXPECT_EQ(survey.scenario_of(n).fingerprints().at("sources"),
              alone.fingerprints().at("sources"));
    EXPECT_EQ(survey.scenario_of(n).epoch, alone.epoch);
    EXPECT_GE(survey.common.lead_steps, alone.lead_steps);
  }
}

TEST_F(Shots, AnApertureCropsAndASpreadFollows) {
  const Survey survey =
      read("[[receiver]]\nname = 'R'\nrelative = true\nposition = [-5000, 30, 10]\n" + shot +
           "position = [750, -300, 500]\n[survey]\naperture = 200\n"
           "[output]\nsnapshots = { every = 1, planes = ['z=0', 'x=100', 'x=700'] }");
  const Scenario scenario = survey.scenario_of(0);

  EXPECT_EQ(scenario.domain.corner, (Vec3{500, -400, 0}));
  EXPECT_THAT(scenario.domain.nodes, ElementsAre(6, 4, 9));
  EXPECT_EQ(scenario.receivers.front().position, (Vec3{800, 100, 0}));
  EXPECT_EQ(scenario.receivers.back().position, (Vec3{-4250, -270, 10}));
  ASSERT_EQ(scenario.output.snapshots.views.size(), 2);
  EXPECT_THAT(scenario.output.snapshots.views[1].first, ElementsAre(2, 0, 0));
  EXPECT_THAT(scenario.output.snapshots.views[1].count, ElementsAre(1, 4, 9));
}

TEST_F(Shots, BadOnesAreRefusedWithTheirLine) {
  folder.put("far.csv", "x,y\n0,0\n5000,0\n");
  folder.put("twice.csv", "name,x,y\nA,0,0\nA,1,1\n");
  folder.put("empty.csv", "name,x,y\n");
  const std::string here = shot + "position = [0, 0, 0]\n";
  const std::string twice = here + "name = 'shot0002'\n" + here;
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "a survey needs at least one [[shot]]"},
           {shot, "case.toml:28: shot needs exactly one of: position"},
           {shot + "position = [0, 900, 0]",
            "case.toml:31: shot.position = [0, 900, 0] is outside"},
           {here + "name = '../up'", "case.toml:32: shot.name = \"../up\" cannot name a file"},
           {twice, "is a duplicate: the shot on line 32"},
           {here + "nmae = 'a'", "Did you mean 'name'?"},
           {shot + "file = 'far.csv'", "far.csv:3: the shot at [5000, 0, 0] is outside"},
           {shot + "file = 'twice.csv'", "twice.csv:3: shot.name 'A' is a duplicate"},
           {shot + "file = 'empty.csv'", "empty.csv"},
           {here + "[survey]\naperture = 20",
            "case.toml:33: survey.aperture = 20 m is less than the spacing"},
           {here + "[survey]\naperture = 200\n[boundaries]\nsides = 'rigid'",
            "needs absorbing sides"},
           {here + "[output]\ninterval = 1e-7", "as SEG-Y unless output.formats says otherwise"},
           {here + "[[receiver]]\nname = 'R'\nrelative = true\nposition = [0, 0, 900]",
            "z (depth)"}}) {
    EXPECT_THAT(error_of([&, &shots = text] { read(shots); }), HasSubstr(message));
  }
}

}  // namespace
}  // namespace starquake::test
