// Floats of 16 bits that keep the range of a `float`, and 8 of its 24 binary digits.
#pragma once
#include <cuda_bf16.h>

using bf16 = __nv_bfloat16;

// Two numbers, rounded to bf16 and packed into one register with `first` in the low half.
__device__ inline unsigned pack(float first, float second) {
    unsigned pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    return pair;
}
