#include "formats/models/netcdf_cube.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/models/grid_mapping.hpp"
#include "formats/models/netcdf_axes.hpp"
#include "formats/models/netcdf_values.hpp"
#include "formats/models/unit_rule.hpp"
#include "support/system/files.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

constexpr std::size_t kChunkCacheBytes = 64 << 20;

class NetcdfCube final : public CubeFile {
 public:
  NetcdfCube(std::shared_ptr<const Dataset> file, const std::string& variable, Dimension dimension,
             NetcdfHints hints, const Domain& domain)
      : CubeFile(file->name()),
        file_(std::move(file)),
        variable_(file_->variable(variable)),
        unpack_(*file_, variable_),
        dimensions_(file_->dimensions_of(variable_)) {
    unpack_.keep_to_valid_range(*file_, variable_);
    const std::optional<int> mapping = grid_mapping_of(*file_, variable_);
    if (!hints.x_is_east && (mapping || hints.projection)) hints.x_is_east = true;
    if (file_->is_local()) hints.x_is_east = false;
    coordinates = file_->is_local() ? Coordinates::local : Coordinates::map;
    units_ = file_->text(variable_, "units").empty()
                 ? UnitRule::assumed(dimension, hints.speed_unit)
                 : UnitRule{factor_of(*file_, variable, dimension)};
    file_->cache_chunks(variable_, kChunkCacheBytes);
    int angles = 0;
    for (std::size_t n = 0; n < dimensions_.size(); ++n) {
      const std::optional<AxisRole> role =
          role_of(*file_, dimensions_[n], hints.x_is_east, "model");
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
    if (angles == 2) {
      coordinates = Coordinates::geographic;
      close_seam();
    } else {
      projection = hints.projection;
      if (!projection && mapping && domain.frame.origin()) {
        projection = std::make_shared<Projection>(
            definition_of(*file_, *mapping, units_of_axes_[1].value_or(hints.map_unit.value_or(1)),
                          "model"),
            Place{name});
      }
      if (projection) coordinates = Coordinates::projected;
      for (const int axis : {0, 1}) settle_map_unit(axis, hints, domain);
    }
    settle_depth_unit(hints, domain);
    chunk_width = file_->chunk_sizes(variable_)[place_[1]];
    note_order();
  }

  void read(const Index& first, const Index& count, std::span<float> values) const override {
    // Around the globe, the last longitude is the first again.
    const int stored = std::min(count[1], sizes_[1] - first[1]);
    if (stored > 0) read_box(first, {count[0], stored, count[2]}, values, count[1]);
    if (stored < count[1]) {
      read_box({first[0], 0, first[2]}, {count[0], 1, count[2]},
               values.subspan(std::size_t{1} * stored * count[2]), count[1]);
    }
  }

 private:
  /// Into `values` that have room for `width` samples to the east.
  void read_box(const Index& first, const Index& count, std::span<float> values, int width) const {
    Dataset::Sizes start(dimensions_.size(), 0);
    Dataset::Sizes extent(dimensions_.size(), 1);
    for (int axis = 0; axis < 3; ++axis) {
      start[place_[axis]] =
          order.falls[axis] ? sizes_[axis] - first[axis] - count[axis] : first[axis];
      extent[place_[axis]] = count[axis];
    }
    std::vector<double> stored(std::size_t{1} * count[0] * count[1] * count[2]);
    file_->read(variable_, start, extent, stored.data());

    std::array<std::ptrdiff_t, 3> stride{1, 1, 1};
    std::ptrdiff_t origin = 0;
    for (int axis = 0; axis < 3; ++axis) {
      for (int other = 0; other < 3; ++other)
        stride[axis] *= place_[other] > place_[axis] ? count[other] : 1;
      if (!order.falls[axis]) continue;
      origin += (count[axis] - 1) * stride[axis];
      stride[axis] = -stride[axis];
    }
    for (int i = 0; i < count[0]; ++i) {
      auto value = values.begin() + std::ptrdiff_t{i} * width * count[2];
      for (int j = 0; j < count[1]; ++j) {
        for (int k = 0; k < count[2]; ++k)
          *value++ = units_.as_float(
              unpack_(stored[origin + i * stride[0] + j * stride[1] + k * stride[2]]));
      }
    }
  }

  static constexpr std::array kDirections{"north", "east", "depth"};

  [[noreturn]] void refuse(const std::string& cause) const { throw InputError({name}, cause); }

  void read_axis(int dimension, const AxisRole& role) {
    NetcdfAxis axis = read_netcdf_axis(*file_, dimension, role);
    sizes_[role.axis] = static_cast<int>(axis.at.size());
    units_of_axes_[role.axis] = axis.unit;
    order.falls[role.axis] = axis.falls;
    axes[role.axis] = std::move(axis.at);
    if (role.axis == 2 && sizes_[2] > 1 && axes[2].back() <= 0) {
      refuse(
          fmt::format("'{}' lies wholly above the surface. If it points up, give it the attribute "
                      "positive = \"up\".",
                      file_->dimension_name(dimension)));
    }
  }

  void note_order() {
    for (int axis = 0; axis < 3; ++axis) {
      order.place[axis] = static_cast<int>(
          std::ranges::count_if(place_, [&](std::size_t other) { return other < place_[axis]; }));
    }
    double first = 0;
    if (units_.below < HUGE_VAL)
      file_->read(variable_, Dataset::Sizes(dimensions_.size(), 0),
                  Dataset::Sizes(dimensions_.size(), 1), &first);
    order.unit = units_.unit_of(unpack_(first));
  }

  void close_seam() {
    std::vector<double>& at = axes[1];
    double widest = 0;
    for (std::size_t n = 1; n < at.size(); ++n) widest = std::max(widest, at[n] - at[n - 1]);
    const double gap = at.front() + 360 - at.back();
    closes_seam = gap > 1e-3 * widest && gap < 1.5 * widest;
    if (closes_seam) at.push_back(at.front() + 360);
  }

  [[nodiscard]] double extent(int axis) const { return axes[axis].back() - axes[axis].front(); }

  void scale(int axis, double factor) {
    for (double& coordinate : axes[axis]) coordinate *= factor;
  }

  [[noreturn]] void ask_for_unit(int axis, const char* key) const {
    refuse(
        fmt::format("its axis '{}', from {:g} to {:g}, states no units and could be in km. Say "
                    "which with model.{} = \"km\" or \"m\".",
                    file_->dimension_name(dimensions_[place_[axis]]), axes[axis].front(),
                    axes[axis].back(), key));
  }

  /// An axis that states no unit is in m, unless it would then be a speck in the domain.
  void settle_map_unit(int axis, const NetcdfHints& hints, const Domain& domain) {
    if (units_of_axes_[axis]) return;
    scale(axis, hints.map_unit.value_or(projection ? projection->metres_per_unit() : 1));
    if (!hints.map_unit && extent(axis) > 0 &&
        20 * extent(axis) < domain.end(axis) - domain.corner[axis])
      ask_for_unit(axis, "map_units");
  }

  /// Depths that state no unit are in m, unless km would fit and something speaks for them.
  void settle_depth_unit(const NetcdfHints& hints, const Domain& domain) {
    constexpr double kEarthRadius = 6400;  // km
    if (units_of_axes_[2]) return;
    scale(2, hints.depth_unit.value_or(1));
    if (hints.depth_unit || extent(2) == 0) return;
    const bool is_geographic = coordinates == Coordinates::geographic;
    const double width = std::max(extent(0), extent(1));
    const double deepest = axes[2].back();
    const bool km_would_fit =
        deepest < kEarthRadius && (is_geographic || width == 0 || 1e3 * deepest < 5 * width);
    const bool has_km = is_geographic || units_.factor == 1e3 || units_of_axes_[0] == 1e3;
    if ((km_would_fit && (has_km || deepest < domain.end(2) / 2)) || deepest < domain.spacing)
      ask_for_unit(2, "depth_units");
  }

  std::shared_ptr<const Dataset> file_;
  int variable_;
  Unpacker unpack_;
  std::vector<int> dimensions_;
  UnitRule units_;
  std::array<std::size_t, 3> place_{};  // of each axis among the dimensions
  Index sizes_{};
  std::array<std::optional<double>, 3> units_of_axes_;  // where the file states them
};

}  // namespace

bool is_netcdf(const std::filesystem::path& path) {
  const MappedFile file(path);
  return file.text().starts_with("CDF") || file.text().starts_with("\x89HDF");
}

std::unique_ptr<CubeFile> open_netcdf_cube(std::shared_ptr<const Dataset> file,
                                           const std::string& variable, Dimension dimension,
                                           const NetcdfHints& hints, const Domain& domain) {
  return std::make_unique<NetcdfCube>(std::move(file), variable, dimension, hints, domain);
}

}  // namespace starquake
