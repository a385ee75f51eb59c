// A line and its mirror image repeat every 2n places. So bring the index into one such period, and
// then fold the period's second half back. A single reflection would not do for a line of one.

__device__ int mirror(int i, int n) {
    int place = (i + 2 * n) % (2 * n);  // i is at least -2, so the sum is not negative.
    return place < n ? place : 2 * n - 1 - place;
}

extern "C" __global__ void mirror_edges(float* out, const float* in, const float* weights, int nx,
                                        int ny) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= nx || y >= ny) return;
    float sum = 0;
    for (int j = 0; j < 5; j++) {
        const float* row = in + mirror(y + j - 2, ny) * nx;
        for (int i = 0; i < 5; i++) sum += weights[j * 5 + i] * row[mirror(x + i - 2, nx)];
    }
    out[y * nx + x] = sum;
}
