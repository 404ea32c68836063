#include "scenario/medium/gridded_sea.hpp"

#include <algorithm>
#include <cmath>

#include "support/numerics/hash.hpp"
#include "support/system/parallel.hpp"

namespace starquake {
namespace {

/// A model's water. Under the floor it is as just above it, and ashore as where it was first found.
class GriddedWater final : public Medium {
 public:
  GriddedWater(std::shared_ptr<const GriddedMedium> model, const Domain& domain)
      : model_(std::move(model)) {
    struct Plane {
      MediumBounds bounds;
      std::uint64_t fingerprint = 0;
      Material first;
    };
    std::vector<Plane> planes(domain.nodes[0]);
    parallel_for(planes.size(), available_threads(), [&](std::size_t i) {
      Plane& plane = planes[i];
      for (int j = 0; j < domain.nodes[1]; ++j) {
        const Vec2 point{domain.position(0, static_cast<double>(i)), domain.position(1, j)};
        std::vector<Material> column(
            2 + static_cast<std::size_t>(std::max(0.0, model_->floor_at(point)) / domain.spacing));
        if (!model_->sample_water(point, 0, domain.spacing, column)) continue;
        if (plane.first.vp == 0) plane.first = column[0];
        for (const Material& water : column) {
          plane.bounds.include(water);
          plane.fingerprint = hash_of(plane.fingerprint, water.fingerprint());
        }
      }
    });
    for (const Plane& plane : planes) {
      if (bounds_.vp_max == 0 && plane.first.vp > 0) ashore_ = plane.first;
      bounds_.include(plane.bounds);
      fingerprint_ = hash_of(fingerprint_, plane.fingerprint);
    }
    is_found_ = bounds_.vp_max > 0;
    bounds_.include(ashore_);
  }

  [[nodiscard]] bool is_found() const { return is_found_; }

  void sample(const SampleBox& box, std::span<Material> values) const override {
    for (int n = 0; n < box.count[0] * box.count[1]; ++n) {
      const std::array index{n / box.count[1], n % box.count[1]};
      const std::span column = values.subspan(std::size_t{1} * n * box.count[2], box.count[2]);
      if (!model_->sample_water(
              {box.corner[0] + index[0] * box.spacing, box.corner[1] + index[1] * box.spacing},
              box.corner[2], box.spacing, column))
        std::ranges::fill(column, ashore_);
    }
  }
  [[nodiscard]] MediumBounds bounds() const override { return bounds_; }
  [[nodiscard]] std::uint64_t fingerprint() const override { return fingerprint_; }

 private:
  std::shared_ptr<const GriddedMedium> model_;
  Material ashore_ = kSeaWater;
  bool is_found_ = false;
  MediumBounds bounds_;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace

std::optional<Sea> sea_in(const std::shared_ptr<const GriddedMedium>& model, const Domain& domain,
                          const Place& place) {
  const auto gridded = std::make_shared<GriddedWater>(model, domain);
  if (domain.terrain && !gridded->is_found()) return std::nullopt;
  std::shared_ptr<const Medium> water = gridded;
  if (const MediumBounds all = water->bounds();
      all.vp_min == all.vp_max && all.density_min == all.density_max)
    water = std::make_shared<LayeredMedium>(
        std::vector<Layer>{{0, {.vp = all.vp_min, .density = all.density_min}}});
  return Sea{.water = water,
             .floor = [model](const Vec2& point) { return model->floor_at(point); },
             .place = place};
}

}  // namespace starquake
