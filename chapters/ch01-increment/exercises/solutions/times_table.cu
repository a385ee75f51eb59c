// A spare thread to the right of row y has an index inside the table: it belongs to the start of
// row y + 1. So one test of the flat index is not enough, and each axis needs its own.

extern "C" __global__ void times_table(int* table, const int* across, const int* down,
                                       size_t nx, size_t ny) {
    size_t x = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    size_t y = size_t(blockIdx.y) * blockDim.y + threadIdx.y;
    size_t i = y * nx + x;
    if (x < nx && y < ny) table[i] = across[x] * down[y];
}
