#include "studies/tuning/regression.hpp"

#include <svm.h>

#include <algorithm>
#include <cmath>
#include <memory>

namespace starquake {
namespace {

constexpr std::size_t kFolds = 5;

/// Brings one figure to a mean of 0 and a deviation of 1.
struct Scale {
  double mean = 0;
  double deviation = 0;

  template <class Figure>
  Scale(const Examples& examples, const Figure& figure) {
    const auto count = static_cast<double>(examples.size());
    for (const Example& example : examples) mean += figure(example) / count;
    for (const Example& example : examples) deviation += std::pow(figure(example) - mean, 2);
    deviation = std::sqrt(deviation / count);
  }
  [[nodiscard]] bool varies() const { return deviation > 1e-9; }
  [[nodiscard]] double operator()(double value) const {
    return varies() ? (value - mean) / deviation : 0;
  }
};

struct Hyperparameters {
  double cost;
  double gamma;  // times the number of inputs that vary
};

class Regression {
 public:
  Regression(const Examples& examples, const Hyperparameters& shape)
      : output_(examples, [](const Example& example) { return example.output; }) {
    for (std::size_t n = 0; n < examples[0].inputs.size(); ++n)
      inputs_.emplace_back(examples, [n](const Example& example) { return example.inputs[n]; });
    std::vector<svm_node*> rows;
    std::vector<double> outputs;
    rows_.reserve(examples.size());
    for (const Example& example : examples) {
      rows.push_back(rows_.emplace_back(nodes_of(example.inputs)).data());
      outputs.push_back(output_(example.output));
    }
    const svm_problem problem{static_cast<int>(rows.size()), outputs.data(), rows.data()};
    svm_parameter parameter{};
    parameter.svm_type = EPSILON_SVR;
    parameter.kernel_type = RBF;
    parameter.gamma =
        shape.gamma / std::max<double>(1, std::ranges::count_if(inputs_, &Scale::varies));
    parameter.C = shape.cost;
    parameter.p = 0.05;
    parameter.eps = 0.005;
    parameter.cache_size = 16;
    svm_set_print_string_function([](const char*) {});
    model_.reset(svm_train(&problem, &parameter));
  }

  [[nodiscard]] double predict(const Features& inputs) const {
    return output_.mean + output_.deviation * svm_predict(model_.get(), nodes_of(inputs).data());
  }

 private:
  struct Free {
    void operator()(svm_model* model) const { svm_free_and_destroy_model(&model); }
  };

  [[nodiscard]] std::vector<svm_node> nodes_of(const Features& inputs) const {
    std::vector<svm_node> nodes;
    for (std::size_t n = 0; n < inputs.size(); ++n)
      nodes.push_back({static_cast<int>(n) + 1, inputs_[n](inputs[n])});
    nodes.push_back({-1, 0});
    return nodes;
  }

  std::vector<Scale> inputs_;
  Scale output_;
  std::vector<std::vector<svm_node>> rows_;  // the model points into them
  std::unique_ptr<svm_model, Free> model_;
};

Predictor predictor_of(const Examples& examples, const Hyperparameters& shape) {
  return [regression = std::make_shared<const Regression>(examples, shape)](
             const Features& inputs) { return regression->predict(inputs); };
}

template <class Learn>
double held_out_rmse(const Learn& learn, const Examples& examples) {
  const std::size_t folds = std::min(kFolds, examples.size());
  double sum = 0;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    Examples rest;
    for (std::size_t n = 0; n < examples.size(); ++n) {
      if (n % folds != fold) rest.push_back(examples[n]);
    }
    const Predictor predict = learn(rest);
    for (std::size_t n = fold; n < examples.size(); n += folds)
      sum += std::pow(predict(examples[n].inputs) - examples[n].output, 2);
  }
  return std::sqrt(sum / static_cast<double>(examples.size()));
}

Hyperparameters best_shape(const Examples& examples) {
  constexpr std::size_t kMostExamples = 64;  // the search takes 60 fits
  const Examples some(examples.begin(),
                      examples.begin() + std::min(kMostExamples, examples.size()));
  Hyperparameters best{4, 0.25};
  if (some.size() < kFolds) return best;
  double least = HUGE_VAL;
  for (const double cost : {1, 4, 16}) {
    for (const double gamma : {1.0 / 16, 0.25, 0.5, 1.0}) {
      const Hyperparameters shape{cost, gamma};
      const double rmse =
          held_out_rmse([&](const Examples& rest) { return predictor_of(rest, shape); }, some);
      if (rmse < least) best = shape;
      least = std::min(least, rmse);
    }
  }
  return best;
}

class TwoLayers {
 public:
  explicit TwoLayers(const Examples& examples) {
    Examples layer = examples;
    for (std::size_t figure = 0; figure < examples[0].middle.size(); ++figure) {
      for (Example& example : layer) example.output = example.middle[figure];
      first_.emplace_back(layer, best_shape(layer));
    }
    layer = examples;
    for (Example& example : layer) example.inputs = example.middle;
    second_ = std::make_unique<Regression>(layer, best_shape(layer));
  }

  [[nodiscard]] double predict(const Features& inputs) const {
    Features middle;
    for (const Regression& regression : first_) middle.push_back(regression.predict(inputs));
    return second_->predict(middle);
  }

 private:
  std::vector<Regression> first_;
  std::unique_ptr<Regression> second_;
};

}  // namespace

Predictor learn_in_one_layer(const Examples& examples) {
  return predictor_of(examples, best_shape(examples));
}

Predictor learn_in_two_layers(const Examples& examples) {
  return [layers = std::make_shared<const TwoLayers>(examples)](const Features& inputs) {
    return layers->predict(inputs);
  };
}

Quality held_out_quality(Learner learn, const Examples& examples) {
  const double rmse = held_out_rmse(learn, examples);
  const Scale scale(examples, [](const Example& example) { return example.output; });
  return {scale.varies() ? 1 - std::pow(rmse / scale.deviation, 2) : 0, rmse};
}

}  // namespace starquake
