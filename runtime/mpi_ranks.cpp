#include "runtime/mpi_ranks.hpp"

#include <mpi.h>

#include <chrono>
#include <climits>
#include <condition_variable>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "runtime/alarm.hpp"
#include "runtime/launcher_hold.hpp"
#include "runtime/machine.hpp"
#include "runtime/node_share.hpp"
#include "support/system/waiting.hpp"

namespace starquake {
namespace {

int as_count(std::size_t bytes) {
  if (bytes > INT_MAX) throw RunError("a message between ranks would exceed 2 GiB");
  return static_cast<int>(bytes);
}

// The analyser knows of no way to complete a request but MPI_Wait.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

/// A launcher also sends SIGTERM when a rank has died, and the others must not hold it while they
/// wait for that one. So once any rank holds it, the first and each other rank exchange signs of
/// life, and a process that misses them ends.
void keep_in_touch(const std::stop_token& stop, MPI_Comm world, int rank, int count) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPause(200);
  constexpr int kSilentPauses = 25;
  constexpr int kTag = 256;    // beyond the topics
  std::map<int, int> silence;  // in pauses, by rank; empty until it begins
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any never;
  while (
      !never.wait_until(lock, stop, Clock::now() + kPause, [&] { return stop.stop_requested(); })) {
    std::vector<int> heard;
    while (true) {
      int found = 0;
      MPI_Message message = MPI_MESSAGE_NULL;
      MPI_Status status{};
      MPI_Improbe(MPI_ANY_SOURCE, kTag, world, &found, &message, &status);
      if (found == 0) break;
      MPI_Mrecv(nullptr, 0, MPI_BYTE, &message, MPI_STATUS_IGNORE);
      heard.push_back(status.MPI_SOURCE);
    }
    if (silence.empty() && (is_holding_launcher() || !heard.empty())) {
      for (int other = rank == 0 ? 1 : 0; other < (rank == 0 ? count : 1); ++other)
        silence[other] = 0;
    }
    for (const int other : heard) silence[other] = 0;
    for (auto& [other, pauses] : silence) {
      if (++pauses > kSilentPauses) std::_Exit(static_cast<int>(ExitStatus::kFailed));
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Isend(nullptr, 0, MPI_BYTE, other, kTag, world, &request);
      MPI_Request_free(&request);
    }
  }
}

/// No call blocks inside MPI, where it would spin on a worker's core and miss an alarm.
class MpiRanks : public Ranks {
 public:
  MpiRanks() {
    ScopedEnvironment environment;
    skip_hwloc_plugins(environment);
    // Where Open MPI sends a face in pieces, only three would be under way between two naps.
    environment.set_default("OMPI_MCA_pml_ob1_send_pipeline_depth", "64");
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
    if (provided != MPI_THREAD_MULTIPLE) {
      throw RunError("this MPI library cannot be called from several threads");
    }
    MPI_Comm_dup(MPI_COMM_WORLD, &world_);
    int rank = 0;
    int count = 0;
    MPI_Comm_rank(world_, &rank);
    MPI_Comm_size(world_, &count);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(world_, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    int first = rank;
    MPI_Bcast(&first, 1, MPI_INT, 0, node);
    MPI_Comm_free(&node);
    std::vector<int> nodes(count);
    MPI_Allgather(&first, 1, MPI_INT, nodes.data(), 1, MPI_INT, world_);
    join(rank, std::move(nodes));
    alarm_ = std::make_unique<Alarm>(*this);
    in_touch_ = std::jthread(keep_in_touch, world_, rank, count);
  }

  /// After a failure, messages are still on their way, and MPI cannot be ended in good order.
  ExitStatus leave(const std::optional<Failure>& failure) {
    if (!failure) {
      in_touch_ = {};
      alarm_.reset();
      finalize();
      return ExitStatus::kDone;
    }
    raise_alarm(*failure);
    wait_until([&] { return alarm_->verdict().has_value(); }, [] {});
    // The launcher kills the others when one ends: let the first rank tidy up.
    if (!is_first()) {
      while (!poll(Topic::kVerdict)) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
      }
    } else {
      for (int other = 1; other < count(); ++other) send(other, Topic::kVerdict, {});
    }
    return alarm_->verdict().value_or(*failure).status;
  }

