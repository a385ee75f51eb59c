// Clusters of blocks, which cooperative groups and libcu++ build on.

#if __CUDA_ARCH__ >= 900
#define __DIM3(name, special)                                                                 \
    __BUILTIN dim3 name() {                                                                   \
        return dim3(__nvvm_read_ptx_sreg_##special##_x(), __nvvm_read_ptx_sreg_##special##_y(), \
                    __nvvm_read_ptx_sreg_##special##_z());                                    \
    }
__DIM3(__clusterIdx, clusterid) __DIM3(__clusterGridDimInClusters, nclusterid)
__DIM3(__clusterRelativeBlockIdx, cluster_ctaid) __DIM3(__clusterDim, cluster_nctaid)
#undef __DIM3

__BUILTIN unsigned __clusterRelativeBlockRank() { return __nvvm_read_ptx_sreg_cluster_ctarank(); }
__BUILTIN unsigned __clusterSizeInBlocks() { return __nvvm_read_ptx_sreg_cluster_nctarank(); }
__BUILTIN unsigned __clusterDimIsSpecified() { return __nvvm_is_explicit_cluster(); }

__BUILTIN unsigned __isCtaShared(const void* p) { return __isShared(p); }
__BUILTIN unsigned __isClusterShared(const void* p) { return __nvvm_isspacep_shared_cluster(p); }
__BUILTIN unsigned __cluster_query_shared_rank(const void* p) { return __nvvm_getctarank((void*)p); }
__BUILTIN void* __cluster_map_shared_rank(const void* p, unsigned rank) {
    return __nvvm_mapa((void*)p, rank);
}

__BUILTIN void __cluster_barrier_arrive() { __nvvm_barrier_cluster_arrive(); }
__BUILTIN void __cluster_barrier_arrive_relaxed() { __nvvm_barrier_cluster_arrive_relaxed(); }
__BUILTIN void __cluster_barrier_wait() { __nvvm_barrier_cluster_wait(); }
__BUILTIN void __threadfence_cluster() { __nvvm_fence_sc_cluster(); }
#endif
