// x * x + y * y in four ways that are equal on paper.

// Launch one thread. The intrinsics name each rounding, so the compiler has no say.
extern "C" __global__ void squared_radius(float x, float y, float* narrow, double* wide) {
    float xx = __fmul_rn(x, x);
    float yy = __fmul_rn(y, y);
    narrow[0] = __fadd_rn(xx, yy);    // both squares rounded
    narrow[1] = __fmaf_rn(x, x, yy);  // only y * y rounded
    narrow[2] = __fmaf_rn(y, y, xx);  // only x * x rounded
    *wide = double(x) * x + double(y) * y;  // neither: a double holds the square of a float
}
