// `in` has ny rows of nx elements, and `out` is its transpose. Each block of TILE x TILE threads
// has one tile. The loads run along rows, but the stores run down columns.
//
// Bring the kernel under the budget of sectors.

constexpr unsigned TILE = 32;

extern "C" __global__ void turn_tiles(float* out, const float* in, size_t nx, size_t ny) {
    size_t left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    unsigned tx = threadIdx.x, ty = threadIdx.y;
    // TODO: go through shared memory, so that tx runs along a row of `out` too.
    if (left + tx < nx && top + ty < ny) {
        out[(left + tx) * ny + top + ty] = in[(top + ty) * nx + left + tx];
    }
}
