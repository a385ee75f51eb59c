// A filter whose weight in row j and column i is LINE[j] * LINE[i], with clamped edges: all at
// once, or as a pass across and a pass down. Each kernel takes a thread for each pixel.

constexpr int MAX_RADIUS = 15, MAX_SIDE = 2 * MAX_RADIUS + 1;

// The first 2 * radius + 1 of LINE are used, and the square of that number of SQUARE.
__constant__ float LINE[MAX_SIDE], SQUARE[MAX_SIDE * MAX_SIDE];

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void square(const float* __restrict__ in, float* __restrict__ out, int width,
                                  int height, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int side = 2 * radius + 1;
    float sum = 0;
    for (int j = 0; j < side; j++) {
        const float* row = in + clamp(y + j - radius, height) * width;
        for (int i = 0; i < side; i++) {
            sum += SQUARE[j * side + i] * row[clamp(x + i - radius, width)];
        }
    }
    out[y * width + x] = sum;
}

extern "C" __global__ void across(const float* __restrict__ in, float* __restrict__ out, int width,
                                  int height, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int i = 0; i <= 2 * radius; i++) {
        sum += LINE[i] * in[y * width + clamp(x + i - radius, width)];
    }
    out[y * width + x] = sum;
}

extern "C" __global__ void down(const float* __restrict__ in, float* __restrict__ out, int width,
                                int height, int radius) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int j = 0; j <= 2 * radius; j++) {
        sum += LINE[j] * in[clamp(y + j - radius, height) * width + x];
    }
    out[y * width + x] = sum;
}
