#include "support/text/json_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text/text.hpp"

namespace starquake {
namespace {

/// Without the library's "[json.exception...] " and "parse error at ...: ".
std::string_view plainly(std::string_view message) {
  if (!message.starts_with("[json.")) return message;
  message.remove_prefix(message.find("] ") + 2);
  return message.starts_with("parse error") ? message.substr(message.find(": ") + 2) : message;
}

}  // namespace

std::string format_json(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json read_json(const std::filesystem::path& file, int newest, std::string_view what) {
  const std::string text = read_text(file);
  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::parse_error& error) {
    const std::string_view before = std::string_view(text).substr(0, error.byte - 1);
    const auto line = static_cast<int>(1 + std::count(before.begin(), before.end(), '\n'));
    throw InputError({file.string(), line},
                     fmt::format("this is not JSON: {}", plainly(error.what())));
  } catch (const Json::exception& error) {
    refuse_json(file, what, error);
  }
  if (!json.contains("format") || !json["format"].is_number()) {
    refuse_json(file, what, InputError("it has no number under 'format'"));
  }
  if (json["format"] > newest) {
    throw InputError(
        {file.string()},
        fmt::format("it is in format {}, from a later starquake; this one reads up to {}",
                    json["format"].dump(), newest));
  }
  return json;
}

void refuse_json(const std::filesystem::path& file, std::string_view what,
                 const std::exception& cause) {
  throw InputError({file.string()}, fmt::format("this is not {}: {}", what, plainly(cause.what())));
}

}  // namespace starquake
