#include "scenario/gridded_medium.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <mutex>

#include "support/hash.hpp"
#include "support/parallel.hpp"

namespace starquake {
namespace {

constexpr std::array kProperties{&Material::vp, &Material::vs, &Material::density, &Material::qp,
                                 &Material::qs};
constexpr std::array<double, 3> kMostParts{4, 4, 16};

/// Materials in series, as a long wave feels them.
class Mixture {
 public:
  void add(const Material& m) {
    const double p = 1 / m.p_modulus();
    const double s = 1 / m.mu();  // infinite in a fluid, whose mean vs is then 0 too
    count_ += 1;
    density_ += m.density;
    p_compliance_ += p;
    s_compliance_ += s;
    if (m.qp == 0) return;
    p_loss_ += p / m.qp;
    s_loss_ += s / m.qs;
  }

  [[nodiscard]] Material mean() const {
    const auto speed = [&](double compliance) { return count_ / std::sqrt(compliance * density_); };
    return {speed(p_compliance_), speed(s_compliance_), density_ / count_,
            p_loss_ > 0 ? p_compliance_ / p_loss_ : 0, s_loss_ > 0 ? s_compliance_ / s_loss_ : 0};
  }

 private:
  double count_ = 0;
  double density_ = 0;
  double p_compliance_ = 0;
  double s_compliance_ = 0;
  double p_loss_ = 0;
  double s_loss_ = 0;
};

}  // namespace

GriddedMedium::GriddedMedium(GriddedModel model, const Domain& domain, const Ranks& ranks)
    : model_(std::move(model)), domain_(domain) {
  for (int axis = 0; axis < 3; ++axis) {
    double samples = 1;  // in a cell
    for (const auto& cube : model_.cubes) {
      if (cube)
        samples = std::max(samples, std::ceil(domain.spacing / cube->finest_spacing(axis) - 1e-3));
    }
    // Interfaces mostly lie across z, and their depth matters most.
    parts_[axis] = static_cast<int>(
        std::min(kMostParts[axis], axis == 2 && samples > 1 ? 2 * samples : samples));
  }
  for (int k = 0; k < domain.nodes[2]; ++k) {
    for (int part = 0; part < parts_[2]; ++part) depths_.push_back(part_at(2, k, part));
  }
  for (std::size_t p = 0; p < kProperties.size(); ++p) {
    if (!model_.cubes[p]) continue;
    for (const double depth : depths_) in_cubes_[p].push_back(model_.cubes[p]->locate_depth(depth));
  }
  survey(ranks);
}

double GriddedMedium::part_at(int axis, int node, int part) const {
  if (parts_[axis] == 1) return domain_.position(axis, node);
  const double from = std::max(0.0, node - 0.5);
  const double to = std::min(domain_.nodes[axis] - 1.0, node + 0.5);
  return domain_.position(axis, from + (to - from) * (part + 0.5) / parts_[axis]);
}

void GriddedMedium::evaluate(int i, int j, int first, std::span<Material> nodes) const {
  const std::size_t begin = std::size_t{1} * first * parts_[2];
  const std::size_t count = nodes.size() * parts_[2];
  const bool mixed = parts_ != std::array{1, 1, 1};
  const Profile* background = model_.background ? &*model_.background : nullptr;
  std::vector<Mixture> mixtures(mixed ? nodes.size() : 0);
  std::vector<float> values(kProperties.size() * count);

  for (int part = 0; part < parts_[0] * parts_[1]; ++part) {
    const Vec2 point{part_at(0, i, part / parts_[1]), part_at(1, j, part % parts_[1])};
    for (std::size_t p = 0; p < kProperties.size(); ++p) {
      if (!model_.cubes[p]) continue;
      model_.cubes[p]->interpolate(point, std::span(in_cubes_[p]).subspan(begin, count),
                                   std::span(values).subspan(p * count, count));
    }
    for (std::size_t n = 0; n < count; ++n) {
      Material found = model_.constants;
      for (std::size_t p = 0; p < kProperties.size(); ++p) {
        if (model_.cubes[p]) found.*kProperties[p] = values[p * count + n];
      }
      const Material material = completed(found, background, depths_[begin + n], model_.rules);
      if (!model_.rules.accept(material))
        refuse({point[0], point[1], depths_[begin + n]}, material);
      if (mixed) {
        mixtures[n / parts_[2]].add(material);
      } else {
        nodes[n] = material;
      }
    }
  }
  for (std::size_t k = 0; k < mixtures.size(); ++k) nodes[k] = mixtures[k].mean();
}

void GriddedMedium::refuse(const Vec3& position, const Material& material) const {
  std::vector<std::string> files;
  for (const auto& cube : model_.cubes) {
    if (cube && std::count(files.begin(), files.end(), cube->name()) == 0)
      files.push_back(cube->name());
  }
  std::string where =
      fmt::format("x = {:.8g}, y = {:.8g}, z = {:.8g} m", position[0], position[1], position[2]);
  if (domain_.frame.origin()) {
    const LatLon place = domain_.frame.to_geographic({position[0], position[1]});
    where += fmt::format(" (latitude {:.4f}, longitude {:.4f})", place.latitude, place.longitude);
  }
  throw InputError({fmt::format("{}", fmt::join(files, ", "))},
                   fmt::format("at {}, {}", where, model_.rules.fault_of(material)));
}

void GriddedMedium::survey(const Ranks& ranks) {
  struct Findings {
    MediumBounds bounds;
    std::uint64_t fingerprint = 0;
    bool uniform = true;

    void include(const Findings& other) {
      bounds.include(other.bounds);
      fingerprint += other.fingerprint;
      uniform = uniform && other.uniform;
    }
  };
  const Material corner = at(domain_.corner);
  const auto first_plane = [&](std::int64_t rank) {
    return domain_.nodes[0] * rank / ranks.count();
  };
  const std::int64_t first = first_plane(ranks.rank());
  std::mutex mutex;
  Findings own;
  parallel_for(first_plane(ranks.rank() + 1) - first, available_threads(), [&](std::size_t n) {
    Findings plane;
    std::uint64_t hash = first + n;
    std::vector<Material> column(domain_.nodes[2]);
    for (int j = 0; j < domain_.nodes[1]; ++j) {
      evaluate(static_cast<int>(first + n), j, 0, column);
      for (const Material& material : column) {
        plane.bounds.include(material);
        hash = hash * kGoldenRatio + material.fingerprint();
        plane.uniform = plane.uniform && material == corner;
      }
    }
    plane.fingerprint = mix(hash);
    const std::scoped_lock lock(mutex);
    own.include(plane);
  });
  Findings all;
  for (const Findings& part : ranks.all_gather(own)) {
    if (part.bounds.vp_max > 0) all.include(part);  // a rank may have had no plane
  }
  bounds_ = all.bounds;
  bounds_.uniform = all.uniform;
  fingerprint_ = all.fingerprint;
}

void GriddedMedium::sample(const SampleBox& box, std::span<Material> values) const {
  const auto node = [&](int axis, int index) {
    const double at =
        (box.corner[axis] + index * box.spacing - domain_.corner[axis]) / domain_.spacing;
    return static_cast<int>(std::clamp(at + 0.5, 0.0, domain_.nodes[axis] - 1.0));
  };
  const int first = node(2, 0);
  std::vector<Material> column(node(2, box.count[2] - 1) - first + 1);
  auto value = values.begin();
  for (int i = 0; i < box.count[0]; ++i) {
    for (int j = 0; j < box.count[1]; ++j) {
      evaluate(node(0, i), node(1, j), first, column);
      for (int k = 0; k < box.count[2]; ++k) *value++ = column[node(2, k) - first];
    }
  }
}

}  // namespace starquake
