#include "schedulers/dispatcher.hpp"

#include <algorithm>
#include <cmath>

namespace starquake {

Dispatcher::Dispatcher(const std::vector<Device>& devices, const std::vector<Job>& jobs)
    : waiting_(jobs.begin(), jobs.end()) {
  for (const Device& device : devices) devices_.push_back({device});
  for (const Job& job : jobs) work_left_ += job.work;
}

void Dispatcher::State::advance(double now) {
  for (Running& shot : running) shot.seconds += (now - since) / static_cast<double>(running.size());
  since = now;
}

double Dispatcher::State::backlog() const {
  double work = 0;
  // One that is overdue is taken to need as long again, so that none waits for a stuck device.
  for (const Running& shot : running) work += std::abs(shot.job.work - shot.seconds * rate);
  return work;
}

bool Dispatcher::is_worth_waiting(const State& device) const {
  const double work = waiting_.front().work;
  double rate = 0;
  double backlog = 0;
  double soonest = HUGE_VAL;
  for (const State& other : devices_) {
    if (other.rate <= device.rate) continue;
    rate += other.rate;
    backlog += other.backlog();
    soonest = std::min(soonest, other.seconds_with(work));
  }
  return rate > 0 && std::max(soonest, (backlog + work_left_) / rate) < device.seconds_with(work);
}

std::vector<Dispatcher::Order> Dispatcher::deal(double now) {
  for (State& device : devices_) device.advance(now);
  std::vector<Order> orders;
  while (!waiting_.empty()) {
    const Job job = waiting_.front();
    State* best = nullptr;
    for (State& device : devices_) {
      if (std::ssize(device.running) >= device.slots) continue;
      if (best == nullptr || device.seconds_with(job.work) < best->seconds_with(job.work))
        best = &device;
    }
    if (best == nullptr || is_worth_waiting(*best)) break;
    best->running.push_back({job});
    orders.push_back({job.shot, static_cast<std::size_t>(best - devices_.data())});
    work_left_ -= job.work;
    waiting_.pop_front();
  }
  return orders;
}

void Dispatcher::finish(const Order& order, double now, bool is_whole) {
  State& device = devices_.at(order.device);
  device.advance(now);
  std::erase_if(device.running, [&](const Running& shot) {
    if (shot.job.shot != order.shot) return false;
    if (is_whole && shot.seconds > 0)
      device.rate = std::sqrt(device.rate * shot.job.work / shot.seconds);
    return true;
  });
}

}  // namespace starquake
