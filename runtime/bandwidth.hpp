#pragma once

// Bytes read plus bytes written per second, in the best of several passes over that many bytes.
// All throw RunError.

namespace starquake {

/// The threads change their own parts in place, as the kernels do.
double host_bandwidth(int threads, double bytes);

/// The GPU copies one half to the other. `device` is its number in CUDA.
double gpu_bandwidth(int device, double bytes);

/// The host sends a few megabytes to the GPU, and each counts once.
double bus_bandwidth(int device);

}  // namespace starquake
