// The stress update with attenuation. Include it after elastic-inl.hpp.

#include "codelets/equations/elastic/kernels/kernels.hpp"

namespace starquake::STARQUAKE_TARGET {

/// dsigma/dt = C : e - sum of r_l, and dr_l/dt = w_l (dC_l : e - r_l), where e is the strain rate,
/// C the unrelaxed stiffness and dC_l what a mechanism takes from it. The inner fields hold r_l dt
/// / 2, and advance by the trapezoidal rule.
template <elastic::Storage kStorage>
struct ViscoelasticRule : StressRule<kStorage> {
  using Elastic = StressRule<kStorage>;
  template <class V>
  using Stiffness = typename Elastic::template Stiffness<V>;

  static constexpr bool kLayered = kStorage == elastic::Storage::layered;
  static constexpr bool kSharp = kStorage == elastic::Storage::sharp;
  static constexpr int kMediumArrays =
      elastic::medium_arrays(elastic::Rule::viscoelastic, kStorage);
  static constexpr int kInnerFields = elastic::kMechanisms * Elastic::kFields;

  /// The surface changes it only once the mechanisms have had their shares.
  template <class V, int kNear>
  static STARQUAKE_KERNEL Stiffness<V> material(const Levels<V, kNear>& levels) {
    return Elastic::stiffness(levels);
  }

  /// A mechanism's weight over the loss 1 / Q, with the trapezoidal rule's factor.
  template <class V, int kNear>
  static STARQUAKE_KERNEL V weight(const Levels<V, kNear>& levels, int mechanism, V loss) {
    const float* c = levels.update.layout.coefficients.of[mechanism] + elastic::first_weight;
    return fma(fma(V::splat(c[2]), loss, V::splat(c[1])), loss, V::splat(c[0]));
  }

  template <class V, int kNear>
  static STARQUAKE_KERNEL float* memory_of(const Levels<V, kNear>& levels, int field,
                                           int mechanism) {
    return levels.in_field(levels.column.inner, field * elastic::kMechanisms + mechanism);
  }

  /// Advances one stress's memory variables, and returns what they take from it in this step.
  template <class V, int kNear>
  static STARQUAKE_KERNEL V remember(const Levels<V, kNear>& levels, int field,
                                     const V (&drive)[elastic::kMechanisms]) {
    V before[elastic::kMechanisms];
    STARQUAKE_UNROLL
    for (int l = 0; l < elastic::kMechanisms; ++l) before[l] = V::load(memory_of(levels, field, l));
    V taken = V::splat(0);
    STARQUAKE_UNROLL
    for (int l = 0; l < elastic::kMechanisms; ++l) {
      const V after = fma(V::splat(levels.update.layout.coefficients.of[l][elastic::decay]),
                          before[l], drive[l]);
      levels.store(after, memory_of(levels, field, l));
      taken = taken + (before[l] + after);
    }
    return taken;
  }

  /// `summed_loss` is that of the gridded array, over the nodes whose compliances gave the modulus.
  template <class V, int kNear>
  static STARQUAKE_KERNEL V relax_shear(const Levels<V, kNear>& levels, int field, V modulus,
                                        V summed_loss, V strain) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the moduli's names
    V loss = summed_loss * modulus;
    V lost = loss * modulus * strain;
    if constexpr (kSharp) {
      const V own = levels.array(int{first_loss} + (field == syz ? c44 : field == sxz ? c55 : c66));
      loss = own * reciprocal(modulus);
      lost = own * strain;
    }
    V drive[elastic::kMechanisms];
    STARQUAKE_UNROLL
    for (int l = 0; l < elastic::kMechanisms; ++l) {
      const int table =
          (l + 1) * elastic::stress_tables + (field == elastic::sxy ? elastic::c66 : elastic::c44);
      drive[l] = kLayered ? levels.table(table) * strain : weight(levels, l, loss) * lost;
    }
    return remember(levels, field, drive);
  }

