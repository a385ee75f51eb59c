// From a copy to a transpose that is as fast. `in` has `height` rows of `width` elements.
// Launch a block of TILE × ROWS threads for each TILE × TILE tile of `in`.

constexpr unsigned TILE = 32;  // One warp wide, so a row of a tile is one request.
constexpr unsigned ROWS = 8;   // Each thread moves TILE / ROWS elements.
static_assert(TILE % ROWS == 0);

// One tile of a matrix, of which a part may hang over the edge.
template <typename T>
struct Window {
    T* corner;
    unsigned pitch, columns, rows;

    __device__ Window(T* matrix, unsigned width, unsigned height, unsigned tile_x, unsigned tile_y)
        : corner(matrix + (size_t(tile_y) * width + tile_x) * TILE),
          pitch(width),
          columns(width - tile_x * TILE),
          rows(height - tile_y * TILE) {}

    __device__ bool has(unsigned x, unsigned y) const { return x < columns && y < rows; }
    __device__ T& operator()(unsigned x, unsigned y) const { return corner[y * pitch + x]; }
};

// Calls visit(x, y) for this thread's places in a tile. A warp has all 32 x and one y.
template <typename Visit>
__device__ void for_my_places(Visit visit) {
#pragma unroll
    for (unsigned row = 0; row < TILE; row += ROWS) visit(threadIdx.x, threadIdx.y + row);
}

// The speed to aim for: a warp reads a row and writes a row.
extern "C" __global__ void copy(const float* __restrict__ in, float* out, unsigned width,
                                unsigned height) {
    Window from(in, width, height, blockIdx.x, blockIdx.y);
    Window to(out, width, height, blockIdx.x, blockIdx.y);
    for_my_places([&](unsigned x, unsigned y) {
        if (to.has(x, y)) to(x, y) = from(x, y);
    });
}

// Fills a tile in shared memory, row by row.
template <unsigned PITCH>
__device__ void load(float (&tile)[TILE][PITCH], Window<const float> from) {
    for_my_places([&](unsigned x, unsigned y) { tile[y][x] = from.has(x, y) ? from(x, y) : 0; });
    __syncthreads();  // The tile is whole before any thread reads what another stored.
}

// The same by way of shared memory, to show what the detour and its barrier cost.
extern "C" __global__ void copy_tiled(const float* __restrict__ in, float* out, unsigned width,
                                      unsigned height) {
    __shared__ float tile[TILE][TILE];
    load(tile, {in, width, height, blockIdx.x, blockIdx.y});
    Window to(out, width, height, blockIdx.x, blockIdx.y);
    for_my_places([&](unsigned x, unsigned y) {
        if (to.has(x, y)) to(x, y) = tile[y][x];
    });
}

// A warp reads a row and writes a column, which takes a sector for each thread.
extern "C" __global__ void transpose_naive(const float* __restrict__ in, float* out, unsigned width,
                                           unsigned height) {
    Window from(in, width, height, blockIdx.x, blockIdx.y);
    Window to(out, height, width, blockIdx.y, blockIdx.x);
    for_my_places([&](unsigned x, unsigned y) {
        if (to.has(y, x)) to(y, x) = from(x, y);
    });
}

// A warp writes a row again, which it reads from a column of the shared tile.
template <unsigned PITCH>
__device__ void transpose_tile(const float* in, float* out, unsigned width, unsigned height,
                               unsigned tile_x, unsigned tile_y) {
    __shared__ float tile[TILE][PITCH];
    load(tile, {in, width, height, tile_x, tile_y});
    Window to(out, height, width, tile_y, tile_x);
    for_my_places([&](unsigned x, unsigned y) {
        if (to.has(x, y)) to(x, y) = tile[x][y];
    });
}

// With rows of 32 words, a whole column lies in one of the 32 banks.
extern "C" __global__ void transpose_tiled(const float* __restrict__ in, float* out, unsigned width,
                                           unsigned height) {
    transpose_tile<TILE>(in, out, width, height, blockIdx.x, blockIdx.y);
}

// With rows of 33, each element of a column lies in the next bank.
extern "C" __global__ void transpose_padded(const float* __restrict__ in, float* out,
                                            unsigned width, unsigned height) {
    transpose_tile<TILE + 1>(in, out, width, height, blockIdx.x, blockIdx.y);
}

// Consecutive blocks take tiles along a diagonal, so they share no column of `in` or of `out`.
extern "C" __global__ void transpose_diagonal(const float* __restrict__ in, float* out,
                                              unsigned width, unsigned height) {
    unsigned block = blockIdx.y * gridDim.x + blockIdx.x;
    unsigned tile_y = block % gridDim.y;
    unsigned tile_x = (block / gridDim.y + tile_y) % gridDim.x;
    transpose_tile<TILE + 1>(in, out, width, height, tile_x, tile_y);
}
