#include <atomic>

#include "energy/metering.hpp"
#include "energy/nvml.hpp"
#include "energy/sysfs.hpp"
#include "support/system/waiting.hpp"
#include "tests/helpers/commands.hpp"
#include "tests/helpers/lab.hpp"

namespace starquake::test {
namespace {

using testing::AllOf;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

class Sysfs : public Scratch {
 public:
  /// As the kernel has it: nested under devices/, and linked side by side in class/.
  void zone(const std::string& nested, const std::string& name, const std::string& microjoules) {
    const std::string folder = "devices/virtual/powercap/" + nested;
    put(folder + "/name", name + "\n");
    put(folder + "/energy_uj", microjoules + "\n");
    put(folder + "/max_energy_range_uj", "262143328850\n");
    create_directories(*this / "class/powercap");
    create_symlink(*this / folder, *this / "class/powercap" / (*this / folder).filename());
  }

  void hwmon(const std::string& chip, int channel, const std::string& label, int millivolts,
             int milliamperes) {
    const std::string folder = "bus/i2c/drivers/ina3221/" + chip + "/hwmon/hwmon3/";
    const std::string n = std::to_string(channel);
    put(folder + "in" + n + "_label", label + "\n");
    put(folder + "in" + n + "_input", std::to_string(millivolts) + "\n");
    put(folder + "curr" + n + "_input", std::to_string(milliamperes) + "\n");
    put(folder + "in7_label", "sum of shunt voltages\n");
    put(folder + "curr4_input", "99999\n");
    put("bus/i2c/drivers/ina3221/bind", "");
  }

  void iio(const std::string& device, int channel, const std::string& label, int milliwatts) {
    const std::string folder = "bus/i2c/drivers/ina3221x/" + device + "/";
    const std::string n = std::to_string(channel);
    put(folder + "rail_name_" + n, label + "\n");
    put(folder + "in_power" + n + "_input", std::to_string(milliwatts) + "\n");
  }

