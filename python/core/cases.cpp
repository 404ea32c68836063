// A dict with a case file's keys, and the arrays and objects that stand for files in it.

#include <functional>
#include <numeric>
#include <utility>

#include "formats/case/toml_keys.hpp"
#include "formats/case/toml_table.hpp"
#include "python/core/bindings.hpp"
#include "scenario/held.hpp"

namespace starquake::python {
namespace {

struct HeldHandle {
  std::shared_ptr<const Held> held;
};

ArrayHandle new_array(std::vector<std::size_t> shape, bool is_double) {
  const std::size_t size =
      std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
  auto array = std::make_shared<HeldArray>(HeldArray{std::move(shape)});
  if (is_double) array->values.emplace<std::vector<double>>();
  std::visit([&](auto& values) { values.resize(size); }, array->values);
  return {array};
}

nb::object view_of(const ArrayHandle& handle) {
  const std::vector<std::size_t>& shape = handle.array->shape;
  return std::visit(
      [&]<class Value>(std::vector<Value>& values) -> nb::object {
        return nb::ndarray<nb::numpy, Value>(values.data(), shape.size(), shape.data(),
                                             nb::find(handle))
            .cast();
      },
      handle.array->values);
}

using GivenVariable = std::tuple<std::string, std::vector<std::string>, ArrayHandle,
                                 decltype(Held::Variable::attributes)>;

HeldHandle new_held(Held::Kind kind, std::string name, const std::vector<GivenVariable>& variables,
                    const nb::bytes& xml) {
  Held held{kind, std::move(name), {}, {xml.c_str(), xml.size()}};
  for (const auto& [label, dimensions, handle, attributes] : variables)
    held.variables.push_back({label, dimensions, handle.array, attributes});
  return {std::make_shared<const Held>(std::move(held))};
}

/// Turns the few types that _keys.py leaves in a dict into those of TOML.
class TableMaker {
 public:
  toml::table table_of(const nb::dict& keys) {
    toml::table table;
    for (const auto [name, value] : keys)
      table.insert(nb::cast<std::string>(name), std::move(*wrapped(value).get(0)));
    return table;
  }

  [[nodiscard]] const HeldByText& held() const { return held_; }

 private:
  /// As the one item of an array, since a node has no type by itself.
  toml::array wrapped(nb::handle value) {
    toml::array one;
    if (nb::isinstance<nb::dict>(value)) {
      one.push_back(table_of(nb::borrow<nb::dict>(value)));
    } else if (nb::isinstance<nb::list>(value)) {
      toml::array items;
      for (const nb::handle item : nb::borrow<nb::list>(value))
        items.push_back(std::move(*wrapped(item).get(0)));
      one.push_back(std::move(items));
    } else if (nb::isinstance<nb::bool_>(value)) {
      one.push_back(nb::cast<bool>(value));
    } else if (nb::isinstance<nb::float_>(value)) {
      one.push_back(nb::cast<double>(value));
    } else if (nb::isinstance<nb::bytes>(value)) {
      const auto bytes = nb::borrow<nb::bytes>(value);
      one.push_back(std::string(bytes.c_str(), bytes.size()));
    } else if (nb::isinstance<HeldHandle>(value)) {
      // No file's name has such a byte.
      const std::string text = '\0' + std::to_string(held_.size());
      held_[text] = nb::cast<HeldHandle>(value).held;
      one.push_back(text);
    } else {
      const auto part = [&](const char* name) { return nb::cast<int>(value.attr(name)); };
      one.push_back(toml::date_time(
          {part("year"), part("month"), part("day")},
          {part("hour"), part("minute"), part("second"), 1000 * part("microsecond")}));
    }
    return one;
  }

  HeldByText held_;
};

Description describe(const nb::dict& keys) {
  TableMaker maker;
  Description description = describe_table(maker.table_of(keys), "case");
  attach_held(description, maker.held());
  return description;
}

}  // namespace

void bind_cases(nb::module_& module) {
  nb::class_<ArrayHandle>(module, "Array").def(nb::new_(&new_array)).def("view", view_of);
  nb::enum_<Held::Kind>(module, "Kind")
      .value("ARRAY", Held::Kind::array)
      .value("DATASET", Held::Kind::dataset)
      .value("LOCAL_DATASET", Held::Kind::local_dataset)
      .value("XML", Held::Kind::xml);
  nb::class_<HeldHandle>(module, "Held").def(nb::new_(&new_held));
  nb::class_<Description>(module, "Keys")
      .def_static("of_dict", describe)
      .def_static("of_file", [](const std::filesystem::path& file) {
        return describe_toml(read_text(file), file.string());
      });
}

}  // namespace starquake::python
