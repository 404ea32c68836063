// How the shaking above an earthquake falls with its depth: three runs in one process.

#include <starquake.hpp>

#include <algorithm>
#include <cstdio>

int main() try {
  starquake::Recipe recipe{
      .x = {0, 4000},
      .y = {0, 4000},
      .depth = 3000,
      .spacing = 100,
      .duration = 3,
      .layers = {{.top = 0, .vp = 3400, .vs = 1800, .density = 2300},
                 {.top = 500, .vp = 5600, .vs = 3200, .density = 2700}},
      .receivers = {{.name = "EPI", .position = {2000, 2000, 0}}},
  };
  const starquake::Options options{.progress = [](const starquake::Status& status) {
    std::fprintf(stderr, "%3.0f%%\r", 100 * status.steps_done / status.steps);
    return true;  // false stops the run
  }};

  starquake::Context context;  // which starts StarPU only once
  for (const double depth : {800, 1600, 2400}) {
    recipe.sources = {{.position = {2000, 2000, depth},
                       .moment_tensor = {{0, 0, 0, 0, 1e15, 0}},
                       .shape = starquake::Recipe::Source::Shape::gaussian,
                       .parameter = 0.2}};
    const starquake::Result result = context.run(starquake::Case::make(recipe), options);
    const auto [low, high] = std::ranges::minmax(result.seismograms[0].channels[0].samples);
    std::printf("depth %4.0f m: peak vx at EPI %.5f m/s\n", depth, std::max(-low, high));
  }
} catch (const starquake::Error& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
