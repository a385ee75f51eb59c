// The scattering happens in shared memory, which has no sectors. Then the key in sorted[k] is the one
// whose place is k, so neighbouring threads mostly have one digit, and store side by side.
constexpr unsigned BLOCK = 256, TILE = 1024, DIGITS = 16;

extern "C" __global__ void stage_keys(unsigned* out, const unsigned* keys, const unsigned* places,
                                      const int* shifts, unsigned n) {
    __shared__ unsigned sorted[TILE];
    unsigned start = blockIdx.x * TILE, len = min(TILE, n - start);
    const int* shift = shifts + blockIdx.x * DIGITS;
    for (unsigned k = threadIdx.x; k < len; k += BLOCK) sorted[places[start + k]] = keys[start + k];
    __syncthreads();  // the tile is sorted before anyone reads it
    for (unsigned k = threadIdx.x; k < len; k += BLOCK) {
        unsigned key = sorted[k];
        out[k + shift[key % DIGITS]] = key;
    }
}
