#pragma once

// The GPU's twins of cpu.hpp, defined only in a build with CUDA. They queue work on the stream and
// return; cudaGetLastError() tells whether that failed.

#include <cstddef>

#include "codelets/kernels/layout.hpp"
#include "codelets/kernels/medium_copy.hpp"

struct CUstream_st;

namespace starquake::cuda {

using Stream = CUstream_st*;

/// Advances the columns and packs those in a face.
using RectKernel = void (*)(const Update& update, const Rect& columns, Stream stream);

/// Fails, like every other kernel, on a GPU for which the build has no code.
void do_nothing(Stream stream);
void inject_sources(const Update& update, const Rect& columns, Stream stream);
/// Packs those of the columns that lie in a face.
void pack_faces(const Update& update, const Rect& columns, Stream stream);
/// Reads the probes that start in the columns.
void read_probes(const Update& update, const Rect& columns, float* readings, Stream stream);
void follow_motion(const Update& update, const Rect& columns, Stream stream);
void expose(const Update& update, const Rect& columns, const ViewPart& view, float* frame,
            Stream stream);
void copy_medium(const MediumCopy& copy, const float* whole, float* block, Stream stream);
void clear(float* values, std::size_t count, Stream stream);
void copy(const float* from, std::size_t count, float* to, Stream stream);
void measure(const Update& update, double weight, Measures* measures, Stream stream);

}  // namespace starquake::cuda
