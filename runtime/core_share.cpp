#include "runtime/core_share.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <vector>

#include "support/system/environment.hpp"
#include "support/text/text.hpp"

namespace starquake {
namespace {

using namespace std::chrono_literals;

/// Watches the clock for gaps. Unlike a thread's own CPU time, they also show a hypervisor's turns.
double watch_clock() {
  // The system needs a moment to spread new threads over the cores.
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now() + 10ms;
  std::chrono::steady_clock::time_point last = start;
  std::chrono::steady_clock::duration lost{};
  while (last < start + 30ms) {
    const std::chrono::steady_clock::time_point now =
        std::max(start, std::chrono::steady_clock::now());
    if (now - last > 200us) lost += now - last;
    last = now;
  }
  return 1 - std::chrono::duration<double>(lost) / (last - start);
}

}  // namespace

double measure_core_share(int threads) {
  if (const auto given = parse_number(environment_variable("STARQUAKE_CORE_SHARE").value_or("")))
    return std::clamp(*given, 0.0, 1.0);
  std::vector<double> shares(threads);
  {
    std::vector<std::jthread> others;
    for (int n = 1; n < threads; ++n) others.emplace_back([&, n] { shares[n] = watch_clock(); });
    shares[0] = watch_clock();
  }
  return std::ranges::min(shares);
}

bool is_quieter_than(double share, int threads) {
  return share < kIdleShare && measure_core_share(threads) > share + (1 - kIdleShare);
}

}  // namespace starquake
