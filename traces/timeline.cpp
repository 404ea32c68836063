#include "traces/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "support/system/files.hpp"
#include "support/text/text.hpp"
#include "traces/paje.hpp"
#include "traces/task_records.hpp"

namespace starquake {
namespace {

/// The number after a prefix, as in the containers "w3" and "mm1". It must be below `count`.
int index_in(std::string_view word, std::string_view prefix, std::int64_t count) {
  const std::optional<std::int64_t> index =
      word.starts_with(prefix) ? parse_integer(word.substr(prefix.size())) : std::nullopt;
  if (!index || *index < 0 || *index >= count) {
    throw InputError(fmt::format("'{}' does not belong to this run", word));
  }
  return static_cast<int>(*index);
}

/// Numbers texts as they first come.
class Numbering {
 public:
  explicit Numbering(std::vector<std::string>& texts) : texts_(texts) {}

  int operator()(std::string_view text) {
    const auto [entry, fresh] = numbers_.try_emplace(text, static_cast<int>(texts_.size()));
    if (fresh) texts_.emplace_back(text);
    return entry->second;
  }

 private:
  std::vector<std::string>& texts_;
  std::unordered_map<std::string_view, int> numbers_;
};

class PajeReader {
  using enum PajeEvent::Kind;
  using enum PajeEvent::Field;

 public:
  explicit PajeReader(Timeline& timeline)
      : timeline_(timeline), running_(timeline.key.workers.size()) {
    timeline.spans.resize(running_.size());
  }

  void take(const PajeEvent& event) {
    if (event.kind == new_event && event[value] == "start_profiling" && !origin_)
      origin_ = event.number(time);
    if (!origin_ || is_complete_) return;
    if (event.kind == set_state && event[type] == "WS") {
      set_worker(event);
    } else if (event.kind == start_link && is_copy(event)) {
      open_[event.link()] = {memory_of(event), {{now(event)}, 0, data_(event[data_name])}};
    } else if (event.kind == end_link) {
      end_copy(event);
    } else if (event.kind == new_event && event[value] == "fxt_start_flush") {
      flush_start_ = now(event);
    } else if (event.kind == new_event && event[value] == "fxt_stop_flush") {
      timeline_.flush_seconds += now(event) - flush_start_;
    } else if (event.kind == new_event && event[value] == "stop_profiling") {
      timeline_.seconds = now(event);
      is_complete_ = timeline_.seconds > 0 && ++stopped_ >= timeline_.key.ranks.size();
    }
  }

  [[nodiscard]] bool is_complete() const {
    return is_complete_ && std::count(running_.begin(), running_.end(), true) == 0;
  }
  [[nodiscard]] double origin() const { return *origin_; }

  void add_links() {
    for (auto& [ends, copies] : copies_) {
      std::sort(copies.begin(), copies.end(), [](auto& a, auto& b) { return a.start < b.start; });
      double free_from = 0;
      for (Timeline::Copy& copy : copies) {
        copy.start = std::max(copy.start, free_from);
        copy.end = free_from = std::max(copy.end, free_from);
      }
      timeline_.links.push_back({ends.first, ends.second, std::move(copies)});
    }
  }

 private:
  [[nodiscard]] double now(const PajeEvent& event) const {
    return 1e-3 * (event.number(time) - *origin_);
  }

  static bool is_copy(const PajeEvent& event) {
    std::string_view name = event[peer];
    take_rank(name);
    return name.starts_with("mm") || event[type] == "MPIL";
  }

  /// The place of a container in one of the key's lists: `list` is 0 for workers, 1 for memories.
  [[nodiscard]] int place_of(std::string_view name, std::size_t list) const {
    const TraceKey& names = timeline_.key;
    const std::size_t rank = take_rank(name);
    if (rank > 0 && rank >= names.ranks.size())
      throw InputError(fmt::format("there is no rank {} in this run", rank));
    const int first = names.ranks.empty() ? 0 : names.ranks[rank][list];
    const std::int64_t count = std::ssize(list == 0 ? names.workers : names.memories) - first;
    if (list == 1 && name == "mpict") name = "mm0";  // faces travel between hosts
    return first + index_in(name, list == 0 ? "w" : "mm", count);
  }

  [[nodiscard]] const std::string* memory_of(const PajeEvent& event) const {
    return &timeline_.key.memories[place_of(event[peer], 1)];
  }

  void set_worker(const PajeEvent& event) {
    const int worker = place_of(event[container], 0);
    std::vector<Timeline::Span>& spans = timeline_.spans[worker];
    if (running_[worker]) {
      Timeline::Task& task = timeline_.tasks[spans.back().task];
      spans.back().end = now(event);
      task.end = std::max(task.end, spans.back().end);
    }
    running_[worker] = !event[iteration].empty();
    if (!running_[worker]) return;

    const Interval begun{now(event), now(event)};
    const std::optional<std::int64_t> number = job_number(event[job]);
    if (!number) throw InputError(fmt::format("'{}' is not a number", event[job]));
    const std::int64_t id = *number;
    const auto [entry, fresh] = tasks_.try_emplace(id, static_cast<int>(timeline_.tasks.size()));
    spans.push_back({begun, entry->second});
    if (!fresh) return;  // another member of its team
    const auto& [along_x, along_y] = timeline_.key.edges;
    const std::int64_t blocks = (std::ssize(along_x) - 1) * (std::ssize(along_y) - 1);
    timeline_.tasks.push_back({begun, id, codelet_(event[value]),
                               index_in(event[subiteration], "", blocks),
                               index_in(event[iteration], "", INT_MAX), worker});
  }

  void end_copy(const PajeEvent& event) {
    const auto start = open_.extract(event.link());
    if (!start) return;
    auto [from, copy] = start.mapped();
    copy.end = now(event);
    copy.bytes = event.number(value);
    if (*from != *memory_of(event)) copies_[{*from, *memory_of(event)}].push_back(copy);
  }

  Timeline& timeline_;
  Numbering codelet_{timeline_.codelets};
  Numbering data_{timeline_.data_names};
  std::optional<double> origin_;
  double flush_start_ = 0;
  std::size_t stopped_ = 0;  // ranks
  bool is_complete_ = false;
  std::vector<bool> running_;                    // by worker
  std::unordered_map<std::int64_t, int> tasks_;  // by job
  std::map<PajeEvent::LinkName, std::pair<const std::string*, Timeline::Copy>> open_;
  std::map<std::pair<std::string, std::string>, std::vector<Timeline::Copy>> copies_;
};

}  // namespace

std::string Timeline::name_of(int worker) const {
  const std::vector<std::string>& names = key.workers;
  if (std::count(names.begin(), names.end(), names[worker]) == 1) return names[worker];
  return fmt::format("{} stream {}", names[worker],
                     std::count(names.begin(), names.begin() + worker, names[worker]));
}

Timeline read_timeline(const TraceKey& names, const std::filesystem::path& paje,
                       const std::filesystem::path& task_records) {
  Timeline timeline{names};
  const MappedFile file(paje);
  PajeReader reader(timeline);
  for_each_event(file.text(), paje.string(), [&](const PajeEvent& event) { reader.take(event); });
  if (!reader.is_complete() || timeline.tasks.empty()) {
    throw InputError({paje.string()}, "it is cut short: it does not hold the whole time loop");
  }
  reader.add_links();
  read_task_records(task_records, reader.origin(), timeline);
  return timeline;
}

}  // namespace starquake
