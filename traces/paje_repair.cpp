#include "traces/paje_repair.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "support/system/files.hpp"
#include "traces/paje.hpp"

namespace starquake {
namespace {

/// Few lines come after a later one, so only those are held and sorted.
class Repairs {
  using enum PajeEvent::Kind;
  using enum PajeEvent::Field;

 public:
  /// For every line, in the file's order.
  void examine(const PajeEvent& event) {
    fates_.push_back(event.kind == untimed ? Fate::dropped : Fate::in_order);
    if (event.kind == untimed) {
      (head_ += event.line) += '\n';
      return;
    }
    Line line{event.line_number, event.number(time), event.line};
    const bool is_postponed = event.kind == end_link && postpone(event, line);
    if (is_postponed || line.time < latest_) {
      fates_.back() = Fate::late;
      late_.push_back(line);
    }
    if (!is_postponed) latest_ = std::max(latest_, line.time);
    if (event.kind == start_link) open_links_[event.link()] = {line, event[value], event[time]};
    if (event.kind == end_link) close_link(event);
    if (event.kind == set_state || event.kind == push_state || event.kind == pop_state) {
      follow_state(event);
    }
  }

  void write(std::string_view text, FileWriter& file) {
    for (const auto& link : open_links_) drop(link.second.line.number);
    std::stable_sort(late_.begin(), late_.end(),
                     [](const Line& a, const Line& b) { return a.time < b.time; });
    const auto put = [&](int number, std::string_view line) {
      if (fates_[number - 1] == Fate::dropped) return;
      const auto mended = mended_.find(number);
      file.write(mended == mended_.end() ? line : mended->second);
      file.write("\n");
    };
    file.write(head_);
    auto next = late_.begin();
    for_each_event(text, "", [&](const PajeEvent& event) {
      if (fates_[event.line_number - 1] != Fate::in_order) return;
      for (const double now = event.number(time); next != late_.end() && next->time < now; ++next) {
        put(next->number, next->text);
      }
      put(event.line_number, event.line);
    });
    for (; next != late_.end(); ++next) put(next->number, next->text);
  }

 private:
  enum class Fate : std::uint8_t { in_order, late, dropped };

  struct Line {
    int number;
    double time;
    std::string_view text;
  };
  struct Link {
    Line line;
    std::string_view bytes;
    std::string_view time_text;
  };
  struct Stack {
    int depth = 0;
    int plain_line = 0;  // that last set a state, with no details
    std::string_view plain_value;
  };

  void drop(int line) { fates_[line - 1] = Fate::dropped; }

  /// Ranks' clocks differ a little, so a face may seem to arrive before it was sent.
  bool postpone(const PajeEvent& event, Line& line) {
    const auto start = open_links_.find(event.link());
    if (start == open_links_.end() || start->second.line.time <= line.time) return false;
    line.time = start->second.line.time;
    mended_[line.number] = std::string(line.text).replace(
        event[time].data() - line.text.data(), event[time].size(), start->second.time_text);
    return true;
  }

  void close_link(const PajeEvent& event) {
    const auto start = open_links_.extract(event.link());
    if (!start) return drop(event.line_number);
    const Link& link = start.mapped();
    if (link.bytes == event[value]) return;
    // The start holds only 32 bits of the size.
    mended_[link.line.number] =
        std::string(link.line.text)
            .replace(link.bytes.data() - link.line.text.data(), link.bytes.size(), event[value]);
  }

  void follow_state(const PajeEvent& event) {
    Stack& stack = stacks_[event[container]][event[type]];
    if (event.kind == push_state) {
      ++stack.depth;
    } else if (event.kind == pop_state && stack.depth > 0) {
      --stack.depth;
    } else if (event.kind == pop_state) {
      drop(event.line_number);
    } else if (event[iteration].empty()) {
      stack = {1, event.line_number, event[value]};
    } else {  // StarPU sets a task's state twice, the second time with its details
      if (stack.plain_line > 0 && stack.plain_value == event[value]) drop(stack.plain_line);
      stack = {1};
    }
  }

  std::string head_;
  double latest_ = 0;
  std::vector<Fate> fates_;
  std::vector<Line> late_;
  std::map<int, std::string> mended_;
  std::map<PajeEvent::LinkName, Link> open_links_;
  std::unordered_map<std::string_view, std::map<std::string_view, Stack>> stacks_;
};

}  // namespace

void repair_paje(const std::filesystem::path& from, const std::filesystem::path& to) {
  const MappedFile raw(from);
  Repairs repairs;
  for_each_event(raw.text(), from.string(),
                 [&](const PajeEvent& event) { repairs.examine(event); });
  FileWriter file(to);
  repairs.write(raw.text(), file);
  file.close();
}

}  // namespace starquake
