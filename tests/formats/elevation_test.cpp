// Elevation models, in the formats that people download them in.

#include <fmt/format.h>
#include <geokeys.h>
#include <geovalues.h>
#include <tiff.h>

#include <cmath>
#include <numbers>
#include <random>

#include "formats/common/netcdf_file.hpp"
#include "formats/topography/elevation_model.hpp"
#include "scenario/projection.hpp"
#include "tests/helpers/elevation_files.hpp"
#include "tests/helpers/places.hpp"

namespace starquake::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using Ground = std::function<double(const Vec2&)>;

double plane(const Vec2& point) { return 1000 + 0.3 * point[0] - 0.2 * point[1]; }

std::vector<double> steps(double first, double step, int count) {
  std::vector<double> at(count);
  for (int n = 0; n < count; ++n) at[n] = first + n * step;
  return at;
}

class Elevations : public testing::Test {
 protected:
  using Keys = std::map<std::string_view, std::string>;
  struct Axis {
    std::string name;
    std::vector<double> at;
    std::string units;
  };

  std::unique_ptr<ElevationModel> read(const std::string& file, const Keys& keys = {}) {
    warnings.clear();
    return read_elevations(topography_keys(scratch / file, keys), frame, window, warnings);
  }
  std::string refusal(const std::string& file, const Keys& keys = {}) {
    return error_of([&] { read(file, keys); });
  }

  /// The largest error at the window's corners and at many points within it.
  double misfit(const std::string& file, const Keys& keys = {}, const Ground& ground = plane) {
    const auto model = read(file, keys);
    std::mt19937 random(1);
    std::uniform_real_distribution share(-0.1, 1.1);
    double largest = 0;
    for (int n = 0; n < 1000; ++n) {
      Vec2 point{};
      for (const int axis : {0, 1})
        point[axis] =
            std::lerp(window.low[axis], window.high[axis], std::clamp(share(random), 0.0, 1.0));
      const double error = std::abs(model->at(point) - ground(point));
      largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
    }
    return largest;
  }

  /// The plane, at a latitude and a longitude.
  double on_globe(const Vec2& place) const { return plane(frame.to_local({place[0], place[1]})); }

  /// In pixels of 100 m on the case's own axes.
  static GeoTiff local_tiff() {
    return {.value =
                [](int i, int j) {
                  return plane({1950.0 - 100 * i, 100.0 * j - 2450});
                },
            .tie = {0, 0, 0, -2500, 2000, 0},
            .scale = {100, 100, 0}};
  }
  std::string put(const GeoTiff& tiff) { return scratch.put("dem.tif", tiff.bytes()).filename(); }

  std::string put_netcdf(const Axis& rows, const Axis& columns, const std::string& name,
                         const Ground& value,
                         const std::function<void(NetcdfFile&, int variable)>& amend = {}) {
    NetcdfFile file(scratch / "dem.nc", 0);
    std::vector<int> dimensions;
    for (const Axis& axis : {rows, columns}) {
      dimensions.push_back(file.add_dimension(axis.name, axis.at.size()));
      const int variable =
          file.add_variable(axis.name, NetcdfFile::Type::real, {dimensions.back()});
      if (!axis.units.empty()) file.set(variable, "units", axis.units);
    }
    const int variable = file.add_variable(name, NetcdfFile::Type::real, dimensions);
    if (amend) amend(file, variable);
    file.end_definitions();
    std::vector<double> values;
    for (const double row : rows.at) {
      for (const double column : columns.at) values.push_back(value({row, column}));
    }
    file.write(0, {0}, {rows.at.size()}, rows.at.data());
    file.write(1, {0}, {columns.at.size()}, columns.at.data());
    file.write(variable, {0, 0}, {rows.at.size(), columns.at.size()}, values.data());
    return "dem.nc";
  }
  std::string put_local(const Ground& value, double step = 100) {
    const std::vector<double> at = steps(-2000, step, static_cast<int>(4000 / step) + 1);
    return put_netcdf({"north", at, "m"}, {"east", at, "m"}, "elevation", value);
  }

