#include "schedulers/planner/joint_plan.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "schedulers/planner/division.hpp"
#include "schedulers/planner/planner.hpp"

namespace starquake {
namespace {

/// What a rank would choose by itself.
struct Wish {
  Extent block_size{};
  int wavefront = 0;
  bool windows = false;
};

class Negotiation {
 public:
  Negotiation(const Problem& problem, const Ranks& ranks, const std::vector<Offer>& offers,
              bool in_windows)
      : problem_(problem),
        ranks_(ranks),
        division_(divide(problem.workload, offers, in_windows)),
        request_(problem.request),
        in_windows_(in_windows) {
    division_.rank = ranks.rank();
  }

  /// Nothing if it was to be without windows, and some rank needs them.
  std::optional<Plan> settle(Warnings& warnings) {
    const std::vector<Wish> wishes = plan_all();
    if (is_stuck(wishes)) return std::nullopt;
    agree_on_blocks(wishes);
    const int wavefront = agree_on_wavefront(wishes);
    if (in_windows_ || plan_.order.wavefront > 0) request_.wavefront = wavefront;
    if (is_stuck(plan_all())) return std::nullopt;
    plan_.order.wavefront = wavefront;
    plan_.order.fused_steps = std::min(plan_.order.fused_steps, wavefront);
    plan_.cut.bands.clear();
    plan_.cut.division = division_;
    plan_.runtime.shares_grid = true;
    warnings.insert(warnings.end(), warnings_.begin(), warnings_.end());
    return plan_;
  }

 private:
  std::vector<Wish> plan_all() {
    Wish wish{.windows = true};
    ranks_.together([&] {
      try {
        warnings_.clear();
        plan_ = make_plan(problem_.workload.share(division_, ranks_.rank()), problem_.machine,
                          problem_.rates, request_, warnings_, in_windows_);
        wish = {plan_.cut.block_size, plan_.order.wavefront, plan_.order.window.has_value()};
      } catch (const InputError&) {
        if (in_windows_) throw;  // otherwise, narrow territories may yet fit
      }
    });
    return ranks_.all_gather(wish);
  }

  [[nodiscard]] bool is_stuck(const std::vector<Wish>& wishes) const {
    return !in_windows_ && std::ranges::any_of(wishes, &Wish::windows);
  }

  /// The thinnest that any rank of a row wishes for, so that all have enough blocks, and room.
  void agree_on_blocks(const std::vector<Wish>& wishes) {
    Extent own{};
    for (int axis = 0; axis < 2; ++axis) {
      for (int rank = 0; rank < ranks_.count(); ++rank) {
        int& thickness = division_.bands[axis][division_.row_of(axis, rank)].thickness;
        thickness = std::min(thickness, wishes[rank].block_size[axis]);
      }
      own[axis] = division_.bands[axis][division_.row_of(axis, ranks_.rank())].thickness *
                  problem_.workload.widest_ratio;
    }
    request_.block_size = own;
  }

  /// In windows, what all have room for. Otherwise the median of those who fuse steps at all.
  [[nodiscard]] int agree_on_wavefront(const std::vector<Wish>& wishes) const {
    std::vector<int> depths;
    for (const Wish& wish : wishes) {
      if (in_windows_ || wish.wavefront > 0) depths.push_back(wish.wavefront);
    }
    if (depths.empty()) return 0;
    std::sort(depths.begin(), depths.end());
    return depths[in_windows_ ? 0 : depths.size() / 2];
  }

  const Problem& problem_;
  const Ranks& ranks_;
  Division division_;
  Options request_;
  bool in_windows_;
  Plan plan_;
  Warnings warnings_;
};

}  // namespace

Plan make_joint_plan(const Problem& problem, const Ranks& ranks, Warnings& warnings) {
  Offer own = offer_of(problem, ranks.count());
  own.node = ranks.node_of(ranks.rank());
  std::vector<Offer> offers = ranks.all_gather(own);
  level_rates(offers);
  for (const bool in_windows : {false, true}) {
    if (auto plan = Negotiation(problem, ranks, offers, in_windows).settle(warnings)) return *plan;
  }
  throw std::logic_error("the ranks have found no plan");
}

}  // namespace starquake
