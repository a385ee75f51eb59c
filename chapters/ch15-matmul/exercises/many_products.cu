// `a` holds several matrices of m x k, one after another, and `b` holds a single one of k x n.
// Multiply each of the first by the second, and put the products in `c`, one after another. All are
// stored row by row.
//
// The grid has a thread for each element of a product, rounded up to whole blocks, with x along a
// row and y down a column. blockIdx.z says which product it is.

extern "C" __global__ void many_products(const float* a, const float* b, float* c,
                                         size_t m, size_t n, size_t k) {
    // TODO: find this thread's element, and sum its k terms.
}
