#include "vision/net/step.h"

const struct kernels *const kernel_sets[] = {
#ifdef __x86_64__
    &kernels_avx2,
#endif
    &kernels_portable,
    NULL,
};

void step_run(const struct step *step)
{
    const struct kernels *const *set = kernel_sets;
    while (set[1] && !(*set)->usable())
        set++;
    (*set)->run(step);
}
