#include "tests/helpers/parsers.hpp"

#include <cstddef>

#include "formats/case/case_file.hpp"
#include "formats/topography/elevation_model.hpp"
#include "store/checkpoints/checkpoint_file.hpp"
#include "store/common/result_files.hpp"
#include "store/results/manifest_file.hpp"
#include "support/numerics/hash.hpp"
#include "tests/helpers/elevation_files.hpp"
#include "tests/helpers/field_files.hpp"

namespace starquake::test {
namespace {

std::string checkpoint_bytes() {
  const TemporaryFolder folder(std::filesystem::temp_directory_path(), "starquake-test-");
  CheckpointWriter writer(folder.path() / "seed",
                          {.step = 3, .floats = 4, .case_parts = {{"domain", 7}}});
  writer.write(0, std::vector<float>{1, 2, 3, 4});
  writer.commit();
  return read_file(folder.path() / "seed");
}

}  // namespace

std::uint64_t Parser::read(const std::filesystem::path& folder, std::string_view bytes) const {
  write_file(folder / file, bytes);
  Warnings ignored;
  if (file == kManifestFile)
    return hash_text(format_manifest(read_manifest(folder / file, ignored)));
  if (file.starts_with("ground.")) {
    const auto ground =
        read_elevations(topography_keys(folder / file), {}, {.high = {100, 100}}, ignored);
    return hash_rounded(ground->at({20, 70}), ground->spacing());
  }
  if (case_text.empty()) return CheckpointReader(folder / file).header().step;
  const Survey survey = parse_survey(case_text, folder / "case.toml", Use::either, ignored);
  std::uint64_t hash = 0;
  for (std::size_t shot = 0; shot < survey.shots.size(); ++shot) {
    for (const auto& part : survey.scenario_of(shot).fingerprints())
      hash = hash_of(hash, part.second);
  }
  return hash;
}

std::vector<Parser> every_parser() {
  const auto named = [](const char* file) { return std::string("file = '") + file + "'"; };
  const auto model = [&](const char* file, std::string_view seed) {
    return Parser{file, std::string(seed), case_around(named(file))};
  };
  const auto stations = [&](const char* file, std::string_view seed) {
    return Parser{file, std::string(seed), case_around("", "", "[[receiver]]\n" + named(file))};
  };
  const auto samples = [&](const char* file) {
    return case_around(
        "", "position = [0, 0, 0]\nforce = [1, 0, 0]\ntime_function = { shape = 'samples', " +
                named(file) + " }");
  };
  const std::string cube = "\nspacing = 1000\ncorner = [0, -500, 0]\nderive = 'brocher'";
  const std::string blow =
      "[[shot]]\nforce = [0, 0, 1]\ntime_function = { shape = 'ricker', frequency = 1 }\n";
  const std::vector<float> column{1500, 2500};
  return {
      model("model.nd", kNd),
      model("model.tvel", kTvel),
      model("layers.csv", kLayers),
      {"CMTSOLUTION", std::string(kCmt), case_around("", named("CMTSOLUTION") + "\nevent = 'all'")},
      {"events.ndk", std::string(kNdk), case_around("", named("events.ndk") + "\nevent = 'all'")},
      {"events.xml", std::string(kQuakeMl),
       case_around("", named("events.xml") + "\nevent = 'all'"), false},
      {"stations.xml", std::string(kStationXml), dated(stations("stations.xml", "").case_text),
       false},
      {"geometry.sgy",
       segy_bytes({{0, 0, {0}, {{9, 7}, {77, 100}, {85, 200}}},
                   {0, 0, {0}, {{9, 8}, {77, 300}, {85, 400}}}},
                  true),
       case_around("", "",
                   blow + named("geometry.sgy") + "\n[[receiver]]\n" + named("geometry.sgy")),
       false},
      {"fault.srf", std::string(kSrf), case_around("", named("fault.srf"))},
      stations("STATIONS", kStations),
      stations("stations.csv", kStationTable),
      {"shots.csv", "name,x,y,z\nA,100,-50.5,20\nB,300.25,0,30\n",
       case_around("", "", blow + named("shots.csv"))},
      {"rate.csv", std::string(kTimeTable), samples("rate.csv")},
      {"rate.sac", sac_bytes({0, 1, 3, 0}, false), samples("rate.sac"), false},
      {"vs.f32", bytes_of({1500, 2500, 1600, 2600, 1700, 2700, 1800, 2800}),
       case_around("vs = 'vs.f32'\nshape = [2, 2, 2]" + cube), false},
      {"vs.sgy", segy_bytes({{1, 1, column}, {1, 2, column}, {2, 1, column}, {2, 2, column}}, true),
       case_around("vs = 'vs.sgy'" + cube), false},
      {"ground.csv", "x,y,elevation\n0,0,-1.5\n0,100,20\n100,0,3.25\n100,100,40\n", ""},
      {"ground.asc",
       "ncols 2\nnrows 2\nxllcorner -50\nyllcorner -50\ncellsize 100\n3.25 40\n-1.5 20\n", ""},
      {"ground.tif",
       GeoTiff{.rows = 3,
               .columns = 3,
               .value = std::plus(),
               .compression = 5,
               .tie = {0, 0, 0, -100, 200, 0},
               .scale = {100, 100, 0},
               .codes = {{1025, 1}},
               .nodata = "-1"}
           .bytes(),
       "", false},
      {kManifestFile,
       format_manifest({.case_parts = {{"domain", 7}},
                        .time_step = 0.01,
                        .entries = {{0, "A", 1, 2}, {1, "B", 3, 4}}}),
       "", false},
      {"step.ckpt", checkpoint_bytes(), "", false}};
}

}  // namespace starquake::test
