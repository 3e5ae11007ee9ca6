#include "eval/proportion.h"

#include <math.h>

static const double deviations = 1.96;

double proportion_value(struct proportion proportion)
{
    return proportion.trials ? (double)proportion.hits / (double)proportion.trials : 0;
}

struct bounds proportion_bounds(struct proportion proportion)
{
    double hits = (double)proportion.hits, trials = (double)proportion.trials;
    double square = deviations * deviations;
    double middle = (hits + square / 2) / (trials + square);
    double reach = deviations * sqrt(hits * (1 - proportion_value(proportion)) + square / 4) /
                   (trials + square);
    return (struct bounds){fmax(0, middle - reach), fmin(1, middle + reach)};
}
