// A kernel that would like many registers, with and without a limit on them.
// Launch enough threads to cover n elements.

constexpr int WINDOW = 96;

struct Summary {
    int sum, above_mean;
};

// Summarises the WINDOW elements after this thread's own, wrapping round at the end. The results
// go to a second array, because other threads are still reading the first.
__device__ void summarise(const int* in, Summary* out, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int window[WINDOW];
    for (int k = 0; k < WINDOW; k++) window[k] = in[(i + 1 + k) % n];

    // A sum alone could forget each value once it is added. The second pass needs them all.
    int sum = 0, above_mean = 0;
    for (int value : window) sum += value;
    for (int value : window) above_mean += value * WINDOW > sum;
    out[i] = {sum, above_mean};
}

extern "C" __global__ void unbounded(const int* in, Summary* out, unsigned n) {
    summarise(in, out, n);
}

// Blocks will have at most 256 threads, and four of them should fit on a multiprocessor. That is
// 1024 threads, which every GPU has room for. A bound that asks for too many is ignored.
extern "C" __global__ void __launch_bounds__(256, 4)
    bounded(const int* in, Summary* out, unsigned n) {
    summarise(in, out, n);
}
