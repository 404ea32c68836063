#include "scenario/fingerprints.hpp"

#include "tests/helpers/case_files.hpp"
#include "tests/helpers/case_text.hpp"

namespace starquake::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Survey survey_with(std::string_view passage, std::string_view replacement) {
  Warnings ignored;
  std::string text = case_with(passage, replacement);
  text.insert(text.find("depth ="), "coarsen = false\n");
  return parse_survey(text, "case.toml", Use::sources, ignored);
}

struct Change {
  const char* passage;
  const char* replacement;
  const char* part;
};

TEST(Fingerprints, NameWhatHasChanged) {
  const Fingerprints before = survey_with("", "").scenario_of(0).fingerprints();
  for (const auto& [passage, replacement, part] :
       {Change{"[time]", "origin = { easting = 5e5, northing = 4e6 }\n[time]", "domain.origin"},
        {"[time]", "origin = { easting = 0, northing = 0, azimuth = 90 }\n[time]", "domain.origin"},
        {"[time]", "origin = { latitude = 0, longitude = 0 }\n[time]", "domain.origin"},
        {"duration", "origin = 1970-01-01T00:00:00Z\nduration", "time.origin"},
        {"duration", "step = 0.01\nduration", "time steps"},
        {"[0, 1000]", "[0, 1100]", "domain"},
        {"[time]", "[boundaries]\ntop = 'absorbing'\n[time]", "boundaries"},
        {"2200", "2201", "medium"},
        {"xy", "xz", "sources"},
        {"[800, 100, 0]", "[800, 100, 1]", "receivers"},
        {"[time]", "[output]\npeak_motion = false\n[time]", "peak_motion"},
        {"[time]", "[output]\nsnapshots = { every = 1 }\n[time]", "snapshots"}}) {
    EXPECT_THAT(
        changed_parts(survey_with(passage, replacement).scenario_of(0).fingerprints(), before),
        ElementsAre(part));
  }
}

TEST(Fingerprints, TellZonesFromNone) {
  const Scenario uniform = survey_with("", "").scenario_of(0);
  Scenario crowded = uniform;
  crowded.zoning = {{{1, 15, 800}}, 0.4};
  EXPECT_THAT(changed_parts(crowded.fingerprints(), uniform.fingerprints()),
              ElementsAre("domain.coarsen"));
  EXPECT_THAT(changed_parts(uniform.fingerprints(), crowded.fingerprints()),
              ElementsAre("domain.coarsen"));
}

TEST(Fingerprints, LeaveARunWhatASurveyMustKeep) {
  const Survey before = survey_with("", "");
  for (const auto& [passage, replacement, part] :
       {Change{"duration = 1.5", "duration = 3", "duration"},
        {"[time]", "[output]\nquantity = 'displacement'\n[time]", "output"},
        {"[time]", "[output]\nformats = ['sac']\n[time]", "output"},
        {"[time]", "[output]\nchannel = 'BX'\n[time]", "output"}}) {
    const Survey after = survey_with(passage, replacement);
    EXPECT_THAT(
        changed_parts(after.scenario_of(0).fingerprints(), before.scenario_of(0).fingerprints()),
        IsEmpty());
    EXPECT_THAT(changed_parts(fingerprints_of(after), fingerprints_of(before)), ElementsAre(part));
  }
}

}  // namespace
}  // namespace starquake::test
