/* Chooses the kernels at run time. */
#include "kernels/kernels.h"

const tl_kernels *tl_kernels_for(tl_simd level)
{
    bool any = level == TL_SIMD_AUTO;
#ifdef __x86_64__
    if ((any || level == TL_SIMD_AVX512) && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq"))
        return &tl_avx512_kernels;
    if ((any || level == TL_SIMD_AVX2) && __builtin_cpu_supports("avx2"))
        return &tl_avx2_kernels;
#endif
    return any || level == TL_SIMD_BASELINE ? &tl_baseline_kernels : NULL;
}

bool tl_simd_supported(tl_simd level)
{
    return tl_kernels_for(level) != NULL;
}
