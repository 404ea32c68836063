#include "scenario/description.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

namespace starquake {
namespace {

template <class Part>
void label(Part& part, const std::string& name, const Place& table);

/// Goes down to the numbers and the tables that a key's value holds.
template <class Value>
void visit_value(const Entry& key, Value& value) {
  if constexpr (HasKeys<Value>) {
    value.is_given = true;
    label(value, key.label, key.place);
  } else if constexpr (std::is_same_v<Value, double>) {
    if (!std::isfinite(value)) key.refuse(fmt::format("holds {}, not a finite number", value));
  } else if constexpr (requires { value.index(); }) {
    std::visit([&](auto& chosen) { visit_value(key, chosen); }, value);
  } else if constexpr (std::ranges::range<Value>) {
    for (auto& item : value) visit_value(key, item);
  }
}

template <class Part>
void label(Part& part, const std::string& name, const Place& table) {
  part.label = name;
  if (part.place.file.empty()) part.place = table;
  if constexpr (HasKeys<Part>) {
    for_each_key(part, [&](std::string_view own, auto& key) {
      label(key, fmt::format("{}{}{}", part.label, part.label.empty() ? "" : ".", own), part.place);
      part.is_given = part.is_given || key.is_given;
    });
  } else {
    visit_value(part, part.value);
  }
}

template <class Value>
void attach(Entry& key, Value& value, const HeldByText& all) {
  if constexpr (HasKeys<Value>) {
    for_each_key(value, [&](std::string_view /*name*/, auto& inner) {
      if constexpr (HasKeys<std::remove_reference_t<decltype(inner)>>) {
        attach(inner, inner, all);
      } else {
        attach(inner, inner.value, all);
      }
    });
  } else if constexpr (std::is_same_v<Value, std::string>) {
    if (const auto found = all.find(value); found != all.end()) key.held = found->second;
  } else if constexpr (requires { value.index(); }) {
    std::visit([&](auto& chosen) { attach(key, chosen, all); }, value);
  } else if constexpr (std::ranges::range<Value>) {
    for (auto& item : value) attach(key, item, all);
  }
}

}  // namespace

void attach_held(Description& description, const HeldByText& all) {
  attach(description, description, all);
}

void label_keys(Description& description) { label(description, "", {}); }

}  // namespace starquake
