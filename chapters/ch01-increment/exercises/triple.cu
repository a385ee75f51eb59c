// Make each element of `out` three times the same element of `in`.
//
// The kernel is launched as one block, with exactly one thread for each element. All of the threads
// run this function, and each should do one element.

extern "C" __global__ void triple(int* out, const int* in) {
    // TODO: find out which thread this is, and do its element.
}