  /// Its rows come in a random order.
  std::string put_table(const std::string& header, const std::vector<double>& first,
                        const std::vector<double>& second, const Ground& value) {
    std::vector<std::string> rows;
    for (const double a : first) {
      for (const double b : second) {
        if (const double height = value({a, b}); !std::isnan(height))
          rows.push_back(fmt::format("{} {} {}\n", a, b, height));
      }
    }
    std::ranges::shuffle(rows, std::mt19937(2));
    return scratch.put("dem.xyz", fmt::format("{}\n{}", header, fmt::join(rows, ""))).filename();
  }

  Scratch scratch;
  Frame frame;
  MapWindow window{.low = {-1000, -1500}, .high = {1000, 1500}, .margin = 300};
  Warnings warnings;
  const std::vector<double> uneven{-1500, -1400, -900, -820, -100, 0, 700, 1500};
};

TEST_F(Elevations, AGeoTiffMayHaveAnyTypeLayoutAndCodec) {
  for (const auto& [format, bits] :
       {std::pair{1, 16}, {2, 16}, {1, 32}, {2, 32}, {3, 32}, {3, 64}}) {
    for (const int way : {0, 1, 2, 3}) {
      GeoTiff tiff = local_tiff();
      tiff.format = format;
      tiff.bits = bits;
      tiff.is_tiled = way % 2 == 1;
      tiff.compression = std::array{COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE,
                                    COMPRESSION_PACKBITS}[way];
      tiff.predictor = way == 2 ? (format == 3 ? 3 : 2) : 1;
      tiff.mode = std::array{"wb", "w8", "w", "wb8"}[way];
      EXPECT_LT(misfit(put(tiff)), 1e-9) << format << " " << bits << " " << way;
      EXPECT_THAT(warnings, testing::IsEmpty());
    }
  }
  EXPECT_NEAR(read("dem.tif")->spacing(), 100, 1e-9);
}

TEST_F(Elevations, AGeoTiffsPixelIsAnAreaOrAPoint) {
  frame = Frame::geographic({46.5, 7.5});
  for (const int kind : {RasterPixelIsArea, RasterPixelIsPoint}) {
    const double half = kind == RasterPixelIsArea ? 0.5 : 0;
    put({.value =
             [&](int i, int j) {
               return on_globe({46.52 - (i + half) / 1000, 7.475 + (j + half) / 1000});
             },
         .tie = {5, 10, 0, 7.48, 46.51, 0},
         .scale = {1e-3, 1e-3, 0},
         .codes = {{GTModelTypeGeoKey, ModelTypeGeographic},
                   {GTRasterTypeGeoKey, kind},
                   {GeographicTypeGeoKey, 4326}}});
    EXPECT_LT(misfit("dem.tif"), 1e-6);
  }
  frame = Frame::geographic({46.52, 7.5});
  EXPECT_THAT(
      refusal("dem.tif"),
      ContainsRegex(
          "dem.tif: it does not cover.*from 46.481 to 46.52 north.*from 46.511.* to 46.52[89]"));
  frame = {};
  EXPECT_THAT(refusal("dem.tif"),
              ContainsRegex("topography.file is given by latitude.*domain.origin"));
}

TEST_F(Elevations, AGeoTiffMayBeTurnedByAMatrix) {
  put({.rows = 60,
       .columns = 60,
       .value =
           [](int i, int j) {
             return plane(
                 {600 + 60 * (j + 0.5) - 80 * (i + 0.5), -4200 + 80 * (j + 0.5) + 60 * (i + 0.5)});
           },
       .matrix = {80, 60, 0, -4200, 60, -80, 0, 600, 0, 0, 0, 0, 0, 0, 0, 1}});
  EXPECT_LT(misfit("dem.tif"), 1e-9);
}

