#pragma once

// What nvcc has built in, declared so that clang-tidy can read the CUDA files as C++.

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <cmath>

// NOLINTBEGIN
#define __launch_bounds__(...)
float __frcp_rn(float);
unsigned __float_as_uint(float);
float __uint_as_float(unsigned);
float4 __ldcs(const float4*);
void __stcs(float4*, float4);
void __syncthreads();
void __trap();
unsigned __shfl_xor_sync(unsigned, unsigned, int);
double __shfl_xor_sync(unsigned, double, int);
double atomicAdd(double*, double);
unsigned atomicMax(unsigned*, unsigned);
int min(int, int);
unsigned umax(unsigned, unsigned);
// NOLINTEND
