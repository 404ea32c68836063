#include "formats/seismograms/netcdf_results.hpp"

#include <algorithm>

#include "formats/seismograms/cf_file.hpp"

namespace starquake {
namespace {

using Type = NetcdfFile::Type;

/// Returns their names, as the attribute "coordinates" lists them.
std::string add_locations(CfFile& file, const Frame& frame, const std::vector<int>& dimensions,
                          const std::vector<Vec2>& points) {
  if (!frame.origin()) return "";
  std::array<std::vector<double>, 2> angles;
  for (const Vec2& point : points) {
    const LatLon place = frame.to_geographic(point);
    angles[0].push_back(place.latitude);
    angles[1].push_back(place.longitude);
  }
  for (const int n : {0, 1}) {
    const char* name = n == 0 ? "latitude" : "longitude";
    file.set(file.add_values(name, dimensions, name, n == 0 ? "degrees_north" : "degrees_east",
                             std::move(angles[n])),
             "standard_name", name);
  }
  return "latitude longitude";
}

}  // namespace

void write_netcdf_seismograms(const std::filesystem::path& path, const Scenario& scenario,
                              const std::vector<Seismogram>& seismograms) {
  const std::vector<Receiver>& receivers = scenario.receivers;
  const std::size_t samples = scenario.output_samples;
  CfFile file(path, scenario, "Synthetic seismograms",
              static_cast<double>(receivers.size() * samples * sizeof(float)));
  file.set(CfFile::kGlobal, "featureType", "timeSeries");
  const int receiver = file.add_dimension("receiver", receivers.size());
  const int time = file.add_time(samples);

  std::size_t longest = 0;
  std::array<std::vector<double>, 3> positions;
  std::vector<Vec2> points;
  std::vector<double> azimuths;
  for (const auto& [name, position] : receivers) {
    longest = std::max(longest, name.size());
    for (int axis = 0; axis < 3; ++axis) positions[axis].push_back(position[axis]);
    azimuths.push_back(
        scenario.domain.frame.azimuth_at(points.emplace_back(Vec2{position[0], position[1]})));
  }
  const int names = file.add_variable("receiver", Type::text,
                                      {receiver, file.add_dimension("name_length", longest)});
  file.set(names, "cf_role", "timeseries_id");
  file.set(names, "_Encoding", "utf-8");
  for (int axis = 0; axis < 3; ++axis) {
    const char* name = std::array{"north", "east", "depth"}[axis];
    const int variable = file.add_values(name, {receiver}, name, "m", std::move(positions[axis]));
    if (axis == 2) file.set(variable, "positive", "down");
  }
  file.add_values("azimuth", {receiver}, "azimuth of the north axis, from true north", "degree",
                  std::move(azimuths));
  const std::string located = add_locations(file, scenario.domain.frame, {receiver}, points);
  std::array<int, 3> components{};
  for (int c = 0; c < scenario.output.components(); ++c) {
    components[c] = file.add_component(names_of(scenario.output.quantity).components[c],
                                       {receiver, time}, scenario.output.quantity, c);
    file.set(components[c], "coordinates",
             "north east depth" + (located.empty() ? "" : " " + located));
  }
  file.begin_data();

  std::vector<double> times(samples);
  for (std::size_t n = 0; n < samples; ++n) times[n] = seismograms.front().time(n);
  file.write(file.variable("time"), {0}, {samples}, times.data());
  std::string padded;
  for (const Receiver& each : receivers)
    padded += each.name + std::string(longest - each.name.size(), '\0');
  file.write(names, {0, 0}, {receivers.size(), longest}, padded.data());
  for (int c = 0; c < scenario.output.components(); ++c) {
    for (std::size_t n = 0; n < receivers.size(); ++n)
      file.write(components[c], {n, 0}, {1, samples}, seismograms[n].channels[c].samples.data());
  }
  file.flush();
}

void write_peak_motion(const std::filesystem::path& path, const Scenario& scenario,
                       const PeakMotion& peaks) {
  const Domain& domain = scenario.domain;
  CfFile file(path, scenario, "Peak ground motion",
              static_cast<double>(peaks.velocity.size() * sizeof(double)));
  const std::vector<int> dimensions{file.axis(0), file.axis(1)};
  std::vector<Vec2> points;
  for (int i = 0; i < domain.nodes[0]; ++i) {
    for (int j = 0; j < domain.nodes[1]; ++j)
      points.push_back({domain.position(0, i), domain.position(1, j)});
  }
  const std::string located = add_locations(file, domain.frame, dimensions, points);
  if (domain.terrain) {
    std::vector<double> heights(points.size());
    std::ranges::transform(points, heights.begin(), [&](const Vec2& point) {
      return 0 - domain.terrain->ground.depth_at(point);
    });
    file.place_on_earth(file.add_values("elevation", dimensions, "height of the ground above z = 0",
                                        "m", std::move(heights)));
  }
  file.add_time_span(scenario.time_at(0), scenario.duration);

  std::vector<std::pair<int, const float*>> maps;
  const auto add = [&](const char* name, Quantity quantity, const std::vector<float>& values) {
    const QuantityNames names = names_of(quantity);
    const int variable =
        file.add_quantity(name, Type::single, dimensions,
                          std::string("peak length of the horizontal ") + names.name, names.unit);
    file.place_on_earth(variable);
    file.set(variable, "coordinates", "time" + (located.empty() ? "" : " " + located));
    file.set(variable, "cell_methods", "time: maximum");
    maps.emplace_back(variable, values.data());
  };
  add("pgv", Quantity::velocity, peaks.velocity);
  add("pga", Quantity::acceleration, peaks.acceleration);
  add("pgd", Quantity::displacement, peaks.displacement);
  file.begin_data();
  const NetcdfFile::Sizes count(domain.nodes.begin(), domain.nodes.begin() + 2);
  for (const auto& [variable, values] : maps) file.write(variable, {0, 0}, count, values);
  file.flush();
}

}  // namespace starquake
