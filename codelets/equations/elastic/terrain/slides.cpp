#include "codelets/equations/elastic/terrain/slides.hpp"

#include <algorithm>
#include <array>

#include "codelets/equations/elastic/terrain/kernels.hpp"
#include "codelets/equations/elastic/vertical.hpp"

namespace starquake {
namespace {

constexpr int kSlideRows = 7;
using SlideRows = std::array<std::array<double, kSlideRows + 2>, kSlideRows>;

/// From an end inwards, on the nodes and on the half levels. Both are exact for parabolas.
constexpr SlideRows kOnNodes{{{-1.51273863784, 1.95803347527, -0.18613013492, -0.40237699597,
                               0.03939270113, 0.15913057600, -0.05531098367, 0, 0},
                              {-0.47875322051, 0, 0.33207832790, 0.22767882723, -0.03202743784,
                               -0.07477559458, 0.02579909779, 0, 0},
                              {0.09309282542, -0.67927941995, 0, 0.63837421642, -0.01987145432,
                               -0.03753959341, 0.00522342584, 0, 0},
                              {0.10757715561, -0.24895334322, -0.34124219865, 0, 0.44651179837,
                               0.07124898031, -0.03514239242, 0, 0},
                              {-0.01460147386, 0.04855249311, 0.01472689084, -0.61905175640, 0,
                               0.64309408349, -0.07272023718, 0, 0},
                              {-0.05063390014, 0.09730967565, 0.02388239027, -0.08479680440,
                               -0.55205370085, 0, 0.64651561591, -0.08022327643, 0},
                              {0.01846557706, -0.03522608872, -0.00348664247, 0.04388295987,
                               0.06549767052, -0.67833273416, 0, 0.67337058046, -0.08417132256}}};
constexpr SlideRows kOnHalves{{{-1.50758898741, 1.64368884293, 0.64188764263, -1.23027780158,
                                0.48532408442, -0.02027562481, -0.01275815618, 0, 0},
                               {-0.26582919936, -0.54813083428, 0.56164430934, 0.77103870196,
                                -0.68132499815, 0.13858602061, 0.02401599988, 0, 0},
                               {0.10832804952, -0.66370775163, -0.08660353887, 0.66698764160,
                                0.05985040905, -0.10567912635, 0.02082431669, 0, 0},
                               {-0.03343710577, 0.13982888981, -0.54801386914, -0.33755881511,
                                0.89117519345, -0.07614027945, -0.03585401380, 0, 0},
                               {-0.09432085442, 0.27274549953, -0.18182741365, -0.57008076521,
                                -0.02860246118, 0.69695450147, -0.09486850654, 0, 0},
                               {0.02271656566, -0.10149620232, 0.13180616426, 0.06613133617,
                                -0.71888519064, 0, 0.68306066019, -0.08333333333, 0},
                               {0.01429408442, -0.01758859062, -0.02597271005, 0.03114086075,
                                0.09785368236, -0.68306066019, 0, 0.66666666667, -0.08333333333}}};

double interior_slide(int to, int from) {
  const int distance = std::abs(from - to);
  const double size = distance == 1 ? elastic::kSlideNear : distance == 2 ? elastic::kSlideFar : 0;
  return from > to ? size : -size;
}

}  // namespace

double slide_weight(const Grid& grid, bool half, int to, int from) {
  if (is_ghost(grid, half, to) || is_ghost(grid, half, from)) return 0;
  for (const int end : {0, 1}) {
    const int row = inward(grid, end, half, to);
    const int tap = inward(grid, end, half, from);
    if (end == 0 && grid.is_water) {
      // The pressure is 0 on the surface, and beyond it its own negative image.
      if (!grid.boundaries.free_surface || row >= kSlideRows) continue;
      return row == 0 ? 0 : interior_slide(row, tap) - interior_slide(row, -tap);
    }
    if (row >= kSlideRows) continue;
    return tap >= kSlideRows + 2 ? 0
                                 : (1 - 2 * end) * closure_weight(grid, half, to) *
                                       (half ? kOnHalves : kOnNodes)[row][tap];
  }
  return interior_slide(to, from);
}

double top_share(const Grid& grid, bool half, int k) {
  const double top = grid.position(2, grid.first(2));
  const double bottom = grid.position(2, grid.last(2));
  return std::clamp((bottom - grid.position(2, k + (half ? 0.5 : 0))) / (bottom - top), 0.0, 1.0);
}

void add_slides(const Grid& grid, Phase& phase) {
  using elastic::kSlideLevels;
  const int levels = grid.size[2];
  phase.table.resize(elastic::share_row(true, levels) + levels + kMaxLanes);
  for (const bool half : {false, true}) {
    for (int k = 0; k < levels; ++k)
      phase.table[elastic::share_row(half, levels) + k] =
          static_cast<float>(top_share(grid, half, k));
  }
  for (const int end : {0, 1}) {
    const int first = end * (levels - kSlideLevels);
    NodeBox{{}, {4, kSlideLevels, kSlideLevels}}.for_each([&](int matrix, int tap, int level) {
      const bool of_force = matrix / 2 == 1;
      const bool half = matrix % 2 == 1;
      const int row = first + (of_force ? tap : level);
      const int column = first + (of_force ? level : tap);
      // Where the two ends' matrices overlap, each has the rows of its own half.
      if ((inward(grid, 0, half, row) < kSlideRows) != (end == 0)) return;
      const double more = slide_weight(grid, half, row, column) - interior_slide(row, column);
      phase.table[elastic::slide_row(of_force, half, tap) + end * elastic::kSlideBottomLane +
                  level] = static_cast<float>((of_force ? -more : more) / elastic::kSlideNear);
    });
  }
}

}  // namespace starquake
