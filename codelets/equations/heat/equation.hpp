#pragma once

#include "codelets/equations/equation.hpp"
#include "codelets/equations/heat/kernels.hpp"

namespace starquake {

/// Diffusion in a uniform body whose faces stay at 0.
class HeatEquation final : public Equation {
 public:
  [[nodiscard]] const std::vector<Phase>& phases() const override { return phases_; }
  [[nodiscard]] Pace pace() const override { return {0.11, 0.07, kScalarFaceCosts}; }

 private:
  std::vector<Phase> phases_{{.name = "heat",
                              .fields = {Field::even, Field::odd},
                              .layout = kScalarFields,
                              .halo = heat::kReach,
                              .operations = 8,
                              .overwrites = true,
                              .cpu = heat::cpu_kernel(),
#if STARQUAKE_CUDA
                              .cuda = heat::cuda_kernel(),
#endif
                              .cpu_planes = cpu::kScalarPlanes,
                              .variant = "uniform"}};
};

}  // namespace starquake
