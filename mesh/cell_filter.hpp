#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "support/numerics/bundle.hpp"

namespace starquake {

/// What a step in a medium becomes on the grid. Both keep the step's place and its first moments.
enum class Smoothing : std::uint8_t {
  cubic,    // the kernel of cubic interpolation, for differences of the fourth order
  lanczos,  // Lanczos's, three cells wide on each side, for those of the twelfth
};

/// Takes a medium that is constant in pieces along an axis to the cells of a grid. Lengths count in
/// spacings.
///
/// A cell's plain mean blurs an interface, and a kernel that does not has negative lobes, which
/// overshoot. So a cell gets its mean, and the kernel's difference from that passes between
/// neighbours as a flux. Any part of a flux keeps the sum, so it can be cut where it would do harm.
class CellFilter {
 public:
  struct Cell {
    double from;
    double to;
    bool is_sealed = false;  // no flux passes its faces
  };

  /// An end of the axis with unequal cells, whose points need not lie in their middles.
  struct UnevenEnd {
    double place;
    int cell;      // the outermost
    double point;  // of that. The others' follow a spacing apart
    int inward;    // 1 or -1
  };

  struct Pieces {
    /// Where each but the first begins. The first and the last go on without end.
    std::span<const double> joints;
    /// The places, if any, beyond which the medium is its own mirror image.
    std::vector<double> mirrors;
    std::vector<UnevenEnd> uneven_ends;
  };

  /// For `count` cells from `first`. It also asks for the one on each side of them.
  CellFilter(Smoothing smoothing, const Pieces& pieces, const std::function<Cell(int)>& cell_at,
             int first, int count);

  /// The pieces that it reads.
  [[nodiscard]] int begin() const { return begin_; }
  [[nodiscard]] int end() const { return end_; }
  [[nodiscard]] std::size_t faces() const { return fluxes_.size(); }

  /// Filters a Bundle of lines, and calls put(n, bundle) for each cell from 0. piece(m) counts from
  /// begin(). Only the first kSharpened values take a flux.
  ///
  /// allow(n, before, after, change_before, change_after) returns the shares of a flux that may
  /// pass between cell n and the one before, from their means and from what all of it would add to
  /// them. With `asks_always` it is also asked where there is no flux.
  template <std::size_t kSharpened, class Piece, class Allow, class Put>
  void apply(const Piece& piece, const Allow& allow, bool asks_always, const Put& put) const {
    using Lines = std::decay_t<decltype(piece(0))>;
    using Changes = Bundle<std::array<double, kSharpened>>;
    const auto mean_of = [&](const Stencil& stencil) {
      Lines sum = piece(stencil.first);  // as jumps, so that a uniform medium stays as it is
      add_jumps(stencil, piece, sum);
      return sum;
    };
    Lines before = mean_of(means_[0]);
    Lines filtered = before;
    for (std::size_t face = 0; face < fluxes_.size(); ++face) {
      const Lines after = mean_of(means_[face + 1]);
      Changes flux{};
      add_jumps(fluxes_[face], piece, flux);
      Changes change_before;
      Changes change_after;
      for_each_value<kSharpened>([&](std::size_t n, int lane) {
        change_before.members[n][lane] = flux.members[n][lane] * inverse_lengths_[face];
        change_after.members[n][lane] = -flux.members[n][lane] * inverse_lengths_[face + 1];
      });
      const PerLane shares =
          asks_always || flux.members != Changes{}.members
              ? allow(static_cast<int>(face), before, after, change_before, change_after)
              : PerLane{};
      const auto add = [&](const Changes& change) {
        for_each_value<kSharpened>([&](std::size_t n, int lane) {
          filtered.members[n][lane] += shares[lane] * change.members[n][lane];
        });
      };
      add(change_before);
      if (face > 0) put(static_cast<int>(face - 1), filtered);
      filtered = before = after;
      add(change_after);
    }
  }

  /// The transpose of that, with the shares(face) of the fluxes held. by(n) gives a misfit's
  /// derivatives by cell n. Those by piece m are added to by_piece(m).
  template <std::size_t kSharpened, class SharesAt, class By, class ByPiece>
  void pull_back(const SharesAt& shares, const By& by, const ByPiece& by_piece) const {
    using Lines = std::decay_t<decltype(by(0))>;
    Lines before{};
    for (std::size_t face = 0; face < faces(); ++face) {
      const Lines after = face + 1 < faces() ? by(face) : Lines{};
      const Stencil& mean = means_[face + 1];
      if (face + 1 < faces()) {
        Lines& first = by_piece(mean.first);
        for_each_value<Lines::kMembers>(
            [&](std::size_t n, int lane) { first.members[n][lane] += after.members[n][lane]; });
        pull_jumps(mean, after, by_piece);
      }
      const PerLane share = shares(face);
      Bundle<std::array<double, kSharpened>> flux;
      for_each_value<kSharpened>([&](std::size_t n, int lane) {
        flux.members[n][lane] = share[lane] * (before.members[n][lane] * inverse_lengths_[face] -
                                               after.members[n][lane] * inverse_lengths_[face + 1]);
      });
      pull_jumps(fluxes_[face], flux, by_piece);
      before = after;
    }
  }

 private:
  /// Weights of the jumps from piece `first` to the next, and so on.
  struct Stencil {
    int first = 0;
    std::vector<double> weights;
  };

  template <std::size_t kCount, class Body>
  static void for_each_value(const Body& body) {
    for (std::size_t n = 0; n < kCount; ++n) for_each_lane([&](int lane) { body(n, lane); });
  }

  template <class Piece, class Sum>
  static void add_jumps(const Stencil& stencil, const Piece& piece, Sum& sum) {
    for (int m = 0; m < std::ssize(stencil.weights); ++m) {
      const auto& from = piece(stencil.first + m).members;
      const auto& to = piece(stencil.first + m + 1).members;
      const double weight = stencil.weights[m];
      for_each_value<Sum::kMembers>([&](std::size_t n, int lane) {
        sum.members[n][lane] += weight * (to[n][lane] - from[n][lane]);
      });
    }
  }

  template <class By, class ByPiece>
  static void pull_jumps(const Stencil& stencil, const By& by, const ByPiece& by_piece) {
    for (int m = 0; m < std::ssize(stencil.weights); ++m) {
      auto& from = by_piece(stencil.first + m).members;
      auto& to = by_piece(stencil.first + m + 1).members;
      const double weight = stencil.weights[m];
      for_each_value<By::kMembers>([&](std::size_t n, int lane) {
        from[n][lane] -= weight * by.members[n][lane];
        to[n][lane] += weight * by.members[n][lane];
      });
    }
  }

  int begin_ = 0;
  int end_ = 0;
  std::vector<Stencil> means_;  // of the cells and of the one on each side
  std::vector<double> inverse_lengths_;
  std::vector<Stencil> fluxes_;  // towards the lower cell, through the faces between those
};

}  // namespace starquake
