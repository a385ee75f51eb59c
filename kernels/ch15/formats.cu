// What the tensor cores' short formats make of a float.
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "bf16.cuh"
#include "grid.cuh"

// TF32 is a float whose last 13 bits are zero. This rounds to the nearest, and a tie away from zero.
__device__ float to_tf32(float x) { return __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1fff); }

// Writes four rows of n floats: the values in TF32, f16, bf16 and fp8. Launch a thread for each value.
extern "C" __global__ void shorten(const float* values, float* rows, size_t n) {
    size_t i = global_x();
    if (i >= n) return;
    rows[i] = to_tf32(values[i]);
    rows[n + i] = float(half(values[i]));
    rows[2 * n + i] = float(bf16(values[i]));
    rows[3 * n + i] = float(__nv_fp8_e4m3(values[i]));
}

// Adds 1 to a total n times, as a float and as a bf16. Launch one thread.
extern "C" __global__ void count_up(float* totals, unsigned n) {
    float wide = 0;
    bf16 narrow = 0.0f;
    for (unsigned i = 0; i < n; i++) {
        wide += 1;
        narrow = float(narrow) + 1;
    }
    totals[0] = wide;
    totals[1] = narrow;
}
