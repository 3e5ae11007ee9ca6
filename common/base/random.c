#include "common/base/random.h"

#include <math.h>

/* SplitMix64. */
uint64_t random_next(struct random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

int random_below(struct random *random, int count)
{
    return (int)(random_next(random) % (uint64_t)count);
}

float random_uniform(struct random *random, float low, float high)
{
    return low + (high - low) * (float)(random_next(random) >> 40) * 0x1p-24F;
}

float random_normal(struct random *random)
{
    float radius = sqrtf(-2 * logf(1 - random_uniform(random, 0, 1)));
    return radius * cosf(random_uniform(random, 0, 2 * (float)M_PI));
}
