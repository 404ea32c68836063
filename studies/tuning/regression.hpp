#pragma once

// Support-vector regression, by LIBSVM.

#include <functional>
#include <vector>

namespace starquake {

using Features = std::vector<double>;
using Predictor = std::function<double(const Features&)>;

struct Example {
  Features inputs;
  Features middle;  // measured beside the output, and unknown before
  double output = 0;
};

using Examples = std::vector<Example>;
/// It needs at least one example.
using Learner = Predictor (*)(const Examples&);

/// From the inputs to the output, with a radial kernel. Cross-validation picks its width and cost.
Predictor learn_in_one_layer(const Examples& examples);
/// One such regression from the inputs to each figure of the middle, and one from those to the
/// output.
Predictor learn_in_two_layers(const Examples& examples);

struct Quality {
  double r_squared = 0;
  double rmse = 0;
};

/// Of predictions for a fifth of the examples at a time, by what was learnt from the rest alone.
/// It needs at least two.
Quality held_out_quality(Learner learn, const Examples& examples);

}  // namespace starquake
