// A thread's place, and what the threads of a block or a warp do together. Clang has
// `__syncthreads` itself.

// Each of `x`, `y` and `z` is a property, which reads a special register where it is used.
#define __AXIS(special, axis)                                 \
    __declspec(property(get = read_##axis)) unsigned axis;    \
    __BUILTIN unsigned read_##axis() { return __nvvm_read_ptx_sreg_##special##_##axis(); }
#define __PLACE(name, special)                                                         \
    constexpr struct __##name {                                                        \
        __AXIS(special, x) __AXIS(special, y) __AXIS(special, z)                       \
        __device__ __forceinline__ operator uint3() const { return {x, y, z}; } \
        __device__ __forceinline__ operator dim3() const { return {x, y, z}; }  \
    } name;
__PLACE(threadIdx, tid) __PLACE(blockIdx, ctaid) __PLACE(blockDim, ntid) __PLACE(gridDim, nctaid)
#undef __PLACE
#undef __AXIS

constexpr int warpSize = 32;

__BUILTIN clock_t clock() { return __nvvm_read_ptx_sreg_clock(); }
__BUILTIN long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__BUILTIN void __nanosleep(unsigned time) { asm volatile("nanosleep.u32 %0;" ::"r"(time)); }

__BUILTIN int __syncthreads_and(int vote) { return __nvvm_bar0_and(vote); }
__BUILTIN int __syncthreads_or(int vote) { return __nvvm_bar0_or(vote); }
__BUILTIN int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
__BUILTIN void __barrier_sync(unsigned id) { __nvvm_barrier_sync(id); }
__BUILTIN void __barrier_sync_count(unsigned id, unsigned n) { __nvvm_barrier_sync_cnt(id, n); }
__BUILTIN void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }

__BUILTIN unsigned __activemask() { return __nvvm_activemask(); }
__BUILTIN unsigned __ballot_sync(unsigned mask, int vote) { return __nvvm_vote_ballot_sync(mask, vote); }
__BUILTIN int __all_sync(unsigned mask, int vote) { return __nvvm_vote_all_sync(mask, vote); }
__BUILTIN int __any_sync(unsigned mask, int vote) { return __nvvm_vote_any_sync(mask, vote); }
__BUILTIN int __uni_sync(unsigned mask, int vote) { return __nvvm_vote_uni_sync(mask, vote); }
__BUILTIN unsigned __fns(unsigned mask, unsigned base, int n) { return __nvvm_fns(mask, base, n); }

// The instruction moves 32 bits. Its last operand has the width, and the lane at which to stop.
#define __SHUFFLE(name, mode, Lane, last, T)                                                   \
    __BUILTIN T name(unsigned mask, T value, Lane lane, int width = 32) {                      \
        int words[sizeof(T) / 4], limits = (32 - width) << 8 | last;                           \
        __builtin_memcpy(words, &value, sizeof(T));                                            \
        words[0] = __nvvm_shfl_sync_##mode##_i32(mask, words[0], lane, limits);                \
        if (sizeof(T) == 8) words[1] = __nvvm_shfl_sync_##mode##_i32(mask, words[1], lane, limits); \
        return __builtin_bit_cast(T, words);                                                   \
    }
#define __EXCHANGES(T, Bits, size)                                                      \
    __SHUFFLE(__shfl_sync, idx, int, 31, T)                                             \
    __SHUFFLE(__shfl_up_sync, up, unsigned, 0, T)                                       \
    __SHUFFLE(__shfl_down_sync, down, unsigned, 31, T)                                  \
    __SHUFFLE(__shfl_xor_sync, bfly, int, 31, T)                                        \
    __BUILTIN unsigned __match_any_sync(unsigned mask, T value) {                       \
        return __nvvm_match_any_sync_##size(mask, __builtin_bit_cast(Bits, value));     \
    }                                                                                   \
    __BUILTIN unsigned __match_all_sync(unsigned mask, T value, int* same) {            \
        return __nvvm_match_all_sync_##size##p(mask, __builtin_bit_cast(Bits, value), same); \
    }
__EXCHANGES(int, int, i32) __EXCHANGES(unsigned, int, i32) __EXCHANGES(float, int, i32)
__EXCHANGES(long, long, i64) __EXCHANGES(unsigned long, long, i64) __EXCHANGES(double, long, i64)
__EXCHANGES(long long, long, i64) __EXCHANGES(unsigned long long, long, i64)
#undef __EXCHANGES
#undef __SHUFFLE

#if __CUDA_ARCH__ >= 800
#define __REDUCE(name, T, operation)                             \
    __BUILTIN T __reduce_##name##_sync(unsigned mask, T value) { \
        return __nvvm_redux_sync_##operation(value, mask);       \
    }
__REDUCE(add, int, add) __REDUCE(min, int, min) __REDUCE(max, int, max)
__REDUCE(add, unsigned, add) __REDUCE(min, unsigned, umin) __REDUCE(max, unsigned, umax)
__REDUCE(and, unsigned, and) __REDUCE(or, unsigned, or) __REDUCE(xor, unsigned, xor)
#undef __REDUCE
#endif
