// Clears the result of a product in another stream, without waiting for the product.
// nvcc: -lcublasLt
#include <cublasLt.h>

int main() {
    float *a, *d, one = 1, zero = 0;
    cudaMalloc(&a, sizeof(float));
    cudaMalloc(&d, sizeof(float));
    cudaMemset(a, 0, sizeof(float));
    cudaStream_t streams[2];
    for (auto& stream : streams) cudaStreamCreate(&stream);

    cublasLtHandle_t handle;
    cublasLtMatmulDesc_t product;
    cublasLtMatrixLayout_t single;
    cublasLtCreate(&handle);
    cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
    cublasLtMatrixLayoutCreate(&single, CUDA_R_32F, 1, 1, 1);
    cublasLtMatmul(handle, product, &one, a, single, a, single, &zero, d, single, d, single, nullptr,
                   nullptr, 0, streams[0]);
    cudaMemsetAsync(d, 0, sizeof(float), streams[1]);
}
