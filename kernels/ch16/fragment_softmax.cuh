// The running softmax of 16 queries, on scores that stay where the tensor cores leave them. A lane
// has parts of two rows: element e of `scores[i]` is in row lane / 4 + 8 (e / 2), and in column
// 8 i + 2 (lane % 4) + e % 2. So four neighbouring lanes share each row.
#pragma once
#include "attention.cuh"

// 2 to the power of x, in one instruction.
__device__ inline float power_of_two(float x) {
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x));
    return power;
}

// Hides the keys that come after their query. Row 0 of the 16 may see up to column `diagonal`.
template <int TILES> __device__ void mask(float (&scores)[TILES][4], int diagonal) {
    int row = lane_index() / 4, column = 2 * (lane_index() % 4);
#pragma unroll
    for (int i = 0; i < TILES; i++) {
#pragma unroll
        for (int e = 0; e < 4; e++) {
            if (8 * i + column + e % 2 > diagonal + row + 8 * (e / 2)) scores[i][e] = -INFINITY;
        }
    }
}

struct RunningSoftmax {
    // With this factor in the scores, powers of 2 give the same weights as powers of e.
    static constexpr float SCALE_FOR_BASE_2 = SCALE * 1.44269504f;

    // For each of the lane's two rows:
    float maximum[2] = {-INFINITY, -INFINITY};  // the greatest scaled score so far,
    float total[2] = {};                        // the sum of the weights in this lane's columns,
    float correction[2];                        // and what the latest tile does to older weights.

    // Turns a tile of scores into weights, in place. The first tile must show each row some key.
    template <int TILES> __device__ void weigh(float (&scores)[TILES][4]) {
#pragma unroll
        for (int r = 0; r < 2; r++) {
            float greatest = -INFINITY;
#pragma unroll
            for (int i = 0; i < TILES; i++) {
                greatest = fmaxf(greatest, fmaxf(scores[i][2 * r], scores[i][2 * r + 1]));
            }
            greatest = fmaxf(greatest, __shfl_xor_sync(ALL_LANES, greatest, 1));
            greatest = fmaxf(greatest, __shfl_xor_sync(ALL_LANES, greatest, 2));
            greatest = fmaxf(maximum[r], greatest * SCALE_FOR_BASE_2);

            correction[r] = power_of_two(maximum[r] - greatest);
            maximum[r] = greatest;
            total[r] *= correction[r];
        }
#pragma unroll
        for (int i = 0; i < TILES; i++) {
#pragma unroll
            for (int e = 0; e < 4; e++) {
                scores[i][e] = power_of_two(fmaf(scores[i][e], SCALE_FOR_BASE_2, -maximum[e / 2]));
                total[e / 2] += scores[i][e];
            }
        }
    }

    // Brings sums that were made before the latest `weigh` to its maximum.
    __device__ void correct(float (&sums)[WIDTH / 8][4]) const {
#pragma unroll
        for (int i = 0; i < WIDTH / 8; i++) {
#pragma unroll
            for (int e = 0; e < 4; e++) sums[i][e] *= correction[e / 2];
        }
    }

    // One over the total of the whole row `r`.
    __device__ float reciprocal(int r) const {
        float half = total[r] + __shfl_xor_sync(ALL_LANES, total[r], 1);
        return __fdividef(1, half + __shfl_xor_sync(ALL_LANES, half, 2));
    }
};

// Rounds the results of one product to be the left factor of the next. Two tiles of 16 × 8 sums are
// one fragment of 16 × 16, and every element is in the right lane already.
template <int TILES>
__device__ void to_factor(unsigned (&factor)[TILES / 2][4], const float (&sums)[TILES][4]) {
#pragma unroll
    for (int i = 0; i < TILES; i++) {
        factor[i / 2][2 * (i % 2)] = pack(sums[i][0], sums[i][1]);
        factor[i / 2][2 * (i % 2) + 1] = pack(sums[i][2], sums[i][3]);
    }
}

// Divides the sums by their rows' totals, and stores them from row `top` of a head's output on.
__device__ inline void store_rows(bf16* out, unsigned top, unsigned length,
                                  const float (&sums)[WIDTH / 8][4], const RunningSoftmax& softmax) {
#pragma unroll
    for (int r = 0; r < 2; r++) {
        float share = softmax.reciprocal(r);
        size_t row = top + lane_index() / 4 + 8 * r;
        if (row >= length) continue;
        unsigned* pairs = reinterpret_cast<unsigned*>(out + row * WIDTH) + lane_index() % 4;
#pragma unroll
        for (int i = 0; i < WIDTH / 8; i++) {
            pairs[4 * i] = pack(sums[i][2 * r] * share, sums[i][2 * r + 1] * share);
        }
    }
}
