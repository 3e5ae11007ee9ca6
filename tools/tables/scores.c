#include "tools/tables/scores.h"

#include <stdlib.h>

#include "common/base/memory.h"

void scores_add(struct scores *scores, float value)
{
    if (scores->count == scores->room) {
        scores->room = 2 * scores->room + 64;
        scores->values = reallocate(scores->values, scores->room, sizeof *scores->values);
    }
    scores->values[scores->count++] = value;
}

void scores_add_all(struct scores *scores, const struct scores *more)
{
    for (size_t i = 0; i < more->count; i++)
        scores_add(scores, more->values[i]);
}

size_t scores_above(const struct scores *scores, float threshold)
{
    size_t count = 0;
    for (size_t i = 0; i < scores->count; i++)
        count += scores->values[i] > threshold;
    return count;
}

static int highest_first(const void *left, const void *right)
{
    float a = *(const float *)left, b = *(const float *)right;
    return (a < b) - (a > b);
}

float scores_at_rate(struct scores *scores, double rate)
{
    if (scores->count == 0)
        return 0;
    qsort(scores->values, scores->count, sizeof *scores->values, highest_first);
    return scores->values[(size_t)(rate * (double)scores->count)];
}
