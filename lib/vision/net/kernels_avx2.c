#include "vision/net/step.h"

#ifdef __x86_64__
#define LANES 8
#define TARGET __attribute__((target("avx2,fma")))

/* Eight sums, four weights and two inputs leave two of the sixteen registers to work in. */
enum { PRODUCT_VECTORS = 2 };

#include "vision/net/kernels.h"
#include "vision/net/product_x86.h"

INLINE float greatest_magnitude(const float *values, int count)
{
    vector high = _mm256_set1_ps(1e-20F), low = high;
    for (int at = 0; at < count; at += CHANNEL_GROUP) {
        high = _mm256_max_ps(high, _mm256_max_ps(load(values + at), load(values + at + LANES)));
        low = _mm256_min_ps(low, _mm256_min_ps(load(values + at), load(values + at + LANES)));
    }
    high = _mm256_max_ps(high, -low);
    high = _mm256_max_ps(high, __builtin_shufflevector(high, high, 4, 5, 6, 7, 0, 1, 2, 3));
    high = _mm256_max_ps(high, __builtin_shufflevector(high, high, 2, 3, 0, 1, 6, 7, 4, 5));
    return MAX(high[0], high[1]);
}

INLINE __m256i round_group(const float *values, float scale)
{
    vector_words low = (vector_words)(load(values) * scale + rounder);
    vector_words high = (vector_words)(load(values + GROUP_PAIRS) * scale + rounder);
    return (__m256i)((low & UINT16_MAX) | high << 16);
}

INLINE vector_words add_products(vector_words sum, vector_words one, vector_words another)
{
    __m256i products = _mm256_madd_epi16((__m256i)one, (__m256i)another);
    __asm__ volatile("vpaddd %1, %0, %0" : "+x"(sum) : "x"(products));
    return sum;
}

static bool usable(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

const struct kernels kernels_avx2 = {usable, run};
#endif
