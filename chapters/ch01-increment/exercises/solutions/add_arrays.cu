// The blocks before this one hold blockIdx.x * blockDim.x threads, so that is where this block's
// elements begin. The product is made in 64 bits, since a grid can have more than 2^32 threads.
// Without the `if`, the spare threads would write to memory that belongs to something else.

extern "C" __global__ void add_arrays(float* c, const float* a, const float* b, size_t n) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}
