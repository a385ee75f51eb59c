// The forms of Hopper's instructions that attention needs and a plain matrix product does not.
#pragma once
#include "tma.cuh"
#include "wgmma.cuh"

// As `load_box`, from one of a stack of matrices. Rows past that matrix's end come as zeros.
__device__ inline void load_box(void* tile, const TensorMap& map, int column, int row, int matrix,
                                Mbarrier& landed) {
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3, %4}], [%5];"
                 :: "r"(shared_address(tile)), "l"(&map), "r"(column), "r"(row), "r"(matrix),
                    "r"(shared_address(&landed))
                 : "memory");
}

// As `store_box`, to one of a stack of matrices. Rows past that matrix's end are dropped.
__device__ inline void store_box(const TensorMap& map, int column, int row, int matrix,
                                 const void* tile) {
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];\n"
                 "cp.async.bulk.commit_group;"
                 :: "l"(&map), "r"(column), "r"(row), "r"(matrix), "r"(shared_address(tile))
                 : "memory");
}

// How the right factor of a product lies in shared memory.
enum Layout { ROW_FOR_EACH_SUM, ROW_FOR_EACH_TERM };

// As `wgmma`, but A is in registers: each warp gives its 16 × 16 as it would to `mma`, and must leave
// them alone until the wait. This starts A Bᵀ if B is 128 × 16, and A B if it is 16 × 128.
template <Layout B>
__device__ void wgmma(float (&sums)[16][4], const unsigned (&a)[4], Descriptor b, bool adds) {
    asm volatile(
        "{\n.reg .pred adds;\nsetp.ne.u32 adds, %69, 0;\n"
        "wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 "
        "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15,"
        " %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31,"
        " %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47,"
        " %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
        "{%64, %65, %66, %67}, %68, adds, 1, 1, %70;\n}"
        : SUMS_32(0), SUMS_32(8)
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"(unsigned(adds)), "n"(int(B))
        : "memory");
}

// Barrier `id` opens when `threads` have come to it. They may wait there, or only be counted.
__device__ inline void wait_at_barrier(unsigned id, unsigned threads) {
    asm volatile("bar.sync %0, %1;" :: "r"(id), "r"(threads) : "memory");
}
__device__ inline void arrive_at_barrier(unsigned id, unsigned threads) {
    asm volatile("bar.arrive %0, %1;" :: "r"(id), "r"(threads) : "memory");
}
