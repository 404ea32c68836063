#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/error.hpp"

namespace starquake {

/// Values as bytes, for another process of the same program. A class that is not trivially
/// copyable takes part through a function `members(value)`, which ties its members.
namespace packing {

template <class T>
concept Sequence = requires(T value) {
  value.resize(0);
};
template <class T>
concept Map = requires {
  typename T::mapped_type;
};
template <class T>
concept Optional = requires(T value) {
  value.has_value();
};

/// Calls `copy(address, bytes)` for every part of a value, in the same order in both directions.
template <class T, class Copy>
void walk(T& value, const Copy& copy) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    copy(&value, sizeof value);
  } else if constexpr (Sequence<T>) {
    std::size_t size = value.size();
    walk(size, copy);
    value.resize(size);
    if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      if (size > 0) copy(value.data(), size * sizeof(typename T::value_type));
    } else {
      for (auto& item : value) walk(item, copy);
    }
  } else if constexpr (Map<T>) {
    std::vector<std::pair<typename T::key_type, typename T::mapped_type>> items(value.begin(),
                                                                                value.end());
    walk(items, copy);
    value = T(items.begin(), items.end());
  } else if constexpr (Optional<T>) {
    bool present = value.has_value();
    walk(present, copy);
    if (present) walk(value.has_value() ? *value : value.emplace(), copy);
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    std::apply([&](auto&... parts) { (walk(parts, copy), ...); }, value);
  } else {
    auto parts = members(value);
    std::apply([&](auto&... part) { (walk(part, copy), ...); }, parts);
  }
}

}  // namespace packing

template <class T>
std::string pack(T value) {
  std::string bytes;
  packing::walk(value, [&](const void* part, std::size_t size) {
    bytes.append(static_cast<const char*>(part), size);
  });
  return bytes;
}

template <class T>
T unpack(std::string_view bytes) {
  T value{};
  packing::walk(value, [&](void* part, std::size_t size) {
    if (size > bytes.size()) throw RunError("a message from another rank is too short");
    std::memcpy(part, bytes.data(), size);
    bytes.remove_prefix(size);
  });
  return value;
}

}  // namespace starquake
