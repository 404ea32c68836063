#include "traces/paje.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/text/text.hpp"

namespace starquake {
namespace {

/// Fills the words from number 1 on, and returns how many there are.
std::size_t split_words(std::string_view line, decltype(PajeEvent::words)& words) {
  const auto is_blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };
  std::size_t count = 0;
  const char* end = line.data() + line.size();
  for (const char* at = line.data(); count < PajeEvent::kMostWords;) {
    while (at != end && is_blank(*at)) ++at;
    if (at == end) break;
    const bool quoted = *at == '"';
    const char* first = at + (quoted ? 1 : 0);
    at = quoted ? std::find(first, end, '"') : std::find_if(first, end, is_blank);
    words[++count] = {first, at};
    if (at != end) ++at;
  }
  return count;
}

class Definitions {
  using enum PajeEvent::Kind;
  using enum PajeEvent::Field;

 public:
  /// Takes a line that begins with %.
  void add(std::string_view line) {
    static const std::map<std::string_view, PajeEvent::Kind> kinds{
        {"PajeSetState", set_state},   {"PajePushState", push_state}, {"PajePopState", pop_state},
        {"PajeStartLink", start_link}, {"PajeEndLink", end_link},     {"PajeNewEvent", new_event}};
    static const std::map<std::string_view, PajeEvent::Field> names{{"Time", time},
                                                                    {"Container", container},
                                                                    {"Type", type},
                                                                    {"Value", value},
                                                                    {"Key", key},
                                                                    {"StartContainer", peer},
                                                                    {"EndContainer", peer},
                                                                    {"JobId", job},
                                                                    {"Iteration", iteration},
                                                                    {"Subiteration", subiteration},
                                                                    {"HName", data_name}};
    decltype(PajeEvent::words) words;
    split_words(line.substr(1), words);
    if (words[1] == "EventDef") {
      open_ = &at(words[3]);
      *open_ = {kinds.contains(words[2]) ? kinds.at(words[2]) : other, 1};
    } else if (words[1] == "EndEventDef") {
      open_ = nullptr;
    } else if (open_ != nullptr && open_->words < PajeEvent::kMostWords) {
      ++open_->words;
      if (names.contains(words[1])) open_->columns[names.at(words[1])] = open_->words;
    }
  }

  void interpret(PajeEvent& event, std::size_t words) {
    const Definition& definition = at(event.words[1]);
    if (definition.words == 0) throw InputError("this event is not defined");
    if (words < definition.words) throw InputError("this line is cut short");
    event.columns = definition.columns;
    event.kind = event.columns[time] == 0 ? untimed : definition.kind;
  }

 private:
  struct Definition {
    PajeEvent::Kind kind = untimed;
    std::uint8_t words = 0;
    decltype(PajeEvent::columns) columns{};
  };

  Definition& at(std::string_view id) {
    std::size_t number = 0;
    for (const char digit : id) {
      number = 10 * number + (digit - '0');
      if (digit < '0' || digit > '9' || number >= by_id_.size()) {
        throw InputError("this is not a Paje event");
      }
    }
    return by_id_[number];
  }

  std::array<Definition, 256> by_id_{};
  Definition* open_ = nullptr;
};

}  // namespace

double PajeEvent::number(Field field) const {
  if (const std::optional<double> parsed = parse_number((*this)[field])) return *parsed;
  throw InputError(fmt::format("'{}' is not a number", (*this)[field]));
}

void for_each_event(std::string_view text, const std::string& file,
                    const std::function<void(const PajeEvent&)>& body) {
  Definitions definitions;
  PajeEvent event;
  try {
    for_each_line(text, [&](std::string_view line, int number) {
      event.line = line;
      event.line_number = number;
      event.kind = PajeEvent::untimed;
      if (line.starts_with('%')) {
        definitions.add(line);
      } else if (!line.starts_with('#')) {
        if (const std::size_t words = split_words(line, event.words); words > 0) {
          definitions.interpret(event, words);
        }
      }
      body(event);
    });
  } catch (const InputError& error) {
    throw InputError({file, event.line_number}, error.what());
  }
}

}  // namespace starquake
