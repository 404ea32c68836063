#include "formats/case_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstddef>
#include <utility>

#include "formats/case_medium.hpp"
#include "formats/case_output.hpp"
#include "formats/case_receivers.hpp"
#include "formats/case_shots.hpp"
#include "formats/case_sources.hpp"
#include "formats/location.hpp"
#include "formats/toml_table.hpp"
#include "scenario/absorbing_layers.hpp"
#include "scenario/doubts.hpp"
#include "support/sizes.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace starquake {
namespace {

constexpr int kCaseFormat = 1;

Boundaries read_boundaries(const TomlTable& root, bool acoustic, Warnings& warnings) {
  Boundaries boundaries;
  if (!root.has("boundaries")) return boundaries;
  const TomlTable table = root.table("boundaries");
  table.allow_only({"top", "sides", "absorbing_cells"});
  if (table.has("top")) {
    boundaries.free_surface = table.choice("top", {"free", "absorbing"}) == "free";
  }
  if (table.has("sides")) {
    const char* closed = acoustic ? "free" : "rigid";
    if (table.is_text("sides") && table.text("sides") == (acoustic ? "rigid" : "free")) {
      table.refuse("sides",
                   fmt::format(R"(= "{}" needs physics = "{}". Use "{}" or "absorbing".)",
                               table.text("sides"), acoustic ? "elastic" : "acoustic", closed));
    }
    boundaries.closed_sides = table.choice("sides", {"absorbing", closed}) == closed;
  }
  if (table.has("absorbing_cells")) {
    boundaries.has_given_cells = true;
    const bool used = !boundaries.free_surface || !boundaries.closed_sides;
    boundaries.absorbing_cells = table.integer("absorbing_cells", used ? 1 : 0, kMaxAbsorbingCells);
    if (acoustic && used && boundaries.absorbing_cells < kLeastAcousticCells) {
      warnings.push_back(
          table.place("absorbing_cells")
              .describe(fmt::format(
                  "an acoustic layer of fewer than {} cells must be weak to be stable, so "
                  "the edges will reflect.",
                  kLeastAcousticCells)));
    }
  }
  return boundaries;
}

Frame read_frame(const TomlTable& table) {
  table.allow_only({"latitude", "longitude", "easting", "northing", "azimuth"});
  if (table.has("latitude") || table.has("longitude")) {
    table.exclude({"easting", "northing", "azimuth"}, "latitude and longitude");
    return Frame::geographic(
        checked_location(table.number("latitude"), table.number("longitude"), table.place()));
  }
  return Frame::surveyed(table.number("easting"), table.number("northing"),
                         table.has("azimuth") ? table.within("azimuth", -360, 360) : 0);
}

Domain read_domain(const TomlTable& table, const Boundaries& boundaries) {
  table.allow_only({"x", "y", "depth", "spacing", "origin"});
  Domain domain{.spacing = table.positive("spacing"), .place = table.place("spacing")};
  if (table.has("origin")) domain.frame = read_frame(table.table("origin"));
  Vec3 extent{0, 0, table.positive("depth")};
  for (const int axis : {0, 1}) {
    const char* key = axis == 0 ? "x" : "y";
    const std::vector<double> range = table.numbers(key, 2);
    if (range[1] <= range[0]) {
      table.refuse(key,
                   fmt::format("= [{:g}, {:g}] must run from low to high", range[0], range[1]));
    }
    domain.corner[axis] = range[0];
    extent[axis] = range[1] - range[0];
  }

  // The allowance keeps a range that ends on a node, up to rounding, from growing.
  const auto nodes = [&](int axis) { return std::ceil(extent[axis] / domain.spacing - 1e-7) + 1; };
  for (int axis = 0; axis < 3; ++axis) {
    if (nodes(axis) > kMaxAxisPoints) {
      const double bytes = nodes(0) * nodes(1) * nodes(2) * 9 * sizeof(float);
      table.refuse("spacing", fmt::format("= {:g} m gives a grid of {:g} x {:g} x {:g} points and "
                                          "over {} of memory; the limit is {} points per axis",
                                          domain.spacing, nodes(0), nodes(1), nodes(2),
                                          format_bytes(bytes), kMaxAxisPoints));
    }
    domain.nodes[axis] = static_cast<int>(nodes(axis));
  }

  const int least = kMinDepthPoints - boundaries.cells_before(2) - boundaries.cells_after();
  if (domain.nodes[2] < least) {
    table.refuse("depth", fmt::format("= {:g} m is too shallow for {:g} m spacing; it must be at "
                                      "least {:g} m",
                                      extent[2], domain.spacing, (least - 1) * domain.spacing));
  }
  return domain;
}

/// Q makes the fastest waves faster, the more so the higher its mechanisms reach. A step at the
/// limit may have room only for those that end where the grid does.
void fit_attenuation(double reference_frequency, std::optional<double> step, Scenario& scenario) {
  const SourceBand band = scenario.source_band();
  Attenuation::Frequencies frequencies = Attenuation::frequencies_for(band);
  scenario.attenuation.emplace(reference_frequency, band, frequencies);
  while (step > scenario.longest_time_step() && frequencies.back() > scenario.max_frequency() / 2) {
    for (double& frequency : frequencies) frequency *= 0.9;
    scenario.attenuation.emplace(reference_frequency, band, frequencies);
  }
}

double read_time_step(const TomlTable& time, const Scenario& scenario) {
  if (!time.has("step")) return scenario.default_time_step();
  const double step = time.positive("step");
  const double limit = scenario.longest_time_step();
  if (step > limit * (1 + 1e-12)) {
    time.refuse(
        "step",
        fmt::format("= {:g} s is unstable: the limit for vp = {:g} m/s at {:g} m "
                    "spacing{} is {:.4g} s. Leave it out to get a stable step.",
                    step, scenario.top_speed(), scenario.domain.spacing,
                    scenario.has_density_term() ? ", with this range of densities," : "", limit));
  }
  return step;
}

double read_lowpass(const TomlTable& time, const Scenario& scenario) {
  const bool automatic = time.is_text("lowpass") && time.choice("lowpass", {"auto"}) == "auto";
  return automatic ? scenario.max_frequency() : time.positive("lowpass");
}

void refuse_high_lowpass(const TomlTable& time, const Scenario& scenario) {
  const double corner = scenario.lowpass.value_or(0);
  const double nyquist = 0.5 / scenario.time_step;
  if (corner >= nyquist) {
    time.refuse("lowpass", fmt::format("= {:g} Hz is above the {:.4g} Hz that the time step can "
                                       "hold, and the grid resolves only {:.3g} Hz. Use \"auto\".",
                                       corner, nyquist, scenario.max_frequency()));
  }
}

void warn_of_unused(const TomlTable& root, Warnings& warnings) {
  if (root.has("source"))
    warnings.push_back(
        root.place("source").describe("a survey simulates the shots, and leaves [[source]] out."));
  if (root.has("checkpoint")) {
    warnings.push_back(root.place("checkpoint")
                           .describe("a survey writes no checkpoints: it resumes shot by shot."));
  }
}

CheckpointPlan read_checkpoints(const TomlTable& table) {
  table.allow_only({"every_steps", "every_minutes"});
  CheckpointPlan plan{.every_minutes = table.positive_if_given("every_minutes")};
  if (table.has("every_steps")) plan.every_steps = table.integer("every_steps", 1, kMaxSteps);
  return plan;
}

}  // namespace

