// Whether a point lies in the unit circle, decided exactly as the host decides it.
#pragma once

// Left to itself, the compiler fuses x * x + y * y into a multiply-add, which rounds differently
// and moves points on the edge. It never fuses these intrinsics.
__device__ inline bool is_inside(float x, float y) {
    return __fadd_rn(__fmul_rn(x, x), __fmul_rn(y, y)) <= 1;
}

__device__ inline bool is_inside(double x, double y) {
    return __dadd_rn(__dmul_rn(x, x), __dmul_rn(y, y)) <= 1;
}
