#include "scenario/frame.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace starquake::test {
namespace {

TEST(Frame, AgreesWithTheLengthsOfWgs84) {
  const Frame frame = Frame::geographic({45, 10});
  EXPECT_NEAR(frame.to_local({45.1, 10})[0], 11'113.28,
              0.05);  // a meridian's radius there is 6367.4 km
  EXPECT_NEAR(frame.to_local({45, 10.1})[1], 7'884.68, 0.05);  // and a parallel's 4517.6 km
  EXPECT_NEAR(frame.azimuth_at(frame.to_local({45, 11})), std::sqrt(0.5), 1e-4);
}

TEST(Frame, RunsOnAcrossThe180thMeridian) {
  const Vec2 point = Frame::geographic({-30, 179.9}).to_local({-30.1, -179.8});
  const Vec2 same = Frame::geographic({-30, 0}).to_local({-30.1, 0.3});
  EXPECT_NEAR(point[0], same[0], 1e-6);
  EXPECT_NEAR(point[1], same[1], 1e-6);
  EXPECT_NEAR(Frame::geographic({-30, 179.9}).to_geographic(point).longitude, 180.2, 1e-9);
}

TEST(Frame, TurnsASurveysAxesClockwise) {
  EXPECT_EQ(Frame::surveyed(500, 7000, 90).to_map({10, 3}), (Vec2{6997, 510}));
}

}  // namespace
}  // namespace starquake::test