Survey parse_survey(std::string_view text, const std::string& file, Use use, Warnings& warnings,
                    const Ranks& ranks) {
  const toml::table document = parse_toml(text, file);
  const TomlTable root(document);
  if (root.number_or("format", kCaseFormat) != kCaseFormat) {
    root.refuse("format",
                fmt::format("= {:g} is unknown: this version of starquake reads format {}",
                            root.number("format"), kCaseFormat));
  }
  root.allow_only({"format", "physics", "domain", "time", "boundaries", "layer", "source",
                   "receiver", "output", "model", "attenuation", "checkpoint", "shot", "survey"});

  if (use == Use::either) use = root.has("shot") ? Use::survey : Use::sources;

  Survey survey;
  Scenario& scenario = survey.common;
  if (root.has("physics") && root.choice("physics", {"elastic", "acoustic"}) == "acoustic") {
    scenario.physics = Physics::acoustic;
    scenario.output.quantity = Quantity::pressure;
    scenario.output.channel = "HD";  // SEED's code for pressure
  }
  scenario.boundaries = read_boundaries(root, scenario.is_acoustic(), warnings);
  scenario.domain = read_domain(root.table("domain"), scenario.boundaries);
  const TomlTable time = root.table("time");
  time.allow_only({"duration", "step", "origin", "lowpass"});
  const double duration = time.positive("duration");
  if (time.has("origin")) scenario.epoch = time.instant("origin");
  if (root.has("checkpoint")) scenario.checkpoints = read_checkpoints(root.table("checkpoint"));

  const std::optional<double> reference_frequency = read_medium(root, scenario, warnings, ranks);
  if (time.has("lowpass")) scenario.lowpass = read_lowpass(time, scenario);
  if (use == Use::sources) {
    survey.shots = {read_sources(root, scenario, warnings)};
  } else {
    read_shots(root, survey, warnings);
  }
  read_receivers(root, survey, warnings);
  if (use == Use::survey) {
    scenario.output.formats = {Format::segy};
    warn_of_unused(root, warnings);
  } else {
    scenario.output.peak_motion = !scenario.is_acoustic();
  }

  // The time axis, the fit of Q and the absorbing layers serve the sources of all shots.
  for (const Shot& shot : survey.shots)
    scenario.sources.insert(scenario.sources.end(), shot.sources.begin(), shot.sources.end());
  if (reference_frequency)
    fit_attenuation(*reference_frequency, time.positive_if_given("step"), scenario);
  scenario.time_step = read_time_step(time, scenario);
  scenario.has_given_step = time.has("step");
  refuse_high_lowpass(time, scenario);
  read_output(root, duration, scenario, warnings);
  for (std::string& doubt : find_doubts(scenario)) warnings.push_back(std::move(doubt));
  fit_absorbing_layers(survey);
  scenario.sources = {};
  return survey;
}