  /// What each mechanism takes from the normal stresses of an isotropic node.
  template <class V, int kNear>
  static STARQUAKE_KERNEL void relax_isotropic(const Levels<V, kNear>& levels,
                                               const Stiffness<V>& c, V own_loss, V exx, V eyy,
                                               V ezz, V (&taken)[6]) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    const V twice_mu = c.c11 - c.c12;
    const V loss_p = V::load(levels.in_array(pressure_loss, 0, 0));
    const V loss_s = own_loss * (twice_mu + twice_mu);
    const V lost_p = loss_p * c.c11 * (exx + eyy + ezz);
    const V lost_s = loss_s * twice_mu;
    V of_volume[kMechanisms];
    V of_shape[kMechanisms];
    STARQUAKE_UNROLL
    for (int l = 0; l < kMechanisms; ++l) {
      of_volume[l] = weight(levels, l, loss_p) * lost_p;
      of_shape[l] = weight(levels, l, loss_s) * lost_s;
    }
    STARQUAKE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int field = axis == 0 ? sxx : axis == 1 ? syy : szz;
      const V others = V::splat(0) - (axis == 0 ? eyy + ezz : axis == 1 ? exx + ezz : exx + eyy);
      V drive[kMechanisms];
      STARQUAKE_UNROLL
      for (int l = 0; l < kMechanisms; ++l) drive[l] = fma(of_shape[l], others, of_volume[l]);
      taken[field] = remember(levels, field, drive);
    }
  }

  /// The same in layers, whose averages are not isotropic.
  template <class V, int kNear>
  static STARQUAKE_KERNEL void relax_layered(const Levels<V, kNear>& levels, V exx, V eyy, V ezz,
                                             V (&taken)[6]) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    V drive[3][kMechanisms];
    STARQUAKE_UNROLL
    for (int l = 0; l < kMechanisms; ++l) {
      Stiffness<V> share;
      Elastic::from_tables(levels, (l + 1) * stress_tables, share);
      STARQUAKE_UNROLL
      for (int axis = 0; axis < 3; ++axis)
        drive[axis][l] = Elastic::normal(share, axis, exx, eyy, ezz);
    }
    taken[sxx] = remember(levels, sxx, drive[0]);
    taken[syy] = remember(levels, syy, drive[1]);
    taken[szz] = remember(levels, szz, drive[2]);
  }

  /// The same in a cell of a sharp medium, as LossyCell::share() has it.
  template <class V, int kNear>
  static STARQUAKE_KERNEL void relax_sharp(const Levels<V, kNear>& levels, V exx, V eyy, V ezz,
                                           V (&taken)[6]) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    Stiffness<V> losses;
    Elastic::from_cells(levels, first_loss, losses);
    const V loss_p = levels.array(cell_pressure_loss);
    const V loss_s = levels.array(cell_shear_loss);
    const V lost_p = losses.c33 * (exx + eyy + ezz);
    V weights[kMechanisms];
    V of_volume[kMechanisms];
    STARQUAKE_UNROLL
    for (int l = 0; l < kMechanisms; ++l) {
      weights[l] = weight(levels, l, loss_s);
      of_volume[l] = (weight(levels, l, loss_p) - weights[l]) * lost_p;
    }
    STARQUAKE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int field = axis == 0 ? sxx : axis == 1 ? syy : szz;
      const V lost = Elastic::normal(losses, axis, exx, eyy, ezz);
      V drive[kMechanisms];
      STARQUAKE_UNROLL
      for (int l = 0; l < kMechanisms; ++l) drive[l] = fma(weights[l], lost, of_volume[l]);
      taken[field] = remember(levels, field, drive);
    }
  }

  /// Advances the inner fields, and leaves the stiffness for apply().
  template <class V, int kNear>
  static STARQUAKE_KERNEL void relax(const Levels<V, kNear>& levels, Stiffness<V>& c,
                                     const V (&d)[3][3], V (&taken)[6]) {
    using namespace elastic;  // NOLINT(google-build-using-namespace): the fields' names
    const V zero = V::splat(0);
    typename Elastic::template Around<V> losses{zero, zero, zero, zero};
    if constexpr (Elastic::kGridded) losses = Elastic::around(levels, shear_loss);
    taken[syz] = relax_shear(levels, syz, c.c44, losses.yz, d[1][vz] + d[2][vy]);
    taken[sxz] = relax_shear(levels, sxz, c.c55, losses.xz, d[0][vz] + d[2][vx]);
    taken[sxy] = relax_shear(levels, sxy, c.c66, losses.xy, d[0][vy] + d[1][vx]);

    // The top node is in plane stress: ezz follows from exx and eyy, and szz passes its share on.
    const bool at_surface = levels.at_top() && levels.update.layout.free_surface;
    V ezz = d[2][vz];
    V coupling[2] = {zero, zero};
    if (at_surface) {
      coupling[0] = zero - (c.c13 * reciprocal(c.c33)).between(0, 1);
      coupling[1] = zero - (c.c23 * reciprocal(c.c33)).between(0, 1);
      ezz = first_lanes(1, fma(coupling[0], d[0][vx], coupling[1] * d[1][vy]), ezz);
    }
    if constexpr (kLayered) {
      relax_layered(levels, d[0][vx], d[1][vy], ezz, taken);
    } else if constexpr (kSharp) {
      relax_sharp(levels, d[0][vx], d[1][vy], ezz, taken);
    } else {
      relax_isotropic(levels, c, losses.own, d[0][vx], d[1][vy], ezz, taken);
    }
    if (at_surface) {
      taken[sxx] = fma(coupling[0], taken[szz], taken[sxx]);
      taken[syy] = fma(coupling[1], taken[szz], taken[syy]);
      taken[szz] = taken[szz].between(1, V::kCount);
    }
    c = Elastic::under_surface(levels, c);
  }
};

}  // namespace starquake::STARQUAKE_TARGET
