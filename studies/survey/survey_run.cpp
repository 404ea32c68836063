#include "studies/survey/survey_run.hpp"

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "schedulers/dispatcher.hpp"

namespace starquake {
namespace {

using Topic = Ranks::Topic;

/// How long a message from another rank may lie.
constexpr std::chrono::milliseconds kPatience(2);
/// Of the records that wait to be stored.
constexpr double kQueueBytes = 256 << 20;

struct Order {
  enum class Kind : std::uint8_t { start, cancel, leave };
  Kind kind = Kind::start;
  std::size_t shot = 0;
  int lane = 0;
};

/// What a rank tells the first. Nothing means that a signal has reached it.
using News = std::optional<ShotReport>;

/// MPI counts in ints, so news goes in pieces of this size and a shorter one.
constexpr std::size_t kLongestMessage = std::size_t{1} << 26U;

void send_news(const News& news, const Ranks& ranks) {
  const std::string bytes = pack(news);
  for (std::size_t at = 0; at <= bytes.size(); at += kLongestMessage)
    ranks.send(0, Topic::kReports, bytes.substr(at, kLongestMessage));
}

std::vector<Dispatcher::Job> jobs_of(const Survey& survey, const std::vector<ShotOutcome>& shots) {
  std::vector<Dispatcher::Job> jobs;
  for (std::size_t shot = 0; shot < shots.size(); ++shot) {
    if (!shots[shot].is_done()) jobs.push_back({shot, survey.updates_of(shot)});
  }
  return jobs;
}

std::vector<Dispatcher::Device> rates_of(const std::vector<std::vector<SurveyDevice>>& ranks) {
  std::vector<Dispatcher::Device> all;
  for (const std::vector<SurveyDevice>& devices : ranks) {
    for (const SurveyDevice& device : devices) all.push_back({device.planned_rate, device.slots});
  }
  return all;
}

class Leader {
 public:
  Leader(const Survey& survey, const std::vector<std::vector<SurveyDevice>>& devices,
         ShotRunner& runner, const ShotKeeper& keeper, const Ranks& ranks, const SurveyWatch& watch)
      : survey_(survey),
        runner_(runner),
        keeper_(keeper),
        ranks_(ranks),
        watch_(watch),
        results_{keeper.earlier},
        dispatcher_(rates_of(devices), jobs_of(survey, results_.shots)) {
    for (int rank = 0; rank < ranks.count(); ++rank) {
      first_device_.push_back(results_.devices.size());
      results_.devices.insert(results_.devices.end(), devices[rank].begin(), devices[rank].end());
      rank_of_.resize(results_.devices.size(), rank);
    }
  }

  SurveyResults run() {
    while (under_way_ > 0 || (!stopped_ && dispatcher_.has_shots_left())) {
      if (watch_.must_stop()) stop();
      if (!stopped_) deal();
      for (ShotReport& report : runner_.take_reports(kPatience)) take(0, std::move(report));
      while (const std::optional<Ranks::Message> message = ranks_.poll(Topic::kReports)) {
        std::string& bytes = arriving_[message->from] += message->bytes;
        if (message->bytes.size() == kLongestMessage) continue;
        News news = unpack<News>(std::exchange(bytes, {}));
        news ? take(message->from, std::move(*news)) : stop();
      }
      ranks_.check();
    }
    store_.wait();
    tell_others({Order::Kind::leave});
    return std::move(results_);
  }

 private:
  [[nodiscard]] double now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  void deal() {
    for (const auto& [shot, device] : dispatcher_.deal(now())) {
      const int rank = rank_of_[device];
      const auto lane = static_cast<int>(device - first_device_[rank]);
      ++under_way_;
      rank == 0 ? runner_.start(shot, lane)
                : ranks_.send(rank, Topic::kOrders, pack(Order{Order::Kind::start, shot, lane}));
    }
  }

  void take(int rank, ShotReport report) {
    const std::size_t device = first_device_[rank] + report.lane;
    if (!report.has_ended)
      return dispatcher_.finish({report.shot, device}, now(), report.outcome.is_done());
    --under_way_;
    report.outcome.device = results_.devices[device].name;
    results_.shots[report.shot] = report.outcome;
    if (report.outcome.state == ShotOutcome::State::waiting) return stop();
    if (report.outcome.is_done()) {
      ++results_.devices[device].shots;
      results_.updates += survey_.updates_of(report.shot);
    }
    const auto bytes =
        report.gradient ? kQueueBytes / 2 : static_cast<double>(report.record.size());
    store_.wait_for_room(bytes);
    store_.add(bytes, [this, report = std::move(report)] {
      if (report.outcome.is_done()) keeper_.keep(report);
      watch_.ended(report.shot, report.outcome);
    });
  }

  void stop() {
    if (std::exchange(stopped_, true)) return;
    runner_.cancel();
    tell_others({Order::Kind::cancel});
  }

  void tell_others(const Order& order) const {
    for (int rank = 1; rank < ranks_.count(); ++rank)
      ranks_.send(rank, Topic::kOrders, pack(order));
  }

  const Survey& survey_;
  ShotRunner& runner_;
  const ShotKeeper& keeper_;
  const Ranks& ranks_;
  const SurveyWatch& watch_;
  SurveyResults results_;
  Dispatcher dispatcher_;
  std::vector<std::size_t> first_device_;  // by rank
  std::vector<int> rank_of_;               // by device
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::map<int, std::string> arriving_;  // by rank
  std::size_t under_way_ = 0;
  bool stopped_ = false;
  Background store_{kQueueBytes};
};

}  // namespace

std::vector<std::vector<SurveyDevice>> gather_devices(const Lanes& lanes, const Ranks& ranks) {
  std::vector<SurveyDevice> own;
  own.reserve(lanes.lanes.size());
  for (const Lane& lane : lanes.lanes) {
    own.push_back({ranks.is_alone() ? lane.name : on_rank(lane.name, ranks.rank()), lane.slots,
                   lane.updates_per_second});
  }
  return ranks.gather(own);
}

SurveyResults lead_survey(const Survey& survey,
                          const std::vector<std::vector<SurveyDevice>>& devices, ShotRunner& runner,
                          const ShotKeeper& keeper, const Ranks& ranks, const SurveyWatch& watch) {
  return Leader(survey, devices, runner, keeper, ranks, watch).run();
}

void follow_survey(ShotRunner& runner, const Ranks& ranks, const SurveyWatch& watch) {
  bool has_asked_to_stop = false;
  while (true) {
    for (ShotReport& report : runner.take_reports(kPatience)) send_news(std::move(report), ranks);
    if (watch.must_stop() && !std::exchange(has_asked_to_stop, true))
      send_news(std::nullopt, ranks);
    while (const std::optional<Ranks::Message> message = ranks.poll(Topic::kOrders)) {
      const auto order = unpack<Order>(message->bytes);
      if (order.kind == Order::Kind::leave) return;
      order.kind == Order::Kind::cancel ? runner.cancel() : runner.start(order.shot, order.lane);
    }
    ranks.check();
  }
}

}  // namespace starquake