  [[nodiscard]] std::string in_use() const { return "export STARQUAKE_SYSFS=" + path().string(); }
};

std::vector<std::pair<std::string, double>> readings_of(const Meters& meters) {
  std::vector<std::pair<std::string, double>> all;
  for (const Meter& meter : meters.found) all.emplace_back(meter.name, meter.read());
  return all;
}

auto reads(const std::string& name, double value) { return Pair(name, DoubleEq(value)); }

TEST(Rapl, CountsPackagesAndDramOnce) {
  Sysfs sysfs;
  sysfs.zone("intel-rapl/intel-rapl:0", "package-0", "1000000");
  sysfs.zone("intel-rapl/intel-rapl:0/intel-rapl:0:0", "core", "7");
  sysfs.zone("intel-rapl/intel-rapl:0/intel-rapl:0:1", "uncore", "7");
  sysfs.zone("intel-rapl/intel-rapl:0/intel-rapl:0:2", "dram", "2000000");
  sysfs.zone("intel-rapl/intel-rapl:1", "package-1", "3000000");
  sysfs.zone("intel-rapl/intel-rapl:1/intel-rapl:1:0", "dram", "4000000");
  sysfs.zone("intel-rapl/intel-rapl:2", "psys", "7");
  sysfs.zone("intel-rapl-mmio/intel-rapl-mmio:0", "package-0", "7");
  sysfs.zone("intel-rapl-mmio/intel-rapl-mmio:0/intel-rapl-mmio:0:0", "dram", "7");
  sysfs.put("class/powercap/intel-rapl/enabled", "1\n");

  EXPECT_THAT(readings_of(find_rapl(sysfs.path(), false)),
              ElementsAre(reads("rapl:package-0", 1), reads("rapl:package-0/dram", 2),
                          reads("rapl:package-1", 3), reads("rapl:package-1/dram", 4)));
}

TEST(Rapl, CountsDiesThatShareACounterOnce) {
  Sysfs sysfs;
  sysfs.zone("intel-rapl/intel-rapl:0", "package-0-die-0", "1");
  sysfs.zone("intel-rapl/intel-rapl:1", "package-0-die-1", "1");
  EXPECT_EQ(find_rapl(sysfs.path(), false).found.size(), 2);
  EXPECT_EQ(find_rapl(sysfs.path(), true).found.size(), 1);
}

TEST(Rapl, SurvivesAWrapAround) {
  Sysfs sysfs;
  sysfs.zone("intel-rapl/intel-rapl:0", "package-0", "262140328850");
  Tally tally(find_rapl(sysfs.path(), false).found.at(0));
  tally.read(0);
  sysfs.put("class/powercap/intel-rapl:0/energy_uj", "4000000\n");
  tally.read(1);
  EXPECT_NEAR(tally.joules(), 7, 1e-6);
}

TEST(Rapl, GivesAHintAndNoPartialSumIfAZoneIsUnreadable) {
  Sysfs sysfs;
  sysfs.zone("intel-rapl/intel-rapl:0", "package-0", "1");
  sysfs.zone("intel-rapl/intel-rapl:1", "package-1", "1");
  const std::filesystem::path counter = sysfs / "class/powercap/intel-rapl:1/energy_uj";
  remove(counter);
  create_directory(counter);  // which even root cannot read

  const Meters meters = find_rapl(sysfs.path(), false);

  EXPECT_THAT(meters.found, IsEmpty());
  EXPECT_THAT(meters.hints,
              ElementsAre(AllOf(HasSubstr(counter.string()), HasSubstr("chmod a+r"))));
}

TEST(Jetson, TakesTheInputRailAloneInEitherLayout) {
  Sysfs orin_nano;
  orin_nano.hwmon("1-0040", 1, "VDD_IN", 5000, 1500);
  orin_nano.hwmon("1-0040", 2, "VDD_CPU_GPU_CV", 5000, 500);
  orin_nano.hwmon("1-0040", 3, "VDD_SOC", 5000, 300);
  EXPECT_THAT(readings_of(find_jetson_rails(orin_nano.path())),
              ElementsAre(reads("ina3221:VDD_IN", 7.5)));

  Sysfs nano;
  nano.iio("6-0040/iio:device0", 0, "POM_5V_IN", 4200);
  nano.iio("6-0040/iio:device0", 1, "POM_5V_GPU", 1000);
  EXPECT_THAT(readings_of(find_jetson_rails(nano.path())),
              ElementsAre(reads("ina3221:POM_5V_IN", 4.2)));

  Sysfs tx2;
  tx2.iio("0-0040/iio_device", 0, "VDD_SYS_GPU", 1000);
  tx2.iio("0-0041/iio_device", 0, "VDD_IN", 6000);
  EXPECT_THAT(readings_of(find_jetson_rails(tx2.path())), ElementsAre(reads("ina3221:VDD_IN", 6)));
}

TEST(Jetson, AddsThePartsOfAModuleWithoutAnInputRail) {
  Sysfs agx_orin;
  agx_orin.hwmon("1-0040", 1, "VDD_GPU_SOC", 20000, 1000);
  agx_orin.hwmon("1-0040", 2, "VDD_CPU_CV", 20000, 200);
  agx_orin.hwmon("1-0040", 3, "VIN_SYS_5V0", 5000, 1000);
  agx_orin.hwmon("1-0041", 1, "NC", 0, 0);
  agx_orin.hwmon("1-0041", 2, "VDDQ_VDD2_1V8AO", 5000, 400);
  agx_orin.hwmon("1-0041", 3, "OFF", 5000, 400);
  agx_orin.put("bus/i2c/drivers/ina3221/1-0041/hwmon/hwmon3/in3_enable", "0\n");
  EXPECT_THAT(readings_of(find_jetson_rails(agx_orin.path())),
              ElementsAre(reads("ina3221:VDD_CPU_CV", 4), reads("ina3221:VDD_GPU_SOC", 20),
                          reads("ina3221:VIN_SYS_5V0", 5)));

  Sysfs other_board;
  other_board.hwmon("1-0040", 1, "fan", 12000, 100);
  EXPECT_THAT(find_jetson_rails(other_board.path()).found, IsEmpty());
}

TEST(NvmlMeter, PrefersTheCounterAndFallsBackOnPower) {
  Nvml nvml{[](const char* id, Nvml::Device*) { return std::string(id) == "here" ? 0 : 6; },
            [](Nvml::Device, unsigned long long* total) { return *total = 5'000'000'250ULL, 0; },
            [](Nvml::Device, unsigned* power) { return *power = 250'500, 0; }};
  const auto meter = [&](const char* id) {
    return gpu_meter(std::make_shared<Nvml>(nvml), id, "g");
  };
  EXPECT_FALSE(meter("elsewhere"));
  EXPECT_FALSE(meter("here")->sampled);
  EXPECT_DOUBLE_EQ(meter("here")->read(), 5'000'000.25);

  nvml.millijoules = [](Nvml::Device, unsigned long long*) { return 3; };  // not supported
  EXPECT_TRUE(meter("here")->sampled);
  EXPECT_DOUBLE_EQ(meter("here")->read(), 250.5);

  nvml.milliwatts = nullptr;
  EXPECT_FALSE(meter("here"));
}

/// A meter that has given these values, a second apart.
Tally tally_of(Meter meter, const std::vector<double>& values) {
  meter.read = [values, next = 0]() mutable { return values.at(next++); };
  Tally tally(meter);
  for (std::size_t second = 0; second < values.size(); ++second) tally.read(1.0 * second);
  return tally;
}

TEST(EnergySum, AddsCountersAndIntegratesPower) {
  const Energy energy = add_up(
      {tally_of({{"p", "cpu"}}, {100, 130, 150}), tally_of({{"g", "gpu", true}}, {100, 200, 400})},
      {"A hint."}, 2);
  EXPECT_EQ(energy.joules, 50 + 150 + 300);
  EXPECT_TRUE(energy.is_measured());
  EXPECT_EQ(energy.note,
            "It covers the GPUs in use and the processors, but not the host's memory or the rest "
            "of the machine. A hint.");
}

TEST(EnergySum, IsNothingRatherThanAGuess) {
  const Tally good = tally_of({{"p", "cpu"}}, {0, 50});
  const Energy brief = add_up({good, tally_of({{"g", "gpu"}, {}, 0.1}, {0, 9})}, {}, 0.9);
  EXPECT_TRUE(brief.too_short);
  EXPECT_EQ(brief.readings[0].joules, 50);
  for (const auto& [energy, why] :
       {std::pair(brief, "too short for g, which needs 1 s"),
        {add_up({}, {}, 9), "no meter"},
        {add_up({tally_of({{"p", "cpu"}}, {5, 5})}, {}, 9), "show nothing"},
        {add_up({good, tally_of({{"g", "gpu"}}, {5, 4})}, {}, 9),
         "g failed: its counter went back"}}) {
    EXPECT_FALSE(energy.joules);
    EXPECT_THAT(energy.note, HasSubstr(why));
  }
}

TEST(EnergySum, FollowsACounterThroughSeveralWraps) {
  std::atomic<int> reads = 0;
  Metering metering({{{{"p", "cpu"}, [&] { return 6 * reads++ % 10; }, 0, /*wrap_joules=*/10}}});
  wait_until([&] { return reads >= 5; }, [] {});
  const Energy energy = metering.finish(1);
  EXPECT_EQ(energy.joules, 6 * (reads - 1));
}

class MeteredRun : public Commands {
 protected:
  /// A bench with enough steps to last that long.
  Json lasting(double seconds, const Words& flags, const std::string& prelude) {
    const Words bench = Words{"bench", "--grid", "128x128x64"} + flags;
    Json run = json_of(bench + Words{"--steps", "20"}, prelude);
    while (run["seconds"] < seconds) {
      const double steps =
          1.3 * run["steps"].get<double>() * seconds / run["seconds"].get<double>();
      run = json_of(bench + Words{"--steps", std::to_string(static_cast<int>(steps))}, prelude);
    }
    return run;
  }
};

TEST_F(MeteredRun, ReportsABoardsEnergyAndWhatFollows) {
  Sysfs board;
  board.hwmon("1-0040", 1, "VDD_IN", 5000, 1600);
  EXPECT_EQ(json_of({"devices"}, board.in_use())["energy_meters"][0],
            Json({{"name", "ina3221:VDD_IN"}, {"covers", "board"}, {"method", "sampled"}}));

  Json run = lasting(1, {"--gpus", "0", "--assume-watts", "99"}, board.in_use());

  Json& energy = run["energy"];
  const double joules = energy["joules"];
  const double seconds = run["seconds"];
  const double updates = run["updates_per_second"].get<double>() * seconds;
  EXPECT_NEAR(joules / seconds, 8, 0.8);
  EXPECT_EQ(energy["measured"], true);
  EXPECT_EQ(energy["meters"][0]["share"], 1);
  EXPECT_DOUBLE_EQ(energy["watts"], joules / seconds);
  EXPECT_DOUBLE_EQ(energy["energy_delay_product"], joules * seconds);
  EXPECT_DOUBLE_EQ(energy["updates_per_joule"], updates / joules);
  EXPECT_DOUBLE_EQ(energy["gflops_per_watt"], 109e-9 * updates / joules);
}

TEST_F(MeteredRun, SaysWhenItIsTooShortOrAssumed) {
  Sysfs board;
  const Words brief{"bench", "--grid", "9x9x9", "--steps", "1", "--gpus", "0"};
  Json none = json_of(brief, board.in_use())["energy"];
  EXPECT_TRUE(none["joules"].is_null() && none["watts"].is_null());

  Json assumed = json_of(brief + Words{"--assume-watts", "4"}, board.in_use());
  EXPECT_DOUBLE_EQ(assumed["energy"]["joules"], 4 * assumed["seconds"].get<double>());
  EXPECT_EQ(assumed["energy"]["measured"], false);
  EXPECT_THAT(call(brief + Words{"--assume-watts", "4"}, board.in_use()).out,
              HasSubstr("assumed at 4 W"));
  expect_failure(2, brief + Words{"--assume-watts", "0"}, "positive");

  board.hwmon("1-0040", 1, "VDD_IN", 5000, 1600);
  board.put("bus/i2c/drivers/ina3221/1-0040/hwmon/hwmon3/update_interval", "60000\n");
  EXPECT_EQ(json_of(brief, board.in_use())["energy"]["too_short"], true);
  EXPECT_THAT(call(brief, board.in_use()).err,
              HasSubstr("too short for ina3221:VDD_IN, which needs 600 s"));
}

TEST_F(MeteredRun, ReadsTheGpuInUse) {
  SKIP_WITHOUT_GPU();
  const Sysfs empty;
  const Json meters = json_of({"devices"}, empty.in_use())["energy_meters"];
  if (meters.empty()) GTEST_SKIP() << "NVML has no meter for this GPU";

  Json energy =
      lasting(meters[0]["method"] == "counter" ? 1 : 10, {"--gpus", "1"}, empty.in_use())["energy"];

  EXPECT_EQ(energy["covers"], Json({"gpu"}));
  EXPECT_GT(energy["watts"], 3);
  EXPECT_LT(energy["watts"], 2000);
  EXPECT_THAT(lasting(0, {"--gpus", "0"}, empty.in_use())["energy"]["meters"], IsEmpty());
}

}  // namespace
}  // namespace starquake::test
