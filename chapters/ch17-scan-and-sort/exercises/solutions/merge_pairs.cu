// A key's place is the number of keys that go before it. Those of its own array are its index, and a
// binary search counts those of the other. Ties go to `a`, so a key of `b` counts the equal keys of `a`,
// and a key of `a` does not count those of `b`. If both did the same, two keys would get one place.
#include "grid.cuh"

extern "C" __global__ void merge_pairs(int* out, unsigned* from, const int* a, unsigned a_len,
                                       const int* b, unsigned b_len) {
    unsigned source = global_x();
    if (source >= a_len + b_len) return;
    bool is_b = source >= a_len;
    unsigned index = is_b ? source - a_len : source;
    int key = is_b ? b[index] : a[index];

    unsigned low = 0, high = is_b ? a_len : b_len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        bool goes_before = is_b ? a[middle] <= key : b[middle] < key;
        if (goes_before) low = middle + 1;
        else high = middle;
    }
    out[index + low] = key;
    from[index + low] = source;
}
