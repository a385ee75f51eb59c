// Eight adjacent bf16s, which move in one 16-byte load or store.
#pragma once
#include "bf16.cuh"

constexpr int OCTET = 8;

struct alignas(OCTET * sizeof(bf16)) Octet {
    unsigned pairs[OCTET / 2];

    // A bf16 is the upper half of the float with the same value.
    __device__ float operator[](int i) const {
        return __uint_as_float(i % 2 == 0 ? pairs[i / 2] << 16 : pairs[i / 2] & 0xffff0000);
    }
};

// The values, each rounded to the nearest bf16.
__device__ inline Octet narrow(const float (&values)[OCTET]) {
    Octet octet;
    for (int i = 0; i < OCTET; i += 2) octet.pairs[i / 2] = pack(values[i], values[i + 1]);
    return octet;
}
