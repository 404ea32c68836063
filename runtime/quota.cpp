#include "runtime/quota.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "support/text/text.hpp"

namespace starquake {
namespace {

namespace fs = std::filesystem;

/// The file's word number `index`, if that is a positive number ("max" and -1 mean no limit).
std::optional<double> limit_in(const fs::path& path, int index = 0) {
  std::ifstream file(path);
  std::string word;
  for (int n = 0; n <= index; ++n) file >> word;
  const std::optional<double> value = parse_number(word);
  return file && value > 0 ? value : std::nullopt;
}

void tighten(std::optional<double>& limit, std::optional<double> value,
             std::optional<double> divisor = 1) {
  if (value && divisor) limit = std::min(limit.value_or(HUGE_VAL), *value / *divisor);
}

}  // namespace

Quota read_quota(const fs::path& root, const fs::path& group) {
  Quota quota;
  for (fs::path inner = group.relative_path();; inner = inner.parent_path()) {
    const fs::path folder = root / inner;
    tighten(quota.memory_bytes, limit_in(folder / "memory.max"));
    tighten(quota.memory_bytes, limit_in(folder / "memory.limit_in_bytes"));
    tighten(quota.cores, limit_in(folder / "cpu.max"), limit_in(folder / "cpu.max", 1));
    tighten(quota.cores, limit_in(folder / "cpu.cfs_quota_us"),
            limit_in(folder / "cpu.cfs_period_us"));
    if (inner.empty()) return quota;
  }
}

Quota read_quotas(const fs::path& root, const fs::path& listing) {
  Quota tightest;
  std::ifstream lines(listing);
  // id:controllers:group, where the group may hold colons of its own, as under containerd.
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    const Quota quota = read_quota(root / controllers, group);
    tighten(tightest.cores, quota.cores);
    tighten(tightest.memory_bytes, quota.memory_bytes);
  }
  return tightest;
}

void apply_quotas(Machine& machine) {
  const Quota quota = read_quotas("/sys/fs/cgroup", "/proc/self/cgroup");
  machine.memory_bytes = std::min(machine.memory_bytes, quota.memory_bytes.value_or(HUGE_VAL));
  if (quota.cores && *quota.cores / machine.sharers < machine.cores)
    machine.cores = std::max(1, static_cast<int>(*quota.cores / machine.sharers));
}

}  // namespace starquake
