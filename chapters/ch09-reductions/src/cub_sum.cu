// The peer of `sum-tuned`: CUB's reduction.
#include <cub/device/device_reduce.cuh>

struct Arguments {
    const float* values;
    size_t n;
    float* sum;
    void* scratch;
    size_t scratch_bytes;
};

extern "C" int sum(const Arguments& a, cudaStream_t stream) {
    size_t bytes = a.scratch_bytes;
    return cub::DeviceReduce::Sum(a.scratch, bytes, a.values, a.sum, int(a.n), stream);
}
