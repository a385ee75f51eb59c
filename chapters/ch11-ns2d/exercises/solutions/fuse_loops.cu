// Each pass was limited by memory, and the scratch array made up two fifths of the traffic. In one
// pass the term lives in a register. What is left is the least possible: five loads and a store for
// each point.
#include "grid.cuh"

extern "C" __global__ void fuse_loops(float* w, float* scratch, const float* u, const float* v,
                                      const float* wx, const float* wy, size_t n, float dt) {
    for (size_t i : grid_stride_x(n)) w[i] -= dt * (u[i] * wx[i] + v[i] * wy[i]);
}
