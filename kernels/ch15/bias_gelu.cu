// The epilogue of `linear_gelu` as a kernel of its own, which reads and writes all of C once more.
#include "bf16.cuh"
#include "gelu.cuh"
#include "grid.cuh"
#include "swizzle.cuh"

struct alignas(16) Piece {
    bf16 elements[PIECE];
};

// Launch a thread for each piece of C. A row of C has `across` pieces, and so has the bias.
extern "C" __global__ void bias_gelu(Piece* c, const Piece* bias, size_t pieces, unsigned across) {
    size_t index = global_x();
    if (index >= pieces) return;
    Piece piece = c[index], biases = bias[index % across];
    for (unsigned i = 0; i < PIECE; i++) {
        piece.elements[i] = gelu(float(piece.elements[i]) + float(biases.elements[i]));
    }
    c[index] = piece;
}
