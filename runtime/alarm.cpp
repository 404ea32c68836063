#include "runtime/alarm.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

namespace starquake {
namespace {

using std::chrono::milliseconds;
using Topic = Ranks::Topic;

constexpr milliseconds kListenEvery(10);
/// Bad input fails everywhere. The first rank's own account is the plainest, so it is waited for.
constexpr milliseconds kGrace(200);
constexpr milliseconds kTidying(2000);
/// After which a rank takes the first for lost, and speaks for itself.
constexpr milliseconds kPatience(10000);

Failure with_origin(Failure failure, int rank) {
  std::array<char, HOST_NAME_MAX + 1> host{};
  gethostname(host.data(), HOST_NAME_MAX);
  failure.message += " (on rank " + std::to_string(rank) + ", " + host.data() + ")";
  return failure;
}

}  // namespace

Alarm::Alarm(const Ranks& ranks) : ranks_(ranks) {}

Alarm::~Alarm() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  woken_.notify_all();
  thread_.join();
}

void Alarm::raise(const Failure& failure) {
  const std::scoped_lock lock(mutex_);
  if (!own_) own_ = failure;
}

std::optional<Failure> Alarm::verdict() const {
  const std::scoped_lock lock(mutex_);
  return verdict_;
}

void Alarm::watch() {
  std::unique_lock lock(mutex_);
  while (!woken_.wait_for(lock, kListenEvery, [&] { return closing_; })) {
    if (verdict_ && Clock::now() > judged_.value_or(Clock::now()) + kTidying) {
      std::fflush(nullptr);
      std::_Exit(static_cast<int>(verdict_->status));
    }
    if (verdict_) continue;
    lock.unlock();
    listen();
    lock.lock();
  }
}

void Alarm::listen() {
  const std::optional<Failure> own = [&] {
    const std::scoped_lock lock(mutex_);
    return own_;
  }();
  const Clock::time_point now = Clock::now();
  if (ranks_.is_first()) {
    if (own) return judge(*own);
    if (const auto report = ranks_.poll(Topic::kAlarm); report && !heard_) {
      heard_ = unpack<Failure>(report->bytes);
      alarmed_ = now;
    }
    if (heard_ && now > alarmed_.value_or(now) + kGrace) judge(*heard_);
    return;
  }
  if (const auto told = ranks_.poll(Topic::kVerdict)) return judge(unpack<Failure>(told->bytes));
  if (!own) return;
  if (!std::exchange(reported_, true)) {
    alarmed_ = now;
    ranks_.send(0, Topic::kAlarm, pack(with_origin(*own, ranks_.rank())));
  } else if (now > alarmed_.value_or(now) + kPatience) {
    with_origin(*own, ranks_.rank()).print();
    judge(*own);
  }
}

void Alarm::judge(const Failure& failure) {
  if (ranks_.is_first()) {
    failure.print();
    for (int other = 1; other < ranks_.count(); ++other) {
      ranks_.send(other, Topic::kVerdict, pack(Failure{failure.status, "the job has failed"}));
    }
  }
  judged_ = Clock::now();
  const std::scoped_lock lock(mutex_);
  verdict_ = failure;
}

}  // namespace starquake
