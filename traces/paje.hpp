#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "support/error.hpp"

namespace starquake {

/// A line of a Paje file, by the definitions at the file's head.
class PajeEvent {
 public:
  enum Kind : std::uint8_t {
    untimed,  // the definitions, of events and of types
    set_state,
    push_state,
    pop_state,
    start_link,
    end_link,
    new_event,
    other
  };
  /// `peer` is the container at a link's end. The last four are StarPU's own.
  enum Field : std::uint8_t {
    time,
    container,
    type,
    value,
    key,
    peer,
    job,
    iteration,
    subiteration,
    data_name,
    fields
  };

  Kind kind = untimed;
  std::string_view line;
  int line_number = 0;

  /// Without quotes; empty if the event has no such field.
  std::string_view operator[](Field field) const { return words[columns[field]]; }
  /// What the two ends of a link have in common. Each rank numbers its own.
  using LinkName = std::pair<std::string_view, std::string_view>;
  [[nodiscard]] LinkName link() const { return {(*this)[container], (*this)[key]}; }
  /// Throws InputError, without a place.
  [[nodiscard]] double number(Field field) const;

  static constexpr std::size_t kMostWords = 32;
  std::array<std::string_view, kMostWords + 1> words;  // the first stays empty
  std::array<std::uint8_t, fields> columns{};
};

/// Calls `body` for each line. An InputError, also from there, gets the file's name and the line.
void for_each_event(std::string_view text, const std::string& file,
                    const std::function<void(const PajeEvent&)>& body);

}  // namespace starquake
