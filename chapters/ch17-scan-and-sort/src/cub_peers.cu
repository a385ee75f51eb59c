// The peers of `histogram`, `scan` and `sort`. They share one file, so that nvcc runs only once.
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

// With no scratch memory, CUB does no work, and says in `scratch_bytes` how much it needs.
struct Arguments {
    const void* input;
    void* output;
    size_t n;
    void* scratch;
    size_t* scratch_bytes;
};

// 256 bins of equal width have 257 edges, from 0 to 256.
extern "C" int histogram(const Arguments& a, cudaStream_t stream) {
    return cub::DeviceHistogram::HistogramEven(a.scratch, *a.scratch_bytes,
                                               (const unsigned char*)a.input, (unsigned*)a.output,
                                               257, 0, 256, int(a.n), stream);
}

extern "C" int scan(const Arguments& a, cudaStream_t stream) {
    return cub::DeviceScan::InclusiveSum(a.scratch, *a.scratch_bytes, (const unsigned*)a.input,
                                         (unsigned*)a.output, int(a.n), stream);
}

extern "C" int sort(const Arguments& a, cudaStream_t stream) {
    return cub::DeviceRadixSort::SortKeys(a.scratch, *a.scratch_bytes, (const float*)a.input,
                                          (float*)a.output, int(a.n), 0, 32, stream);
}
