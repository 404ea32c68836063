#include "codelets/equations/equation.hpp"

#include <algorithm>
#include <numeric>

#include "codelets/equations/adjoint.hpp"

namespace starquake {

int Phase::halo() const {
  int widest = face_width;
  for (const Stencil& input : inputs) widest = std::max(widest, input.reach);
  return widest;
}

void Equation::set_phases(std::vector<Phase> phases, int recorded,
                          std::vector<Amendment> amendments) {
  phases_ = std::move(phases);
  amendments_ = std::move(amendments);
  for (int n = 0; n < std::ssize(phases_); ++n) {
    if (phases_[n].turn < 0) phases_[n].turn = n;
  }
  recorded_ = recorded;
  phases_.at(recorded).holds_medium = true;
  for (const Phase& reader : phases_) {
    for (const Stencil& input : reader.inputs) {
      Phase& read = phases_.at(input.phase);
      read.face_width = std::max(read.face_width, input.reach);
      read.has_corners |= input.has_corners;
    }
  }
}

int Equation::turns() const {
  return 1 + std::max(phases_.back().turn, amendments_.empty() ? 0 : amendments_.back().turn);
}

int Equation::last_turn(int phase) const {
  int turn = phases_[phase].turn;
  for (const Amendment& amendment : amendments_) {
    if (amendment.phase == phase) turn = amendment.turn;
  }
  return turn;
}

int Equation::viewer() const {
  const auto views = [&](const Phase& phase) {
    return phase.inputs.at(0).phase == recorded_ && phase.levels == 0;
  };
  return static_cast<int>(phases_.rend() - std::find_if(phases_.rbegin(), phases_.rend(), views)) -
         1;
}

std::vector<int> Equation::channels() const {
  std::vector<int> all(phases_[recorded_].components());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

int Equation::halo() const { return std::ranges::max(phases_, {}, &Phase::face_width).face_width; }

std::vector<ColumnWeights> Equation::reading(const Grid& grid, int field,
                                             const Vec3& position) const {
  const PointStencil all = stencil(grid, phases_[recorded_].fields[field], position);
  const auto& [x, y, z] = all;
  const std::vector<double> factors = gains(box_of(all));
  std::vector<ColumnWeights> columns;
  auto factor = factors.begin();
  for (int a = 0; a < x.count; ++a) {
    for (int b = 0; b < y.count; ++b) {
      Interpolation& levels =
          columns.emplace_back(ColumnWeights{field, x.first + a, y.first + b, z}).levels;
      for (int c = 0; c < z.count; ++c)
        levels.weights[c] *= x.weights[a] * y.weights[b] * *factor++;
    }
  }
  return columns;
}

std::unique_ptr<Adjoint> Equation::adjoint() const { return nullptr; }

void for_each_tile(const std::array<int, 3>& all, const std::array<int, 3>& size, int i,
                   const std::function<void(const NodeBox&)>& body) {
  if (i >= all[0]) return;
  const int first = i - i % size[0];
  const int planes = std::min(size[0], all[0] - first);
  int tile = 0;
  for (int j = 0; j < all[1]; j += size[1]) {
    for (int k = 0; k < all[2]; k += size[2]) {
      if (tile++ % planes != i - first) continue;
      body({{first, j, k}, {planes, std::min(size[1], all[1] - j), std::min(size[2], all[2] - k)}});
    }
  }
}

}  // namespace starquake
