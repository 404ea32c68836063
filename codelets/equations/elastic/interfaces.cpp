#include "codelets/equations/elastic/interfaces.hpp"

#include <bit>
#include <cmath>

#include "codelets/equations/elastic/kernels/coupling.hpp"
#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {
namespace {

using elastic::Coupling;
using elastic::Passing;

/// The share of a point in cubic interpolation at that distance from it.
double cubic_share(double distance) {
  const double u = std::abs(distance);
  return u < 1 ? (1 - u * u) * (2 - u) / 2 : u < 2 ? (1 - u) * (2 - u) * (3 - u) / 6 : 0;
}

/// That of a coarse point at a fine one.
double share_of(int coarse, int fine, int ratio, bool half) {
  const double shift = half ? 0.5 : 0;
  return cubic_share((fine + shift) / ratio - (coarse + shift));
}

/// The columns of the other zone that one at this end reads before its own.
int reach_across(int end, int ratio, bool is_floor) {
  if (ratio == 1) return is_floor ? 2 : 0;
  return end == 0 ? 2 * ratio - 1 : 2;
}

/// A bottom interpolates the coarser zone, and a top takes the transpose of that from the finer.
/// The water has all three components at its nodes.
Coupling coupling_at(const Grid& grid, int end, int ratio) {
  const int before = reach_across(end, ratio, grid.is_floor[end]);
  const int taps = ratio == 1 ? 2 * before + 1 : end == 0 ? 4 * ratio : 5;
  Coupling coupling{.multiple = static_cast<float>(end == 0 ? ratio : 1),
                    .divisor = static_cast<float>(end == 0 ? 1 : ratio),
                    .before = static_cast<float>(before),
                    .taps = static_cast<float>(taps)};
  NodeBox{{}, {2, end == 0 ? 1 : ratio, taps}}.for_each([&](int axis, int own, int tap) {
    for (int c = 0; c < 3; ++c) {
      coupling.weights[axis][own][tap].of[c] =
          static_cast<float>(grid.is_floor[end] && c == axis ? cubic_share(tap - before + end - 0.5)
                             : end == 0 ? share_of(0, tap - before, ratio, c == axis) / ratio
                                        : share_of(tap - before, own, ratio, c == axis));
    }
  });
  const auto level = [&](int c, int n) { return elastic::level_from(end, grid.size[2], c, n); };
  coupling.node_lift = static_cast<float>(1 / level_weight(grid, false, level(elastic::vx, 0)));
  for (int n = 0; n < kClosureRows; ++n) {
    coupling.extrapolation[n] = static_cast<float>(extrapolation_weight(n));
    coupling.half_lifts[n] = static_cast<float>(extrapolation_weight(n) /
                                                level_weight(grid, true, level(elastic::vz, n)));
  }
  return coupling;
}

template <class Work>
Work with_kernels(Passing passing, Work work) {
  work.cpu = elastic::cpu_coupling(passing);
#if STARQUAKE_CUDA
  work.cuda = elastic::cuda_coupling(passing);
#endif
  return work;
}

}  // namespace

std::vector<Amendment> add_interfaces(const Grid& grid, std::vector<Phase>& phases) {
  const int velocity = static_cast<int>(phases.size()) - 1;
  std::vector<float>& table = phases.back().table;
  std::vector<Stencil> across;
  int face_width = 0;
  for (int end = 0; end < 2; ++end) {
    Coupling coupling{};
    if (grid.is_open[end]) {
      const int ratio = grid.ratio_across[end];
      coupling = coupling_at(grid, end, ratio);
      across.push_back(
          {0, reach_across(end, ratio, grid.is_floor[end]), /*has_corners=*/true, 2 * end - 1});
      face_width = std::max(face_width, reach_across(1 - end, ratio, grid.is_floor[end]));
    }
    const auto floats = std::bit_cast<std::array<float, elastic::kCouplingFloats>>(coupling);
    table.insert(table.end(), floats.begin(), floats.end());
  }

  const Phase ends{.layout = {2},
                   .inputs = {{velocity, 0, /*has_corners=*/true}},
                   .overwrites = true,
                   .table = table,
                   .levels = elastic::kEndLevels,
                   .face_width = face_width,
                   .has_corners = true};
  std::vector<Amendment> amendments;
  const auto add = [&](const char* kept, Passing take, const char* name, Passing give) {
    const int turn = velocity + static_cast<int>(amendments.size());
    for (Stencil& stencil : across) stencil.phase = static_cast<int>(phases.size());
    phases.push_back(with_kernels(take, ends));
    phases.back().name = kept;
    phases.back().turn = turn;
    amendments.push_back(with_kernels(give, Amendment{name, velocity, turn + 1, across}));
  };
  add("end_tractions", Passing::tractions, "traction", Passing::push);
  add("end_velocities", Passing::velocities, "ghost", Passing::ghosts);
  return amendments;
}

}  // namespace starquake
