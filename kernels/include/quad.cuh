// Four adjacent floats, which move in one 16-byte load or store.
#pragma once

// A Quad's address must be a multiple of 16. The start of every device buffer is.
struct alignas(16) Quad {
    float elements[4];

    __device__ float& operator[](int i) { return elements[i]; }
    __device__ float operator[](int i) const { return elements[i]; }
};
