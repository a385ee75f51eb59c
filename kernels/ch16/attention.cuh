// What all the attention kernels agree on. Q, K, V and the output each hold `heads` matrices, one
// after another, of `length` rows of WIDTH elements.
#pragma once
#include <math.h>

#include "bf16.cuh"
#include "warp.cuh"

constexpr unsigned WIDTH = 128;
constexpr float SCALE = 0.08838834765f;  // 1 / √WIDTH
