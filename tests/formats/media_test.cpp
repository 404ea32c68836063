// Media from files.

#include "tests/helpers/media.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "scenario/beginning.hpp"

namespace starquake::test {
namespace {

TEST_F(Media, ProfilesHaveGradientsAndJumpsAndIgnoreWhatLiesBelow) {
  scratch.put("a.nd", kNd);
  scratch.put("a.tvel", kTvel);
  for (const char* model : {"file = 'a.nd'", "file = 'a.tvel'"}) {
    EXPECT_NEAR(at(model, {0, 0, 206.25}).vs, 1912.5, 1e-6);
    EXPECT_NEAR(at(model, {0, 0, 399}).density, 2393.75, 1e-6);
    EXPECT_EQ(at(model, {0, 0, 401}).vp, 5000);
    EXPECT_EQ(at(model, {0, 0, 1e5}).vs, 2900);
  }
  EXPECT_EQ(at("file = 'a.nd'", {0, 0, 500}).qs, 200);
  EXPECT_TRUE(read(case_around("file = 'a.nd'")).attenuation);
  EXPECT_FALSE(read(case_around("file = 'a.tvel'")).attenuation);
}

TEST_F(Media, ATableOfLayersTakesUnitsFromItsHeadings) {
  for (const char* text :
       {"top,vp,vs,rho\n0,3000,1500,2000\n250,4000,2250,2500\n",
        "Depth (km);Vs [km/s];Vp [km/s];Density (g/cm3);Rock\n0;1,5;3;2;clay\n0,25;2,25;4;2,5;\n",
        "thickness_m vp_km_s vs_km_s density\n250 3 1.5 2000\n0 4 2.25 2500\n"}) {
    scratch.put("a.csv", text);
    EXPECT_EQ(at("file = 'a.csv'", {0, 0, 249}), (Material{3000, 1500, 2000})) << text;
    EXPECT_EQ(at("file = 'a.csv'", {0, 0, 250}), (Material{4000, 2250, 2500})) << text;
  }
}

TEST_F(Media, RefusesABadProfileByItsLine) {
  const auto expect = [&](const std::string& name, const char* text, const char* pattern) {
    scratch.put(name, text);
    expect_refusal(case_around("file = '" + name + "'"), name + pattern);
  };
  expect("a.nd", "0 5 3 2.6\n0.2 5 3 2.6\n0.2 1.5 0 1\n",
         ":3: at a depth of 200 m, vs = 0 is water");
  expect("a.nd", "0 5 3 2.6\n0.5 5 3 2.6\n0.3 6 3 2.6\n", ":3: .*from the top down");
  expect("a.nd", "0 5 3 2.6\n0.5 5 3\n", ":2: .*3 values");
  expect("a.nd", "0 5 3\n", ":1: .*no density.*brocher");
  expect("a.nd", "0 5000 3000 2600\n", ":1: .*beyond any rock");
  expect("a.tvel", "P\nS\n1 5 3 2.6\n", ":3: .*must begin at 0");
  expect("a.csv", "top,vp,vs,density\n0,5000,3000,2600\n300,6,3.5,2.7\n", ":3: .*looks like km/s");
  expect("a.csv", "top,vp (km/s),vs (km/s),density\n0,5,3,2600\n1,6,3,2700\n", ":1: .*km or m");
  expect("a.csv", "top,vp (mph),vs,density\n0,5,3,2600\n", ":1: the unit");
}

TEST_F(Media, DerivesVpAndDensityAfterRaisingVs) {
  // Brocher's regressions, worked out by hand for vs = 1 km/s.
  const Material m = at("vs = 200\nmin_vs = 1000\nderive = 'brocher'", {});
  EXPECT_EQ(m.vs, 1000);
  EXPECT_NEAR(m.vp, 2458.2, 1e-6);
  EXPECT_NEAR(m.density, 2080.0, 0.1);
}

TEST_F(Media, ReadsRawCubesInEveryOrder) {
  const std::array shape{3, 2, 5};
  std::string order = "xyz";
  bool big_endian = false;
  do {
    std::vector<float> values;
    for (int n = 0; n < 30; ++n) {
      std::array<int, 3> index{};
      int rest = n;
      for (const char axis : order) {
        index[axis - 'x'] = rest % shape[axis - 'x'];
        rest /= shape[axis - 'x'];
      }
      values.push_back(static_cast<float>(
          sloping_vs(500.0 * index[0], 800.0 * index[1] - 400, 200.0 * index[2]) / 1e3));
    }
    big_endian = !big_endian;
    scratch.put("vs.bin", bytes_of(values, big_endian));
    const std::string model =
        "vs = 'vs.bin'\nshape = [3, 2, 5]\nspacing = [500, 800, 200]\ncorner = [0, -400, "
        "0]\nfastest_axis_first = '" +
        order + (big_endian ? "'\nbyte_order = 'big'" : "'");
    expect_slope(model + "\nunits = 'km/s'");
    expect_refusal(case_around(model + "\nderive = 'brocher'"),
                   "vs.bin: at x = 0, y = -400, z = 0 m .*looks like km/s");
  } while (std::next_permutation(order.begin(), order.end()));
  expect_refusal(
      case_around("vs = { file = 'vs.bin', shape = [90000, 90000, 90000], spacing = 1 }"),
      "but the file has 120");
}

TEST_F(Media, ReadsSegyCubesInAnyTraceOrder) {
  const auto trace = [](int i, int j) {
    const auto vs = [&](double depth) {
      return static_cast<float>(sloping_vs(500.0 * i, 800.0 * j - 400, depth));
    };
    return SegyTrace{100 + 4 * i, 7 + j, {vs(0), vs(800)}};
  };
  std::vector<SegyTrace> traces{trace(2, 1), trace(1, 1), trace(0, 1),
                                trace(0, 0), trace(2, 0), trace(1, 0)};
  const std::string model = "vs = 'vs.sgy'\nspacing = [500, 800, 800]\ncorner = [0, -400, 0]";
  for (const bool big_endian : {true, false}) {
    scratch.put("vs.sgy", segy_bytes(traces, big_endian));
    expect_slope(model);
  }
  expect_refusal(case_around(model + "\ninline_byte = 9"), "both lie at inline 0");
  traces.pop_back();
  scratch.put("vs.sgy", segy_bytes(traces, true));
  expect_refusal(case_around(model + "\nderive = 'brocher'"), "there is no vs");
}

TEST_F(Media, ReadsNetcdfInAnyOrderDirectionAndUnits) {
  put_netcdf(
      {{{"z", {0.9, 0.3, 0}, "km"}, {"x", {-400, 0, 400}, "m"}, {"y", {1, 0}, "km"}}}, "Vsv",
      [](double z, double x, double y) {
        return (sloping_vs(1e3 * y, x, 1e3 * z) / 1e3 - 2) / 0.5;
      },
      [](NetcdfFile& file, int variable) {
        file.set(variable, "units", "km.s-1");
        file.set(variable, "scale_factor", 0.5);
        file.set(variable, "add_offset", 2);
      });
  expect_slope("file = 'model.nc'\nx_axis = 'east'\nvariables = { vs = 'Vsv' }");
  expect_refusal(case_around("file = 'model.nc'\nvariables = { vs = 'Vsv' }"), "model.x_axis");
  expect_refusal(case_around("file = 'model.nc'"), "has no vs, but z, x, y, Vsv");
  expect_refusal(case_around("file = 'model.nc'\nvariables = { vs = 'vsv' }"),
                 "Did you mean 'Vsv'");
}

TEST_F(Media, ReadsAGeographicModelAcrossThe180thMeridian) {
  const Frame frame = Frame::geographic({45, 180});
  put_netcdf({{{"depth", {0, 1}, "km"},
               {"latitude", {45.01, 45, 44.99}, "degrees_north"},
               {"longitude", {179.99, -180, -179.99}, "degrees_east"}}},
             "vs", [&](double depth, double latitude, double longitude) {
               const Vec2 point = frame.to_local({latitude, longitude});
               return sloping_vs(point[0], point[1], 1e3 * depth);
             });
  put_changed("case.toml", case_around("file = 'model.nc'\nderive = 'brocher'"), "longitude = 10",
              "longitude = -180");
  const Scenario scenario = read_case(scratch / "case.toml", warnings);
  for (const double east : {-300, 300})
    EXPECT_NEAR(scenario.medium->at({600, east, 200}).vs, sloping_vs(600, east, 200), 0.05);
}

TEST_F(Media, ABackgroundFillsHolesButNotWater) {
  scratch.put("a.csv", kLayers);
  const auto put_with = [&](double odd_value) {
    put_netcdf(
        plain_axes, "vs",
        [&](double north, double, double depth) {
          return north == 1000 && depth == 0 ? odd_value : 1234;
        },
        [](NetcdfFile& file, int variable) { file.set(variable, "missing_value", 99999); });
  };
  const std::string model = "file = 'model.nc'\nderive = 'brocher'\nmin_vs = 500\n";
  put_with(99999);
  expect_refusal(case_around(model),
                 "model.nc: at x = [6-9]00, y = -400, z = 0 m .latitude 45.00.*no vs");
  EXPECT_EQ(at(model + "background = 'a.csv'", {600, 0, 200}), (Material{3000.5, 1600, 2200}));
  EXPECT_EQ(at(model + "background = 'a.csv'", {500, 0, 200}).vs, 1234);
  put_with(0);
  const Domain domain = read(case_around(model + "background = 'a.csv'")).domain;
  EXPECT_TRUE(domain.is_in_water({1000, 0, 20}));
  EXPECT_FALSE(domain.is_in_water({200, 0, 20}));
}

TEST_F(Media, RefusesANetcdfFileThatWasCutShort) {
  std::array<Axis, 3> axes = plain_axes;
  for (int n = 1; n < 100; ++n) axes[2].values.push_back(900 + n);
  put_netcdf(axes, "vs", sloping_vs);
  expect_slope("file = 'model.nc'");
  resize_file(scratch / "model.nc", file_size(scratch / "model.nc") / 2);
  expect_refusal(case_around("file = 'model.nc'"), "model.nc: its header announces");
}

TEST_F(Media, AFineCubeGivesEachNodeItsCellsMeanCompliance) {
  std::vector<float> column(80, 2000);
  std::fill_n(column.begin(), 28, 1000);
  scratch.put("vs.bin", bytes_of(column));
  const Material m =
      at("vs = 'vs.bin'\nvp = 4000\ndensity = 2000\nshape = [1, 1, 80]\nspacing = 10\ncorner = [0, "
         "0, 5]",
         {0, 0, 300});
  // The cell is slow for 25 m and fast for 65 m, with a ramp between the two samples.
  EXPECT_NEAR(m.vs, 1 / std::sqrt(0.25 / 1e6 + 0.1 / 2e6 + 0.65 / 4e6), 10);
}

TEST_F(Media, OnlyAJumpOrFineLayeringMakesAModelSharp) {
  const auto along = [&](int axis, int per_cell, const std::function<float(int)>& vs) {
    std::array shape{1, 1, 1};
    shape[axis] = 11 * per_cell;
    std::vector<float> values(shape[axis]);
    for (int n = 0; n < shape[axis]; ++n) values[n] = vs(n);
    scratch.put("vs.bin", bytes_of(values));
    return read(
        case_around(fmt::format("vs = 'vs.bin'\nderive = 'brocher'\nshape = [{}, {}, {}]\nspacing "
                                "= {}\ncorner = [0, -400, 0]",
                                shape[0], shape[1], shape[2], 100.0 / per_cell)));
  };
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_FALSE(along(axis, 1, [](int n) { return 1500 + 120 * n; }).has_sharp_model()) << axis;
    EXPECT_FALSE(along(axis, 4, [](int n) { return n < 14 ? 2000 : 2060; }).has_sharp_model())
        << axis;
    for (int jump = 1; jump < 8; ++jump)
      EXPECT_TRUE(along(axis, 1, [&](int n) { return n < jump ? 2000 : 2300; }).has_sharp_model())
          << axis << jump;

    // Along thin plates a wave runs far faster than across them, and the step must allow for that.
    const Scenario plates = along(axis, 4, [](int n) { return n % 4 < 2 ? 500 : 3000; });
    EXPECT_TRUE(plates.has_sharp_model()) << axis;
    EXPECT_NEAR(
        on_uniform_grid(plates).time_step / along(axis, 1, [](int) { return 3000; }).time_step, 1,
        1e-6)
        << axis;
  }
}

}  // namespace
}  // namespace starquake::test
