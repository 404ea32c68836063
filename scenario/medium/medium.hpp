#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "scenario/medium/samples.hpp"

namespace starquake {

/// North, east and down.
using Vec3 = std::array<double, 3>;

struct Material {
  double vp = 0;       // m/s
  double vs = 0;       // m/s; 0 in a fluid
  double density = 0;  // kg/m^3
  double qp = 0;       // of lambda + 2 mu; 0 for no attenuation
  double qs = 0;       // of mu

  [[nodiscard]] double mu() const { return density * vs * vs; }
  [[nodiscard]] double p_modulus() const { return density * vp * vp; }
  [[nodiscard]] double lambda() const { return p_modulus() - 2 * mu(); }
  bool operator==(const Material&) const = default;
  [[nodiscard]] std::uint64_t fingerprint() const;
};

inline constexpr std::array kMaterialMembers{&Material::vp, &Material::vs, &Material::density,
                                             &Material::qp, &Material::qs};

struct Layer {
  double top = 0;  // m
  Material material;
};

/// Bounds that hold everywhere in a medium.
struct MediumBounds {
  double vp_min = 0;
  double vp_max = 0;
  double vs_min = 0;
  double vs_max = 0;
  double density_min = 0;
  double density_max = 0;
  /// Whether a solid 3D model changes so abruptly that the values at the nodes cannot tell where.
  bool is_sharp = false;
  bool lies_under_water = false;  // that the model has, which these bounds leave out
  double vp_max_in_cells = 0;     // of the Medium::points(), which the means at the nodes may hide
  double vs_step = 1;  // the highest ratio between a 3D model's nodes above and below one
  /// For each octave of Qp, the highest vp and the lowest Qp in it. They bound the unrelaxed vp.
  std::array<Material, 12> fastest_by_q{};
  double q_min = 0;  // 0 without attenuation

  void include(const Material& material);
  void include(const MediumBounds& other);
};

/// Regularly spaced points, z fastest and x slowest.
struct SampleBox {
  Vec3 corner{};
  double spacing = 0;
  std::array<int, 3> count{};
};

struct ByMaterial;

class Medium {
 public:
  virtual ~Medium() = default;

  /// Answers for any position, also outside the domain, and from any thread.
  virtual void sample(const SampleBox& box, std::span<Material> values) const = 0;
  [[nodiscard]] virtual MediumBounds bounds() const = 0;
  /// They hold between two depths, and may be wider than they must.
  [[nodiscard]] virtual MediumBounds bounds_between(double /*top*/, double /*bottom*/) const {
    return bounds();
  }
  /// Differs between media that differ.
  [[nodiscard]] virtual std::uint64_t fingerprint() const = 0;
  /// Its layers if it varies with depth alone; such a medium needs no 3D arrays.
  [[nodiscard]] virtual std::span<const Layer> layers() const { return {}; }
  /// Where a 3D model shows all that it resolves along an axis, from one end of its domain to the
  /// other, in m. There are none if the nodes do that.
  [[nodiscard]] virtual std::span<const double> points(int /*axis*/) const { return {}; }
  /// At those with the given numbers, and at the ones that follow along z, in so many columns along
  /// y.
  virtual void sample_points(const std::array<int, 3>& /*first*/, int /*columns*/,
                             std::span<Material> /*values*/) const {}

  /// Its own numbers. None if no gradient can be taken by them.
  [[nodiscard]] virtual ModelSamples samples() const { return {}; }
  /// These two take a misfit's derivatives by what sample() and sample_points() give to those by
  /// the samples, and add them to the sums. From any thread.
  virtual void pull_back(const SampleBox& /*box*/, std::span<const ByMaterial> /*by*/,
                         SampleSums& /*sums*/) const {}
  virtual void pull_back_points(const std::array<int, 3>& /*first*/, int /*columns*/,
                                std::span<const ByMaterial> /*by*/, SampleSums& /*sums*/) const {}

  /// If it is draped over the ground: the same with its depths counted from there.
  [[nodiscard]] virtual std::shared_ptr<const Medium> undraped() const { return nullptr; }

  [[nodiscard]] Material at(const Vec3& position) const;
  /// The same as a 3D model has it there, and not as the nearest node does.
  [[nodiscard]] virtual Material at_point(const Vec3& position) const { return at(position); }
  virtual void pull_back_point(const Vec3& position, const ByMaterial& by, SampleSums& sums) const;
};

/// The layer that holds a depth.
std::size_t layer_at(std::span<const Layer> layers, double depth);

/// The first layer reaches up, and the last one down, without end.
class LayeredMedium final : public Medium {
 public:
  /// What a gradient is taken by, if that is not the layers as they are.
  struct Given {
    ModelSamples samples;
    std::function<Material(int layer, const ByMaterial& by)> by_values;
  };

  /// At least one layer, from the top down.
  explicit LayeredMedium(std::vector<Layer> layers, Given given = {})
      : layers_(std::move(layers)), given_(std::move(given)) {}

  void sample(const SampleBox& box, std::span<Material> values) const override;
  [[nodiscard]] MediumBounds bounds() const override;
  [[nodiscard]] MediumBounds bounds_between(double top, double bottom) const override;
  [[nodiscard]] std::uint64_t fingerprint() const override;
  [[nodiscard]] std::span<const Layer> layers() const override { return layers_; }
  [[nodiscard]] ModelSamples samples() const override;
  void pull_back(const SampleBox& box, std::span<const ByMaterial> by,
                 SampleSums& sums) const override;
  /// Its points are its layers.
  void pull_back_points(const std::array<int, 3>& first, int columns,
                        std::span<const ByMaterial> by, SampleSums& sums) const override;

 private:
  std::vector<Layer> layers_;
  Given given_;
};

}  // namespace starquake
