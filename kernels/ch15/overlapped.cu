// As `wgmma_persistent`, and launched in the same way. But a warp keeps most of a finished tile in
// spare registers, and writes it while the tensor cores work on the next.
// nvrtc: -arch=compute_90a
#include "gelu.cuh"
#include "persistent.cuh"

// Box 0 is sent at once. The others are held, since a thread has registers for 224 sums but not 256.
constexpr unsigned HELD = BOXES - 1;

// An epilogue here also has a part before the sums are held: `fetch` starts to load what a tile will
// need, and `apply` makes fragment j of the sums into `held`.
struct Plain : Unchanged {
    __device__ void fetch(unsigned left) {}

    __device__ void apply(float (&held)[4], const Sums& sums, unsigned j) const {
        for (unsigned i = 0; i < 4; i++) held[i] = sums[j][i];
    }
};

// Adds to each sum the bias of its column, and then takes the GELU.
struct BiasAndGelu {
    const __nv_bfloat162* bias;
    unsigned n;
    __nv_bfloat162 pairs[BOXES];  // The lanes of a warp hold the biases of each box between them.

    __device__ void fetch(unsigned left) {
        for (unsigned box = 0; box < BOXES; box++) {
            unsigned column = left + box * BOX + 2 * lane_index();
            pairs[box] = column < n ? bias[column / 2] : __nv_bfloat162(0.0f, 0.0f);
        }
    }

    __device__ void apply(float (&held)[4], const Sums& sums, unsigned j) const {
        unsigned holder = j % 8 * 4 + lane_index() % 4;
        float2 pair = __bfloat1622float2(__shfl_sync(ALL_LANES, pairs[j / 8], holder));
        for (unsigned i = 0; i < 4; i++) held[i] = sums[j][i] + (i % 2 == 0 ? pair.x : pair.y);
    }

    __device__ static float finish(float sum) { return gelu(sum); }
};

template <typename Epilogue>
__device__ void consume(const TensorMap& c, Tiles tiles, unsigned steps, unsigned warp,
                        Epilogue epilogue) {
    Ring& ring = shared->ring;
    Outbox& outbox = shared->outboxes[warp];
    Sums sums, held = {};
    // At first nothing is held. Those zeros are sent to below the matrix, and so are dropped.
    unsigned top = tiles.down * ROWS, left = 0, turn = 0;

    for (unsigned tile = blockIdx.x; tile < tiles.count(); tile += gridDim.x) {
#pragma unroll
        for (unsigned box = 1; box <= HELD; box++) {
            ring.multiply(turn++, warp, sums, box == 1);
            outbox.send<Epilogue>(box, &held[box * BOX / 8], c, top, left);
        }
        Corner corner = tiles.corner(tile);
        top = corner.top + 16 * warp, left = corner.left;
        epilogue.fetch(left);
#pragma unroll 1
        for (unsigned step = HELD; step < steps; step++) ring.multiply(turn++, warp, sums, false);
        ring.finish(turn - 1, sums);

#pragma unroll
        for (unsigned j = 0; j < BOX / 8; j++) epilogue.apply(held[j], sums, j);
        outbox.send<Epilogue>(0, held, c, top, left);
#pragma unroll
        for (unsigned j = BOX / 8; j < COLUMNS / 8; j++) epilogue.apply(held[j], sums, j);
    }
#pragma unroll
    for (unsigned box = 1; box <= HELD; box++) {
        outbox.send<Epilogue>(box, &held[box * BOX / 8], c, top, left);
    }
    outbox.close();
}

template <typename Epilogue>
__device__ void multiply(const TensorMap& a, const TensorMap& b, const TensorMap& c, Tiles tiles,
                         unsigned k, Epilogue epilogue) {
    // Each held box needs a step to hide behind. Steps past k multiply zeros.
    unsigned steps = max((k + DEPTH - 1) / DEPTH, HELD), warp = uniform_warp();
    shared->ring.init();

    // Each warpgroup starts with 168 registers for each thread, and 24 + 240 + 240 is as many.
    if (warp >= CONSUMER_WARPS) {
        give_up_registers<24>();
        if (threadIdx.x == PRODUCER) produce(a, b, tiles, steps);
    } else {
        claim_registers<240>();
        consume(c, tiles, steps, warp, epilogue);
    }
}

// C = A Bᵀ
extern "C" __global__ void __launch_bounds__(THREADS, 1)
wgmma_overlapped(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
                 const __grid_constant__ TensorMap c, unsigned m, unsigned n, unsigned k,
                 unsigned band) {
    multiply(a, b, c, Tiles(m, n, band), k, Plain{});
}

// C = gelu(A Bᵀ + bias), where `bias` has an element for each of the n columns.
extern "C" __global__ void __launch_bounds__(THREADS, 1)
linear_gelu(const __grid_constant__ TensorMap a, const __grid_constant__ TensorMap b,
            const __grid_constant__ TensorMap c, unsigned m, unsigned n, unsigned k, unsigned band,
            const bf16* bias) {
    multiply(a, b, c, Tiles(m, n, band), k, BiasAndGelu{(const __nv_bfloat162*)bias, n});
}
