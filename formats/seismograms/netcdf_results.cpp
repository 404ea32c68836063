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
  for (const auto& [name, position, gauge] : receivers) {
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
  std::array<int, kMostComponents> components{};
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

std::shared_ptr<const NetcdfFile> write_peak_motion(const std::filesystem::path& path,
                                                    const Scenario& scenario,
                                                    const PeakMotion& peaks) {
  const Domain& domain = scenario.domain;
  const auto written = std::make_shared<CfFile>(
      path, scenario, "Peak ground motion",
      static_cast<double>((peaks.velocity.size() + peaks.spectra.size()) * sizeof(double)));
  CfFile& file = *written;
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
  const auto add_map = [&](int variable, const std::vector<float>& values) {
    file.place_on_earth(variable);
    file.set(variable, "coordinates", "time" + (located.empty() ? "" : " " + located));
    file.set(variable, "cell_methods", "time: maximum");
    maps.emplace_back(variable, values.data());
  };
  const auto add = [&](const char* name, Quantity quantity, const std::vector<float>& values) {
    const QuantityNames names = names_of(quantity);
    add_map(
        file.add_quantity(name, Type::single, dimensions,
                          std::string("peak length of the horizontal ") + names.name, names.unit),
        values);
  };
  add("pgv", Quantity::velocity, peaks.velocity);
  add("pga", Quantity::acceleration, peaks.acceleration);
  add("pgd", Quantity::displacement, peaks.displacement);
  if (const std::vector<double>& periods = scenario.output.periods; !periods.empty()) {
    const int period = file.add_dimension("period", periods.size());
    file.add_values("period", {period}, "period of the oscillator", "s", periods);
    add_map(file.add_quantity("rotd50", Type::single, {period, dimensions[0], dimensions[1]},
                              "RotD50 pseudo-acceleration at 5% damping",
                              names_of(Quantity::acceleration).unit),
            peaks.spectra);
  }
  file.begin_data();
  for (const auto& [variable, values] : maps) {
    const NetcdfFile::Sizes count = file.shape_of(variable);
    file.write(variable, NetcdfFile::Sizes(count.size()), count, values);
  }
  file.flush();
  return written;
}

std::vector<Seismogram> read_netcdf_seismograms(const std::filesystem::path& path,
                                                Quantity quantity) {
  const NetcdfFile file(path);
  file.check_length();
  const QuantityNames names = names_of(quantity);
  const NetcdfFile::Sizes shape = file.shape_of(file.variable(names.components[0]));
  std::vector<double> times(shape.at(1));
  file.read(file.variable("time"), {0}, {times.size()}, times.data());
  const double interval = (times.back() - times.at(0)) / std::max(1.0, times.size() - 1.0);
  std::vector<Seismogram> all(shape[0], {"", times[0], interval});
  for (std::size_t n = 0; n < all.size(); ++n) {
    for (int c = 0; c < names.count; ++c) {
      Channel& channel = all[n].channels.emplace_back(Channel{"", std::vector<float>(shape[1])});
      file.read(file.variable(names.components[c]), {n, 0}, {1, shape[1]}, channel.samples.data());
    }
  }
  return all;
}

Frame read_netcdf_frame(const std::filesystem::path& path) {
  const NetcdfFile file(path);
  const auto number = [&](int variable, const char* attribute) {
    const std::vector<double> values = file.numbers(variable, attribute);
    return values.empty() ? 0 : values[0];
  };
  if (std::ranges::count(file.variables(), "crs") > 0) {
    const int crs = file.variable("crs");
    return Frame::geographic({number(crs, "latitude_of_projection_origin"),
                              number(crs, "longitude_of_central_meridian")});
  }
  constexpr int kAll = NetcdfFile::kGlobal;
  return Frame::surveyed(number(kAll, "origin_easting"), number(kAll, "origin_northing"),
                         number(kAll, "azimuth_of_north_axis"));
}

}  // namespace starquake
