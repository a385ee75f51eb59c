// Colour the points like a chessboard, with colour 0 at the corner x = y = 0. All four neighbours
// of a point then have the other colour, so one launch can update the inner points of one colour in
// place.
//
// This kernel works when nx is odd.
#include "grid.cuh"

extern "C" __global__ void red_black(float* field, size_t nx, size_t ny, unsigned colour) {
    size_t x = global_x(), y = global_y(), i = y * nx + x;
    if (x == 0 || y == 0 || x + 1 >= nx || y + 1 >= ny) return;
    // TODO: draw the colours of a field that is 4 points wide.
    if (i % 2 != colour) return;
    field[i] = (field[i - 1] + field[i + 1] + field[i - nx] + field[i + nx]) / 4;
}
