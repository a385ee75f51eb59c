// The product of a warpgroup, which is four warps from a multiple of four on. All 128 threads must
// call each function together. A file that uses these is compiled for `compute_90a`.
#pragma once
#include "bf16.cuh"
#include "mma.cuh"

constexpr unsigned WARPGROUP = 128;

// Tells `wgmma` where a factor lies in shared memory, and how.
using Descriptor = unsigned long long;

// Describes 16 columns of a tile whose rows are 64 bf16, swizzled as `load_box` leaves them. `corner`
// is where their first element would be with no swizzle, in a row that is a multiple of 8.
__device__ inline Descriptor describe(const bf16* corner) {
    constexpr Descriptor EIGHT_ROWS = 8 * 128, SWIZZLE_128 = 1;
    return shared_address(corner) % (1 << 18) / 16 | EIGHT_ROWS / 16 << 32 | SWIZZLE_128 << 62;
}

// Comes before a batch of products, which may then use registers that this thread has used.
__device__ inline void begin_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

// Ends a batch of products.
__device__ inline void commit_products() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits for all batches but the latest PENDING. Only then are their sums made and their tiles free.
template <int PENDING> __device__ void wait_for_products() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" :: "n"(PENDING) : "memory");
}

// The compiler does not know that sums change until the wait. Call this after it, so that no use of
// them is moved above it. It makes no instruction.
template <int TILES> __device__ void pin(float (&sums)[TILES][4]) {
#pragma unroll
    for (int i = 0; i < TILES; i++) {
        asm volatile("" : "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3]));
    }
}

// A barrier for the threads of one warpgroup. Barrier 0 is that of `__syncthreads()`.
__device__ inline void sync_warpgroup() {
    asm volatile("bar.sync %0, %1;" :: "r"(1 + threadIdx.x / WARPGROUP), "n"(WARPGROUP) : "memory");
}

// Lowers or raises the registers of each thread in this warpgroup to COUNT, a multiple of 8.
template <int COUNT> __device__ void give_up_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" :: "n"(COUNT));
}
template <int COUNT> __device__ void claim_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" :: "n"(COUNT));
}

// An instruction names each of its registers, and C++ can shorten such a list only with macros.
#define SUMS_4(i) "+f"(sums[i][0]), "+f"(sums[i][1]), "+f"(sums[i][2]), "+f"(sums[i][3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 1), SUMS_4(i + 2), SUMS_4(i + 3)
#define SUMS_32(i) SUMS_16(i), SUMS_16(i + 4)

// Starts A Bᵀ, where A is 64 × 16 and B is 128 × 16, and `adds` it to the sums or else replaces them.
// Warp w of the four has rows 16 w to 16 w + 15. `sums[i]` are the 16 × 8 sums from column 8 i, as
// `mma` holds them.
__device__ inline void wgmma(float (&sums)[16][4], Descriptor a, Descriptor b, bool adds) {
    asm volatile(
        "{\n.reg .pred adds;\nsetp.ne.u32 adds, %66, 0;\n"
        "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15,"
        " %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"
        " %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"
        " %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
        "%64, %65, adds, 1, 1, 0, 0;\n}"
        : SUMS_32(0), SUMS_32(8)
        : "l"(a), "l"(b), "r"(unsigned(adds))
        : "memory");
}

// The same, where B is 256 × 16.
__device__ inline void wgmma(float (&sums)[32][4], Descriptor a, Descriptor b, bool adds) {
    asm volatile(
        "{\n.reg .pred adds;\nsetp.ne.u32 adds, %130, 0;\n"
        "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15,"
        " %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"
        " %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"
        " %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63,"
        " %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79,"
        " %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95,"
        " %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111,"
        " %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127}, "
        "%128, %129, adds, 1, 1, 0, 0;\n}"
        : SUMS_32(0), SUMS_32(8), SUMS_32(16), SUMS_32(24)
        : "l"(a), "l"(b), "r"(unsigned(adds))
        : "memory");
}