TEST_F(Elevations, AGeoTiffLiesOnTheMapOfItsKeysOrOfACrs) {
  frame = Frame::geographic({45, 10});
  const Projection utm("EPSG:32632", {});
  const Vec2 corner{4985400, 576300};
  GeoTiff tiff{.value =
                   [&](int i, int j) {
                     return plane(frame.to_local(
                         utm.to_geographic({corner[0] - 50 - 100 * i, corner[1] + 50 + 100 * j})));
                   },
               .tie = {0, 0, 0, corner[1], corner[0], 0},
               .scale = {100, 100, 0}};
  EXPECT_THAT(refusal(put(tiff)), ContainsRegex("does not cover.*topography.crs"));
  EXPECT_LT(misfit("dem.tif", {{"crs", "EPSG:32632"}}), 1e-5);
  tiff.codes = {{GTModelTypeGeoKey, ModelTypeProjected}, {ProjectedCSTypeGeoKey, 32633}};
  EXPECT_LT(misfit(put(tiff), {{"crs", "EPSG:32632"}}), 1e-5);
  tiff.codes[ProjectedCSTypeGeoKey] = 32632;
  EXPECT_LT(misfit(put(tiff)), 1e-5);

  tiff.codes = {{GTModelTypeGeoKey, ModelTypeProjected},
                {ProjectedCSTypeGeoKey, KvUserDefined},
                {GeographicTypeGeoKey, 4326},
                {ProjCoordTransGeoKey, CT_TransverseMercator},
                {ProjLinearUnitsGeoKey, Linear_Foot}};
  tiff.parameters = {{ProjNatOriginLongGeoKey, 9},
                     {ProjScaleAtNatOriginGeoKey, 0.9996},
                     {ProjFalseEastingGeoKey, 5e5 / 0.3048}};
  for (double* length : {&tiff.tie[3], &tiff.tie[4], &tiff.scale[0], &tiff.scale[1]})
    *length /= 0.3048;
  EXPECT_LT(misfit(put(tiff)), 1e-3);

  // Without a latitude, the case lies on the file's own map.
  frame = Frame::surveyed(578815, 4983437, 30);
  const Ground turned = [&](const Vec2& point) {
    return plane(Frame::geographic({45, 10}).to_local(utm.to_geographic(frame.to_map(point))));
  };
  EXPECT_LT(misfit("dem.tif", {}, turned), 1e-5);
}

TEST_F(Elevations, AGeoTiffsValuesHaveItsScaleAndUnit) {
  GeoTiff tiff = local_tiff();
  const auto feet = [](const Vec2& point) { return 0.3048 * plane(point); };
  tiff.codes = {{VerticalUnitsGeoKey, Linear_Foot}};
  EXPECT_LT(misfit(put(tiff), {}, feet), 1e-9);
  EXPECT_LT(misfit("dem.tif", {{"units", "m"}}), 1e-9);
  tiff.codes = {{VerticalCSTypeGeoKey, 8228}};  // NAVD88 in feet
  EXPECT_LT(misfit(put(tiff), {}, feet), 1e-9);
  tiff.codes = {};
  tiff.metadata = R"(<GDALMetadata><Item role="scale">0.5</Item><Item role="offset">-70</Item>)"
                  R"(<Item role="unittype">US survey foot</Item></GDALMetadata>)";
  EXPECT_LT(misfit(put(tiff), {},
                   [](const Vec2& point) { return (plane(point) / 2 - 70) * 1200 / 3937; }),
            1e-6);
  EXPECT_THAT(refusal("dem.tif", {{"units", "km"}}),
              ContainsRegex("is no elevation.*topography.units"));
}

