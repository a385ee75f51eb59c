// Apply a filter of 5 x 5 `weights` to `in`, which has ny rows of nx pixels. The weight in row j
// and column i belongs to the pixel that is i - 2 to the right and j - 2 further down.
//
// Beyond each edge lies the picture's mirror image, and beyond that the picture again. So a row
// a b c goes on as ... b c | c b a | a b c | c b a | a b ..., and columns likewise.
// There is a thread for each pixel, and a picture may be as small as 1 x 1.

extern "C" __global__ void mirror_edges(float* out, const float* in, const float* weights, int nx,
                                        int ny) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= nx || y >= ny) return;
    // TODO: add up the 25 products.
}
