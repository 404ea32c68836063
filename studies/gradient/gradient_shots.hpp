#pragma once

#include <map>
#include <mutex>

#include "solver/gradient/gradient_plan.hpp"
#include "studies/survey/shot_runner.hpp"

namespace starquake {

/// The gradient of each shot.
class GradientShots final : public ShotWork {
 public:
  /// Both must outlive it.
  GradientShots(const Survey& survey, const Observations& observations)
      : survey_(survey), observations_(observations) {}

  Finish simulate(const ShotTurn& turn) override;
  [[nodiscard]] double partly_done() const override;
  /// By memory, the most that a shot has held which had the machine to itself.
  [[nodiscard]] const std::map<std::string, double>& peak_bytes() const { return peak_bytes_; }

 private:
  void set_share(std::size_t shot, double share);

  const Survey& survey_;
  const Observations& observations_;
  mutable std::mutex mutex_;
  std::map<std::size_t, double> shares_;  // of those under way
  std::map<std::string, double> peak_bytes_;
};

}  // namespace starquake
