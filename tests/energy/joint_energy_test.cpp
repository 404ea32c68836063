#include "energy/joint_energy.hpp"

#include <gmock/gmock.h>

#include <optional>
#include <string>

namespace starquake::test {
namespace {

RankEnergy rank_on(int node, const std::string& gpu, std::optional<double> host, double on_gpu) {
  return {node,
          {.readings = {{{"rapl:package-0", "cpu"}, host}, {{"nvml:cuda0", "gpu"}, on_gpu}},
           .note = "A note."},
          {{.bus_id = gpu}}};
}

TEST(JointEnergy, CountsEachNodeAndGpuOnce) {
  const Energy energy = merge_energy({rank_on(0, "a", 1, 10), rank_on(0, "a", 1.5, 15),
                                      rank_on(0, "b", 1, 100), rank_on(3, "a", 2, 1000)});

  EXPECT_EQ(energy.joules, 1 + 10 + 100 + 2 + 1000);
  EXPECT_EQ(energy.readings.back().meter.name, "nvml:cuda0@3");
  EXPECT_THAT(energy.note, testing::StartsWith("A note. Each node counts once"));
}

TEST(JointEnergy, GivesNoPartialSum) {
  EXPECT_FALSE(merge_energy({rank_on(0, "a", 1, 10), rank_on(1, "a", std::nullopt, 10)}).joules);
  const Energy unmetered = merge_energy({rank_on(0, "a", 1, 10), {1, {.note = "No meter."}}});
  EXPECT_FALSE(unmetered.joules);
  EXPECT_THAT(unmetered.note, testing::HasSubstr("On the node of rank 1: No meter."));
}

}  // namespace
}  // namespace starquake::test
