// The peer of `row-sums-tuned`: CUB's segmented reduction, fed with squares.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_reduce.cuh>

struct Arguments {
    const float* matrix;
    size_t width, height;
    float* sums;
};

struct Square {
    __host__ __device__ float operator()(float x) const { return x * x; }
};

struct StartOfRow {
    int width;
    __host__ __device__ int operator()(int row) const { return row * width; }
};

extern "C" int row_sums(const Arguments& a, cudaStream_t stream) {
    auto squares = thrust::make_transform_iterator(a.matrix, Square{});
    auto rows = thrust::make_counting_iterator(0);
    auto starts = thrust::make_transform_iterator(rows, StartOfRow{int(a.width)});

    // This algorithm uses no scratch memory, but a null address would only ask how much it wants.
    size_t scratch_bytes = 1;
    return cub::DeviceSegmentedReduce::Sum(a.sums, scratch_bytes, squares, a.sums, a.height, starts,
                                           starts + 1, stream);
}
