#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/error.hpp"
#include "support/system/failure.hpp"
#include "support/system/packing.hpp"

namespace starquake {

/// In a job of several ranks, workers, memories and meters have names like "cuda0@3".
inline std::string on_rank(const std::string& name, int rank) {
  return name + "@" + std::to_string(rank);
}

/// The processes of a job, as one of them sees them. This base class is a process on its own.
///
/// Every rank must make the calls that involve all in the same order, and from one thread. Whatever
/// waits throws as soon as any rank has failed.
class Ranks {
 public:
  enum class Topic : std::uint8_t { kAlarm, kVerdict, kPictures, kMaps, kReports, kOrders };
  struct Message {
    int from = 0;
    std::string bytes;
  };

  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  static const Ranks& alone();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int count() const { return static_cast<int>(nodes_.size()); }
  /// The first rank speaks and writes for all.
  [[nodiscard]] bool is_first() const { return rank_ == 0; }
  [[nodiscard]] bool is_alone() const { return count() == 1; }
  /// The first of the ranks that share a computer with `rank`.
  [[nodiscard]] int node_of(int rank) const { return nodes_[rank]; }
  /// The ranks on this computer, this one included.
  [[nodiscard]] std::vector<int> on_this_node() const;

  /// Every rank's value.
  template <class T>
  [[nodiscard]] std::vector<T> all_gather(const T& value) const {
    return unpack_all<T>(collect(pack(value), true));
  }
  /// The same on the first rank, and nothing on the others.
  template <class T>
  [[nodiscard]] std::vector<T> gather(const T& value) const {
    return unpack_all<T>(collect(pack(value), false));
  }
  /// The first rank's value.
  template <class T>
  [[nodiscard]] T broadcast(const T& value) const {
    return all_gather(is_first() ? value : T{}).front();
  }
  void wait_for_all() const { static_cast<void>(collect({}, true)); }
  /// Does `work` on every rank. If it fails on any, all throw the first failure, so that they can
  /// handle it in step. `work` itself must not wait for other ranks.
  void together(const std::function<void()>& work) const;
  /// The same, with work for the first rank only.
  void on_first(const std::function<void()>& work) const;

  /// To another rank. A long message waits until it is taken.
  virtual void send(int to, Topic topic, const std::string& bytes) const;
  /// The next message that has arrived. Those of one sender keep their order.
  [[nodiscard]] virtual std::optional<Message> poll(Topic topic) const;
  [[nodiscard]] Message receive(Topic topic) const;

  /// Ends the job. Call it before undoing anything that waits for the other ranks.
  virtual void raise_alarm(const Failure& /*failure*/) const {}
  /// Does `work`, and raises the alarm if it throws.
  void guard(const std::function<void()>& work) const;
  /// Throws if the job has failed on any rank.
  virtual void check() const {}

 protected:
  void join(int rank, std::vector<int> nodes) {
    rank_ = rank;
    nodes_ = std::move(nodes);
  }
  [[nodiscard]] virtual std::vector<std::string> collect(const std::string& bytes,
                                                         bool /*everywhere*/) const {
    return {bytes};
  }

 private:
  template <class T>
  static std::vector<T> unpack_all(const std::vector<std::string>& packed) {
    std::vector<T> values;
    values.reserve(packed.size());
    for (const std::string& bytes : packed) values.push_back(unpack<T>(bytes));
    return values;
  }

  int rank_ = 0;
  std::vector<int> nodes_{0};
};

}  // namespace starquake
