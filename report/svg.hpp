#pragma once

#include <string>
#include <vector>

namespace starquake {

/// The text is plain.
std::string text_at(double x, double y, const char* anchor, const std::string& text);

std::string segment(double x0, double y0, double x1, double y1, const char* colour, int width);

/// A round step, of which three to six reach the value.
double step_up_to(double value);

/// Round values between two, in either order.
std::vector<double> ticks_between(double a, double b);

}  // namespace starquake
