#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace starquake::test {

// Small files in the field's formats. Their places lie near latitude 45, longitude 10.

inline constexpr std::string_view kNd = R"(# a crust with a gradient
0.0  3.0  1.5  2.0  100  50
0.4  4.0  2.3  2.4  200  100
0.4  5.0  2.9  2.6  400  200
mantle
30   5.0  2.9  2.6  400  200 # constant
outer-core
30   8.0  0.0  9.9  5000  0
)";

inline constexpr std::string_view kTvel = R"(1066 model - P
1066 model - S
0.0  3.0  1.5  2.0
0.4  4.0  2.3  2.4
0.4  5.0  2.9  2.6
)";

inline constexpr std::string_view kLayers = R"(top,vp,vs,density
0,3000.5,1600,2200
300,4000,2300,2600
)";

inline constexpr std::string_view kCmt =
    R"( PDEW2015  3  7 23 59 58.25  45.0100   10.0100  10.0 0.0 4.8 SOMEWHERE, FAR
event name:     FIRST
time shift:      0.5000
half duration:   0.8000
latitude:       45.0030
longitude:      10.0020
depth:           0.4000
Mrr:       1.d22
Mtt:       2.0e+22
Mpp:      -3.0E+22
Mrt:       4.0e+22
Mrp:       5.0e+22
Mtp:       6.0e+22

PDE 2015 03 08 00 00 00.00  45.0100   10.0100  10.0 0.0 4.8 NEXT
event name:     SECOND
time shift:     -0.2500
half duration:   0.0000
latorUTM:       45.0010
longorUTM:      10.0000
depth:           0.2000
Mrr:       0
Mtt:       0
Mpp:       0
Mrt:       0
Mrp:       0
Mtp:      -1.0e+21
)";

inline constexpr std::string_view kSrf = R"(2.0
# two segments
PLANE 2
10.0 45.002 1 1 0.1 0.1
0 90 0.2 0 0
10.0 45.004 2 1 0.1 0.1
0 90 0.5 0 0
POINTS 1
10.0 45.002 0.2 0 90 1.0e8 0.3 0.1 2.0e5 2.5
0 30.0 3 40.0 2 0.0 0
0.0 200.0
100.0
250.0 150.0
POINTS 2
10.0 45.004 0.5 0 90 1.0e8 0.5 0.1 -1 -1
180 10.0 2 0.0 0 0.0 0
0.0 100.0
10.0 46.000 0.5 0 90 1.0e8 0.5 0.1 -1 -1
0 0.0 0 0.0 0 0.0 0
)";

inline constexpr std::string_view kStations = R"(ONE AA 45.0050 10.0030 120.5 0.0
ONE BB 45.0010 9.9980 0.0 30.0
FAR AA -45.0 -170.0 0.0 0.0
DEEP AA 45.0010 10.0 0.0 3000.0
)";

inline constexpr std::string_view kStationTable = R"(name,x,y,z
P 1,100.5,-50,0
Q,900,300,25
)";

inline constexpr std::string_view kTimeTable = R"(time,rate
-0.25,0
0.5,2.5
1.5,0
)";

/// A case on the domain of kCase, with its origin there. Empty parts get plain ones.
std::string case_around(std::string_view medium, std::string_view source = "",
                        std::string_view more = "");

std::string bytes_of(const std::vector<float>& values, bool big_endian = false);

/// Samples 0.25 s apart, from -0.5 s.
std::string sac_bytes(const std::vector<float>& samples, bool big_endian);

struct SegyTrace {
  int inline_number;
  int crossline_number;
  std::vector<float> samples;
};

/// In IEEE floats.
std::string segy_bytes(const std::vector<SegyTrace>& traces, bool big_endian);

}  // namespace starquake::test
