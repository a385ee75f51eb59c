// Complex numbers as cuFFT stores them, and the wavenumber of each place in a spectrum.
#pragma once

// The alignment lets both parts move in one load or store.
template <typename Real>
struct alignas(2 * sizeof(Real)) Complex {
    Real re, im;

    __device__ Complex operator+(Complex z) const { return {re + z.re, im + z.im}; }
    __device__ Complex operator-(Complex z) const { return {re - z.re, im - z.im}; }
    __device__ Complex operator*(Real scale) const { return {re * scale, im * scale}; }
    __device__ Complex operator*(Complex z) const {
        return {re * z.re - im * z.im, re * z.im + im * z.re};
    }
};

// How many waves fit in the period at place i of n: 0, 1, 2, ... and then ..., -2, -1.
__device__ inline int wavenumber(int i, int n) { return 2 * i < n ? i : i - n; }

// The same for a first derivative. The wave at n / 2 is +1, -1, +1, ... on the mesh, and is level
// at every mesh point.
__device__ inline int slope_wavenumber(int i, int n) { return 2 * i == n ? 0 : wavenumber(i, n); }
