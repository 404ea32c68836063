#include "codelets/equations/elastic/kernels/tiling.hpp"

#include <gtest/gtest.h>

namespace starquake::test {
namespace {

TEST(Tiling, EndsNoTileWithinTheRowsOfAnOpenBottom) {
  for (int nz = 16; nz <= 400; nz += 4) {
    for (const int threads : {256, 384}) {
      const auto tiling = elastic::Tiling::of(nz, true, {0, 35, 0, 433}, {threads, 227 << 10, 132});
      ASSERT_GT(tiling.along_z, 0) << nz;
      const int last_end = 4 * (tiling.quads + (tiling.along_z - 2) * (tiling.quads - 2));
      EXPECT_TRUE(tiling.along_z == 1 || last_end <= nz - elastic::kSurfaceLevels) << nz;
    }
  }
}

}  // namespace
}  // namespace starquake::test
