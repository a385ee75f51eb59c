// One warp's matrix product, and the loads and stores of its fragments. All 32 lanes must call each
// function together. `mma` needs compute capability 8.0, and `store_matrices` needs 9.0.
#pragma once

// PTX names a place in shared memory by 32 bits.
__device__ inline unsigned shared_address(const void* pointer) {
    return __cvta_generic_to_shared(pointer);
}

// Loads four 8 × 8 matrices of 16-bit elements from shared memory. Lanes 8 i to 8 i + 7 each give
// the address of one `row` of matrix i. In `pairs[i]`, each lane gets two neighbours from that
// matrix: those in row lane / 4, from column 2 (lane % 4).
__device__ inline void load_matrices(unsigned (&pairs)[4], const void* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                 : "r"(shared_address(row))
                 : "memory");
}

// The same, but each matrix is transposed on the way.
__device__ inline void load_transposed_matrices(unsigned (&pairs)[4], const void* row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(pairs[0]), "=r"(pairs[1]), "=r"(pairs[2]), "=r"(pairs[3])
                 : "r"(shared_address(row))
                 : "memory");
}

// The reverse of `load_matrices`.
__device__ inline void store_matrices(void* row, const unsigned (&pairs)[4]) {
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
                 :
                 : "r"(shared_address(row)), "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]),
                   "r"(pairs[3])
                 : "memory");
}

// Adds A Bᵀ to 16 × 8 sums, where A is 16 × 16 and B is 8 × 16, both of bf16. Each operand is made
// of 8 × 8 matrices, of which a lane holds the pair that `load_matrices` would give it.
//   a:    the top left, bottom left, top right and bottom right of A
//   b:    the left and the right of B
//   sums: a pair from the top, and then a pair from the bottom
__device__ inline void mma(float (&sums)[4], const unsigned (&a)[4], unsigned b_left,
                           unsigned b_right) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b_left), "r"(b_right));
}
