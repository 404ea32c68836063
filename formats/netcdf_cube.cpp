#include "formats/netcdf_cube.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/unit_rule.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace starquake {
namespace {

constexpr std::size_t kMostSamplesPerAxis = 10'000'000;
constexpr std::size_t kChunkCacheBytes = 64 << 20;

/// Turns a variable's stored numbers into its values.
class Unpacker {
 public:
  Unpacker(const NetcdfFile& file, int variable)
      : wrap_(file.unsigned_wrap(variable)), holes_(file.numbers(variable, "_FillValue")) {
    if (const auto fill = file.default_fill(variable); fill && holes_.empty() && wrap_ == 0)
      holes_.push_back(*fill);
    for (const double missing : file.numbers(variable, "missing_value")) {
      holes_.insert(holes_.end(), {missing, UnitRule().as_float(missing)});
    }
    for (const double scale : file.numbers(variable, "scale_factor")) scale_ = scale;
    for (const double offset : file.numbers(variable, "add_offset")) offset_ = offset;
  }

  double operator()(double stored) const {
    if (std::find(holes_.begin(), holes_.end(), stored) != holes_.end()) return kMissing;
    return (stored < 0 ? stored + wrap_ : stored) * scale_ + offset_;
  }

 private:
  double wrap_;
  std::vector<double> holes_;
  double scale_ = 1;
  double offset_ = 0;
};

class NetcdfCube final : public CubeFile {
 public:
  NetcdfCube(std::shared_ptr<const NetcdfFile> file, const std::string& variable,
             Dimension dimension, const NetcdfHints& hints)
      : file_(std::move(file)),
        variable_(file_->variable(variable)),
        unpack_(*file_, variable_),
        dimensions_(file_->dimensions_of(variable_)) {
    name = file_->name();
    coordinates = Coordinates::map;
    units_ = file_->text(variable_, "units").empty()
                 ? UnitRule::assumed(dimension, hints.in_km)
                 : UnitRule{factor_of(variable_, variable, dimension)};
    file_->cache_chunks(variable_, kChunkCacheBytes);
    int angles = 0;
    for (std::size_t n = 0; n < dimensions_.size(); ++n) {
      const std::optional<Role> role = role_of(dimensions_[n], hints);
      if (!role) continue;
      if (!axes[role->axis].empty())
        refuse(fmt::format("'{}' has two axes along {}", variable, kDirections[role->axis]));
      place_[role->axis] = n;
      read_axis(dimensions_[n], *role);
      angles += role->is_angle ? 1 : 0;
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (axes[axis].empty())
        refuse(fmt::format("'{}' has no axis along {}", variable, kDirections[axis]));
    }
    if (angles == 1)
      refuse(fmt::format("'{}' has one axis in degrees and one in lengths", variable));
    if (angles == 2) coordinates = Coordinates::geographic;
    chunk_width = file_->chunk_sizes(variable_)[place_[1]];
  }

  void read(const Index& first, const Index& count, std::span<float> values) const override {
    NetcdfFile::Sizes start(dimensions_.size(), 0);
    NetcdfFile::Sizes extent(dimensions_.size(), 1);
    for (int axis = 0; axis < 3; ++axis) {
      start[place_[axis]] =
          falls_[axis] ? axes[axis].size() - first[axis] - count[axis] : first[axis];
      extent[place_[axis]] = count[axis];
    }
    std::vector<double> stored(values.size());
    file_->read(variable_, start, extent, stored.data());

    std::array<std::ptrdiff_t, 3> stride{1, 1, 1};
    std::ptrdiff_t origin = 0;
    for (int axis = 0; axis < 3; ++axis) {
      for (int other = 0; other < 3; ++other)
        stride[axis] *= place_[other] > place_[axis] ? count[other] : 1;
      if (!falls_[axis]) continue;
      origin += (count[axis] - 1) * stride[axis];
      stride[axis] = -stride[axis];
    }
    auto value = values.begin();
    for (int i = 0; i < count[0]; ++i) {
      for (int j = 0; j < count[1]; ++j) {
        for (int k = 0; k < count[2]; ++k)
          *value++ = units_.as_float(
              unpack_(stored[origin + i * stride[0] + j * stride[1] + k * stride[2]]));
      }
    }
  }

 private:
  static constexpr std::array kDirections{"north", "east", "depth"};

  struct Role {
    int axis;
    bool is_angle = false;
    bool points_up = false;
  };

  [[noreturn]] void refuse(const std::string& cause) const { throw InputError({name}, cause); }

  [[nodiscard]] double factor_of(int variable, const std::string& label,
                                 Dimension dimension) const {
    const std::string unit = file_->text(variable, "units");
    const std::optional<double> factor =
        dimension == Dimension::none ? 1 : unit_factor(unit, dimension);
    if (factor) return *factor;
    refuse(unit.find('%') != std::string::npos || unit == "percent"
               ? fmt::format("'{}' is a perturbation in percent, and absolute values are needed",
                             label)
               : fmt::format("the units of '{}', \"{}\", are unknown or not those of such a value",
                             label, unit));
  }

