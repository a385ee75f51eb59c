// nvrtc: -arch=compute_80
// The layer norm of each row of bf16s, computed in floats. Launch a block of whole warps for each row.
#include "all_reduce.cuh"
#include "octet.cuh"

constexpr float EPSILON = 1e-5f;  // Keeps a row of equal values from a division by 0.

// Three passes over global memory, an element at a time.
extern "C" __global__ void layer_norm_plain(const bf16* __restrict__ in,
                                            const bf16* __restrict__ weight,
                                            const bf16* __restrict__ bias, bf16* __restrict__ out,
                                            unsigned columns) {
    in += size_t(blockIdx.x) * columns, out += size_t(blockIdx.x) * columns;

    float sum = 0, squares = 0;
    for (unsigned c = threadIdx.x; c < columns; c += blockDim.x) sum += float(in[c]);
    float mean = block_all_reduce(sum, Sum<float>()) / columns;

    for (unsigned c = threadIdx.x; c < columns; c += blockDim.x) {
        float distance = float(in[c]) - mean;
        squares += distance * distance;
    }
    float scale = rsqrtf(block_all_reduce(squares, Sum<float>()) / columns + EPSILON);

    for (unsigned c = threadIdx.x; c < columns; c += blockDim.x) {
        out[c] = (float(in[c]) - mean) * scale * float(weight[c]) + float(bias[c]);
    }
}

// One pass, in which each thread takes HELD octets into its registers. The row must be whole octets,
// and the block large enough to hold it.
template <int HELD>
__device__ void layer_norm_held(const Octet* in, const Octet* weight, const Octet* bias, Octet* out,
                                unsigned columns) {
    unsigned octets = columns / OCTET;
    in += size_t(blockIdx.x) * octets, out += size_t(blockIdx.x) * octets;

    Octet held[HELD];
    for (int k = 0; k < HELD; k++) {
        unsigned place = threadIdx.x + k * blockDim.x;
        held[k] = place < octets ? in[place] : Octet{};
    }

    float sum = 0, squares = 0;
    for (int k = 0; k < HELD; k++) {
        for (int i = 0; i < OCTET; i++) sum += held[k][i];
    }
    float mean = block_all_reduce(sum, Sum<float>()) / columns;

    for (int k = 0; k < HELD; k++) {
        if (threadIdx.x + k * blockDim.x >= octets) break;
        for (int i = 0; i < OCTET; i++) squares += (held[k][i] - mean) * (held[k][i] - mean);
    }
    float scale = rsqrtf(block_all_reduce(squares, Sum<float>()) / columns + EPSILON);

    for (int k = 0; k < HELD; k++) {
        unsigned place = threadIdx.x + k * blockDim.x;
        if (place >= octets) break;
        Octet w = weight[place], b = bias[place];
        float results[OCTET];
        for (int i = 0; i < OCTET; i++) results[i] = (held[k][i] - mean) * scale * w[i] + b[i];
        out[place] = narrow(results);
    }
}

extern "C" __global__ void layer_norm_one_octet(const Octet* __restrict__ in,
                                                const Octet* __restrict__ weight,
                                                const Octet* __restrict__ bias,
                                                Octet* __restrict__ out, unsigned columns) {
    layer_norm_held<1>(in, weight, bias, out, columns);
}

// A quarter as many threads share a row, so a multiprocessor has more rows in flight.
extern "C" __global__ void layer_norm_four_octets(const Octet* __restrict__ in,
                                                  const Octet* __restrict__ weight,
                                                  const Octet* __restrict__ bias,
                                                  Octet* __restrict__ out, unsigned columns) {
    layer_norm_held<4>(in, weight, bias, out, columns);
}
