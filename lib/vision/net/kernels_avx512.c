#include "vision/net/step.h"

#ifdef __x86_64__
#define LANES 16
#define TARGET __attribute__((target("avx512f,fma")))
#include "vision/net/kernels.h"

static bool usable(void)
{
    return __builtin_cpu_supports("avx512f");
}

const struct kernels kernels_avx512 = {usable, run};
#endif
