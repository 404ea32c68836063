#include "formats/topography/geo_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <geo_normalize.h>
#include <geovalues.h>
#include <proj.h>

#include <algorithm>
#include <memory>

#include "support/error.hpp"

namespace starquake {
namespace {

template <class Object, class Free>
std::unique_ptr<Object, Free> owning(Object* object, Free free) {
  return {object, free};
}

void ignore_geotiff_error(GTIF* /*keys*/, int /*level*/, const char* /*format*/, ...) {}

bool is_epsg(int code) { return code > 0 && code < KvUserDefined; }

/// A system that is given by its parameters; empty if libgeotiff knows no such projection.
std::string spelled_out(GTIFDefn& definition) {
  const auto text = owning(GTIFGetProj4Defn(&definition), GTIFFreeMemory);
  if (!text || std::string_view(text.get()).find("+proj=") == std::string_view::npos) return "";
  if (definition.TOWGS84Count <= 0) return text.get();
  const double* shift = definition.TOWGS84;
  return fmt::format("{} +towgs84={}", text.get(),
                     fmt::join(shift, shift + std::min<int>(definition.TOWGS84Count, 7), ","));
}

}  // namespace

GeoKeys read_geo_keys(TIFF* tiff, const std::string& name) {
  const auto context = owning(proj_context_create(), proj_context_destroy);
  proj_log_level(context.get(), PJ_LOG_NONE);
  const auto keys = owning(GTIFNewEx(tiff, ignore_geotiff_error, nullptr), GTIFFree);
  if (!keys) throw InputError({name}, "its GeoTIFF keys are damaged");
  GTIFAttachPROJContext(keys.get(), context.get());
  const auto code = [&](geokey_t key) {
    unsigned short value = 0;
    GTIFKeyGetSHORT(keys.get(), key, &value, 0, 1);
    return value;
  };

  GeoKeys found{.pixel_is_point = code(GTRasterTypeGeoKey) == RasterPixelIsPoint};
  if (GTIFDefn definition{}; GTIFGetDefn(keys.get(), &definition) != 0) {
    const int map = code(ProjectedCSTypeGeoKey);
    const int globe = code(GeographicTypeGeoKey);
    found.is_geographic = definition.Model == ModelTypeGeographic;
    if (found.is_geographic) {
      if (globe != GCS_WGS_84)
        found.crs = is_epsg(globe) ? fmt::format("EPSG:{}", globe) : spelled_out(definition);
    } else if (definition.Model == ModelTypeProjected || map != 0) {
      found.crs = is_epsg(map) ? fmt::format("EPSG:{}", map) : spelled_out(definition);
      found.has_unknown_map = found.crs.empty();
    }
    if (!found.is_geographic && definition.UOMLength != KvUserDefined)
      found.map_unit = definition.UOMLengthInMeters;
  }

  const int vertical = code(VerticalCSTypeGeoKey);
  found.has_vertical = vertical != 0;
  const auto system =
      owning(proj_create(context.get(), fmt::format("EPSG:{}", vertical).c_str()), proj_destroy);
  if (system && proj_get_type(system.get()) == PJ_TYPE_VERTICAL_CRS) {
    const auto axes =
        owning(proj_crs_get_coordinate_system(context.get(), system.get()), proj_destroy);
    const char* direction = "";
    proj_cs_get_axis_info(context.get(), axes.get(), 0, nullptr, nullptr, &direction,
                          &found.unit.emplace(1), nullptr, nullptr, nullptr);
    found.points_down = std::string_view(direction) == "down";
  }
  if (double metres = 0;
      is_epsg(code(VerticalUnitsGeoKey)) &&
      GTIFGetUOMLengthInfoEx(context.get(), code(VerticalUnitsGeoKey), nullptr, &metres) != 0)
    found.unit = metres;
  return found;
}

}  // namespace starquake
