#define LANES 4
#define TARGET
#include "vision/net/kernels.h"
#include "vision/net/product_portable.h"

static bool usable(void)
{
    return true;
}

const struct kernels kernels_portable = {usable, run};
