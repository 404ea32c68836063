#pragma once

#include <segyio/segy.h>

#include <array>
#include <memory>

namespace starquake {

struct SegyCloser {
  void operator()(segy_file* file) const { segy_close(file); }
};

using SegyHandle = std::unique_ptr<segy_file, SegyCloser>;
using SegyBinaryHeader = std::array<char, SEGY_BINARY_HEADER_SIZE>;
using SegyTraceHeader = std::array<char, SEGY_TRACE_HEADER_SIZE>;

}  // namespace starquake
