// Set c[i] = a[i] + b[i] for each of the n elements.
//
// The launch has as many blocks as it takes to give each element a thread. Unless n is a multiple
// of the block's size, the last block has threads to spare.

extern "C" __global__ void add_arrays(float* c, const float* a, const float* b, size_t n) {
    // TODO: work out this thread's element, and do it if there is one.
}
