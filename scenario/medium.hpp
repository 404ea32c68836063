#pragma once

#include <array>
#include <span>
#include <vector>

namespace starquake {

/// North, east and down.
using Vec3 = std::array<double, 3>;

struct Material {
  double vp = 0;       // m/s
  double vs = 0;       // m/s
  double density = 0;  // kg/m^3

  [[nodiscard]] double mu() const { return density * vs * vs; }
  [[nodiscard]] double p_modulus() const { return density * vp * vp; }
  [[nodiscard]] double lambda() const { return p_modulus() - 2 * mu(); }
  bool operator==(const Material&) const = default;
};

struct Layer {
  double top = 0;  // m
  Material material;
};

/// Bounds that hold everywhere in a medium.
struct MediumBounds {
  double vp_max = 0;
  double vs_min = 0;
  double vs_max = 0;
  double vp_over_vs_max = 0;
  bool uniform = false;
};

/// Regularly spaced points, z fastest and x slowest.
struct SampleBox {
  Vec3 corner{};
  double spacing = 0;
  std::array<int, 3> count{};
};

class Medium {
 public:
  virtual ~Medium() = default;

  /// Answers for any position, also outside the domain, and from any thread.
  virtual void sample(const SampleBox& box, std::span<Material> values) const = 0;
  [[nodiscard]] virtual MediumBounds bounds() const = 0;
  /// Its layers if it varies with depth alone; such a medium needs no 3D arrays.
  [[nodiscard]] virtual std::span<const Layer> layers() const { return {}; }
};

/// The first layer reaches up, and the last one down, without end.
class LayeredMedium final : public Medium {
 public:
  /// At least one layer, from the top down.
  explicit LayeredMedium(std::vector<Layer> layers) : layers_(std::move(layers)) {}

  void sample(const SampleBox& box, std::span<Material> values) const override;
  [[nodiscard]] MediumBounds bounds() const override;
  [[nodiscard]] std::span<const Layer> layers() const override { return layers_; }

 private:
  std::vector<Layer> layers_;
};

}  // namespace starquake
