// A tile is read by rows and written by rows, and turns round in shared memory, where there are no
// sectors. For the store, the block's place is transposed but the thread's is not: threadIdx.x
// still runs along a row.

constexpr unsigned TILE = 32;

extern "C" __global__ void turn_tiles(float* out, const float* in, size_t nx, size_t ny) {
    size_t left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    unsigned tx = threadIdx.x, ty = threadIdx.y;
    __shared__ float tile[TILE][TILE];
    if (left + tx < nx && top + ty < ny) tile[ty][tx] = in[(top + ty) * nx + left + tx];
    __syncthreads();  // each thread stores what another has loaded
    if (top + tx < ny && left + ty < nx) out[(left + ty) * ny + top + tx] = tile[tx][ty];
}
