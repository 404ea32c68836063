#include "mesh/averaging.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "codelets/equations/elastic/vertical.hpp"
#include "mesh/backus.hpp"
#include "scenario/survey.hpp"

namespace starquake {
namespace {

/// A flux may take this share of anything positive from a cell, which has two faces.
constexpr double kMostTakenInSolid = 0.25;
constexpr double kMostTakenInFluid = 0.15;
/// That holds for cells whose squared speed could be this much higher under the time step, as at
/// the default one. It falls to nothing at the step's limit.
constexpr double kFullHeadroom = 0.16;
constexpr int kHalvings = 6;

/// Cuts a flux to what leaves both cells well inside what is physical and stable.
template <class Form>
struct FluxLimit {
  using Values = typename Form::Values;

  const Form& form;
  int axis;
  double most_taken;
  double top_speed;

  double operator()(const Values& before, const Values& after, const Values& change_before,
                    const Values& change_after) const {
    const double top = top_speed * top_speed;
    const double headroom =
        top * std::min(form.slowness_squared(before, axis), form.slowness_squared(after, axis)) - 1;
    if (headroom <= 0) return 0;
    const double kept = 1 - 2 * most_taken * std::min(1.0, headroom / kFullHeadroom);
    const auto bears = [&](const Values& mean, const Values& change, double share) {
      Values changed = mean;
      for (std::size_t n = 0; n < Form::kSharpened; ++n) changed[n] += 2 * share * change[n];
      const auto own = Form::sizes(mean);
      const auto sizes = Form::sizes(changed);
      for (std::size_t n = 0; n < sizes.size(); ++n) {
        if (sizes[n] < kept * own[n]) return false;
      }
      return top * form.slowness_squared(changed, axis) >= 1;
    };
    const auto fits = [&](double share) {
      return bears(before, change_before, share) && bears(after, change_after, share);
    };
    if (fits(1)) return 1;
    double share = 0;
    for (int n = 1; n <= kHalvings; ++n) {
      if (const double more = share + std::ldexp(1.0, -n); fits(more)) share = more;
    }
    return share;
  }
};

double top_speed_of(const Scenario& scenario) {
  // That leaves plain means, as the older scheme had in a solid.
  if (scenario.has_older_scheme && !scenario.is_acoustic()) return 0;
  return scenario.fastest_vp() * scenario.longest_time_step() / scenario.time_step;
}

}  // namespace

/// The nodes of the model that a box takes its medium from, and the pieces around them.
class Averaging::Region {
 public:
  /// One form's averages at one staggering.
  template <class Form>
  class Channel {
   public:
    using Values = typename Form::Values;

    Channel(const Region& region, Form form, const std::array<bool, 3>& half)
        : region_(region),
          form_(form),
          half_(half),
          count_(region.nodes_.count),
          plane_(std::size_t{1} * region.pieces_.count[1] * count_[2]),
          volume_(std::size_t{1} * region.pieces_.count[0] * count_[1] * count_[2]) {}

    void take_column(int y, std::span<const Material> materials) {
      column_.resize(materials.size());
      for (std::size_t n = 0; n < materials.size(); ++n) column_[n] = form_.of(materials[n]);
      pass(2, column_.data(), 1, &plane_[std::size_t{1} * y * count_[2]]);
    }
    void end_plane(int x) {
      for (int k = 0; k < count_[2]; ++k)
        pass(1, &plane_[k], count_[2], &volume_[std::size_t{1} * x * count_[1] * count_[2] + k]);
    }
    void end_volume() {
      const std::ptrdiff_t plane = std::ptrdiff_t{count_[1]} * count_[2];
      cells_.resize(region_.nodes_.size());
      for (std::ptrdiff_t n = 0; n < plane; ++n) pass(0, &volume_[n], plane, &cells_[n]);
    }

    [[nodiscard]] const Form& form() const { return form_; }
    /// For the x axis.
    [[nodiscard]] const Values& operator[](std::size_t place) const { return cells_[place]; }

   private:
    void pass(int axis, const Values* pieces, std::ptrdiff_t step, Values* cells) const {
      const Averaging& owner = region_.owner_;
      const CellFilter& filter = region_.filters_[2 * axis + (half_[axis] ? 1 : 0)];
      pieces += (filter.begin() - region_.pieces_.first[axis]) * step;
      filter.apply<Form::kSharpened>(
          [&](int n) -> const Values& { return pieces[n * step]; },
          FluxLimit<Form>{form_, axis, owner.is_fluid_ ? kMostTakenInFluid : kMostTakenInSolid,
                          owner.top_speed_},
          [&](int n, const Values& values) {
            cells[n * step] = axis > 0 ? form_.turned(values, axis) : values;
          });
    }

    const Region& region_;
    Form form_;
    std::array<bool, 3> half_;
    std::array<int, 3> count_;
    std::vector<Values> column_;
    std::vector<Values> plane_;   // after z
    std::vector<Values> volume_;  // after y
    std::vector<Values> cells_;
  };

