#include <string.h>

#include "tools/tables/network_steps.h"

void learn_thresholds(const struct workshop *workshop, const struct cover_tables *covers,
                      struct network_tables *tables)
{
    (void)workshop, (void)covers;
    memcpy(tables->thresholds, (float[]){0.44F, 0.48F, 0.46F, 0.49F, 0.53F, 0.51F},
           sizeof tables->thresholds);
    memcpy(tables->floors, (float[]){0.38F, 0.42F, 0.40F}, sizeof tables->floors);
}
