#include "api/recipe.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <optional>

#include "support/text.hpp"

namespace starquake {
namespace {

/// A TOML float, even if it is too large for an integer.
std::string toml_of(double value) { return fmt::format("{:.17e}", value); }

template <std::size_t kCount>
std::string toml_of(const std::array<double, kCount>& values) {
  std::string text;
  for (const double value : values) text += (text.empty() ? "[" : ", ") + toml_of(value);
  return text + "]";
}

std::string toml_of(const std::string& text) {
  std::string quoted = "\"";
  for (const unsigned char byte : text) {
    const bool is_special = byte < ' ' || byte == '"' || byte == '\\' || byte == 0x7F;
    quoted += is_special ? fmt::format("\\u{:04x}", byte) : std::string(1, static_cast<char>(byte));
  }
  return quoted + "\"";
}

template <class Value>
std::string if_given(const char* key, const std::optional<Value>& value) {
  return value ? fmt::format(", {} = {}", key, toml_of(*value)) : "";
}

std::string keys_of(const Recipe::Source& source) {
  constexpr std::array kShapes{"'gaussian', sigma", "'ricker', frequency", "'triangle', duration",
                               "'brune', corner_frequency"};
  std::string text =
      fmt::format("position = {}, time_function = {{ shape = {} = {}{} }}{}{}",
                  toml_of(source.position), kShapes.at(static_cast<std::size_t>(source.shape)),
                  toml_of(source.parameter), if_given("delay", source.delay),
                  if_given("force", source.force), if_given("pressure", source.pressure));
  if (!source.moment_tensor) return text;
  const auto entry = [&](std::size_t n) { return toml_of((*source.moment_tensor)[n]); };
  return text +
         fmt::format(", moment_tensor = {{ xx = {}, yy = {}, zz = {}, xy = {}, xz = {}, yz = {} }}",
                     entry(0), entry(1), entry(2), entry(3), entry(4), entry(5));
}

}  // namespace

template <class Item, class Format>
void RecipeText::add_list(const char* key, const std::vector<Item>& items, const Format& format) {
  if (items.empty()) return;
  add_line(fmt::format("{} = [", key));
  for (std::size_t n = 0; n < items.size(); ++n)
    add_line("{ " + format(items[n]) + " },", fmt::format(".{}s[{}]", key, n));
  add_line("]");
}

RecipeText::RecipeText(const Recipe& recipe) {
  add_line(recipe.acoustic ? "physics = 'acoustic'" : "physics = 'elastic'");
  add_line(fmt::format("domain = {{ x = {}, y = {}, depth = {}, spacing = {} }}", toml_of(recipe.x),
                       toml_of(recipe.y), toml_of(recipe.depth), toml_of(recipe.spacing)));
  add_line("time = { duration = " + toml_of(recipe.duration) + " }");
  add_list("layer", recipe.layers, [&](const Recipe::Layer& layer) {
    return fmt::format("top = {}, vp = {}, density = {}{}{}{}", toml_of(layer.top),
                       toml_of(layer.vp), toml_of(layer.density),
                       recipe.acoustic && layer.vs == 0 ? "" : ", vs = " + toml_of(layer.vs),
                       if_given("qp", layer.qp), if_given("qs", layer.qs));
  });
  add_list("source", recipe.sources, keys_of);
  add_list("receiver", recipe.receivers, [](const Recipe::Receiver& receiver) {
    return "name = " + toml_of(receiver.name) + ", position = " + toml_of(receiver.position);
  });
  text_ += recipe.more;
}

void RecipeText::add_line(const std::string& line, const std::string& member) {
  text_ += line + "\n";
  members_.push_back(member);
}

std::string RecipeText::reword(const std::string& message) const {
  const std::string prefix = std::string(kFile) + ":";
  const std::size_t end = message.find(':', prefix.size());
  if (!message.starts_with(prefix) || end == std::string::npos) return message;
  const std::int64_t line =
      parse_integer(message.substr(prefix.size(), end - prefix.size())).value_or(0);
  if (line < 1) return message;
  const std::int64_t beyond = line - std::ssize(members_);
  return kFile + (beyond > 0 ? fmt::format(".more:{}", beyond) : members_[line - 1]) +
         message.substr(end);
}

}  // namespace starquake
