#include "support/system/ranks.hpp"

#include <cstddef>
#include <exception>
#include <stdexcept>

#include "support/system/waiting.hpp"

namespace starquake {

const Ranks& Ranks::alone() {
  static const Ranks kAlone;
  return kAlone;
}

std::vector<int> Ranks::on_this_node() const {
  std::vector<int> ranks;
  for (int other = 0; other < count(); ++other) {
    if (nodes_[other] == nodes_[rank_]) ranks.push_back(other);
  }
  return ranks;
}

void Ranks::together(const std::function<void()>& work) const {
  if (is_alone()) return work();
  std::optional<Failure> own;
  try {
    work();
  } catch (const std::exception&) {
    own = Failure::current();
  }
  const std::vector<std::optional<Failure>> all = all_gather(own);
  for (std::size_t other = 0; other < all.size(); ++other) {
    if (std::optional<Failure> failure = all[other]) {
      if (other > 0) failure->message += " (on rank " + std::to_string(other) + ")";
      failure->raise();
    }
  }
}

void Ranks::on_first(const std::function<void()>& work) const {
  together([&] {
    if (is_first()) work();
  });
}

void Ranks::guard(const std::function<void()>& work) const {
  try {
    work();
  } catch (const std::exception&) {
    raise_alarm(Failure::current());
    throw;
  }
}

void Ranks::send(int /*to*/, Topic /*topic*/, const std::string& /*bytes*/) const {
  throw std::logic_error("there is no other rank to send to");
}

std::optional<Ranks::Message> Ranks::poll(Topic /*topic*/) const { return std::nullopt; }

Ranks::Message Ranks::receive(Topic topic) const {
  std::optional<Message> message;
  wait_until([&] { return (message = poll(topic)).has_value(); }, [&] { check(); });
  return std::move(message).value_or(Message{});
}

}  // namespace starquake