  /// Nothing for a dimension that has one sample and no direction, such as a time.
  [[nodiscard]] std::optional<Role> role_of(int dimension, const NetcdfHints& hints) const {
    const std::string label = file_->dimension_name(dimension);
    const std::vector<std::string> variables = file_->variables();
    const bool has_values = std::count(variables.begin(), variables.end(), label) > 0;
    const auto attribute = [&](const char* key) {
      return has_values ? lower_case(file_->text(file_->variable(label), key)) : "";
    };
    const auto is = [&](const Names& names) {
      return contains(names, lower_case(label)) || contains(names, attribute("standard_name"));
    };
    const std::string unit = attribute("units");

    std::optional<Role> role;
    if (is({"latitude", "lat"}) || unit == "degrees_north") {
      role = {0, true};
    } else if (is({"longitude", "lon", "long"}) || unit == "degrees_east") {
      role = {1, true};
    } else if (is({"depth", "z", "dep", "elevation", "height", "altitude"})) {
      const std::string positive = attribute("positive");
      role = {2, false,
              positive.empty() ? is({"elevation", "height", "altitude"}) : positive == "up"};
    } else if (hints.x_is_east && is({"x", "y"})) {
      role = {is({"x"}) == *hints.x_is_east ? 1 : 0};
    } else if (is({"north", "northing", "projection_y_coordinate"})) {
      role = {0};
    } else if (is({"east", "easting", "projection_x_coordinate"})) {
      role = {1};
    } else if (is({"x", "y"})) {
      refuse(
          "its axes are only called x and y. Say where x points, with model.x_axis = \"east\" or "
          "\"north\".");
    } else if (file_->dimension_size(dimension) != 1) {
      refuse(fmt::format(
          "the axis '{}' is none of north, east, x, y, latitude, longitude, depth and z", label));
    }
    if (role && !has_values)
      refuse(fmt::format("no variable gives the coordinates along '{}'", label));
    return role;
  }

  void read_axis(int dimension, const Role& role) {
    const std::string label = file_->dimension_name(dimension);
    const int variable = file_->variable(label);
    const std::size_t size = file_->dimension_size(dimension);
    if (size < 1 || size > kMostSamplesPerAxis ||
        file_->dimensions_of(variable) != std::vector{dimension}) {
      refuse(fmt::format("'{}' must be a list of 1 to {} coordinates", label, kMostSamplesPerAxis));
    }
    std::vector<double>& at = axes[role.axis];
    at.resize(size);
    file_->read(variable, {0}, {size}, at.data());
    const Unpacker unpack(*file_, variable);
    const double factor =
        factor_of(variable, label, role.is_angle ? Dimension::angle : Dimension::length) *
        (role.points_up ? -1 : 1);
    for (std::size_t n = 0; n < size; ++n) {
      at[n] = factor * unpack(at[n]);
      if (n > 0 && role.is_angle && role.axis == 1)
        at[n] -= 360 * std::round((at[n] - at[n - 1]) / 360);
    }
    falls_[role.axis] = at.front() > at.back();
    if (falls_[role.axis]) std::reverse(at.begin(), at.end());
    for (std::size_t n = 0; n < size; ++n) {
      // One depth may stand twice, at a discontinuity.
      if (!std::isfinite(at[n]) ||
          (n > 0 && (at[n] < at[n - 1] || (at[n] == at[n - 1] && role.axis != 2)))) {
        refuse(fmt::format("the coordinates along '{}' neither rise nor fall throughout", label));
      }
    }
    if (role.axis == 2 && size > 1 && at.back() <= 0) {
      refuse(
          fmt::format("'{}' lies wholly above the surface. If it points up, give it the attribute "
                      "positive = \"up\".",
                      label));
    }
  }

  std::shared_ptr<const NetcdfFile> file_;
  int variable_;
  Unpacker unpack_;
  std::vector<int> dimensions_;
  UnitRule units_;
  std::array<std::size_t, 3> place_{};  // of each axis among the dimensions
  std::array<bool, 3> falls_{};         // in the file
};

}  // namespace

bool is_netcdf(const std::filesystem::path& path) {
  const MappedFile file(path);
  return file.text().starts_with("CDF") || file.text().starts_with("\x89HDF");
}

std::unique_ptr<CubeFile> open_netcdf_cube(std::shared_ptr<const NetcdfFile> file,
                                           const std::string& variable, Dimension dimension,
                                           const NetcdfHints& hints) {
  return std::make_unique<NetcdfCube>(std::move(file), variable, dimension, hints);
}

}  // namespace starquake
