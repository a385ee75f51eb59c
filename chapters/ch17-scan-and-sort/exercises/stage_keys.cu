// The last part of a pass of a radix sort, whose digit is a key's lowest four bits. Each block has 256
// threads and a tile of 1024 of the `n` keys, though the last tile may be short.
//
// `places` gives each key's place in its own tile, once that is sorted by digit. To get from there to
// its place in `out`, add the tile's entry for the digit in `shifts`, which has 16 for each tile.
//
// The results are right. Make the kernel touch at most 0.55 sectors for each key.
constexpr unsigned BLOCK = 256, TILE = 1024, DIGITS = 16;

extern "C" __global__ void stage_keys(unsigned* out, const unsigned* keys, const unsigned* places,
                                      const int* shifts, unsigned n) {
    unsigned start = blockIdx.x * TILE, len = min(TILE, n - start);
    const int* shift = shifts + blockIdx.x * DIGITS;
    // TODO: a warp's store goes to as many parts of `out` as there are digits.
    for (unsigned k = threadIdx.x; k < len; k += BLOCK) {
        unsigned key = keys[start + k];
        out[places[start + k] + shift[key % DIGITS]] = key;
    }
}
