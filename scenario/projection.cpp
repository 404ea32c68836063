#include "scenario/projection.hpp"

#include <fmt/format.h>
#include <proj.h>

#include <cmath>

namespace starquake {

void Projection::Free::operator()(pj_ctx* context) const { proj_context_destroy(context); }
void Projection::Free::operator()(PJconsts* object) const { proj_destroy(object); }

Projection::Projection(const std::string& definition, const Place& place, bool may_be_geographic)
    : context_(proj_context_create()) {
  PJ_CONTEXT* context = context_.get();
  proj_log_level(context, PJ_LOG_NONE);
  proj_context_set_enable_network(context, 0);
  const Object operation(proj_create_crs_to_crs(context, "EPSG:4326", definition.c_str(), nullptr));
  if (operation) operation_.reset(proj_normalize_for_visualization(context, operation.get()));

  // A map may come wrapped, with a datum shift or a vertical axis.
  Object map(operation_ ? proj_get_target_crs(context, operation_.get()) : nullptr);
  while (map && proj_get_type(map.get()) != PJ_TYPE_PROJECTED_CRS) {
    const PJ_TYPE type = proj_get_type(map.get());
    is_geographic_ = may_be_geographic &&
                     (type == PJ_TYPE_GEOGRAPHIC_2D_CRS || type == PJ_TYPE_GEOGRAPHIC_3D_CRS);
    if (is_geographic_) return;
    map.reset(type == PJ_TYPE_BOUND_CRS      ? proj_get_source_crs(context, map.get())
              : type == PJ_TYPE_COMPOUND_CRS ? proj_crs_get_sub_crs(context, map.get(), 0)
                                             : nullptr);
  }
  if (!map) {
    throw InputError(place, fmt::format("\"{:.80}\" is no map projection that PROJ knows. Give a "
                                        "code such as crs = \"EPSG:32632\".",
                                        definition));
  }
  const Object axes(proj_crs_get_coordinate_system(context, map.get()));
  proj_cs_get_axis_info(context, axes.get(), 0, nullptr, nullptr, nullptr, &metres_per_unit_,
                        nullptr, nullptr, nullptr);
}

Vec2 Projection::to_map(const LatLon& location) const {
  const std::scoped_lock lock(mutex_);
  const PJ_COORD point = proj_trans(operation_.get(), PJ_FWD,
                                    proj_coord(location.longitude, location.latitude, 0, HUGE_VAL));
  return {metres_per_unit_ * point.v[1], metres_per_unit_ * point.v[0]};
}

LatLon Projection::to_geographic(const Vec2& point) const {
  const std::scoped_lock lock(mutex_);
  const PJ_COORD location =
      proj_trans(operation_.get(), PJ_INV,
                 proj_coord(point[1] / metres_per_unit_, point[0] / metres_per_unit_, 0, HUGE_VAL));
  return {location.v[1], location.v[0]};
}

}  // namespace starquake
