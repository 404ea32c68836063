#pragma once

// Values as bytes, for another process of the same program. A struct that is not trivially copyable
// takes part through a function serialize(), which must name all its members.

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <ranges>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>

namespace cereal {

template <class T>
concept PlainStruct = std::is_class_v<T> && std::is_aggregate_v<T> &&
    std::is_trivially_copyable_v<T> && !std::ranges::range<T>;

template <class Archive, PlainStruct T>
void serialize(Archive& archive, T& value) {
  archive(binary_data(&value, sizeof value));
}

}  // namespace cereal

namespace starquake {

template <class T>
std::string pack(const T& value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(value);
  return std::move(bytes).str();
}

template <class T>
T unpack(const std::string& packed) {
  std::istringstream bytes(packed);
  T value{};
  cereal::BinaryInputArchive{bytes}(value);
  return value;
}

}  // namespace starquake
