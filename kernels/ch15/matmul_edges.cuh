// Loads for tiles that hang over the edge of a matrix. A zero there adds nothing to any sum.
#pragma once
#include "quad.cuh"

__device__ inline float element_or_zero(const float* matrix, unsigned rows, unsigned columns,
                                        unsigned row, unsigned column) {
    return row < rows && column < columns ? matrix[size_t(row) * columns + column] : 0;
}

// The quad that starts at this float, whose address must be a multiple of 16.
__device__ inline Quad& quad_at(float& first) { return reinterpret_cast<Quad&>(first); }
__device__ inline Quad quad_at(const float& first) { return reinterpret_cast<const Quad&>(first); }

// `columns` and `column` are multiples of QUAD, so a quad is wholly inside or wholly outside.
__device__ inline Quad quad_or_zeros(const float* matrix, unsigned rows, unsigned columns,
                                     unsigned row, unsigned column) {
    Quad quad = {0, 0, 0, 0};
    if (row < rows && column < columns) quad = quad_at(matrix[size_t(row) * columns + column]);
    return quad;
}
