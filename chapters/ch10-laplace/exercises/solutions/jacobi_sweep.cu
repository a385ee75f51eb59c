// Every thread reads the old field and writes the new one, so their order cannot matter. The edge
// is copied because the two buffers change places after each sweep, and both need the boundary
// values.
#include "grid.cuh"

extern "C" __global__ void jacobi_sweep(float* next, const float* field, size_t nx, size_t ny) {
    size_t x = global_x(), y = global_y(), i = y * nx + x;
    if (x >= nx || y >= ny) return;
    bool on_edge = x == 0 || y == 0 || x == nx - 1 || y == ny - 1;
    if (on_edge) {
        next[i] = field[i];
    } else {
        next[i] = (field[i - 1] + field[i + 1] + field[i - nx] + field[i + nx]) / 4;
    }
}
