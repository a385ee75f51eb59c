// Add b to each of the n elements of `a`, exactly once.
//
// This time the launch pays no attention to n. There may be far fewer threads than elements, or far
// more.

extern "C" __global__ void any_grid(int* a, size_t n, int b) {
    size_t first = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    // TODO: one element for each thread is no longer enough.
    if (first < n) a[first] += b;
}
