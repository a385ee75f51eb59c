// NVIDIA's header declares the driver API, which is for the host, and NVRTC refuses it. This is
// the part that a kernel can use.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12040

typedef unsigned long long CUdeviceptr;
