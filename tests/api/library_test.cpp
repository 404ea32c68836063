// Through the shared library, as a user's program calls it.

#include <starquake.hpp>

#include <cmath>

#include "tests/helpers/commands.hpp"

namespace starquake::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

using Library = Commands;

/// The same as kCase, with its first receiver alone.
Recipe small_recipe() {
  return {.x = {0, 1000},
          .y = {-400, 400},
          .depth = 800,
          .spacing = 100,
          .duration = 1.5,
          .layers = {{0, 3000, 1600, 2200}, {300, 4000, 2300, 2600}},
          .sources = {{.position = {300, 0, 400},
                       .moment_tensor = {{0, 0, 0, 1e15, 0, 0}},
                       .parameter = 0.2}},
          .receivers = {{"A", {800, 100, 0}}}};
}

std::string checksum_in(const Result& result) { return Json::parse(result.json)["checksum"]; }

TEST_F(Library, EveryWayToACaseGivesTheProgramsAnswer) {
  const Json expected = json_of({"run", "case.toml", "-o", "out"});
  const Case loaded = Case::load(at("case.toml"));
  EXPECT_EQ(Json(loaded.grid()), expected["grid"]);
  EXPECT_EQ(loaded.steps(), expected["steps"]);
  EXPECT_EQ(loaded.time_step(), expected["time_step"]);
  EXPECT_EQ(loaded.max_frequency(), expected["max_frequency"]);
  EXPECT_EQ(version(), expected["version"].get<std::string>());

  const Result first = run(loaded, {.output = at("own")});
  EXPECT_EQ(std::stoull(expected["checksum"].get<std::string>(), nullptr, 16), first.checksum);
  EXPECT_EQ(read_file(at("own/seismograms/A.csv")), read_file(at("out/seismograms/A.csv")));
  EXPECT_TRUE(exists(at("own/report.html")));
  ASSERT_EQ(first.seismograms.size(), 4);
  EXPECT_EQ(first.seismograms[0].channels[2].name, "vz");
  EXPECT_EQ(first.peaks.nodes, (std::array{11, 9}));
  EXPECT_EQ(first.peaks.velocity.size(), 99);

  const Result second =
      run(Case::parse(kCase), {.cpus = 2, .gpus = 0, .scheduler = "lws", .block_size = {{9, 20}}});
  EXPECT_EQ(Json::parse(second.json)["scheduler"], "lws");
  EXPECT_EQ(second.checksum, first.checksum);
  const Result third = run(Case::make(small_recipe()));
  EXPECT_EQ(third.checksum, first.checksum);
  EXPECT_EQ(third.seismograms[0].channels[0].samples, first.seismograms[0].channels[0].samples);
}

TEST_F(Library, RecipesKeepNamesAndTakeFurtherTables) {
  Recipe recipe = small_recipe();
  recipe.acoustic = true;
  recipe.layers = {{.vp = 1500, .density = 1000}};
  recipe.sources = {{.position = {300, 0, 400},
                     .pressure = 1,
                     .shape = Recipe::Source::Shape::ricker,
                     .parameter = 1}};
  recipe.receivers[0].name = "é \"quoted\" }";
  recipe.more = "[output]\ninterval = 0.05";
  const Result::Seismogram recorded = run(Case::make(recipe)).seismograms.at(0);
  EXPECT_EQ(recorded.name, recipe.receivers[0].name);
  EXPECT_EQ(recorded.interval, 0.05);
  EXPECT_EQ(recorded.channels.at(0).name, "p");
  EXPECT_EQ(recorded.channels[0].samples.size(), 31);
}

TEST_F(Library, BadInputNamesItsPlace) {
  const auto refusal = [](const auto& change) {
    Recipe recipe = small_recipe();
    change(recipe);
    return error_of<BadInput>([&] { Case::make(recipe); });
  };
  EXPECT_THAT(refusal([](Recipe& r) { r.layers[1].vs = -1; }), StartsWith("recipe.layers[1]: "));
  EXPECT_THAT(refusal([](Recipe& r) { r.receivers[0].position[0] = 5e3; }),
              StartsWith("recipe.receivers[0]: "));
  EXPECT_THAT(refusal([](Recipe& r) { r.spacing = std::nan(""); }),
              StartsWith("recipe: domain.spacing"));
  EXPECT_THAT(refusal([](Recipe& r) { r.more = "[output]\nintervl = 1"; }),
              StartsWith("recipe.more:2: "));
  EXPECT_THAT(error_of<BadInput>([] { Case::parse(case_with("vs = 1600", "vs = -1"), "a.toml"); }),
              StartsWith("a.toml:11: layer.vs"));
  EXPECT_THAT(error_of<BadInput>([&] { Case::load(at("absent.toml")); }), HasSubstr("cannot read"));

  const Case good = Case::parse(kCase);
  for (const Options& options :
       {Options{.cpus = -1}, Options{.gpus = 99}, Options{.scheduler = "dmdaa"},
        Options{.block_size = {{0, 4}}}, Options{.wavefront = -1}, Options{.cpu_tile = 0},
        Options{.host_memory = 0}, Options{.trace = true}, Options{.assume_watts = 0},
        Options{.scratch = at("absent")}, Options{.output = ""}, Options{.resume = true}}) {
    EXPECT_NE(error_of<BadInput>([&] { run(good, options); }), "");
  }
}

TEST_F(Library, TheCallbackFollowsStopsAndThrows) {
  const Case scenario = Case::parse(case_with("duration = 1.5", "duration = 12"));
  std::vector<double> seen;
  const Result whole = run(scenario, {.progress = [&](const Status& status) {
                             seen.push_back(status.steps_done / status.steps);
                             return true;
                           }});
  EXPECT_TRUE(std::ranges::is_sorted(seen));
  EXPECT_EQ(seen.back(), 1);

  Options options{.progress = [](const Status& status) { return status.steps_done < 10; }};
  EXPECT_THROW(run(scenario, options), Stopped);
  options.output = at("out");
  EXPECT_THROW(run(scenario, options), Stopped);
  const Result resumed = run(scenario, {.output = at("out"), .resume = true});
  EXPECT_GE(Json::parse(resumed.json)["resumed_from_step"], 10);
  EXPECT_EQ(checksum_in(resumed), checksum_in(whole));

  options = {.progress = [](const Status& status) -> bool {
    if (status.steps_done > 0) throw std::range_error("mine");
    return true;
  }};
  EXPECT_THROW(run(scenario, options), std::range_error);
  options.progress = [&](const Status&) { return run(scenario).seconds > 0; };
  EXPECT_THAT(error_of<Error>([&] { run(scenario, options); }), HasSubstr("another run"));
  EXPECT_EQ(run(scenario).checksum, whole.checksum);
}

}  // namespace
}  // namespace starquake::test
