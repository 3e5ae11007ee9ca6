#include "vision/net/step.h"

#include "common/base/helper.h"

const struct kernels *const kernel_sets[] = {
#ifdef __x86_64__
    &kernels_avx512,
    &kernels_avx2,
#endif
    &kernels_portable,
    NULL,
};

static void run_half(const void *whole, int half)
{
    struct step step = *(const struct step *)whole;
    step.half = half;
    const struct kernels *const *set = kernel_sets;
    while (set[1] && !(*set)->usable())
        set++;
    (*set)->run(&step);
}

void step_run(const struct step *step)
{
    helper_share(run_half, step);
}
