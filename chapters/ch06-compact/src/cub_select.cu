// The peer of `compact-tuned`. CUB is fastest when it selects indices, and its output iterator
// writes both the index and the value.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>

#include <cub/device/device_select.cuh>

struct Arguments {
    const double* values;
    size_t n;
    double limit;
    double* kept;
    unsigned *indices, *total;
    void* scratch;
    size_t scratch_bytes;
};

struct Keeps {
    const double* values;
    double limit;
    __device__ bool operator()(unsigned i) const { return values[i] <= limit; }
};

struct Writes {
    const double* values;
    double* kept;
    unsigned* indices;
    __device__ void operator()(ptrdiff_t place, unsigned i) const {
        kept[place] = values[i];
        indices[place] = i;
    }
};

extern "C" int compact(const Arguments& a, cudaStream_t stream) {
    size_t bytes = a.scratch_bytes;
    auto output = thrust::make_tabulate_output_iterator(Writes{a.values, a.kept, a.indices});
    return cub::DeviceSelect::If(a.scratch, bytes, thrust::make_counting_iterator(0u), output,
                                 a.total, int(a.n), Keeps{a.values, a.limit}, stream);
}
