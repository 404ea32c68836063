#pragma once

namespace starquake {

/// From this share on, the machine counts as idle.
inline constexpr double kIdleShare = 0.8;

/// The share of the time that the unluckiest of so many threads gets a core, just now: 1 on an idle
/// machine, and 0.5 beside as many others. It takes 40 ms, unless STARQUAKE_CORE_SHARE gives it.
double measure_core_share(int threads);

/// Whether what was timed with that share would come out clearly faster now.
bool is_quieter_than(double share, int threads);

}  // namespace starquake
