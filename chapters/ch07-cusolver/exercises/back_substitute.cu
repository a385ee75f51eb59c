// Solve U x = b, where U is upper triangular of order n, and stored by columns: row r of column c
// is u[c * n + r]. What lies below the diagonal is rubbish. `x` holds b at first.
//
// There is one block, with at least n threads. Let thread r look after x[r].

extern "C" __global__ void back_substitute(double* x, const double* u, size_t n) {
    size_t r = threadIdx.x;
    for (size_t c = n; c-- > 0;) {
        // TODO: finish x[c], and then take column c out of the rows above it.
    }
}
