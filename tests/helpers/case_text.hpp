#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace starquake::test {

/// A valid case that runs in a blink. Tests refer to its line numbers.
inline constexpr std::string_view kCase = R"([domain]
x = [0, 1000]
y = [-400, 400]
depth = 800
spacing = 100
[time]
duration = 1.5
[[layer]]
top = 0
vp = 3000
vs = 1600
density = 2200
[[layer]]
top = 300
vp = 4000
vs = 2300
density = 2600
[[source]]
position = [300, 0, 400]
moment_tensor = { xy = 1e15 }
time_function = { shape = "gaussian", sigma = 0.2 }
[[receiver]]
name = "A"
position = [800, 100, 0]
[[receiver]]
name = "L"
line = { from = [0, 50, 0], to = [1000, 50, 200], count = 3 }
)";

/// One that gets two zones. It lacks a source, and ends in its [domain].
inline constexpr std::string_view kZonedCase = R"(
layer = [{ top = 0, vp = 1800, vs = 700, density = 1900, qs = 30 },
         { top = 900, vp = 3000, vs = 1600, density = 2200, qs = 80 },
         { top = 1400, vp = 5200, vs = 3000, density = 2600, qs = 200 }]
receiver = [{ name = "A", position = [1130, 170, 0] }, { name = "B", position = [50, 60, 1430] }]
boundaries = { absorbing_cells = 2 }
time = { duration = 3 }
[domain]
x = [0, 1200]
y = [0, 1200]
depth = 9000
spacing = 100
)";
inline constexpr std::string_view kZonedSource = R"(
position = [830, 770, 5100]
moment_tensor = { xy = 1e15, xz = 4e14 }
time_function = { shape = "gaussian", sigma = 0.5, delay = 2 }
)";

/// The case with one passage replaced.
inline std::string case_with(std::string_view passage, std::string_view replacement) {
  std::string text(kCase);
  const std::size_t at = text.find(passage);
  if (at == std::string::npos) throw std::logic_error("no such passage: " + std::string(passage));
  return text.replace(at, passage.size(), replacement);
}

}  // namespace starquake::test
