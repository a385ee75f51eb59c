// With rows of 32 words, a column lies in a single bank, and reading it takes 32 passes. With rows
// of 33, each row starts one bank further on, so a column touches every bank once. Storing element
// (y, x) in column x ^ y does the same with no padding.

constexpr unsigned TILE = 32;

extern "C" __global__ void spread_banks(float* out, const float* in, size_t nx, size_t ny) {
    __shared__ float tile[TILE][TILE + 1];
    unsigned column = threadIdx.x, row = threadIdx.y;

    size_t x = blockIdx.x * TILE + column, y = blockIdx.y * TILE + row;
    if (x < nx && y < ny) tile[row][column] = in[y * nx + x];
    __syncthreads();

    x = blockIdx.x * TILE + row, y = blockIdx.y * TILE + column;
    if (x < nx && y < ny) out[x * ny + y] = tile[column][row];
}
