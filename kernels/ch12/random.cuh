// Random numbers. The host's `tracer/random.rs` gives the same ones.
#pragma once
#include "vec3.cuh"

// O'Neill's 32-bit permuted congruential generator. Its state is a single register.
struct Random {
    unsigned state;

    // Each ray starts its own sequence, so it does not matter which thread traces it, or when.
    __device__ static Random for_ray(unsigned seed, unsigned pixel, unsigned sample) {
        auto hash = [](unsigned word) { return Random{word}.bits(); };
        return {hash(hash(hash(seed) + pixel) + sample)};
    }

    __device__ unsigned bits() {
        state = state * 747796405 + 2891336453u;
        unsigned word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737;
        return (word >> 22) ^ word;
    }

    // From 0 up to, but not including, 1.
    __device__ float uniform() { return (bits() >> 8) * 0x1p-24f; }

    // A point on a circle in the plane z = 0.
    __device__ Vec3 on_circle(float radius) {
        float angle = (2 * uniform() - 1) * 3.14159265f;
        return {radius * __cosf(angle), radius * __sinf(angle), 0};
    }

    __device__ Vec3 in_disc() { return on_circle(sqrtf(uniform())); }

    // Drawing from a cube until a point falls inside would hold a warp up for its unluckiest lane.
    __device__ Vec3 in_ball() {
        float height = 2 * uniform() - 1;
        Vec3 on_sphere = on_circle(sqrtf(1 - height * height)) + Vec3{0, 0, height};
        return __powf(uniform(), 1.0f / 3) * on_sphere;
    }
};
