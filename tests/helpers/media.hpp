#pragma once

#include <functional>

#include "formats/common/netcdf_file.hpp"
#include "tests/helpers/case_files.hpp"

namespace starquake::test {

/// Interpolation keeps it as it is.
inline double sloping_vs(double north, double east, double depth) {
  return 1500 + 0.3 * north - 0.2 * east + 0.9 * depth;
}

struct Axis {
  std::string name;
  std::vector<double> values;
  std::string units;
};

/// Reads cases whose medium comes from a file.
class Media : public CaseFiles {
 protected:
  Material at(const std::string& model, const Vec3& position) {
    return read(case_around(model)).medium->at(position);
  }

  void expect_slope(const std::string& model, double tolerance = 0.01) {
    const Scenario scenario = read(case_around(model + "\nderive = 'brocher'"));
    for (const Vec3& p : {Vec3{0, -400, 0}, {300, 100, 200}, {1000, 400, 800}, {700, -300, 500}}) {
      EXPECT_THAT(scenario.medium->at(p).vs,
                  testing::DoubleNear(sloping_vs(p[0], p[1], p[2]), tolerance))
          << model;
    }
    EXPECT_EQ(scenario.medium->at({-500, 900, 2000}), scenario.medium->at({0, 400, 800}))
        << "in the absorbing cells";
  }

  /// model.nc, with one variable. `value` takes its coordinates, in the order of the axes.
  void put_netcdf(
      const std::array<Axis, 3>& axes, const std::string& variable,
      const std::function<double(double, double, double)>& value,
      const std::function<void(NetcdfFile&, int)>& describe = [](NetcdfFile&, int) {}) {
    NetcdfFile file(scratch / "model.nc", 0);
    std::vector<int> dimensions;
    for (const Axis& axis : axes) {
      dimensions.push_back(file.add_dimension(axis.name, axis.values.size()));
      file.set(file.add_variable(axis.name, NetcdfFile::Type::real, {dimensions.back()}), "units",
               axis.units);
    }
    describe(file, file.add_variable(variable, NetcdfFile::Type::real, dimensions));
    file.end_definitions();
    std::vector<double> values;
    for (const double a : axes[0].values) {
      for (const double b : axes[1].values) {
        for (const double c : axes[2].values) values.push_back(value(a, b, c));
      }
    }
    for (const Axis& axis : axes)
      file.write(file.variable(axis.name), {0}, {axis.values.size()}, axis.values.data());
    file.write(file.variable(variable), {0, 0, 0},
               {axes[0].values.size(), axes[1].values.size(), axes[2].values.size()},
               values.data());
  }

  const std::array<Axis, 3> plain_axes{
      {{"north", {0, 500, 1000}, "m"}, {"east", {-400, 400}, "m"}, {"depth", {0, 300, 900}, "m"}}};
};

}  // namespace starquake::test
