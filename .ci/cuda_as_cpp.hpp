#pragma once

// What nvcc has built in, declared so that clang-tidy can read the CUDA files as C++.

#include <cuda_runtime.h>
#include <device_launch_parameters.h>

#include <cmath>

// NOLINTBEGIN
#define _CUDA_PIPELINE_H_
#define __launch_bounds__(...)
float __frcp_rn(float);
unsigned __float_as_uint(float);
float __uint_as_float(unsigned);
float4 __ldcs(const float4*);
void __stcs(float4*, float4);
void __stwb(float4*, float4);
void __pipeline_memcpy_async(void*, const void*, size_t);
void __pipeline_commit();
void __pipeline_wait_prior(size_t);
unsigned __funnelshift_l(unsigned, unsigned, unsigned);
void __syncthreads();
void __trap();
unsigned __shfl_xor_sync(unsigned, unsigned, int);
double __shfl_xor_sync(unsigned, double, int);
double atomicAdd(double*, double);
unsigned atomicMax(unsigned*, unsigned);
int min(int, int);
int max(int, int);
unsigned umax(unsigned, unsigned);
// NOLINTEND
