// The sum, minimum and maximum of an array, for each type of number.
#include "reduce.cuh"

// Launch any grid of whole warps. `partials` gets one element for each block.
#define REDUCTION(name, Operation, T)                                                        \
    extern "C" __global__ void name(const T* __restrict__ values, T* partials, size_t n) {   \
        reduce_to_partials(partials, n, Operation<T>{}, [=](size_t i) { return values[i]; }); \
    }

// An `extern "C"` kernel cannot be a template, so a macro spells out the names.
#define REDUCTIONS(suffix, T)       \
    REDUCTION(sum_##suffix, Sum, T) \
    REDUCTION(min_##suffix, Min, T) \
    REDUCTION(max_##suffix, Max, T)

REDUCTIONS(f32, float)
REDUCTIONS(f64, double)
REDUCTIONS(i32, int)
REDUCTIONS(i64, long long)
REDUCTIONS(u32, unsigned)
REDUCTIONS(u64, unsigned long long)
