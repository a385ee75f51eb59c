// When a thread's private array leaves the registers. Launch one block, with a thread for each
// element of `a`. Every kernel tabulates x, 2x, 3x ... for its element x, and picks one entry.

template <int LENGTH>
__device__ int pick_multiple(int x, int index) {
    int multiples[LENGTH];
    for (int k = 0; k < LENGTH; k++) multiples[k] = (k + 1) * x;
    return multiples[index];
}

// The compiler knows the index, so each entry can be a register of its own.
extern "C" __global__ void short_constant_index(int* a) {
    a[threadIdx.x] = pick_multiple<2>(a[threadIdx.x], 1);
}

// Registers have no addresses, so an index known only at run time needs memory or a branch.
extern "C" __global__ void short_uniform_index(int* a, int index) {
    a[threadIdx.x] = pick_multiple<2>(a[threadIdx.x], index);
}

// A thread has at most 255 registers, so this one needs memory in any case.
extern "C" __global__ void long_uniform_index(int* a, int index) {
    a[threadIdx.x] = pick_multiple<256>(a[threadIdx.x], index);
}

// Each thread has an index of its own.
extern "C" __global__ void short_varying_index(int* a, const int* indices) {
    a[threadIdx.x] = pick_multiple<2>(a[threadIdx.x], indices[threadIdx.x]);
}
