// One time step of the vorticity w: form the advection term u wx + v wy, and take dt times that
// from w. It was ported as it stood, one array operation after another, with a scratch array
// between them.
//
// Only w is wanted afterwards. Bring the kernel under the budget of sectors.
#include "grid.cuh"

extern "C" __global__ void fuse_loops(float* w, float* scratch, const float* u, const float* v,
                                      const float* wx, const float* wy, size_t n, float dt) {
    // TODO: no point needs anything from another point.
    for (size_t i : grid_stride_x(n)) scratch[i] = u[i] * wx[i];
    for (size_t i : grid_stride_x(n)) scratch[i] += v[i] * wy[i];
    for (size_t i : grid_stride_x(n)) w[i] -= dt * scratch[i];
}
