#include "report/tuning_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/table.hpp"
#include "store/results/common_json.hpp"
#include "store/studies/tuning_file.hpp"
#include "support/text/anonymous.hpp"
#include "support/text/sizes.hpp"

namespace starquake {
namespace {

constexpr std::array kStageNames{"default", "sample", "prediction"};
constexpr double kSignificant = 0.05;

const Settings& settings_of(const TuningReport& report, const Tuned::Trial& trial) {
  return report.space.candidates[trial.candidate].settings;
}

double rate_of(const TuningReport& report, const Tuned::Trial& trial) {
  return report.problem.workload.points() / trial.cost_by(Objective::time);
}

std::string leaders_text(const TuningReport& report) {
  constexpr std::size_t kListed = 6;
  const Tuned& tuned = report.tuned;
  std::vector<std::size_t> order(tuned.trials.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t n) {
    return std::tuple(n != tuned.winner, tuned.trials[n].runs.size() == 1, tuned.trials[n].cost);
  });
  const bool has_energy = report.search.objective != Objective::time;
  Table table{{"settings", "runs", "updates/s"}};
  if (has_energy) table.header.emplace_back("energy a step");
  for (std::size_t place = 0; place < order.size(); ++place) {
    if (place >= kListed && order[place] != 0) continue;
    const Tuned::Trial& trial = tuned.trials[order[place]];
    table.rows.push_back({order[place] == 0 ? "the default" : flags_of(settings_of(report, trial)),
                          std::to_string(trial.runs.size()), format_count(rate_of(report, trial))});
    if (has_energy) table.rows.back().push_back(format_joules(trial.cost_by(Objective::energy)));
  }
  return table.text() + (has_energy ? report.runs.energy().note + "\n" : "");
}

std::string models_text(const TuningReport& report) {
  const std::optional<Tuned::Models>& models = report.tuned.models;
  const std::string names = fmt::format("{}", fmt::join(report.runs.middle_names(), ", "));
  const std::string middle =
      report.runs.has_counters()
          ? fmt::format("The middle layer has hardware counters: {}.\n", names)
          : fmt::format(
                "The kernel offers no hardware counters ({}).\nThe middle layer has "
                "StarPU's own figures: {}.\n",
                report.runs.why_no_counters(), names);
  if (!models) return middle + "Too few settings were timed to fit a model.\n";
  Table table{{"model", "held-out R^2", "RMSE of the logarithm", ""}};
  const auto add = [&](const char* name, const Quality& quality, bool used) {
    table.rows.push_back({name, fmt::format("{:.2f}", quality.r_squared),
                          fmt::format("{:.3f}", quality.rmse), used ? "used" : ""});
  };
  add("two layers", models->two_layers, models->used_two_layers);
  add("one layer", models->one_layer, !models->used_two_layers);
  return middle + table.text();
}

std::string effects_text(const TuningReport& report) {
  constexpr std::size_t kPairsListed = 3;
  Table table{{"analysis of variance", "share", "F", "p", ""}};
  const auto add = [&](const std::string& name, const Effect& effect) {
    table.rows.push_back({name, format_share(effect.share), fmt::format("{:.3g}", effect.f),
                          fmt::format("{:.2g}", effect.p),
                          effect.p < kSignificant ? "matters" : ""});
  };
  const auto flag = [&](std::size_t axis) { return "--" + report.space.axes[axis].flag; };
  for (const auto& [axis, effect] : report.tuned.main_effects) add(flag(axis), effect);
  const std::vector<Tuned::PairEffect>& pairs = report.tuned.pair_effects;
  for (std::size_t n = 0; n < std::min(kPairsListed, pairs.size()); ++n)
    add(flag(pairs[n].axes[0]) + " with " + flag(pairs[n].axes[1]), *pairs[n].effects.interaction);
  return table.rows.empty() ? "" : table.text() + "\n";
}

Json effect_json(const std::optional<Effect>& effect) {
  if (!effect) return {};
  return {{"share", effect->share},
          {"degrees_of_freedom", {effect->degrees, effect->residual_degrees}},
          {"f", effect->f},
          {"p", effect->p}};
}

Json anova_json(const TuningReport& report) {
  Json json{{"one_way", Json::array()}, {"two_way", Json::array()}};
  const auto flag = [&](std::size_t axis) { return report.space.axes[axis].flag; };
  for (const auto& [axis, effect] : report.tuned.main_effects) {
    json["one_way"].push_back({{"flag", flag(axis)}});
    json["one_way"].back().update(effect_json(effect));
  }
  for (const auto& [axes, effects] : report.tuned.pair_effects) {
    json["two_way"].push_back({{"flags", Json::array({flag(axes[0]), flag(axes[1])})},
                               {"first", effect_json(effects.first)},
                               {"second", effect_json(effects.second)},
                               {"interaction", effect_json(effects.interaction)}});
  }
  return json;
}

Json models_json(const std::optional<Tuned::Models>& models) {
  if (!models) return {};
  const auto quality = [](const Quality& its) {
    return Json{{"r_squared", its.r_squared}, {"rmse", its.rmse}};
  };
  return {{"used", models->used_two_layers ? "two_layers" : "one_layer"},
          {"two_layers", quality(models->two_layers)},
          {"one_layer", quality(models->one_layer)}};
}

Json trial_json(const TuningReport& report, const Tuned::Trial& trial) {
  Json runs = Json::array();
  for (const Measurement& run : trial.runs) {
    runs.push_back(
        {{"seconds", run.seconds}, {"joules", or_null(run.joules)}, {"middle", run.middle}});
  }
  return {{"flags", flags_of(settings_of(report, trial))},
          {"settings", settings_json(settings_of(report, trial))},
          {"stage", kStageNames[static_cast<std::size_t>(trial.stage)]},
          {"updates_per_second", rate_of(report, trial)},
          {"cost", trial.cost},
          {"runs", runs}};
}

Json predictions_json(const TuningReport& report) {
  Json all = Json::array();
  const std::optional<Tuned::Models>& models = report.tuned.models;
  if (!models) return all;
  for (const TuningSpace::Candidate& candidate : report.space.candidates) {
    all.push_back({{"flags", flags_of(candidate.settings)},
                   {"two_layers", std::exp(models->by_two_layers(candidate.features))},
                   {"one_layer", std::exp(models->by_one_layer(candidate.features))}});
  }
  return all;
}

}  // namespace

