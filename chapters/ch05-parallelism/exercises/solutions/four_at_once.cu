// A float4 moves 16 bytes in one instruction, so a warp has four times as much in flight for each
// request. It must be aligned to 16 bytes and lie wholly inside the array, which leaves up to three
// elements for the last thread to copy singly.
#include "grid.cuh"

extern "C" __global__ void four_at_once(float* out, const float* in, size_t n) {
    size_t four = global_x(), first = 4 * four;
    if (first + 4 <= n) {
        reinterpret_cast<float4*>(out)[four] = reinterpret_cast<const float4*>(in)[four];
    } else {
        for (size_t i = first; i < n; i++) out[i] = in[i];
    }
}