  Region(const Averaging& owner, const NodeBox& box) : owner_(owner), box_(box) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int index = box.first[axis]; index < box.end(axis); ++index)
        node_at_[axis].push_back(owner.node_of(axis, index));
      const auto [first, last] = std::ranges::minmax(node_at_[axis]);
      nodes_.first[axis] = first;
      nodes_.count[axis] = last - first + 1;
      filters_.push_back(owner.filter(axis, false, first, nodes_.count[axis]));
      filters_.push_back(owner.is_fluid_ ? filters_.back()
                                         : owner.filter(axis, true, first, nodes_.count[axis]));
      const std::span both = std::span(filters_).last(2);
      pieces_.first[axis] = std::min(both[0].begin(), both[1].begin());
      pieces_.count[axis] = std::max(both[0].end(), both[1].end()) - pieces_.first[axis];
    }
  }

  template <class... Channels>
  void fill(Channels&... channels) const {
    std::vector<Material> column;
    for (int x = 0; x < pieces_.count[0]; ++x) {
      for (int y = 0; y < pieces_.count[1]; ++y) {
        const std::span<const Material> materials = sample(x, y, column);
        (channels.take_column(y, materials), ...);
      }
      (channels.end_plane(x), ...);
    }
    (channels.end_volume(), ...);
  }

  /// make(place in a channel) for each index of the box.
  template <class Make>
  [[nodiscard]] auto collect(const Make& make) const {
    std::vector<decltype(make(0))> cells;
    cells.reserve(box_.size());
    for (const int i : node_at_[0]) {
      for (const int j : node_at_[1]) {
        for (const int k : node_at_[2]) cells.push_back(make(nodes_.place(i, j, k)));
      }
    }
    return cells;
  }

 private:
  [[nodiscard]] std::span<const Material> sample(int x, int y, std::vector<Material>& room) const {
    const Medium& medium = owner_.medium_;
    if (!medium.layers().empty()) {
      room.clear();
      for (const Layer& layer : medium.layers().subspan(pieces_.first[2], pieces_.count[2]))
        room.push_back(layer.material);
      return room;
    }
    const Domain& whole = owner_.whole_;
    const std::array first{pieces_.first[0] + x, pieces_.first[1] + y, pieces_.first[2]};
    room.resize(pieces_.count[2]);
    if (owner_.has_points_) {
      medium.sample_points(first, room);
    } else {
      medium.sample(
          {{whole.position(0, first[0]), whole.position(1, first[1]), whole.position(2, first[2])},
           whole.spacing,
           {1, 1, pieces_.count[2]}},
          room);
    }
    return room;
  }

  const Averaging& owner_;
  NodeBox box_;
  std::array<std::vector<int>, 3> node_at_;  // for each of the box's indices
  NodeBox nodes_;
  NodeBox pieces_;
  std::vector<CellFilter> filters_;  // by axis, for nodes and for half nodes
};

Averaging::Averaging(const Scenario& scenario)
    : grid_(scenario),
      medium_(*scenario.medium),
      whole_(scenario.whole_domain ? *scenario.whole_domain : scenario.domain),
      is_fluid_(scenario.physics != Physics::elastic),
      is_smooth_(medium_.layers().empty() && !scenario.has_sharp_model()),
      has_points_(!medium_.points(0).empty() && !scenario.has_older_scheme),
      top_speed_(top_speed_of(scenario)) {
  for (const Layer& layer : medium_.layers()) {
    if (&layer != medium_.layers().data())
      joints_[2].push_back((layer.top - whole_.corner[2]) / whole_.spacing);
  }
  for (int axis = 0; axis < 3; ++axis) {
    offset_[axis] = first_node(whole_, scenario.domain, axis) - grid_.boundaries.cells_before(axis);
    // Each point stands for what is nearest to it.
    const std::span<const double> points = medium_.points(axis);
    for (std::size_t n = 1; has_points_ && n < points.size(); ++n)
      joints_[axis].push_back((std::midpoint(points[n - 1], points[n]) - whole_.corner[axis]) /
                              whole_.spacing);
    for (int n = 1; !has_points_ && medium_.layers().empty() && n < whole_.nodes[axis]; ++n)
      joints_[axis].push_back(n - 0.5);
  }
}

bool Averaging::is_mirrored(int axis, bool at_end) const {
  const Mirrors mirrors = grid_.mirrors(axis);
  return (is_fluid_ || (axis == 2 && !at_end)) && (at_end ? mirrors.at_last : mirrors.at_first);
}

int Averaging::node_of(int axis, int index) const {
  const int image = grid_.mirrors(axis).of(index).index;
  if (medium_.layers().empty()) return grid_.in_domain(axis, image) + offset_[axis];
  return axis == 2 ? image + offset_[axis] : 0;
}

