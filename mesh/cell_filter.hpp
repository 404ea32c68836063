#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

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

  /// Calls put(n, values) for each cell from 0. piece(m) counts from begin(). Only the first
  /// kSharpened values take a flux. allow(n)(before, after, change_before, change_after) returns
  /// the share of a flux that may pass between cell n and the one before, from their means and from
  /// what all of it would add to them.
  /// With kAsksAlways it also asks where there is no flux.
  template <std::size_t kSharpened, bool kAsksAlways = false, class Piece, class Allow, class Put>
  void apply(const Piece& piece, const Allow& allow, const Put& put) const {
    using Values = std::decay_t<decltype(piece(0))>;
    const auto mean_of = [&](const Stencil& stencil) {
      Values sum = piece(stencil.first);  // as jumps, so that a uniform medium stays as it is
      add_jumps<Values().size()>(stencil, piece, sum);
      return sum;
    };
    Values before = mean_of(means_[0]);
    Values filtered = before;
    for (std::size_t face = 0; face < fluxes_.size(); ++face) {
      const Values after = mean_of(means_[face + 1]);
      Values next = after;
      Values flux{};
      add_jumps<kSharpened>(fluxes_[face], piece, flux);
      if (kAsksAlways || flux != Values{}) {
        Values change_before{};
        Values change_after{};
        for (std::size_t n = 0; n < kSharpened; ++n) {
          change_before[n] = flux[n] * inverse_lengths_[face];
          change_after[n] = -flux[n] * inverse_lengths_[face + 1];
        }
        const double share =
            allow(static_cast<int>(face))(before, after, change_before, change_after);
        for (std::size_t n = 0; n < kSharpened; ++n) {
          filtered[n] += share * change_before[n];
          next[n] += share * change_after[n];
        }
      }
      if (face > 0) put(static_cast<int>(face - 1), filtered);
      before = after;
      filtered = next;
    }
  }

  /// The transpose of that, with the fluxes' shares held. by(n, values) gives a misfit's
  /// derivatives by cell n, which has those values. Those by piece m are added to by_piece(m).
  template <std::size_t kSharpened, class Piece, class Allow, class By, class ByPiece>
  void pull_back(const Piece& piece, const Allow& allow, const By& by,
                 const ByPiece& by_piece) const {
    using Values = std::decay_t<decltype(piece(0))>;
    thread_local std::vector<double> shares;
    shares.resize(fluxes_.size());
    Values before{};
    const auto pull_flux = [&](std::size_t face, const Values& after) {
      Values flux{};
      for (std::size_t n = 0; n < kSharpened; ++n) {
        flux[n] = shares[face] *
                  (before[n] * inverse_lengths_[face] - after[n] * inverse_lengths_[face + 1]);
      }
      pull_jumps<kSharpened>(fluxes_[face], flux, by_piece);
      before = after;
    };
    apply<kSharpened, true>(
        piece,
        [&](int face) {
          return [&, face](const auto&... values) { return shares[face] = allow(face)(values...); };
        },
        [&](int cell, const Values& values) {
          const Values own = by(cell, values);
          const Stencil& mean = means_[cell + 1];
          for (std::size_t n = 0; n < own.size(); ++n) by_piece(mean.first)[n] += own[n];
          pull_jumps<Values().size()>(mean, own, by_piece);
          pull_flux(cell, own);
        });
    pull_flux(fluxes_.size() - 1, {});
  }

 private:
  /// Weights of the jumps from piece `first` to the next, and so on.
  struct Stencil {
    int first = 0;
    std::vector<double> weights;
  };

  template <std::size_t kCount, class Piece, class Values>
  static void add_jumps(const Stencil& stencil, const Piece& piece, Values& sum) {
    for (int m = 0; m < std::ssize(stencil.weights); ++m) {
      const Values& from = piece(stencil.first + m);
      const Values& to = piece(stencil.first + m + 1);
      for (std::size_t n = 0; n < kCount; ++n) sum[n] += stencil.weights[m] * (to[n] - from[n]);
    }
  }

  template <std::size_t kCount, class Values, class ByPiece>
  static void pull_jumps(const Stencil& stencil, const Values& by, const ByPiece& by_piece) {
    for (int m = 0; m < std::ssize(stencil.weights); ++m) {
      Values& from = by_piece(stencil.first + m);
      Values& to = by_piece(stencil.first + m + 1);
      for (std::size_t n = 0; n < kCount; ++n) {
        from[n] -= stencil.weights[m] * by[n];
        to[n] += stencil.weights[m] * by[n];
      }
    }
  }

  int begin_ = 0;
  int end_ = 0;
  std::vector<Stencil> means_;  // of the cells and of the one on each side
  std::vector<double> inverse_lengths_;
  std::vector<Stencil> fluxes_;  // towards the lower cell, through the faces between those
};

}  // namespace starquake
