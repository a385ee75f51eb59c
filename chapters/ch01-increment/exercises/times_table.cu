// `table` has ny rows of nx elements, and the one in row y and column x should be
// across[x] * down[y]. Two-dimensional blocks cover it, with threads to spare along both edges.
//
// This kernel works when the blocks fit the table exactly. Mend it for any size.

extern "C" __global__ void times_table(int* table, const int* across, const int* down,
                                       size_t nx, size_t ny) {
    size_t x = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    size_t y = size_t(blockIdx.y) * blockDim.y + threadIdx.y;
    size_t i = y * nx + x;
    // TODO: some threads get past this test that should not.
    if (i < nx * ny) table[i] = across[x] * down[y];
}
