// The unknowns come one after another, from the last, but each can then be taken out of all the
// rows above it at once. One barrier in each round is enough, since x[c] is never written again
// after it has been read.

extern "C" __global__ void back_substitute(double* x, const double* u, size_t n) {
    size_t r = threadIdx.x;
    for (size_t c = n; c-- > 0;) {
        if (r == c) x[c] /= u[c * n + c];
        __syncthreads();  // x[c] is final before the rows above use it
        if (r < c) x[r] -= u[c * n + r] * x[c];
    }
}