  void send(int to, Topic topic, const std::string& bytes) const override {
    const auto copy = std::make_shared<std::string>(bytes);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(copy->data(), as_count(copy->size()), MPI_BYTE, to, static_cast<int>(topic), world_,
              &request);
    complete(request, copy, !is_of_alarm(topic));
  }

  [[nodiscard]] std::optional<Message> poll(Topic topic) const override {
    int found = 0;
    MPI_Message handle = MPI_MESSAGE_NULL;
    MPI_Status status{};
    MPI_Improbe(MPI_ANY_SOURCE, static_cast<int>(topic), world_, &found, &handle, &status);
    if (found == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    const auto bytes = std::make_shared<std::string>(size, '\0');
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Imrecv(bytes->data(), size, MPI_BYTE, &handle, &request);
    complete(request, bytes, !is_of_alarm(topic));
    return Message{status.MPI_SOURCE, std::move(*bytes)};
  }

  void raise_alarm(const Failure& failure) const override { alarm_->raise(failure); }

  void check() const override {
    if (const std::optional<Failure> verdict = alarm_->verdict()) verdict->raise();
  }

 private:
  /// MPI_Finalize waits for the launcher, so none may be held.
  static void finalize() {
    if (!forgo_holding_launcher()) {
      std::fflush(nullptr);
      std::_Exit(static_cast<int>(ExitStatus::kDone));
    }
    MPI_Finalize();
  }

  static bool is_of_alarm(Topic topic) {
    return topic == Topic::kAlarm || topic == Topic::kVerdict;
  }

  [[nodiscard]] std::vector<std::string> collect(const std::string& bytes,
                                                 bool everywhere) const override {
    struct Buffers {
      std::string own;
      int size = 0;
      std::vector<int> sizes;
      std::vector<int> offsets;
      std::string all;
    };
    const auto held = std::make_shared<Buffers>(
        Buffers{bytes, as_count(bytes.size()), std::vector<int>(count()), {}, {}});
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallgather(&held->size, 1, MPI_INT, held->sizes.data(), 1, MPI_INT, world_, &request);
    complete(request, held);

    std::size_t total = 0;
    for (const int size : held->sizes) {
      held->offsets.push_back(as_count(total));
      total += size;
    }
    const bool receives = everywhere || is_first();
    if (receives) held->all.resize(as_count(total));
    if (total > 0 && everywhere) {
      MPI_Iallgatherv(held->own.data(), held->size, MPI_BYTE, held->all.data(), held->sizes.data(),
                      held->offsets.data(), MPI_BYTE, world_, &request);
    } else if (total > 0) {
      MPI_Igatherv(held->own.data(), held->size, MPI_BYTE, held->all.data(), held->sizes.data(),
                   held->offsets.data(), MPI_BYTE, 0, world_, &request);
    }
    complete(request, held);

    std::vector<std::string> parts;
    for (int other = 0; receives && other < count(); ++other) {
      parts.push_back(held->all.substr(held->offsets[other], held->sizes[other]));
    }
    return parts;
  }

  /// If an alarm cuts the wait short, MPI may still use the buffers, so they are kept.
  void complete(MPI_Request& request, std::shared_ptr<void> buffers,
                bool heeds_alarm = true) const {
    const auto done = [&] {
      int flag = 0;
      // Each test takes a collective one round further.
      for (int tries = 0; tries < 8 && flag == 0; ++tries) {
        MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
      }
      return flag != 0;
    };
    try {
      wait_until(done, [&] {
        if (heeds_alarm) check();
      });
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      abandoned_.push_back(std::move(buffers));
      throw;
    }
  }

  MPI_Comm world_ = MPI_COMM_NULL;
  mutable std::mutex mutex_;
  mutable std::vector<std::shared_ptr<void>> abandoned_;
  std::unique_ptr<Alarm> alarm_;
  std::jthread in_touch_;
};

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace

ExitStatus run_with_mpi(const std::function<void(const Ranks&)>& work) {
  MpiRanks ranks;
  try {
    take_own_cores(ranks);
    work(ranks);
    ranks.wait_for_all();
  } catch (const std::exception&) {
    const ExitStatus status = ranks.leave(Failure::current());
    std::fflush(nullptr);
    std::_Exit(static_cast<int>(status));
  }
  return ranks.leave(std::nullopt);
}

}  // namespace starquake
