// Four votes compare a lane's digit with all 32, from the highest bit down. `same` is the lanes that
// have agreed with it so far, and those of them that have a 0 where it has a 1 are `lower`. Its place
// comes after all lower digits, and after the equal ones of earlier lanes. A lane with no key stands in
// with the highest digit, and so goes last.
#include "grid.cuh"
#include "warp.cuh"

extern "C" __global__ void sort_warps(unsigned* keys, size_t n) {
    size_t i = global_x();
    unsigned key = i < n ? keys[i] : 15;
    unsigned same = ALL_LANES, lower = 0;
    for (unsigned bit = 8; bit > 0; bit /= 2) {
        unsigned ones = __ballot_sync(ALL_LANES, key & bit);
        if (key & bit) lower |= same & ~ones;
        same &= key & bit ? ones : ~ones;
    }
    unsigned place = __popc(lower) + __popc(same & ((1u << lane_index()) - 1));
    __syncwarp();  // every lane has loaded its key before another stores over it
    if (i < n) keys[i - lane_index() + place] = key;
}
