// Element (y, x) goes to rank x / width, as row x % width of its message. The messages are equal
// and lie end to end, so all that comes to row x of one tall matrix: the packing is simply the
// transpose of the slab.
#include "grid.cuh"

extern "C" __global__ void pack_messages(float* messages, const float* slab,
                                         size_t rows, size_t width, size_t ranks) {
    size_t x = global_x(), y = global_y();
    if (x >= ranks * width || y >= rows) return;
    float* message = messages + x / width * (width * rows);
    message[x % width * rows + y] = slab[y * (ranks * width) + x];
}
