#include "codelets/equations/elastic/kernels/tiling.hpp"

#include <gtest/gtest.h>

#include "codelets/equations/elastic/terrain/kernels.hpp"
#include "scenario/zoning.hpp"

namespace starquake::test {
namespace {

void expect_fits(int nz, const elastic::TileContents& contents, const elastic::Tiling::Room& room) {
  const auto tiling = elastic::Tiling::of(nz, contents, {0, 35, 0, 433}, room);
  ASSERT_GT(tiling.along_z, 0) << nz;
  EXPECT_LE(tiling.shared_bytes(contents), room.shared_bytes) << nz;
  EXPECT_LE(tiling.rows * tiling.quads, room.threads) << nz;
  const int last_end = 4 * (tiling.quads + (tiling.along_z - 2) * (tiling.quads - 2));
  EXPECT_TRUE(tiling.along_z == 1 || last_end <= nz - 4 * contents.bottom_quads) << nz;
}

TEST(Tiling, FitsEveryChipAndEndsNoTileWithinTheRowsOfAnOpenBottom) {
  for (const elastic::TileContents& contents :
       {elastic::in_flat_tile(true), elastic::kSolidStages.in_tile(),
        elastic::kWaterStages.in_tile()}) {
    for (int nz = Zoning::kLeastLevels; nz <= Zoning::kMostFollowingLevels; nz += 4) {
      for (const int kibibytes : {64, 99, 163, 227}) {  // Turing, Ada, Ampere and Hopper
        for (const int threads : {256, 384})
          expect_fits(nz, contents, {threads, kibibytes << 10, 132});
      }
    }
  }
}

}  // namespace
}  // namespace starquake::test
