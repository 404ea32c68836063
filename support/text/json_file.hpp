#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <optional>
#include <string>

#include "support/error.hpp"

namespace starquake {

using Json = nlohmann::ordered_json;

/// Indented, with a final line end. Bytes that are not UTF-8 are replaced.
std::string format_json(const Json& json);

/// The value, or null.
template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// Nothing if the key is missing or null.
template <class T>
std::optional<T> optional_at(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? std::nullopt : std::optional(found->get<T>());
}

/// A file that holds `what`, in a format up to the `newest`. Throws InputError.
Json read_json(const std::filesystem::path& file, int newest, std::string_view what);

[[noreturn]] void refuse_json(const std::filesystem::path& file, std::string_view what,
                              const std::exception& cause);

/// What `interpret` makes of such a file. Whatever that throws becomes an InputError on the file.
template <class Interpret>
auto interpret_json(const std::filesystem::path& file, int newest, std::string_view what,
                    const Interpret& interpret) {
  const Json json = read_json(file, newest, what);
  try {
    return interpret(json);
  } catch (const std::exception& error) {
    refuse_json(file, what, error);
  }
}

}  // namespace starquake
