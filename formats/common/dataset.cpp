#include "formats/common/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "formats/common/netcdf_file.hpp"
#include "scenario/held.hpp"

namespace starquake {
namespace {

class HeldDataset final : public Dataset {
 public:
  explicit HeldDataset(std::shared_ptr<const Held> held) : held_(std::move(held)) {
    for (const Held::Variable& one : held_->variables) {
      std::vector<int>& own = dimensions_of_.emplace_back();
      for (const std::string& label : one.dimensions) {
        const std::pair dimension(label, one.array->shape.at(own.size()));
        own.push_back(
            static_cast<int>(std::ranges::find(dimensions_, dimension) - dimensions_.begin()));
        if (own.back() == std::ssize(dimensions_)) dimensions_.push_back(dimension);
      }
    }
  }

  [[nodiscard]] const std::string& name() const override { return held_->name; }
  [[nodiscard]] std::vector<std::string> variables() const override {
    std::vector<std::string> names;
    for (const Held::Variable& one : held_->variables) names.push_back(one.name);
    return names;
  }
  [[nodiscard]] int variable(const std::string& label) const override {
    const auto found = std::ranges::find(held_->variables, label, &Held::Variable::name);
    if (found == held_->variables.end())
      throw InputError({name()}, fmt::format("it has no variable '{}'", label));
    return static_cast<int>(found - held_->variables.begin());
  }
  [[nodiscard]] std::vector<int> dimensions_of(int variable) const override {
    return dimensions_of_[variable];
  }
  [[nodiscard]] std::string dimension_name(int dimension) const override {
    return dimensions_[dimension].first;
  }
  [[nodiscard]] std::size_t dimension_size(int dimension) const override {
    return dimensions_[dimension].second;
  }
  [[nodiscard]] std::string text(int variable, const char* attribute) const override {
    return attribute_of<std::string>(variable, attribute);
  }
  [[nodiscard]] std::vector<double> numbers(int variable, const char* attribute) const override {
    return attribute_of<std::vector<double>>(variable, attribute);
  }
  [[nodiscard]] bool is_local() const override { return held_->kind == Held::Kind::local_dataset; }

  void read(int variable, const Sizes& first, const Sizes& count, double* values) const override {
    const HeldArray& array = *held_->variables[variable].array;
    const std::size_t axes = array.shape.size();
    for (std::size_t axis = 0; axis < axes; ++axis) {
      if (first.at(axis) + count.at(axis) > array.shape[axis])
        throw InputError({name()},
                         fmt::format("'{}' is too short", held_->variables[variable].name));
    }
    const std::size_t all =
        std::accumulate(count.begin(), count.end(), std::size_t{1}, std::multiplies());
    const std::size_t row = axes == 0 ? 1 : count.back();
    for (std::size_t done = 0; done < all; done += row) {
      std::size_t at = 0;
      for (std::size_t axis = axes, rest = done, stride = 1; axis-- > 0;) {
        at += (first[axis] + rest % count[axis]) * stride;
        rest /= count[axis];
        stride *= array.shape[axis];
      }
      std::visit([&](const auto& stored) { std::copy_n(&stored[at], row, values + done); },
                 array.values);
    }
  }

 private:
  template <class Value>
  [[nodiscard]] Value attribute_of(int variable, const char* attribute) const {
    const auto& all = held_->variables.at(variable).attributes;
    const auto found = all.find(attribute);
    const Value* value = found == all.end() ? nullptr : std::get_if<Value>(&found->second);
    return value != nullptr ? *value : Value();
  }

  std::shared_ptr<const Held> held_;
  std::vector<std::pair<std::string, std::size_t>> dimensions_;
  std::vector<std::vector<int>> dimensions_of_;
};

}  // namespace

Dataset::Sizes Dataset::shape_of(int variable) const {
  Sizes shape;
  for (const int dimension : dimensions_of(variable)) shape.push_back(dimension_size(dimension));
  return shape;
}

Dataset::Sizes Dataset::chunk_sizes(int variable) const {
  Sizes sizes(dimensions_of(variable).size(), 1);
  return sizes;
}

std::shared_ptr<const Dataset> open_dataset(const Text& key) {
  if (key.held) return std::make_shared<HeldDataset>(key.held);
  return std::make_shared<NetcdfFile>(file_of(key));
}

}  // namespace starquake
