#include "schedulers/resident.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <queue>
#include <thread>
#include <tuple>
#include <vector>

#include "runtime/processors.hpp"
#include "runtime/runtime.hpp"

namespace starquake {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::microseconds;

/// An idle owner takes its task sooner than this, unless it has lost its core.
constexpr microseconds kPatience{50};
/// A core that has found nothing for this long takes naps, which saves energy and frees it for the
/// threads that submit and that read the disk. They are short, since it also tends transfers.
constexpr microseconds kSpin{1000};
constexpr microseconds kNap{100};
/// Beside a GPU, whose worker does that, naps grow to this on a core that has no share.
constexpr microseconds kLongestNap{5000};

struct Waiting {
  bool ordinary;  // awaited tasks come first, and then the oldest
  starpu_tag_t id;
  starpu_task* task;

  bool operator>(const Waiting& other) const {
    return std::tie(ordinary, id) > std::tie(other.ordinary, other.id);
  }
};

class Queues {
 public:
  explicit Queues(bool yields) : queues_(processors_.count()), yields_(yields) {
    for (int core = processors_.gpus(); core < processors_.count(); ++core) {
      std::vector<int>& victims = queues_[core].victims;
      for (int other = processors_.gpus(); other < processors_.count(); ++other) {
        if (other != core) victims.push_back(other);
      }
      const auto distance = [&](int other) {
        return std::pair(processors_.numa_node(other) != processors_.numa_node(core),
                         std::abs(other - core));
      };
      std::stable_sort(victims.begin(), victims.end(),
                       [&](int a, int b) { return distance(a) < distance(b); });
    }
  }

  void push(starpu_task* task) {
    const auto* owner = static_cast<const std::atomic<int>*>(task->sched_data);
    const int processor = owner == nullptr ? 0 : owner->load();
    if (processors_.gpus() > 0 && processors_.count() > 1) {
      starpu_prefetch_task_input_for(task, processors_.worker(processor));
    }
    Queue& queue = queues_[processor];
    {
      const std::scoped_lock lock(queue.mutex);
      queue.tasks.push({task->priority % 2 == 0, task->tag_id, task});
      starpu_push_task_end(task);
      ++queue.size;
    }
#ifndef STARPU_NON_BLOCKING_DRIVERS
    for (unsigned worker = 0; worker < starpu_worker_get_count(); ++worker) {
      starpu_wake_worker_relax_light(static_cast<int>(worker));
    }
#endif
  }

  starpu_task* pop(int worker) {
    const int processor = processors_.of_worker(worker);
    Queue& own = queues_[processor];
    starpu_task* task = own.take();
    if (processors_.is_gpu(processor)) return task;

    if (task == nullptr) {
      if (own.busy.exchange(false)) own.idle_since = Clock::now();
      task = steal(own);
    }
    if (task != nullptr) own.busy = true;
    return task;
  }

 private:
  struct alignas(64) Queue {
    std::mutex mutex;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> tasks;
    std::atomic<int> size = 0;
    std::atomic<bool> busy = false;
    // A core's own:
    std::vector<int> victims;
    Clock::time_point idle_since = Clock::now();
    std::optional<Clock::time_point> tempted_since;

    starpu_task* take() {
      if (size == 0) return nullptr;
      const std::scoped_lock lock(mutex);
      if (tasks.empty()) return nullptr;
      starpu_task* task = tasks.top().task;
      tasks.pop();
      --size;
      return task;
    }
  };

  starpu_task* steal(Queue& thief) {
    const Clock::time_point now = Clock::now();
    const Clock::time_point since = thief.tempted_since.value_or(now);
    thief.tempted_since.reset();
    for (const int processor : thief.victims) {
      Queue& victim = queues_[processor];
      if (victim.size == 0) continue;
      if (victim.busy || now - since > kPatience) {
        if (starpu_task* task = victim.take()) return task;
      }
      thief.tempted_since = since;
    }
    const auto idle = std::chrono::duration_cast<microseconds>(now - thief.idle_since);
    if (idle > kSpin) {
      starpu_worker_relax_on();
      std::this_thread::sleep_for(processors_.gpus() > 0 ? std::clamp(idle / 50, kNap, kLongestNap)
                                                         : kNap);
      starpu_worker_relax_off();
    } else if (yields_) {
      std::this_thread::yield();
    }
    return nullptr;
  }

  Processors processors_;
  std::vector<Queue> queues_;  // by processor; a GPU's streams share one
  bool yields_;  // an idle core gives way to the thread that brings other ranks' faces
};

Queues* queues_of(unsigned context) {
  return static_cast<Queues*>(starpu_sched_ctx_get_policy_data(context));
}

}  // namespace

int priority_of(std::int64_t round, bool awaited) {
  constexpr int kRounds = (Runtime::kMaxPriority + 1) / 2;
  return 2 * (kRounds - 1 - static_cast<int>(round % kRounds)) + (awaited ? 1 : 0);
}

std::optional<starpu_sched_policy> custom_policy(const RuntimeSettings& settings) {
  if (!settings.is_resident()) return std::nullopt;
  starpu_sched_policy policy{};
  policy.policy_name = kResidentScheduler.data();
  policy.policy_description = "blocks stay with their owners";
  policy.worker_type = STARPU_WORKER_LIST;
  policy.init_sched = [](unsigned context) noexcept {
    starpu_sched_ctx_set_policy_data(context, std::make_unique<Queues>(false).release());
  };
  if (settings.shares_grid) {
    policy.init_sched = [](unsigned context) noexcept {
      starpu_sched_ctx_set_policy_data(context, std::make_unique<Queues>(true).release());
    };
  }
  policy.deinit_sched = [](unsigned context) { delete queues_of(context); };
  policy.push_task = [](starpu_task* task) noexcept {
    queues_of(task->sched_ctx)->push(task);
    return 0;
  };
  policy.pop_task = [](unsigned context) noexcept {
    return queues_of(context)->pop(starpu_worker_get_id());
  };
  return policy;
}

}  // namespace starquake
