//! The rest of cuRAND. Each returns `CURAND_STATUS_TYPE_ERROR`, the nearest that it has.

crate::abi::not_supported! { 103;
    curandCreateGeneratorHost curandCreatePoissonDistribution curandDestroyDistribution
    curandGeneratePoissonMethod curandGetDirectionVectors32 curandGetDirectionVectors64
    curandGetScrambleConstants32 curandGetScrambleConstants64
}
