#include "vision/net/step.h"

#ifdef __x86_64__
#define LANES 16
#define TARGET __attribute__((target("avx512f,avx512bw,avx512dq,avx512vnni,fma")))

/* Sixteen sums, eight weights and two inputs, in thirty-two registers. */
enum { PRODUCT_VECTORS = 4 };

#include "vision/net/kernels.h"
#include "vision/net/product_x86.h"

INLINE float greatest_magnitude(const float *values, int count)
{
    enum { GREATER_MAGNITUDE = 0xb };
    vector high = _mm512_set1_ps(1e-20F);
    /* From both ends, so that half of the comparisons do not wait for one another. */
    for (int front = 0, back = count - LANES; front <= back; front += LANES, back -= LANES)
        high = _mm512_range_ps(
            high, _mm512_range_ps(load(values + front), load(values + back), GREATER_MAGNITUDE),
            GREATER_MAGNITUDE);
    return _mm512_reduce_max_ps(high);
}

INLINE __m256i round_group(const float *values, float scale)
{
    /* The low half of each lane, in the order 0, 8, 1, 9 and so on. */
    const __m512i order = _mm512_zextsi256_si512(
        _mm256_setr_epi16(0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28, 14, 30));
    __m512i integers = (__m512i)(load(values) * scale + rounder);
    return _mm512_castsi512_si256(_mm512_permutexvar_epi16(order, integers));
}

INLINE vector_words add_products(vector_words sum, vector_words one, vector_words another)
{
    __asm__ volatile("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(one), "v"(another));
    return sum;
}

static bool usable(void)
{
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vnni");
}

const struct kernels kernels_avx512 = {usable, run};
#endif
