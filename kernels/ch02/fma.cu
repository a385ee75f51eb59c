// a + b * c, rounded once and rounded twice. Launch one thread.

// The compiler turns this into one fused multiply-add.
extern "C" __global__ void fused(float a, float b, float c, float* result) {
    *result = a + b * c;
}

// An operation that names its rounding (rn: to nearest) is never fused.
extern "C" __global__ void separate(float a, float b, float c, float* result) {
    *result = __fadd_rn(a, __fmul_rn(b, c));
}
