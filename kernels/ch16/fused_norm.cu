// An addition and then an RMS norm of each row, in two kernels and in one. Rows are `quads` quads
// long. Launch a block of whole warps for each row, with a thread for each quad.
#include "all_reduce.cuh"
#include "quad.cuh"

constexpr float EPSILON = 1e-5f;

__device__ Quad operator+(Quad a, Quad b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}; }

// Every thread of the block calls this with its quad of the row, or with zeros if it has none.
__device__ void store_rms_norm(Quad x, const Quad* weight, Quad* out, unsigned quads) {
    float squares = x[0] * x[0] + x[1] * x[1] + x[2] * x[2] + x[3] * x[3];
    float scale = rsqrtf(block_all_reduce(squares, Sum<float>()) / (quads * QUAD) + EPSILON);
    if (threadIdx.x >= quads) return;

    Quad w = weight[threadIdx.x];
    for (int i = 0; i < QUAD; i++) x[i] *= scale * w[i];
    out[size_t(blockIdx.x) * quads + threadIdx.x] = x;
}

extern "C" __global__ void add(Quad* __restrict__ state, const Quad* __restrict__ change,
                               unsigned quads) {
    size_t i = size_t(blockIdx.x) * quads + threadIdx.x;
    if (threadIdx.x < quads) state[i] = state[i] + change[i];
}

extern "C" __global__ void rms_norm(const Quad* __restrict__ state, const Quad* __restrict__ weight,
                                    Quad* __restrict__ out, unsigned quads) {
    size_t i = size_t(blockIdx.x) * quads + threadIdx.x;
    Quad x = {};
    if (threadIdx.x < quads) x = state[i];
    store_rms_norm(x, weight, out, quads);
}

// The sum goes on to the norm in registers, so nothing reads it back.
extern "C" __global__ void add_and_rms_norm(Quad* __restrict__ state, const Quad* __restrict__ change,
                                            const Quad* __restrict__ weight, Quad* __restrict__ out,
                                            unsigned quads) {
    size_t i = size_t(blockIdx.x) * quads + threadIdx.x;
    Quad x = {};
    if (threadIdx.x < quads) state[i] = x = state[i] + change[i];
    store_rms_norm(x, weight, out, quads);
}
