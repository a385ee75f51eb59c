// Gives Thrust's sort a C name for each type of key. Unlike a kernel file, this is host code.
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

// Returns 0, or the CUDA error. An exception must not escape into Rust.
template <typename Key>
static int sort(Key* keys, size_t n, cudaStream_t stream) {
    try {
        thrust::sort(thrust::cuda::par.on(stream), keys, keys + n);
        return cudaSuccess;
    } catch (const thrust::system_error& error) {
        return error.code().value();
    } catch (const std::bad_alloc&) {
        return cudaErrorMemoryAllocation;
    } catch (...) {
        return cudaErrorUnknown;
    }
}

extern "C" {
int sort_i32(int* keys, size_t n, cudaStream_t stream) { return sort(keys, n, stream); }
int sort_f32(float* keys, size_t n, cudaStream_t stream) { return sort(keys, n, stream); }
int sort_f64(double* keys, size_t n, cudaStream_t stream) { return sort(keys, n, stream); }
}
