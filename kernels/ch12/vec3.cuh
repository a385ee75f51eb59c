// Points, directions and colours. They are one type, so each operator is written once.
#pragma once

struct Vec3 {
    float x, y, z;
};

// Red, green and blue, in proportion to the light's energy.
using Rgb = Vec3;

__device__ inline Rgb grey(float level) { return {level, level, level}; }

__device__ inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
__device__ inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
__device__ inline Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
__device__ inline Vec3 operator*(float s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
__device__ inline Vec3 operator/(Vec3 a, float s) { return (1 / s) * a; }
__device__ inline Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }

__device__ inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

__device__ inline Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

__device__ inline Vec3 unit(Vec3 a) { return rsqrtf(dot(a, a)) * a; }
