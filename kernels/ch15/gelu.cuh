// A smooth ramp: near 0 for very negative x, and near x for very positive x.
#pragma once

// x (1 + tanh(√(2 / π) (x + 0.044715 x³))) / 2
__device__ inline float gelu(float x) {
    constexpr float LINEAR = 0.79788456f, CUBIC = 0.044715f * LINEAR;
    // The hardware's tanh is one instruction, and has 11 right binary digits where bf16 keeps 8.
    float tanh, half = x / 2;
    asm("tanh.approx.f32 %0, %1;" : "=f"(tanh) : "f"(x * (LINEAR + CUBIC * (x * x))));
    return half + half * tanh;
}
