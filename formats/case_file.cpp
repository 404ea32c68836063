#include "formats/case_file.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/case_points.hpp"
#include "formats/toml_table.hpp"
#include "support/sizes.hpp"
#include "support/text.hpp"

namespace starquake {
namespace {

constexpr int kCaseFormat = 1;

Boundaries read_boundaries(const TomlTable& root) {
  Boundaries boundaries;
  if (!root.has("boundaries")) return boundaries;
  const TomlTable table = root.table("boundaries");
  table.allow_only({"top", "sides", "absorbing_cells"});
  if (table.has("top")) {
    boundaries.free_surface = table.choice("top", {"free", "absorbing"}) == "free";
  }
  if (table.has("sides")) {
    boundaries.rigid_sides = table.choice("sides", {"absorbing", "rigid"}) == "rigid";
  }
  if (table.has("absorbing_cells")) {
    const bool used = !boundaries.free_surface || !boundaries.rigid_sides;
    boundaries.absorbing_cells = table.integer("absorbing_cells", used ? 1 : 0, kMaxAbsorbingCells);
  }
  return boundaries;
}

Domain read_domain(const TomlTable& table, const Boundaries& boundaries) {
  table.allow_only({"x", "y", "depth", "spacing"}, {"origin"});
  Domain domain{.spacing = table.positive("spacing"), .place = table.place("spacing")};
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

Material read_material(const TomlTable& table, Warnings& warnings) {
  if (table.number("vs") == 0) {
    table.refuse("vs",
                 "= 0 is a fluid, which the elastic equation cannot hold. Leave the water "
                 "out, or use an acoustic solver.");
  }
  const Material material{table.positive("vp"), table.positive("vs"), table.positive("density")};
  const double vs_limit = material.vp * std::sqrt(0.75);
  if (material.vs >= vs_limit) {
    table.refuse("vs", fmt::format("= {:g} m/s is too high for vp = {:g} m/s: the bulk modulus is "
                                   "positive only below {:.6g} m/s",
                                   material.vs, material.vp, vs_limit));
  }
  if (material.vp < 20 || material.density < 20) {
    warnings.push_back(table.place().describe(
        fmt::format("vp = {:g} and density = {:g} are read as m/s and kg/m^3, not km/s and g/cm^3.",
                    material.vp, material.density)));
  }
  return material;
}

std::vector<Layer> read_layers(const TomlTable& root, const Domain& domain, Warnings& warnings) {
  std::vector<Layer> layers;
  double previous_top = 0;
  for (const TomlTable& table : root.tables("layer")) {
    table.allow_only({"top", "vp", "vs", "density"}, {"qp", "qs"});
    const double top = table.number("top");
    if (layers.empty() && top != 0) {
      table.refuse("top", fmt::format("= {:g} m must be 0 for the first layer. List the layers in "
                                      "order, from the top down.",
                                      top));
    }
    if (!layers.empty() && top <= previous_top) {
      table.refuse("top", fmt::format("= {:g} m is not below the layer before it, at {:g} m. List "
                                      "the layers in order, from the top down.",
                                      top, previous_top));
    }
    const Material material = read_material(table, warnings);
    if (top <= domain.end(2)) {
      layers.push_back({top, material});
    } else if (previous_top <= domain.end(2)) {
      warnings.push_back(table.place("top").describe(
          fmt::format("the layers from {:g} m down lie below the domain and are left out.", top)));
    }
    previous_top = top;
  }
  if (layers.empty()) root.refuse("layer", "is missing: a case needs at least one [[layer]]");
  return layers;
}

double read_time_step(const TomlTable& time, const Scenario& scenario) {
  if (!time.has("step")) return time_step_for(kDefaultCourant, scenario.domain, *scenario.medium);
  const double step = time.positive("step");
  const double limit = time_step_for(kMaxCourant, scenario.domain, *scenario.medium);
  if (step > limit * (1 + 1e-12)) {
    time.refuse("step", fmt::format("= {:g} s is unstable: the limit for vp = {:g} m/s at {:g} m "
                                    "spacing is {:.4g} s. Leave it out to get a stable step.",
                                    step, scenario.medium->bounds().vp_max, scenario.domain.spacing,
                                    limit));
  }
  return step;
}

double read_output_interval(const TomlTable& root, double time_step) {
  if (root.has("output")) {
    const TomlTable table = root.table("output");
    table.allow_only({"interval", "quantity", "formats"}, {"channel", "peak_motion", "snapshots"});
    if (table.has("quantity")) {
      static_cast<void>(table.choice("quantity", {"velocity"}, {"displacement", "acceleration"}));
    }
    if (table.has("formats")) {
      table.require_choices("formats", {"csv"}, {"sac", "mseed", "segy", "netcdf"});
    }
    if (table.has("interval")) return table.positive("interval");
  }
  return default_output_interval(time_step);
}

void read_times(const TomlTable& root, Scenario& scenario) {
  const TomlTable time = root.table("time");
  time.allow_only({"duration", "step"}, {"origin", "lowpass"});
  const double duration = time.positive("duration");
  scenario.time_step = read_time_step(time, scenario);
  scenario.output_interval = read_output_interval(root, scenario.time_step);
  const double shortest = std::min(scenario.time_step, scenario.output_interval);
  if (duration / shortest > kMaxSteps) {
    time.refuse("duration", fmt::format("= {:g} s is {:g} steps or samples of {:g} s; the limit "
                                        "is {}",
                                        duration, duration / shortest, shortest, kMaxSteps));
  }
  scenario.set_duration(duration);
}

}  // namespace

Scenario parse_case(std::string_view text, const std::string& file, Warnings& warnings) {
  const toml::table document = parse_toml(text, file);
  const TomlTable root(document);
  if (root.number_or("format", kCaseFormat) != kCaseFormat) {
    root.refuse("format",
                fmt::format("= {:g} is unknown: this version of starquake reads format {}",
                            root.number("format"), kCaseFormat));
  }
  root.allow_only({"format", "physics", "domain", "time", "boundaries", "layer", "source",
                   "receiver", "output"},
                  {"model", "attenuation", "checkpoint", "shot", "survey"});
  if (root.has("physics")) static_cast<void>(root.choice("physics", {"elastic"}, {"acoustic"}));

  Scenario scenario;
  scenario.boundaries = read_boundaries(root);
  scenario.domain = read_domain(root.table("domain"), scenario.boundaries);
  scenario.medium = std::make_shared<LayeredMedium>(read_layers(root, scenario.domain, warnings));
  read_times(root, scenario);
  scenario.sources = read_sources(root, scenario.domain);
  scenario.receivers = read_receivers(root, scenario.domain);
  for (std::string& doubt : find_doubts(scenario)) warnings.push_back(std::move(doubt));
  return scenario;
}

Scenario read_case(const std::filesystem::path& path, Warnings& warnings) {
  return parse_case(read_text(path), path.string(), warnings);
}

}  // namespace starquake
