// Under nvcc, NVIDIA's header brings these with it.
#pragma once

#include_next <cuda_runtime.h>

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
