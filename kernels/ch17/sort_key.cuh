// Floats as unsigned keys, whose order is that of Rust's `f32::total_cmp`.
#pragma once

constexpr unsigned SIGN = 0x80000000;

// A negative float has all its bits flipped, and any other only its sign bit.
__device__ inline unsigned to_key(float value) {
    unsigned bits = __float_as_uint(value);
    unsigned if_negative = int(bits) >> 31;  // All ones or all zeros.
    return bits ^ (if_negative | SIGN);
}

__device__ inline float to_float(unsigned key) {
    unsigned if_negative = int(~key) >> 31;
    return __uint_as_float(key ^ (if_negative | SIGN));
}