std::string TuningReport::text() const {
  const std::string verdict =
      tuned.winner == 0
          ? "The planner's default stays: nothing beat it."
          : fmt::format("The best is {}: {} less {} than the default.",
                        flags_of(settings_of(*this, tuned.trials[tuned.winner])),
                        format_share(1 - 1 / tuned.gain()),
                        search.objective == Objective::edp ? "energy-delay product"
                                                           : name_of(search.objective));
  return fmt::format("Timed {} of {} in {}.\n\n{}\n{}\n{}{}\n{}\n", tuned.trials.size(),
                     counted(std::ssize(space.candidates), "setting"),
                     format_duration(tuned.seconds), leaders_text(*this), models_text(*this),
                     effects_text(*this), verdict,
                     file ? fmt::format("Later runs use it for: {}.\nIt is saved in {}",
                                        problem_class, file->string())
                          : "It is not saved.");
}

Json TuningReport::json() const {
  Json axes = Json::object();
  for (const TuningSpace::Axis& axis : space.axes) {
    for (const Settings& level : axis.levels) axes[axis.flag].push_back(value_of(level, axis.flag));
  }
  Json trials = Json::array();
  for (const Tuned::Trial& trial : tuned.trials) trials.push_back(trial_json(*this, trial));
  const Energy& energy = runs.energy();
  Json json = versioned_json();
  json.update(
      {{"problem", problem_class},
       {"grid", problem.workload.grid},
       {"machine", machine_json(problem.machine)},
       {"objective", name_of(search.objective)},
       {"budget", search.budget},
       {"seconds", tuned.seconds},
       {"seed", search.seed},
       {"space", space.candidates.size()},
       {"timed", tuned.trials.size()},
       {"lists", axes},
       {"default", trials[0]},
       {"best", trials[tuned.winner]},
       {"gain", tuned.gain()},
       {"tuning_file", tuning_file_json(file.value_or(""))},
       {"energy", search.objective == Objective::time
                      ? Json()
                      : Json{{"measured", energy.is_measured()}, {"note", anonymous(energy.note)}}},
       {"middle_layer",
        {{"source", runs.has_counters() ? "counters" : "starpu"},
         {"figures", runs.middle_names()}}},
       {"models", models_json(tuned.models)},
       {"anova", anova_json(*this)},
       {"trials", trials},
       {"predictions", predictions_json(*this)}});
  return json;
}

}  // namespace starquake
