// The same work on the same number of elements, laid out in better and worse ways.
#include "grid.cuh"
#include "reduce.cuh"

// The elements offset, offset + stride, ... of which there are n.
struct Pattern {
    size_t offset, stride, n;
};

// Launch a thread for each element of the pattern.
template <typename T>
__device__ void increment(T* a, Pattern pattern) {
    size_t i = global_x();
    if (i < pattern.n) a[pattern.offset + i * pattern.stride] += 1;
}

// The check: how many of a's elements are 1 inside the pattern or 0 outside it.
// Launch any grid of whole warps. Each block stores its own count.
template <typename T>
__device__ void count_right(const T* a, size_t length, Pattern pattern, unsigned* counts) {
    reduce_to_partials(counts, length, Sum<unsigned>{}, [=](size_t j) {
        size_t i = (j - pattern.offset) / pattern.stride;
        bool on_stride = j >= pattern.offset && j == pattern.offset + i * pattern.stride;
        return a[j] == (on_stride && i < pattern.n ? 1 : 0);
    });
}

extern "C" __global__ void increment_f32(float* a, Pattern pattern) { increment(a, pattern); }
extern "C" __global__ void increment_f64(double* a, Pattern pattern) { increment(a, pattern); }

extern "C" __global__ void count_right_f32(const float* a, size_t length, Pattern pattern,
                                           unsigned* counts) {
    count_right(a, length, pattern, counts);
}

extern "C" __global__ void count_right_f64(const double* a, size_t length, Pattern pattern,
                                           unsigned* counts) {
    count_right(a, length, pattern, counts);
}
