// The flat index alternates along a row, but with an even nx each row starts with the same colour,
// which makes stripes. Then a point and the one above it are updated together, and each may see the
// other's old value or its new one.
#include "grid.cuh"

extern "C" __global__ void red_black(float* field, size_t nx, size_t ny, unsigned colour) {
    size_t x = global_x(), y = global_y(), i = y * nx + x;
    if (x == 0 || y == 0 || x + 1 >= nx || y + 1 >= ny) return;
    if ((x + y) % 2 != colour) return;
    field[i] = (field[i - 1] + field[i + 1] + field[i - nx] + field[i + nx]) / 4;
}
