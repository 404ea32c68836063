// Models that are easy to misread.

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "formats/models/raw_cube.hpp"
#include "tests/helpers/media.hpp"

namespace starquake::test {
namespace {

using testing::HasSubstr;

constexpr const char* kNetcdf = "file = 'model.nc'\nderive = 'brocher'\n";
constexpr const char* kSegy = "vs = 'vs.sgy'\nspacing = [1000, 800, 800]\n";
constexpr const char* kCorner = "corner = [0, -400, 0]\n";

class Models : public Media {
 protected:
  void SetUp() override { scratch.put("rock.csv", "top,vp,vs,density\n0,6000,3400,2700\n"); }

  /// The four corners of the domain, with sloping_vs() in some unit. `more` gives a trace's fields.
  void put_segy(const std::function<std::vector<SegyField>(int i, int j)>& more,
                const std::vector<SegyField>& binary = {}, double unit = 1,
                bool big_endian = true) {
    std::vector<SegyTrace> traces;
    for (const auto& [i, j] : {std::pair{0, 0}, {0, 1}, {1, 0}, {1, 1}}) {
      const auto vs = [&, i = i, j = j](double depth) {
        return static_cast<float>(sloping_vs(1000 * i, 800 * j - 400, depth) / unit);
      };
      traces.push_back({i + 1, j + 1, {vs(0), vs(800)}, more(i, j)});
    }
    scratch.put("vs.sgy", segy_bytes(traces, big_endian, binary));
  }
  static std::vector<SegyField> plain(int /*i*/, int /*j*/) { return {}; }
};

TEST_F(Models, ATableKeepsEveryValueThatItHas) {
  for (const char* text :
       {"top,vp,vs,density,Qa,Qb\n0,6000,3500,2600,60,20\n",
        "z,alpha,beta,rho,Q_alpha,Q_beta\nkm,km/s,km/s,g/cm3,1,1\n0,6,3.5,2.6,60,20\n",
        "Top,P-wave velocity,S-wave velocity,Bulk "
        "density,Qp,Qs,Layer,Rock\n0,6000,3500,2600,60,20,7,granite\n"}) {
    scratch.put("a.csv", text);
    EXPECT_EQ(at("file = 'a.csv'\nderive = 'brocher'", {}), (Material{6000, 3500, 2600, 60, 20}))
        << text;
  }
  for (const char* heading : {"Q", "damping", "Dichte", "Vp/Vs"}) {
    scratch.put("a.csv", fmt::format("top,vs,{}\n0,3500,30\n", heading));
    expect_refusal(case_around("file = 'a.csv'\nderive = 'brocher'"),
                   fmt::format("a.csv:1: .*column 3, '{}'", heading));
  }
  scratch.put("a.csv", "top,vp,vs,density,Q\n0,6000,3500,2600,30\n");
  EXPECT_EQ(at("file = 'a.csv'\n[attenuation]\nenabled = false", {}).qs, 0);
  scratch.put("a.csv", "top,vp,vs,density,qp\n0,6000,3500,2600,30\n");
  expect_refusal(case_around("file = 'a.csv'"), "there is no qs");
  scratch.put("a.csv", "top,vp,vs,density\n0,4000,2200,2400\n0.5,6000,3400,2700\n");
  expect_refusal(case_around("file = 'a.csv'"), "a.csv:3: .*look like km");
}

TEST_F(Models, NanIsAMissingValue) {
  scratch.put("a.tvel", "P\nS\n0 6.0 3.5 NaN\n30 6.0 3.5 NaN\n");
  EXPECT_NEAR(at("file = 'a.tvel'\nderive = 'brocher'", {}).density, 2717, 0.5);
}

TEST_F(Models, ANetcdfVariableIsNotPassedOverForADerivedOne) {
  put_netcdf(plain_axes, "vs", sloping_vs, [](NetcdfFile& file, int variable) {
    file.set(file.add_variable("mass", NetcdfFile::Type::real, file.dimensions_of(variable)),
             "units", "g/cm3");
    file.set(file.add_variable("vsh", NetcdfFile::Type::real, file.dimensions_of(variable)),
             "units", "m/s");
  });
  std::string bytes = read_file(scratch / "model.nc");
  scratch.put("model.nc", bytes + std::string(sizeof(double) * 2 * 18, '\0'));
  expect_refusal(case_around(kNetcdf), "has no density, but its variable 'mass'");
  expect_slope("file = 'model.nc'\nvariables = { density = '' }");
}

TEST_F(Models, ACubeLiesOnTheMapOfItsGridMappingOrOfACrs) {
  // UTM zone 32 has the origin at this northing and easting, turned by 0.7071 degrees.
  const Vec2 origin{4983436.77, 578815.30};
  const auto value = [&](double north, double east, double depth) {
    const Vec2 point = to_north_east({north - origin[0], east - origin[1]}, 0.70714);
    return sloping_vs(point[0] / 0.999676, point[1] / 0.999676, depth);
  };
  const std::array<Axis, 3> axes{
      {{"y", {4983e3, 4985e3}, "m"}, {"x", {578e3, 580e3}, "m"}, {"depth", {0, 800}, "m"}}};
  put_netcdf(axes, "vs", value, [](NetcdfFile& file, int variable) {
    file.set(variable, "grid_mapping", "map");
    const int map = file.add_variable("map", NetcdfFile::Type::text, {});
    file.set(map, "grid_mapping_name", "transverse_mercator");
    file.set(map, "longitude_of_central_meridian", 9);
    file.set(map, "scale_factor_at_central_meridian", 0.9996);
    file.set(map, "false_easting", 5e5);
  });
  expect_slope("file = 'model.nc'", 0.05);

  put_netcdf(axes, "vs", value);
  expect_slope("file = 'model.nc'\ncrs = 'EPSG:32632'", 0.05);
  expect_refusal(case_around(std::string(kNetcdf) + "x_axis = 'east'\nbackground = 'rock.csv'"),
                 "model.nc: it reaches no node.*model.crs");

  std::vector<float> values;
  values.reserve(8);
  for (int n = 0; n < 8; ++n)
    values.push_back(static_cast<float>(
        value(axes[0].values[n / 4], axes[1].values[n / 2 % 2], axes[2].values[n % 2])));
  scratch.put("vs.bin", bytes_of(values));
  expect_slope(
      "vs = 'vs.bin'\nshape = [2, 2, 2]\nspacing = [2000, 2000, 800]\n"
      "corner = [4983e3, 578e3, 0]\ncrs = 'EPSG:32632'",
      0.05);
}

TEST_F(Models, ACubeBelowTheDomainReachesNoNode) {
  put_netcdf({{plain_axes[0], plain_axes[1], {"depth", {50, 60}, "km"}}}, "vs", sloping_vs);
  expect_refusal(case_around(std::string(kNetcdf) + "background = 'rock.csv'"),
                 "model.nc: it reaches no node: its depths run from 50000");
}

TEST_F(Models, AnAxisWithoutUnitsIsInMetresOnlyIfItCannotBeInKm) {
  put_netcdf({{plain_axes[0], plain_axes[1], {"depth", {0, 900}, ""}}}, "vs", sloping_vs);
  expect_slope("file = 'model.nc'");
  put_netcdf({{{"north", {0, 1}, ""}, {"east", {-0.4, 0.4}, ""}, {"depth", {0, 0.9}, ""}}}, "vs",
             [](double x, double y, double z) { return sloping_vs(1e3 * x, 1e3 * y, 1e3 * z); });
  const std::string model = std::string(kNetcdf) + "background = 'rock.csv'\n";
  expect_refusal(case_around(model), "'north', from 0 to 1, states no units.*model.map_units");
  expect_refusal(case_around(model + "map_units = 'km'"), "'depth', .*model.depth_units");
  expect_slope("file = 'model.nc'\nmap_units = 'km'\ndepth_units = 'km'");
}

TEST_F(Models, ValuesOutsideTheValidRangeAreHoles) {
  for (const auto& [attribute, limit] : {std::pair{"valid_max", 1500.0}, {"valid_min", 500.0}}) {
    const double invalid = limit > 1000 ? 1501 : 499;
    put_netcdf(
        plain_axes, "vs",
        [&](double north, double, double) { return north > 500 ? invalid : 1000; },
        [&, attribute = attribute, limit = limit](NetcdfFile& file, int variable) {
          file.set(variable, attribute, limit);
          file.set(variable, "scale_factor", 2);
        });
    const std::string model = std::string(kNetcdf) + "background = 'rock.csv'";
    EXPECT_EQ(at(model, {500, 0, 0}).vs, 2000) << attribute;
    EXPECT_EQ(at(model, {900, 0, 0}).vs, 3400) << attribute;
  }
}

TEST_F(Models, AGlobalModelHasNoSeam) {
  const auto vs = [](double, double longitude, double) {
    return 2000 + 500 * std::sin((longitude - 10) * std::numbers::pi / 180);
  };
  std::vector<double> found;
  for (const auto& [first, step] : {std::pair{-79.0, 30.0}, {11, 30}, {-19, -30}}) {
    Axis longitudes{"longitude", {}, "degrees_east"};
    for (int n = 0; n < 12; ++n) longitudes.values.push_back(first + n * step);
    put_netcdf({{{"latitude", {40, 50}, "degrees_north"}, longitudes, plain_axes[2]}}, "vs", vs);
    found.push_back(at(kNetcdf, {}).vs);
  }
  EXPECT_THAT(found,
              testing::Each(testing::DoubleNear((29 * vs(0, 11, 0) + vs(0, -19, 0)) / 30, 1e-3)));
}

TEST_F(Models, SegyInFeetHasItsSpeedsInFeet) {
  put_segy(plain, {{3255, 2, 2}}, kFoot);
  expect_slope(std::string(kSegy) + kCorner);
  put_segy(plain, {{3255, 2, 2}});
  expect_slope(std::string(kSegy) + kCorner + "units = 'm/s'");
  put_segy(plain, {}, kFoot);
  expect_slope(std::string(kSegy) + kCorner + "units = 'ft/s'");
}

TEST_F(Models, SegyBeginsAtTheDepthThatItsHeadersGive) {
  const std::string model = "vs = 'vs.sgy'\nspacing = [1000, 800, 1600]\nderive = 'brocher'\n";
  const double top = sloping_vs(0, -400, 0);
  put_segy([](int, int) { return std::vector<SegyField>{{109, -800, 2}, {215, 10, 2}}; });
  EXPECT_NEAR(at(model, {}).vs, top + 360, 0.01) << "revision 0 has no scalar";
  EXPECT_NEAR(at(model + "corner = [0, 0, 0]", {}).vs, top, 0.01);
  put_segy(
      [](int, int) {
        return std::vector<SegyField>{{109, -80, 2}, {215, 10, 2}};
      },
      {{3501, 256, 2}});
  EXPECT_NEAR(at(model, {}).vs, top + 360, 0.01);
  put_segy([](int i, int) { return std::vector<SegyField>{{109, -i, 2}}; });
  expect_refusal(case_around(model), "trace 3 begins at -1 and others at 0");
}

TEST_F(Models, SegyMayNumberItsLinesAtAnyByte) {
  const auto at_bytes = [](int along, int across) {
    return [=](int i, int j) {
      return std::vector<SegyField>{{189, 0}, {193, 0}, {along, 20 + i}, {across, 7 + 2 * j}};
    };
  };
  for (const bool big_endian : {true, false}) {
    put_segy(at_bytes(221, 171), {}, 1, big_endian);
    expect_slope(std::string(kSegy) + kCorner + "inline_byte = 221\ncrossline_byte = 171");
    put_segy(at_bytes(9, 21), {}, 1, big_endian);
    expect_slope(std::string(kSegy) + kCorner);
  }
}

TEST_F(Models, SegyOfRevision0MayHaveAnythingInLaterFields) {
  for (const int junk : {77, -5}) {
    put_segy(plain, {{3505, junk, 2}});
    expect_slope(std::string(kSegy) + kCorner);
  }
}

TEST_F(Models, ADeadSegyTraceIsAHole) {
  put_segy([](int i, int j) {
    return i + j == 2 ? std::vector<SegyField>{{29, 2, 2}, {189, 0}, {193, 0}} : plain(i, j);
  });
  const std::string model = std::string(kSegy) + kCorner + "background = 'rock.csv'";
  EXPECT_EQ(at(model, {900, 300, 0}).vs, 3400);
  EXPECT_EQ(at(model, {0, 400, 0}).vs, sloping_vs(0, 400, 0));
}

TEST_F(Models, ACubeThatIsRewrittenIsNotMixedWithWhatWasRead) {
  const auto file = scratch.put("vs.bin", bytes_of(std::vector<float>(200, 2000)));
  const Cube cube(open_raw_cube(file, {.shape = {{1, 200, 1}}, .spacing = {1, 1, 1}}),
                  {.nodes = {1, 200, 1}, .spacing = 1});
  const auto value_at = [&](double y) {
    float value = 0;
    Cube::Reader(cube).interpolate({0, y}, std::array{cube.locate_depth(0)}, {&value, 1});
    return value;
  };
  EXPECT_EQ(value_at(0), 2000);
  const auto first_written = last_write_time(file);
  scratch.put("vs.bin", bytes_of(std::vector<float>(200, 1000)));
  last_write_time(file, first_written + std::chrono::milliseconds(1));
  EXPECT_EQ(value_at(1), 2000) << "in the same tile";
  EXPECT_THAT(error_of([&] { value_at(199); }), HasSubstr("vs.bin: this file has changed"));
}

}  // namespace
}  // namespace starquake::test
