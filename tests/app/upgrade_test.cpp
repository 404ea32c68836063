// What earlier releases stored.

#include "tests/helpers/commands.hpp"

namespace starquake::test {
namespace {

using testing::HasSubstr;

class Stored : public Commands {
 protected:
  void take(const std::string& name) {
    using enum std::filesystem::copy_options;
    remove_all(at("out"));
    copy(project_path("tests/stored") / name, at("."), recursive | overwrite_existing);
  }
  void change_case(const std::string& passage, const std::string& replacement) {
    std::string text = read_file(at("case.toml"));
    put("case.toml", text.replace(text.find(passage), passage.size(), replacement));
  }
  Json run_json() { return Json::parse(read_file(at("out/run.json"))); }
  double misfit_to(const std::string& folder, const std::string& of = "out") {
    return json_of({"misfit", of, folder})["worst"];
  }

  const Words resume{"run", "case.toml", "-o", "out", "--resume"};
  const Words resume_survey{"survey", "case.toml", "-o", "out", "--resume"};
};

TEST_F(Stored, CheckpointsOfTheOlderSchemeGoOnWithTheirStep) {
  struct Older {
    const char* name;
    int step;
    double time_step;
  };
  for (const auto& [name, step, time_step] : {Older{"checkpoint_1_layers", 70, 0.009},
                                              {"checkpoint_1_cube", 250, 0.010244225937360076},
                                              {"checkpoint_1_fluid", 71, 0.01508789022731591}}) {
    take(name);
    const Outcome outcome = call(resume);
    ASSERT_EQ(outcome.status, 0) << name << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("began with the older scheme"));
    EXPECT_EQ(run_json()["resumed_from_step"], step);
    EXPECT_EQ(run_json()["older_scheme"], true);
    EXPECT_NEAR(run_json()["time_step"].get<double>() / time_step, 1, 1e-8) << name;
  }
}

TEST_F(Stored, ARunThatIsCarriedOverEndsNearerTheTruthThanItWouldHave) {
  take("checkpoint_1_default_layers");
  ASSERT_EQ(call({"run", "case.toml", "-o", "truth"}).status, 0);
  EXPECT_EQ(json_of(resume)["absorbing_cells"], 12);
  EXPECT_LT(misfit_to("truth"), misfit_to("truth", "as_released"));
}

TEST_F(Stored, ItsOwnCheckpointsRememberThat) {
  take("checkpoint_1_cube");
  change_case("duration = 1,", "duration = 3,");
  const Json unbroken = json_of(resume);
  const std::string traces = read_file(at("out/seismograms/A.csv"));

  take("checkpoint_1_cube");
  change_case("every_steps = 250", "every_steps = 10");
  ASSERT_EQ(call(resume).status, 0);
  change_case("duration = 1,", "duration = 3,");
  const Json again = json_of(resume);
  EXPECT_GT(again["resumed_from_step"], 250);
  EXPECT_EQ(again["older_scheme"], true);
  EXPECT_EQ(again["checksum"], unbroken["checksum"]);
  EXPECT_TRUE(read_file(at("out/seismograms/A.csv")) == traces);
}

TEST_F(Stored, AChangedCaseIsStillRefused) {
  take("checkpoint_1_cube");
  change_case("duration = 1,", "duration = 1, step = 0.005,");
  expect_failure(2, resume, "has changed since this checkpoint, in its time steps");
}

TEST_F(Stored, FinishedResultsAreNotTakenForAnotherCases) {
  take("checkpoint_1_default_layers");
  remove_all(at("out"));
  rename(at("as_released"), at("out"));
  EXPECT_EQ(json_of(resume)["absorbing_cells"], 16);
}

TEST_F(Stored, ACheckpointOfThisSchemeEndsAsItsReleaseWouldHave) {
  // The filter of format 2 took its speeds 0.3% otherwise, which shows between layers of two cells.
  for (const auto& [name, allowed] : {std::pair{"checkpoint_2_sharp", 1e-3},
                                      {"checkpoint_2_forces", 1e-5},
                                      {"checkpoint_3", 1e-5},
                                      {"checkpoint_3_uniform", 1e-5},
                                      {"checkpoint_4", 1e-5},
                                      {"checkpoint_5", 1e-5},
                                      {"checkpoint_5_coast", 1e-5}}) {
    take(name);
    EXPECT_GT(json_of(resume)["resumed_from_step"], 0) << name;
    EXPECT_EQ(run_json()["older_scheme"], false) << name;
    EXPECT_LT(misfit_to("unbroken"), allowed) << name;
  }
}

TEST_F(Stored, ASurveyKeepsTheShotsOfTheOlderSchemeAndMarksThem) {
  for (const std::string name : {"survey_1", "survey_1_attenuation", "survey_2"}) {
    take(name);
    const std::string before = read_file(at("out/survey.sgy.partial"));
    for (const int done : {1, 0}) {
      const Outcome outcome = call(resume_survey);
      ASSERT_EQ(outcome.status, 0) << name << outcome.err;
      const bool is_older = name != "survey_2";
      EXPECT_EQ(outcome.err.find("2 of the finished shots are from the older scheme") !=
                    std::string::npos,
                is_older);
      const Json json = run_json();
      EXPECT_EQ(json["shots_done"], done) << name;
      EXPECT_EQ(json["absorbing_cells"], 16);
      for (const int shot : {0, 1, 2})
        EXPECT_EQ(json["shots"][shot]["older_scheme"], is_older && shot < 2);
      EXPECT_TRUE(read_file(at("out/survey.sgy")).starts_with(before)) << name;
    }
  }
}

TEST_F(Stored, WorkThatBeganOnAUniformGridGoesOnThere) {
  for (const std::string name :
       {"checkpoint_1_uniform", "checkpoint_3_uniform", "survey_1_uniform", "survey_2_uniform"}) {
    take(name);
    EXPECT_EQ(json_of({"check", "case.toml"})["zones"].size(), 2) << name;
    const bool is_survey = name.starts_with("survey");
    const Json json = json_of(is_survey ? resume_survey : resume);
    EXPECT_GT(json[is_survey ? "shots_resumed" : "resumed_from_step"], 0) << name;
    EXPECT_EQ(json["zones"].size(), 1) << name;
    EXPECT_EQ(json_of(is_survey ? resume_survey : resume)["checksum"], json["checksum"]) << name;
  }
}

TEST_F(Stored, AGradientGoesOnFromItsSums) {
  take("gradient_1");
  const Json json =
      json_of({"gradient", "case.toml", "--observed", "observed.sgy", "-o", "out", "--resume"});
  EXPECT_EQ(json["shots_resumed"], 3);
  EXPECT_EQ(json["shots_done"], 4);
  EXPECT_NEAR(json["misfit"], 43.371458, 1e-3);
}

TEST_F(Stored, WorkThatBeganInZonesKeepsThem) {
  take("survey_3");

  put("case.toml", read_file(at("case.toml")) +
                       "[[shot]]\nposition = [200, 200, 5000]\nforce = [0, 0, 1e9]\n"
                       "time_function = { shape = 'gaussian', sigma = 0.5 }\n");
  const Json json = json_of(resume_survey);
  EXPECT_EQ(json["shots_resumed"], 1);
  EXPECT_EQ(json["zones"][1]["spacing"], 300);

  take("checkpoint_4");
  change_case("spacing = 100", "spacing = 100, coarsen = false");
  expect_failure(2, resume, "has changed since this checkpoint, in its .*domain.coarsen");
}

TEST_F(Stored, WorkThatBeganUnfilteredGoesOnSo) {
  take("checkpoint_1_unfiltered");
  EXPECT_THAT(call(resume).err, HasSubstr("goes on without the filter"));
  EXPECT_EQ(run_json()["resumed_from_step"], 50);
  EXPECT_EQ(run_json()["lowpass"], nullptr);

  take("survey_2_unfiltered");
  for (const int resumed : {1, 2}) {
    put("case.toml", read_file(at("case.toml")) +
                         "[[shot]]\nposition = [200, 200, 50]\nforce = [0, 0, 1e9]\n"
                         "time_function = { shape = 'triangle', duration = 0.3 }\n");
    EXPECT_THAT(call(resume_survey).err, HasSubstr("goes on without the filter"));
    EXPECT_EQ(run_json()["shots_resumed"], resumed);
    EXPECT_EQ(run_json()["lowpass"], nullptr);
  }
  EXPECT_EQ(json_of({"check", "case.toml"})["lowpass"], 2);
}

TEST_F(Stored, ASurveyTakesFurtherShotsThatNeedOtherLayersAndAnotherFitOfQ) {
  take("survey_2");
  const Json before = json_of(resume_survey);
  put("case.toml", read_file(at("case.toml")) +
                       "[[shot]]\nposition = [600, 400, 50]\nforce = [0, 0, 1e9]\n"
                       "time_function = { shape = 'gaussian', sigma = 9 }");
  const Json after = json_of(resume_survey);
  EXPECT_EQ(after["shots_resumed"], 3);
  EXPECT_EQ(after["time_step"], before["time_step"]);
  EXPECT_NE(json_of({"check", "case.toml"})["time_step"], before["time_step"]);
  EXPECT_GT(after["absorbing_cells"], before["absorbing_cells"]);
  EXPECT_EQ(json_of(resume_survey)["shots_resumed"], 4);
}

}  // namespace
}  // namespace starquake::test
