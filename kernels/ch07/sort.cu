// One step of a bitonic sorting network: a fixed set of disjoint pairs, each put in order.
#include "grid.cuh"

// Launch a thread for each of n keys. Key i is paired with key i ^ partner_bits.
// The smaller key always goes first, so keys beyond n act as infinite and need not exist.
template <typename Key>
__device__ void order_pairs(Key* keys, size_t n, size_t partner_bits) {
    size_t low = global_x(), high = low ^ partner_bits;
    if (low < high && high < n) {
        Key first = keys[low], second = keys[high];
        if (second < first) {
            keys[low] = second;
            keys[high] = first;
        }
    }
}

extern "C" __global__ void order_pairs_i32(int* keys, size_t n, size_t partner_bits) {
    order_pairs(keys, n, partner_bits);
}
extern "C" __global__ void order_pairs_f32(float* keys, size_t n, size_t partner_bits) {
    order_pairs(keys, n, partner_bits);
}
extern "C" __global__ void order_pairs_f64(double* keys, size_t n, size_t partner_bits) {
    order_pairs(keys, n, partner_bits);
}
