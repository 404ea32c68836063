#include "codelets/equations/elastic/kernels/tiling.hpp"

#include <gtest/gtest.h>

#include "codelets/equations/elastic/terrain/kernels.hpp"
#include "codelets/kernels/cuda/scalar_tiling.hpp"
#include "mesh/blocks.hpp"
#include "scenario/zoning.hpp"
#include "tests/helpers/scenarios.hpp"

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

TEST(Tiling, OfAScalarCoversItsColumnsAndFitsATuringCard) {
  Dice dice(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const auto size = [&] { return dice.between(1, dice.coin() ? 40 : 3000); };
    const int nz = size();
    const int reach = dice.coin() ? 6 : 1;
    const Rect columns{7, 7 + size(), 3, 3 + size()};
    const cuda::ScalarTiling tiling({.nz = nz, .pitch = column_pitch(nz)}, columns, reach,
                                    dice.between(1, 528));
    SCOPED_TRACE(trial);
    ASSERT_GE(4 * tiling.quads * tiling.along_z, nz);
    const int along_y = tiling.tiles / tiling.along_z;
    ASSERT_EQ(divide_up(columns.j1 - columns.j0, tiling.rows), along_y);
    ASSERT_LE(tiling.rows * tiling.quads, cuda::kMarchThreads);
    ASSERT_LE(2 * reach * tiling.quads + 4 * tiling.rows, cuda::kMarchThreads) << "in the border";
    ASSERT_LE(16 * (2 * tiling.size + cuda::kStagedQuads), cuda::kMostMarchBytes);
    ASSERT_EQ(tiling.first_plane(0), columns.i0);
    ASSERT_EQ(tiling.first_plane(tiling.marches), columns.i1);
    for (int march = 0; march < tiling.marches; ++march) {
      const int planes = tiling.first_plane(march + 1) - tiling.first_plane(march);
      ASSERT_TRUE(planes >= 1 && planes <= cuda::ScalarTiling::kMostPlanes) << planes;
    }
  }
}

}  // namespace
}  // namespace starquake::test
