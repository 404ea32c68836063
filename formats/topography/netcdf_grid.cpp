#include "formats/topography/netcdf_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/common/heading.hpp"
#include "formats/models/grid_mapping.hpp"
#include "formats/models/netcdf_axes.hpp"
#include "formats/models/netcdf_values.hpp"
#include "support/text/suggest.hpp"

namespace starquake {
namespace {

/// The variable that holds the elevations.
std::string elevations_in(const Dataset& file, const Text& named) {
  std::vector<std::string> variables = file.variables();
  if (named) {
    if (std::ranges::count(variables, *named) > 0) return *named;
    named.refuse(fmt::format("= \"{}\" is not in the file. {}", *named,
                             suggest(*named, Names(variables.begin(), variables.end()))));
  }
  if (std::ranges::count(variables, "x_range") > 0) return "z";
  std::erase_if(variables, [&](const std::string& name) {
    return std::ranges::count_if(
               file.dimensions_of(file.variable(name)),
               [&](int dimension) { return file.dimension_size(dimension) > 1; }) != 2 ||
           name.ends_with("_bnds") || name.ends_with("_bounds");
  });
  for (const std::string_view usual : joined(elevation_names(), {"band1", "depth"})) {
    for (const std::string& name : variables) {
      if (has_name(name, {usual})) return name;
    }
  }
  if (variables.size() == 1) return variables[0];
  throw InputError(
      {file.name()},
      variables.empty()
          ? "it has no variable over two axes"
          : fmt::format(
                "the elevations could be any of {}. Name them, as in topography.variable = \"{}\".",
                fmt::join(variables, ", "), variables[0]));
}

class NetcdfGrid final : public ElevationFile {
 public:
  NetcdfGrid(std::shared_ptr<const Dataset> file, const TopographyKeys& keys)
      : ElevationFile(file->name()),
        file_(std::move(file)),
        label_(elevations_in(*file_, keys.variable)),
        variable_(file_->variable(label_)),
        unpack_(*file_, variable_),
        dimensions_(file_->dimensions_of(variable_)) {
    file_->check_length();
    unpack_.keep_to_valid_range(*file_, variable_);
    const std::string positive = lower_case(file_->text(variable_, "positive"));
    points_down = positive.empty()
                      ? has_name(label_, {"depth"}) ||
                            file_->text(variable_, "standard_name").starts_with("sea_floor_depth")
                      : positive == "down";
    if (is_flat()) {
      read_ranges(keys);
    } else {
      read_axes(keys);
      name_unit(file_->text(variable_, "units"), keys);
    }
    for (const std::string_view usual : joined(elevation_names(), {"depth"})) {
      // as in "elevation_ft"
      if (!unit) name_unit(std::string(unit_in_heading(label_, usual).value_or("")), keys);
    }
  }

  void read(const Index& first, const Index& count, std::span<double> values) override {
    Dataset::Sizes start(dimensions_.size(), 0);
    Dataset::Sizes extent(dimensions_.size(), 1);
    for (const int axis : {0, 1}) {
      start[place_[axis]] = first[axis];
      extent[place_[axis]] = count[axis];
    }
    if (is_flat()) start[0] += first[0] * axes[1].size();
    file_->read(variable_, start, extent, values.data());
    for (double& value : values) value = unpack_(value);
  }

 private:
  /// GMT 3 stores the rows one after another, from the north.
  [[nodiscard]] bool is_flat() const { return dimensions_.size() == 1; }