CellFilter::Cell Averaging::cell_at(int axis, bool half, int node) const {
  // Under a free surface a solid's levels stand for unequal shares.
  const bool has_closure = !is_fluid_ && axis == 2 && !grid_.has_older_scheme;
  const auto top = [&](int k) {
    return has_closure ? level_top(grid_, half, k) : k - (half ? 0 : 0.5);
  };
  CellFilter::Cell cell{top(node), top(node + 1)};
  const bool is_layered = !medium_.layers().empty();
  if (is_layered && axis < 2) return cell;

  // A model's outermost cells go on through the absorbing layers, so they must not overshoot.
  const int last = whole_.nodes[axis] - 1;
  if (last == 0) return {-0.5, 0.5, true};
  if (const bool mirrored = is_mirrored(axis, false); mirrored || !is_layered) {
    cell = {std::max(cell.from, 0.0), node < 0 ? 0.5 : cell.to, node < (mirrored ? 0 : 1)};
  }
  if (const bool mirrored = is_mirrored(axis, true); mirrored || !is_layered) {
    cell = {std::min(cell.from, last - 0.5), std::min<double>(cell.to, last),
            cell.is_sealed || node > last - (mirrored ? 0 : 1)};
  }
  return cell;
}

CellFilter Averaging::filter(int axis, bool half, int first, int count) const {
  CellFilter::Pieces pieces{joints_[axis]};
  if (is_mirrored(axis, false)) pieces.mirrors.push_back(0);
  if (is_mirrored(axis, true)) pieces.mirrors.push_back(whole_.nodes[axis] - 1);
  return {is_fluid_ ? Smoothing::lanczos : Smoothing::cubic, pieces,
          [&](int node) { return cell_at(axis, half, node); }, first, count};
}

std::vector<SolidCell> Averaging::solid(const NodeBox& box) const {
  using Single = Region::Channel<ModulusForm>;
  const Region region(*this, box);
  const auto at_velocity = [&](int axis) {
    return Single(region, {}, {axis == 0, axis == 1, axis == 2});
  };
  const auto at_shear = [&](int axis) {
    return Single(region, {.is_shear = true, .parallel_axis = axis},
                  {axis != 0, axis != 1, axis != 2});
  };
  Region::Channel<NormalForm> normal(region, {}, {});
  std::array inertia{at_velocity(0), at_velocity(1), at_velocity(2)};
  std::array shear{at_shear(0), at_shear(1), at_shear(2)};
  region.fill(normal, inertia[0], inertia[1], inertia[2], shear[0], shear[1], shear[2]);

  return region.collect([&](std::size_t place) {
    SolidCell cell{.pressure_loss = normal[place][NormalForm::kPressureLoss],
                   .shear_loss = normal[place][NormalForm::kShearLoss]};
    const NormalModuli c = NormalForm::moduli(normal[place], 0);
    for (int n = 0; n < 3; ++n) {
      cell.density[n] = inertia[n][place][0];
      const auto set = [&](std::array<double, 3> Moduli::*kind, Lossy modulus) {
        (cell.moduli.*kind)[n] = modulus.value;
        (cell.losses.*kind)[n] = modulus.loss;
      };
      set(&Moduli::along, c.along[n]);
      set(&Moduli::between, c.between[n]);
      set(&Moduli::shear, shear[n].form().modulus(shear[n][place], 0));
    }
    if (cell.shear_loss > 0) cell.bound_losses();
    return cell;
  });
}

std::vector<FluidCell> Averaging::fluid(const NodeBox& box) const {
  const Region region(*this, box);
  Region::Channel<ModulusForm> nodes(region, {}, {});
  region.fill(nodes);
  return region.collect([&](std::size_t place) {
    return FluidCell{nodes[place][0],
                     1 / std::sqrt(nodes.form().slowness_squared(nodes[place], 0))};
  });
}

void Averaging::sample_nodes(int i, int j, int first, std::span<Material> nodes) const {
  const int top = grid_.in_domain(2, first);
  const int count = grid_.in_domain(2, first + static_cast<int>(nodes.size()) - 1) - top + 1;
  std::vector<Material> inside(count);
  medium_.sample({grid_.position(grid_.in_domain(0, i), grid_.in_domain(1, j), top),
                  grid_.spacing,
                  {1, 1, count}},
                 inside);
  for (int k = 0; k < std::ssize(nodes); ++k)
    nodes[k] = inside[grid_.in_domain(2, first + k) - top];
}

std::vector<double> Averaging::densities(const NodeBox& box, int axis) const {
  std::vector<double> values;
  if (!is_smooth_) {
    for (const SolidCell& cell : solid(box)) values.push_back(cell.density[axis]);
    return values;
  }
  box.for_each([&](int i, int j, int k) {
    std::array<Material, 2> ends;
    sample_nodes(i, j, k, std::span(ends).first(1));
    sample_nodes(i + (axis == 0 ? 1 : 0), j + (axis == 1 ? 1 : 0), k + (axis == 2 ? 1 : 0),
                 std::span(ends).last(1));
    values.push_back((ends[0].density + ends[1].density) / 2);
  });
  return values;
}

std::vector<double> Averaging::couplings(const NodeBox& box, int axis) const {
  std::vector<double> values;
  if (!is_smooth_) {
    for (const SolidCell& cell : solid(box))
      values.push_back(cell.moduli.between[1 - axis] / cell.moduli.along[2]);
    return values;
  }
  box.for_each([&](int i, int j, int k) {
    Material node;
    sample_nodes(i, j, k, {&node, 1});
    values.push_back(node.lambda() / node.p_modulus());
  });
  return values;
}

}  // namespace starquake
