#include "formats/seismograms/snapshot_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/numerics/hash.hpp"
#include "support/system/files.hpp"

namespace starquake {
namespace {

using Sizes = NetcdfFile::Sizes;

/// The axes in the order of a variable's dimensions, after time.
constexpr std::array kAxes{2, 0, 1};

double largest_frame_bytes(const Scenario& scenario) {
  double nodes = 0;
  for (const View& view : scenario.output.snapshots.views) nodes = std::max(nodes, view.nodes());
  return nodes * sizeof(float);
}

/// "vx" in the volume, and "vx_z0" or "vx_ym1500" in a plane.
std::string variable_name(const Scenario& scenario, const View& view, int component) {
  const Domain& domain = scenario.domain;
  std::string name = names_of(scenario.output.field()).components[component];
  if (!view.across) return name;
  name += fmt::format("_{}{:.10g}", "xyz"[*view.across],
                      domain.position(*view.across, view.first[*view.across]) + 0.0);
  std::replace(name.begin(), name.end(), '-', 'm');
  std::replace(name.begin(), name.end(), '.', 'p');
  return name;
}

/// The start and the count of one level of a box.
std::pair<Sizes, Sizes> slab_of(int frame, const View& view, const SnapshotFile::Box& box,
                                int level) {
  std::pair<Sizes, Sizes> slab{{static_cast<std::size_t>(frame)}, {1}};
  for (const int axis : kAxes) {
    if (view.across == axis) continue;
    slab.first.push_back(axis == 2 ? level : box.first[axis]);
    slab.second.push_back(axis == 2 ? 1 : box.count[axis]);
  }
  return slab;
}

}  // namespace

SnapshotFile::SnapshotFile(const std::filesystem::path& path, const Scenario& scenario)
    : path_(path),
      scenario_(scenario),
      file_(std::make_shared<CfFile>(path, scenario,
                                     scenario.output.shows_pressure()
                                         ? "Snapshots of the pressure"
                                         : "Snapshots of the particle velocity",
                                     largest_frame_bytes(scenario))) {
  const int time = file_->add_time(0);
  for (const View& view : scenario.output.snapshots.views) {
    std::vector<int> dimensions{time};
    for (const int axis : kAxes) {
      if (view.across != axis) dimensions.push_back(file_->axis(axis));
    }
    std::array<int, 3>& own = variables_.emplace_back();
    for (int c = 0; c < scenario.output.shown_components(); ++c) {
      own[c] = file_->add_component(variable_name(scenario, view, c), dimensions,
                                    scenario.output.field(), c);
      if (view.across.value_or(2) == 2) file_->place_on_earth(own[c]);
      if (view.follows_ground) file_->set(own[c], "comment", "on the ground, or on the seafloor");
      if (!view.across || view.follows_ground) continue;
      file_->set(own[c], std::array{"north", "east", "depth"}[*view.across],
                 scenario.domain.position(*view.across, view.first[*view.across]));
    }
  }
  file_->begin_data();
}

void SnapshotFile::write(int frame, const Box& box, const float* values) {
  const int levels = box.count[2];
  std::vector<float> slab(std::size_t{1} * box.count[0] * box.count[1]);
  for (int component = 0; component < scenario_.output.shown_components();
       ++component, values += slab.size() * levels) {
    for (int level = 0; level < levels; ++level) {
      for (std::size_t n = 0; n < slab.size(); ++n)
        slab[n] = values[n * levels + level] + 0.0F;  // no -0
      write_level(frame, box, component, box.first[2] + level, slab);
    }
  }
}

void SnapshotFile::write_level(int frame, const Box& box, int component, int level,
                               const std::vector<float>& values) {
  const auto [first, count] =
      slab_of(frame, scenario_.output.snapshots.views[box.view], box, level);
  file_->write(variables_[box.view][component], first, count, values.data());
  for (int i = 0; i < box.count[0]; ++i) {
    contents_.checksum +=
        hash_floats(hash_of(frame, box.view, component, level, box.first[0] + i) + box.first[1],
                    std::span(values).subspan(std::size_t{1} * i * box.count[1], box.count[1]));
  }
}

void SnapshotFile::finish_frame(int frame) {
  const double time = scenario_.snapshot_time(frame);
  file_->write(file_->variable("time"), {static_cast<std::size_t>(frame)}, {1}, &time);
  file_->flush();
  contents_.frames = frame + 1;
}

void SnapshotFile::copy_from(const std::filesystem::path& other, const Contents& expected) {
  if (expected.frames == 0) return;
  const NetcdfFile source(other);
  const std::vector<View>& views = scenario_.output.snapshots.views;
  const int components = scenario_.output.shown_components();
  for (int frame = 0; frame < expected.frames; ++frame) {
    for (std::size_t view = 0; view < views.size(); ++view) {
      for (int n = 0; n < components * views[view].count[2]; ++n) {
        write_level(
            frame, {view, {}, views[view].count}, n % components, n / components,
            read_snapshot_level(source, scenario_, frame, view, n % components, n / components));
      }
    }
    finish_frame(frame);
  }
  if (contents_.checksum != expected.checksum) {
    throw InputError(
        {other.string()},
        fmt::format("its first {} frames are damaged: their checksum is wrong", expected.frames));
  }
}

void SnapshotFile::sync() {
  file_->flush();
  sync_path(path_);
}

void SnapshotFile::move_to(const std::filesystem::path& path) {
  // A Replacement may have moved it already, with the checkpoint that it belongs to.
  if (exists(path_)) std::filesystem::rename(path_, path);
  path_ = path;
}

std::vector<float> read_snapshot_level(const NetcdfFile& file, const Scenario& scenario, int frame,
                                       std::size_t view, int component, int level) {
  const View& own = scenario.output.snapshots.views[view];
  const int variable = file.variable(variable_name(scenario, own, component));
  const auto [first, count] = slab_of(frame, own, {view, {}, own.count}, level);
  if (file.dimensions_of(variable).size() != first.size())
    throw InputError({file.name()}, "its variables have other shapes than this case's");
  std::vector<float> values(std::size_t{1} * own.count[0] * own.count[1]);
  file.read(variable, first, count, values.data());
  return values;
}

}  // namespace starquake