  void read_axes(const TopographyKeys& keys) {
    const std::optional<int> mapping = grid_mapping_of(*file_, variable_);
    std::optional<bool> x_is_east = x_points_east(keys);
    if (mapping && !x_is_east) x_is_east = true;
    if (file_->is_local()) {
      x_is_east = false;
      coordinates = Coordinates::local;
    }
    std::vector<AxisRole> roles;
    std::array<std::optional<double>, 2> units;
    for (std::size_t n = 0; n < dimensions_.size(); ++n) {
      if (file_->dimension_size(dimensions_[n]) == 1) continue;
      const std::optional<AxisRole> role = role_of(*file_, dimensions_[n], x_is_east, "topography");
      const std::size_t own = roles.size();
      if (!role || own == 2 || role->axis == 2 || (own == 1 && role->axis == roles[0].axis))
        refuse_axes();
      roles.push_back(*role);
      NetcdfAxis axis = read_netcdf_axis(*file_, dimensions_[n], *role);
      if (axis.falls) {
        std::ranges::reverse(axis.at);
        for (double& coordinate : axis.at) coordinate = -coordinate;
      }
      place_[own] = n;
      axes[own] = std::move(axis.at);
      units[own] = axis.unit;
      steps[own] = {};
      steps[own][role->axis] = axis.falls ? -1 : 1;
    }
    if (roles.size() != 2) refuse_axes();
    if (roles[0].is_angle != roles[1].is_angle)
      refuse(fmt::format("'{}' has one axis in degrees and one in lengths", label_));
    if (units[0].has_value() != units[1].has_value())
      refuse(fmt::format("only one axis of '{}' states its units", label_));
    if (roles[0].is_angle) {
      coordinates = Coordinates::geographic;
    } else {
      if (units[0]) map_unit = 1;
      if (mapping && !keys.crs)
        crs = definition_of(
            *file_, *mapping,
            units[1].value_or(read_unit(keys.map_units, Dimension::length).value_or(1)),
            "topography");
    }
    // Whole chunks are read, so that none is unpacked twice.
    const Dataset::Sizes chunks = file_->chunk_sizes(variable_);
    for (const int axis : {0, 1}) {
      const auto chunk =
          static_cast<int>(std::clamp<std::size_t>(chunks[place_[axis]], 1, kMostSamplesPerAxis));
      piece[axis] = std::max(1, piece[axis] / chunk) * chunk;
    }
    file_->cache_chunks(variable_, sizeof(double) * piece[0] * piece[1]);
  }

  [[noreturn]] void refuse_axes() const {
    refuse(fmt::format("'{}' must have one axis along north, one along east and no other", label_));
  }

  void read_ranges(const TopographyKeys& keys) {
    const std::vector<std::string> variables = file_->variables();
    if (std::ranges::count(variables, "x_range") == 0) refuse_axes();
    const auto pair = [&](const char* label) {
      Vec2 values{};
      const int variable = file_->variable(label);
      if (file_->dimensions_of(variable).size() != 1)
        refuse(fmt::format("'{}' must be two numbers", label));
      file_->read(variable, {0}, {2}, values.data());
      return values;
    };
    const auto units = [&](const char* label) {
      const std::string text = lower_case(file_->text(file_->variable(label), "units"));
      return std::string(bracketed(text).value_or(text));  // after the axis's name
    };
    const Vec2 x = pair("x_range");
    const Vec2 y = pair("y_range");
    const auto [columns, rows] = pair("dimension");
    count_axes(rows, columns);
    if (axes[0].size() * axes[1].size() != file_->dimension_size(dimensions_[0]))
      refuse(fmt::format("'{}' does not have the {} x {} values that 'dimension' announces", label_,
                         columns, rows));
    piece = {1, static_cast<int>(columns)};

    const bool has_pixels = file_->numbers(variable_, "node_offset") == std::vector{1.0};
    const double dx = (x[1] - x[0]) / (has_pixels ? columns : columns - 1);
    const double dy = (y[1] - y[0]) / (has_pixels ? rows : rows - 1);
    corner = {y[1] - (has_pixels ? dy / 2 : 0), x[0] + (has_pixels ? dx / 2 : 0)};
    steps = {{{-dy, 0}, {0, dx}}};
    // Where GMT knows no unit, it writes the axis's name.
    unit = unit_factor(units("z_range"), Dimension::length);
    if (units("x_range").starts_with("degree") || units("x_range").starts_with("lon")) {
      coordinates = Coordinates::geographic;
      return;
    }
    if (!units("x_range").empty()) map_unit = unit_factor(units("x_range"), Dimension::length);
    const std::optional<bool> x_is_east = x_points_east(keys);
    if (!x_is_east) {
      refuse(
          R"(its axes are only called x and y. Say where x points, with topography.x_axis = "east" )"
          R"(or "north", or set topography.crs = "EPSG:4326" for degrees.)");
    }
    if (*x_is_east) return;
    for (Vec2* vector : {&corner, &steps[0], &steps[1]}) std::swap((*vector)[0], (*vector)[1]);
  }

  std::shared_ptr<const Dataset> file_;
  std::string label_;
  int variable_;
  Unpacker unpack_;
  std::vector<int> dimensions_;
  std::array<std::size_t, 2> place_{};  // of the rows and the columns among the dimensions
};

}  // namespace

std::unique_ptr<ElevationFile> open_netcdf_grid(const TopographyKeys& keys) {
  return std::make_unique<NetcdfGrid>(open_dataset(keys.file), keys);
}

}  // namespace starquake
