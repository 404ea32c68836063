#include "api/library/recipe.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <optional>

#include "formats/case/toml_keys.hpp"

namespace starquake {
namespace {

template <class Value>
void set_if_given(Key<Value>& key, const std::optional<Value>& value) {
  if (value) key.set(*value);
}

/// For a key that `more` might have too.
template <class Value>
void set_once(Key<Value>& key, const Value& value) {
  if (key) key.refuse("is a member of the recipe, and cannot be given again");
  key.set(value);
  key.place = {"recipe"};
}

LayerKeys keys_of(const Recipe::Layer& layer) {
  LayerKeys keys;
  keys.top.set(layer.top);
  keys.vp.set(layer.vp);
  keys.vs.set(layer.vs);
  keys.density.set(layer.density);
  set_if_given(keys.qp, layer.qp);
  set_if_given(keys.qs, layer.qs);
  return keys;
}

SourceKeys keys_of(const Recipe::Source& source) {
  SourceKeys keys;
  keys.position.set(source.position);
  set_if_given(keys.force, source.force);
  set_if_given(keys.pressure, source.pressure);
  MomentTensorKeys& m = keys.moment_tensor;
  const std::array entries{&m.xx, &m.yy, &m.zz, &m.xy, &m.xz, &m.yz};
  for (std::size_t n = 0; source.moment_tensor && n < entries.size(); ++n)
    entries[n]->set((*source.moment_tensor)[n]);

  TimeFunctionKeys& g = keys.time_function;
  const auto shape = static_cast<std::size_t>(source.shape);
  g.shape.set(std::array{"gaussian", "ricker", "triangle", "brune"}.at(shape));
  std::array{&g.sigma, &g.frequency, &g.duration, &g.corner_frequency}[shape]->set(
      source.parameter);
  set_if_given(g.delay, source.delay);
  return keys;
}

ReceiverKeys keys_of(const Recipe::Receiver& receiver) {
  ReceiverKeys keys;
  keys.name.set(receiver.name);
  keys.position.set(receiver.position);
  return keys;
}

/// They come before those of `more`.
template <class Keys, class Item>
void add_list(Key<std::vector<Keys>>& list, const char* member, const std::vector<Item>& items) {
  if (items.empty()) return;
  std::vector<Keys> all;
  for (const Item& item : items) {
    all.push_back(keys_of(item));
    all.back().place = {fmt::format("recipe.{}[{}]", member, all.size() - 1)};
  }
  all.insert(all.end(), list.value.begin(), list.value.end());
  list.set(std::move(all));
}

}  // namespace

Description describe(const Recipe& recipe) {
  Description description = describe_toml(recipe.more, "recipe.more");
  description.place = {"recipe"};
  set_once<std::string>(description.physics, recipe.acoustic ? "acoustic" : "elastic");
  set_once(description.domain.x, recipe.x);
  set_once(description.domain.y, recipe.y);
  set_once(description.domain.depth, recipe.depth);
  if (recipe.spacing != 0 || !description.domain.max_frequency)
    set_once(description.domain.spacing, recipe.spacing);
  set_once(description.time.duration, recipe.duration);
  add_list(description.layer, "layers", recipe.layers);
  add_list(description.source, "sources", recipe.sources);
  add_list(description.receiver, "receivers", recipe.receivers);
  return description;
}

}  // namespace starquake