TEST_F(Elevations, AnUnusableTiffIsRefusedInSilence) {
  testing::internal::CaptureStderr();
  GeoTiff tiff = local_tiff();
  tiff.compression = COMPRESSION_ADOBE_DEFLATE;
  const std::string bytes = tiff.bytes();
  for (const std::string& damaged :
       {bytes.substr(0, bytes.size() / 2), bytes.substr(0, bytes.size() - 8),
        std::string(bytes).replace(8, 8, "damaged!"), std::string("<html>")}) {
    scratch.put("dem.tif", damaged);
    EXPECT_THAT(refusal("dem.tif"), ContainsRegex("dem.tif: cannot read it as TIFF: ."));
  }
  tiff.tie = {};
  EXPECT_THAT(refusal(put(tiff)), ContainsRegex("does not say where it lies"));
  tiff.format = 1;
  tiff.bits = 8;
  EXPECT_THAT(refusal(put(tiff)), ContainsRegex("it is a picture"));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST_F(Elevations, AnSrtmTileLiesWhereItsNameSays) {
  frame = Frame::geographic({-32.5, -70.5});
  std::string bytes;
  for (int n = 0; n < 1201 * 1201; ++n) {
    const int height = n / 1201 * 3 - n % 1201 * 4;
    bytes += {static_cast<char>(height >> 8), static_cast<char>(height)};
  }
  scratch.put("S33W071.hgt", bytes);
  const auto ground = [&](const Vec2& point) {
    const LatLon place = frame.to_geographic(point);
    return 3600 * (-32 - place.latitude) - 4800 * (place.longitude + 71);
  };
  EXPECT_LT(misfit("S33W071.hgt", {}, ground), 1e-6);
  scratch.put("S33W071.hgt", bytes.substr(2));
  EXPECT_THAT(refusal("S33W071.hgt"), ContainsRegex("it has 2884800 bytes"));
}

TEST_F(Elevations, NetcdfAxesMayComeInAnyOrderAndDirection) {
  const auto swapped = [](const Vec2& at) { return plane({at[1], at[0]}); };
  const std::vector<double> falling(uneven.rbegin(), uneven.rend());
  EXPECT_LT(misfit(put_netcdf({"north", falling, "m"}, {"east", uneven, "m"}, "elevation", plane)),
            1e-9);
  EXPECT_LT(
      misfit(put_netcdf({"easting", falling}, {"northing", {-1000, 1000}}, "ground", swapped)),
      1e-9);

  put_netcdf({"y", steps(-2, 1, 5)}, {"x", steps(2, -1, 5)}, "z", [](const Vec2& at) {
    return plane({1e3 * at[0], 1e3 * at[1]});
  });
  EXPECT_THAT(refusal("dem.nc"), ContainsRegex("topography.x_axis"));
  EXPECT_THAT(refusal("dem.nc", {{"x_axis", "east"}}), ContainsRegex("topography.map_units"));
  EXPECT_LT(misfit("dem.nc", {{"x_axis", "east"}, {"map_units", "km"}}), 1e-9);
  EXPECT_LT(misfit("dem.nc", {{"x_axis", "north"}, {"map_units", "km"}}, swapped), 1e-9);
}

TEST_F(Elevations, NetcdfValuesAreUnpackedAndDepthsTurned) {
  const Axis north{"north", uneven, "m"};
  const Axis east{"east", uneven, "m"};
  put_netcdf(
      north, east, "bathymetry", [](const Vec2& at) { return (-plane(at) / 1e3 - 1) / 2; },
      [](NetcdfFile& file, int variable) {
        file.set(variable, "positive", "down");
        file.set(variable, "units", "km");
        file.set(variable, "scale_factor", 2);
        file.set(variable, "add_offset", 1);
      });
  EXPECT_LT(misfit("dem.nc"), 1e-9);
  EXPECT_LT(misfit(put_netcdf(north, east, "depth", [](const Vec2& at) { return -plane(at); })),
            1e-9);

  put_netcdf(north, east, "ice", plane, [](NetcdfFile& file, int variable) {
    file.add_variable("bed", NetcdfFile::Type::real, file.dimensions_of(variable));
  });
  EXPECT_THAT(refusal("dem.nc"), ContainsRegex("any of ice, bed.*topography.variable"));
  EXPECT_LT(misfit("dem.nc", {{"variable", "ice"}}), 1e-9);
}

TEST_F(Elevations, AGlobalGridHasNoSeam) {
  window = {.low = {-3e5, -3e5}, .high = {3e5, 3e5}};
  const auto wave = [](const Vec2& at) {
    return 20 * at[0] + 3000 * std::sin(at[1] * std::numbers::pi / 180);
  };
  for (const double origin : {0.0, 180.0, -179.5}) {
    frame = Frame::geographic({10, origin});
    const auto ground = [&](const Vec2& point) {
      const LatLon place = frame.to_geographic(point);
      return wave({place.latitude, place.longitude});
    };
    for (const auto& longitudes : {steps(0, 1, 361), steps(-179.5, 1, 360), steps(359, -1, 360)}) {
      put_netcdf({"lat", steps(0, 1, 20)}, {"lon", longitudes}, "elevation", wave);
      EXPECT_LT(misfit("dem.nc", {}, ground), 1e-3) << origin << " " << longitudes[0];
    }
  }
  put_table("lat lon z", steps(0, 1, 20), {175, 177, 179, -179, -177, -175},
            [](const Vec2& at) { return at[1] < 0 ? at[1] + 360 : at[1]; });
  EXPECT_NEAR(read("dem.xyz")->at({}), 180.5, 1e-9);
}

TEST_F(Elevations, GmtsOldLayoutHasEitherRegistration) {
  for (const double pixels : {0, 1}) {
    {
      NetcdfFile file(scratch / "dem.grd", 0);
      const int side = file.add_dimension("side", 2);
      for (const char* name : {"x_range", "y_range", "z_range", "dimension"})
        file.add_variable(name, NetcdfFile::Type::real, {side});
      const int z =
          file.add_variable("z", NetcdfFile::Type::real, {file.add_dimension("xysize", 12)});
      file.set(z, "node_offset", pixels);
      file.end_definitions();
      const double edge = 500 * pixels;
      const std::array<Vec2, 4> pairs{
          {{-1500 - edge, 1500 + edge}, {-1000 - edge, 1000 + edge}, {}, {4, 3}}};
      for (int n = 0; n < 4; ++n) file.write(n, {0}, {2}, pairs[n].data());
      std::vector<double> values;
      for (const double north : steps(1000, -1000, 3)) {
        for (const double east : steps(-1500, 1000, 4)) values.push_back(plane({north, east}));
      }
      file.write(z, {0}, {12}, values.data());
    }
    EXPECT_LT(misfit("dem.grd", {{"x_axis", "east"}}), 1e-9);
  }
}

TEST_F(Elevations, ATablesHeadingsSayWhatItsColumnsAre) {
  const auto swapped = [](const Vec2& at) { return plane({at[1], at[0]}); };
  EXPECT_LT(misfit(put_table("x y elevation", uneven, uneven, plane)), 1e-9);
  EXPECT_LT(misfit(put_table("X Y Z", uneven, uneven, swapped), {{"x_axis", "east"}}), 1e-9);
  EXPECT_LT(misfit(put_table("x y bed_rock", uneven, uneven, plane), {{"variable", "Bed_Rock"}}),
            1e-9);
  put_table("Easting (km) Northing (km) Depth (ft)", steps(-2, 1, 5), steps(-2, 1, 5),
            [](const Vec2& at) {
              return -plane({1e3 * at[1], 1e3 * at[0]}) / 0.3048;
            });
  EXPECT_LT(misfit("dem.xyz"), 1e-9);

  frame = Frame::geographic({46.5, 7.5});
  const auto by_longitude = [&](const Vec2& at) { return on_globe({at[1], at[0]}); };
  put_table("lon lat elevation_masl", steps(7.47, 0.005, 13), steps(46.48, 0.005, 9), by_longitude);
  EXPECT_LT(misfit("dem.xyz"), 1e-4);
  put_table("", steps(7.47, 0.005, 13), steps(46.48, 0.005, 9), by_longitude);
  EXPECT_THAT(refusal("dem.xyz"), ContainsRegex("dem.xyz:2: no header.*topography.crs"));
  EXPECT_LT(misfit("dem.xyz", {{"crs", "EPSG:4326"}}), 1e-4);
}

TEST_F(Elevations, ATableMustBeALattice) {
  scratch.put("dem.csv", "x,y,z\n0,0,1\n1,5,1\n2,3,1\n7,1,1\n4,4,1\n");
  EXPECT_THAT(refusal("dem.csv"), ContainsRegex("5 points form no lattice.*gmt surface"));
  scratch.put("dem.csv", "x,y,z\n0,0,1\n0,1,1\n1,0,1\n1,1,1\n0,1,2\n");
  EXPECT_THAT(refusal("dem.csv"), ContainsRegex("dem.csv:6: this point has 2 here, and 1"));
  put_table("x y z", uneven, uneven, [](const Vec2& at) {
    return at == Vec2{0, -100} ? NAN : plane(at);
  });
  EXPECT_LT(misfit("dem.xyz"), 1e-5);
  EXPECT_THAT(warnings, ElementsAre(ContainsRegex(R"(x = \[0, 0\] and y = \[-100, -100\])")));
}

TEST_F(Elevations, AnEsriGridIsTiedAtACornerOrACentre) {
  const std::string rest =
      "cellsize 1000\nNODATA_value -1\n1600 1400 1200 1000\n1300 -1 900 700\n1000 800 600 400\n";
  for (const char* tie :
       {"xllcorner -2000\nyllcorner -1500\n", "XLLCENTER -1500\nYLLCENTER -1000\n"}) {
    scratch.put("dem.asc", "ncols 4\nnrows 3\n" + (tie + rest));
    EXPECT_LT(misfit("dem.asc"), 1e-5);
  }
  scratch.put("dem.asc", "ncols 4\nnrows 4\nxllcorner 0\nyllcorner 0\n" + rest);
  EXPECT_THAT(refusal("dem.asc"), ContainsRegex("12 values, but its header announces 4 rows of 4"));
}

TEST_F(Elevations, VoidsAreFilledWithOneWarning) {
  const auto is_void = [](int i, int j) { return i >= 15 && i < 25 && j >= 20 && j < 32; };
  for (const auto& [mark, declared] :
       {std::pair{-32768.0, ""}, {-9999, ""}, {NAN, "nan"}, {-0.1, "-0.1"}}) {
    GeoTiff tiff = local_tiff();
    tiff.bits = 32;
    tiff.nodata = declared;
    tiff.value = [&, mark = mark](int i, int j) {
      return is_void(i, j) ? mark : local_tiff().value(i, j);
    };
    EXPECT_LT(misfit(put(tiff)), 1e-5) << mark;
    EXPECT_THAT(
        warnings,
        ElementsAre(ContainsRegex(
            R"(dem.tif: voids take up (19|20)\..% .*x = \[-450, 450\] and y = \[-450, 650\])")));
  }
  window = {.low = {-400, -400}, .high = {400, 800}};
  EXPECT_THAT(refusal("dem.tif"), ContainsRegex("void in 9.% of the domain.*GEBCO"));
  window = {.low = {1000, 1000}, .high = {1500, 1500}};
  EXPECT_LT(misfit("dem.tif"), 1e-9);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(Elevations, AWideVoidIsSpannedByAHarmonicSurface) {
  const auto saddle = [](const Vec2& at) {
    return 300 * std::exp(at[0] / 700) * std::cos(at[1] / 700);
  };
  put_local([&](const Vec2& at) { return std::hypot(at[0], at[1]) < 900 ? NAN : saddle(at); }, 10);
  EXPECT_LT(misfit("dem.nc", {}, saddle), 0.5);
}

TEST_F(Elevations, FineSamplesAreAveraged) {
  window.finest = 100;
  const auto rough = [](const Vec2& at) {
    return plane(at) + 50 * std::cos(at[0] * std::numbers::pi / 25);
  };
  EXPECT_LT(misfit(put_local(rough, 25)), 1e-9);
  EXPECT_NEAR(read("dem.nc")->spacing(), 100, 2);
  window = {.low = {-2000, -2000}, .high = {2000, 2000}, .margin = 500, .finest = 180};
  EXPECT_LT(misfit(put_local(plane, 25)), 1e-9);
}

TEST_F(Elevations, OnlyTheWindowIsReadAndItMayEndHalfAPixelOutside) {
  put_local([](const Vec2& at) { return at[0] < -1800 ? 5e4 : plane(at); });
  EXPECT_LT(misfit("dem.nc"), 1e-9);
  window.high[1] = 2050;
  EXPECT_NEAR(read("dem.nc")->at({30, 2300}), plane({30, 2000}), 1e-9);
  window.high[1] = 2060;
  EXPECT_THAT(refusal("dem.nc"),
              ContainsRegex("does not cover.*-2000 to 2000 eastward.*-1500 to 2060 eastward"));
  window = {.low = {-2000, 0}, .high = {0, 100}};
  EXPECT_THAT(refusal("dem.nc"), ContainsRegex("50000 m, at x = -2000 .* is no elevation"));
}

TEST_F(Elevations, TheGroundMeetsItsSamplesAndItsSlopeHasNoJumps) {
  const auto hills = [](const Vec2& at) {
    return 200 * std::sin(at[0] / 300) * std::cos(at[1] / 400);
  };
  const auto model = read(put_netcdf({"north", uneven}, {"east", uneven}, "z", hills));
  constexpr double kStep = 1e-3;
  for (const double line : {-900, -820, -100, 0, 700}) {
    EXPECT_NEAR(model->at({line, -100}), hills({line, -100}), 1e-9);
    const auto kink = [&](const Vec2& at, const Vec2& step) {
      return (model->at({at[0] + step[0], at[1] + step[1]}) - 2 * model->at(at) +
              model->at({at[0] - step[0], at[1] - step[1]})) /
             kStep;
    };
    EXPECT_NEAR(kink({line, 333}, {kStep, 0}), 0, 1e-4);
    EXPECT_NEAR(kink({333, line}, {0, kStep}), 0, 1e-4);
  }
  EXPECT_LT(misfit(put_local(hills), {}, hills), 0.3);
}

}  // namespace
}  // namespace starquake::test
