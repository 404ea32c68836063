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

/// The events of kCmt. Two numbers of the second touch, as they do where one fills its columns.
inline constexpr std::string_view kNdk =
    R"(PDEW 2015/03/07 23:59:58.25 45.01   10.01  10.0 0.0 4.8 SOMEWHERE, FAR
FIRST            B: 88  166  40 S: 96  189  50 M:  0    0   0 CMT: 1 TRIHD:  0.8
CENTROID:      0.5 0.1 45.003 0.01  10.002 0.01   0.4  0.4 FREE S-20150726112355
22  1.000 0.069  2.000 0.046 -3.000 0.060  4.000 0.052  5.000 0.075  6.000 0.038
V10   4.975 73 100   0.120  8 216  -5.095 15 308   5.035  49 30  106 211 61   81
PDE  2015/03/08 00:00:00.0  45.01   10.01  10.0 0.0 4.8 NEXT
SECOND           B:  0    0   0 S:  0    0   0 M:  0    0   0 CMT: 1 TRIHD:  0.0
CENTROID:    -0.25 0.1 45.001 0.01   10.00 0.01   0.2  0.0 FIX  S-20150726112355
20  0.000 0.069  0.000 0.046  0.000 0.060  0.000 0.052  0.000 0.075-10.000 0.038
V10   4.975 73 100   0.120  8 216  -5.095 15 308   5.035  49 30  106 211 61   81
)";

/// The first event of kCmt, one with a fault plane, and one with neither.
inline constexpr std::string_view kQuakeMl = R"(<?xml version="1.0" encoding="UTF-8"?>
<q:quakeml xmlns="http://quakeml.org/xmlns/bed/1.2" xmlns:q="http://quakeml.org/xmlns/quakeml/1.2">
<eventParameters publicID="smi:local/list">
<event publicID="smi:local/query?eventid=FIRST&amp;format=xml">
<preferredOriginID>smi:local/centroid</preferredOriginID>
<origin publicID="smi:local/centroid"><time><value>2015-03-08T00:59:58.75+01:00</value></time>
<latitude><value>45.003</value></latitude><longitude><value>10.002</value></longitude>
<depth><value>400</value></depth></origin>
<origin publicID="smi:local/start"><time><value>2015-03-07T23:59:58.25Z</value></time>
<latitude><value>45.01</value></latitude><longitude><value>10.01</value></longitude></origin>
<magnitude publicID="smi:local/size"><mag><value>4.6</value></mag><type>Mwc</type></magnitude>
<focalMechanism publicID="smi:local/tensor"><momentTensor>
<derivedOriginID>smi:local/centroid</derivedOriginID>
<tensor><Mrr><value>1e15</value></Mrr><Mtt><value>2e15</value></Mtt><Mpp><value>-3e15</value></Mpp>
<Mrt><value>4e15</value></Mrt><Mrp><value>5e15</value></Mrp><Mtp><value>6e15</value></Mtp></tensor>
<sourceTimeFunction><type>triangle</type><duration>1.6</duration></sourceTimeFunction>
</momentTensor></focalMechanism></event>
<event publicID="smi:local/event/PLANE">
<origin publicID="smi:local/second"><time><value>2015-03-08T00:00:00</value></time>
<latitude><value>45.001</value></latitude><longitude><value>10</value></longitude>
<depth><value>200</value></depth></origin>
<magnitude publicID="smi:local/local"><mag><value>4.4</value></mag><type>ML</type></magnitude>
<magnitude publicID="smi:local/moment"><mag><value>4</value></mag><type>Mw</type></magnitude>
<focalMechanism publicID="smi:local/plane"><nodalPlanes><nodalPlane1><strike><value>30</value></strike>
<dip><value>50</value></dip><rake><value>70</value></rake></nodalPlane1></nodalPlanes></focalMechanism>
</event>
<event publicID="smi:local/event/BARE"/>
</eventParameters></q:quakeml>
)";

/// ONE was moved in 2010, TWO has a sensor in a borehole, and THREE lists no channel.
inline constexpr std::string_view kStationXml = R"(<?xml version="1.0"?>
<FDSNStationXML xmlns="http://www.fdsn.org/xml/station/1" schemaVersion="1.2"><Network code="AA">
<Station code="ONE" startDate="2001-01-01T00:00:00Z" endDate="2010-01-01T00:00:00Z">
<Latitude>45.001</Latitude><Longitude>10</Longitude><Elevation>0</Elevation></Station>
<Station code="ONE" startDate="2010-01-01T00:00:00Z">
<Latitude>45.002</Latitude><Longitude>10</Longitude><Elevation>0</Elevation></Station>
<Station code="TWO"><Latitude>45</Latitude><Longitude>10</Longitude><Elevation>0</Elevation>
<Channel code="HHZ" locationCode="00"><Depth>150</Depth></Channel>
<Channel code="HHN" locationCode="00"><Depth>150</Depth></Channel>
<Channel code="LDO" locationCode="30"><Depth>2</Depth></Channel>
<Channel code="HNZ" locationCode=""><Latitude>45.003</Latitude><Depth>0</Depth></Channel></Station>
<Station code="THREE"><Latitude>45.004</Latitude><Longitude>10</Longitude></Station>
</Network></FDSNStationXML>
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

/// Such a case with a time.origin.
std::string dated(std::string text, std::string_view date = "2015-03-07T23:59:58Z");

std::string bytes_of(const std::vector<float>& values, bool big_endian = false);

/// Samples 0.25 s apart, from -0.5 s.
std::string sac_bytes(const std::vector<float>& samples, bool big_endian);

/// A number in a header, by its first byte as the standard counts them.
struct SegyField {
  int byte;
  int value;
  int width = 4;
};

struct SegyTrace {
  int inline_number;
  int crossline_number;
  std::vector<float> samples;
  std::vector<SegyField> more;
};

/// In IEEE floats.
std::string segy_bytes(const std::vector<SegyTrace>& traces, bool big_endian,
                       const std::vector<SegyField>& binary = {});

}  // namespace starquake::test