Survey read_survey(const std::filesystem::path& path, Use use, Warnings& warnings,
                   const Ranks& ranks) {
  return parse_survey(read_text(path), path.string(), use, warnings, ranks);
}

Scenario parse_case(std::string_view text, const std::string& file, Warnings& warnings,
                    const Ranks& ranks) {
  return parse_survey(text, file, Use::sources, warnings, ranks).scenario_of(0);
}

Scenario read_run(const std::filesystem::path& path, const std::optional<std::string>& shot,
                  Warnings& warnings, const Ranks& ranks) {
  if (!shot) return read_case(path, warnings, ranks);
  const Survey survey = read_survey(path, Use::shot, warnings, ranks);
  Names names;
  for (const Shot& known : survey.shots) {
    if (known.name == *shot) return survey.scenario_of(names.size());
    names.emplace_back(known.name);
  }
  constexpr std::size_t kMostListed = 12;
  throw InputError({path.string()}, fmt::format("there is no shot '{}'. {}", *shot,
                                                names.size() <= kMostListed
                                                    ? suggest(*shot, names)
                                                    : fmt::format("They run from '{}' to '{}'.",
                                                                  names.front(), names.back())));
}

Scenario read_case(const std::filesystem::path& path, Warnings& warnings, const Ranks& ranks) {
  return parse_case(read_text(path), path.string(), warnings, ranks);
}

}  // namespace starquake
