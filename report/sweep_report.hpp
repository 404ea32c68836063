#pragma once

#include <string>
#include <vector>

#include "report/table.hpp"
#include "studies/sweep/sweep.hpp"
#include "support/text/json_file.hpp"

namespace starquake {

class SweepReport {
 public:
  /// The sweep and the settings must outlive it.
  SweepReport(const Sweep& sweep, const std::vector<Setting>& settings);

  /// Whether any setting has a time.
  [[nodiscard]] bool has_figures() const { return fastest_ != nullptr; }
  [[nodiscard]] Warnings warnings() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string csv() const;
  [[nodiscard]] Json json() const;
  [[nodiscard]] std::string page() const;

 private:
  [[nodiscard]] std::string status_of(const Setting& setting) const;
  [[nodiscard]] Json row_of(const Setting& setting) const;
  [[nodiscard]] Table table() const;
  [[nodiscard]] std::vector<std::string> findings() const;
  [[nodiscard]] std::vector<std::string> failures() const;
  [[nodiscard]] std::string speed_plot() const;

  const Sweep& sweep_;
  const std::vector<Setting>& settings_;
  const Setting* fastest_;
  const Setting* most_frugal_;
};

}  // namespace starquake
