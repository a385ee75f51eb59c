// Two shuffles that both sum eight lanes, and leave different things behind.

constexpr unsigned WIDTH = 8;
constexpr unsigned LANES = (1 << WIDTH) - 1;

// Launch WIDTH threads. `stages` receives a row of WIDTH sums after each of the three steps.
template <typename Fetch>
__device__ void sum_in_stages(const int* values, int* stages, Fetch fetch) {
    int sum = values[threadIdx.x];
    for (unsigned step = 1; step < WIDTH; step *= 2, stages += WIDTH) {
        sum += fetch(sum, step);
        stages[threadIdx.x] = sum;
    }
}

// Lanes swap in pairs, so every lane ends with the total.
extern "C" __global__ void sum_xor(const int* values, int* stages) {
    sum_in_stages(values, stages,
                  [](int sum, unsigned step) { return __shfl_xor_sync(LANES, sum, step, WIDTH); });
}

// Each lane reads a higher one, or itself if there is none, so only lane 0 ends with the total.
extern "C" __global__ void sum_down(const int* values, int* stages) {
    sum_in_stages(values, stages,
                  [](int sum, unsigned step) { return __shfl_down_sync(LANES, sum, step, WIDTH); });
}
