// Each pixel of `out` is the largest of the 5 x 5 pixels around it in `in`, with clamped edges.
// Both have ny rows of nx pixels. Each thread makes RUN pixels, one below another, in blocks of 32
// x 4.
//
// Bring the kernel under the budget of steps, which counts every access to global or shared memory.
// Any array of the thread's own must stay in registers.

constexpr int RUN = 8;

__device__ int clamp(int i, int n) { return min(max(i, 0), n - 1); }

extern "C" __global__ void brightest(int* out, const int* in, int nx, int ny) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int top = (blockIdx.y * blockDim.y + threadIdx.y) * RUN;
    if (x >= nx) return;
    // TODO: the windows of a thread's pixels overlap. Load what they share only once.
    for (int y = top; y < min(top + RUN, ny); y++) {
        int most = in[y * nx + x];
        for (int j = -2; j <= 2; j++) {
            for (int i = -2; i <= 2; i++) {
                most = max(most, in[clamp(y + j, ny) * nx + clamp(x + i, nx)]);
            }
        }
        out[y * nx + x] = most;
    }
}
