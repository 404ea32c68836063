// Diffusion in a uniform body whose faces stay at 0. It is only a yardstick for `bench`.

#include "codelets/equations/equation.hpp"
#include "codelets/equations/heat/kernels.hpp"
#include "codelets/equations/synthetic.hpp"

namespace starquake::heat {
namespace {

class HeatEquation final : public Equation {
 public:
  explicit HeatEquation(const Scenario& /*scenario*/) {
    Phase heat{.name = "heat",
               .fields = {kEven, kOdd},
               .layout = kScalarFields,
               .inputs = {{0, kReach}},
               .operations = 8,
               .overwrites = true,
               .cpu = cpu_kernel(),
               .cpu_planes = cpu::kScalarPlanes,
               .variant = "uniform"};
#if STARQUAKE_CUDA
    heat.cuda = cuda_kernel();
#endif
    set_phases({std::move(heat)}, /*recorded=*/0);
  }

  [[nodiscard]] Costs costs() const override { return {0.13, 0.10, kScalarFaceCosts}; }
};

}  // namespace

const Physics& physics() {
  // The kernel reads neither the medium nor the time step, which only fill in run.json.
  static const Physics own{
      .name = "heat",
      .variants = {"heat"},
      .number = 2,
      .field = Quantity::pressure,  // any scalar
      .unit = "",
      .materials = {.vs = false, .q = false},
      .points_per_wavelength = 5,
      .variant_of = [](const Scenario&) { return own.name; },
      .courant =
          [](const Scenario&) {
            return Physics::Courant{0.39, 0.39};
          },
      .describe =
          [](const Scenario&) { return std::string("heat, by the 7-point Jacobi stencil"); },
      .make_synthetic = [](std::string_view,
                           Scenario& scenario) { make_synthetic_scalar(true, scenario); },
      .make_equation = make<HeatEquation>};
  return own;
}

}  // namespace starquake::heat
