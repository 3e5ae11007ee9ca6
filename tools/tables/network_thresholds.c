/* The thresholds. docs/accuracy.md gives the method, and quotes what this prints. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/names.h"
#include "tools/tables/strangers.h"

enum { SCORES_ENOUGH = 10 };

/* Rates of false accepts. Thresholds are extrapolated from the first, because a set's very highest
 * scores are a few pairs of people, some of them one person under two names. */
static const double tail_starts_at = 1e-3, attempts_compared_at = 5e-3;
static const float strictness = 10;

/* The rate that `standard` promises, and a further factor for covers unlike the few in the sets. */
static const struct {
    double rate, caution;
} promises[COVER_COUNT] = {
    [COVER_BARE] = {1e-5, 1}, [COVER_MASK] = {1e-4, 1.5}, [COVER_SUNGLASSES] = {1e-4, 2}};

/* How many times likelier a stranger is to pass a whole attempt than one frame. There are too few
 * people to see that at the real threshold, so it is measured at a lower one. */
static double attempt_factor(const struct strangers *strangers)
{
    struct scores frames = {0}, attempts = {0};
    for (int set = 0; set < SET_COUNT; set++)
        for (int kind = 0; calibration_sets[set].one_camera && kind < PROBE_KINDS; kind++) {
            scores_add_all(&frames, &strangers->of[set][kind][LOOK_SIZES - 1].frames);
            scores_add_all(&attempts, &strangers->of[set][kind][LOOK_SIZES - 1].attempts);
        }
    float threshold = scores_at_rate(&frames, attempts_compared_at);
    double passed = (double)scores_above(&attempts, threshold);
    free(frames.values);
    free(attempts.values);
    return passed / (double)attempts.count / attempts_compared_at;
}

/* The score that `tail_starts_at` of them exceed. Where that would rest on too few, it is
 * extrapolated from a higher rate. */
static float tail_start_of(struct scores *scores, float tail)
{
    if (scores->count <= SCORES_ENOUGH)
        return 0;
    double rate = fmax(tail_starts_at, SCORES_ENOUGH / (double)scores->count);
    return scores_at_rate(scores, rate) + tail * (float)log(rate / tail_starts_at);
}

/* The highest of those in a set, over its kinds of probe and sizes of look. */
static float needed_by(struct strangers *strangers, int set, float tail)
{
    float needed = 0;
    for (int kind = 0; kind < PROBE_KINDS; kind++)
        for (int size = 0; size < LOOK_SIZES; size++)
            needed = fmaxf(needed, tail_start_of(&strangers->of[set][kind][size].frames, tail));
    return needed;
}

static struct scores all_frames(const struct strangers *strangers)
{
    struct scores all = {0};
    for (int set = 0; set < SET_COUNT; set++)
        for (int kind = 0; kind < PROBE_KINDS; kind++)
            for (int size = 0; size < LOOK_SIZES; size++)
                scores_add_all(&all, &strangers->of[set][kind][size].frames);
    return all;
}

/* An exponential tail's scale is the mean excess over where it starts. */
static float tail_of(struct scores *scores)
{
    float start = scores_at_rate(scores, tail_starts_at), excess = 0;
    size_t count = (size_t)(tail_starts_at * (double)scores->count);
    for (size_t i = 0; i < count; i++)
        excess += scores->values[i] - start;
    return excess / (float)count;
}

/* Returns the `standard` threshold, and raises the tables' tail to this condition's. */
static float calibrate(const struct folders *folders, struct network_tables *tables,
                       struct condition condition)
{
    struct strangers strangers = strangers_score(folders, tables, condition);
    struct scores all = all_frames(&strangers);
    double factor = fmax(1, attempt_factor(&strangers));
    float tail = tail_of(&all), highest = 0;
    printf("| %s%s |", cover_names[condition.cover],
           condition.masked_samples ? ", masked samples" : "");
    for (int set = 0; set < SET_COUNT; set++) {
        float needed = needed_by(&strangers, set, tail);
        printf(needed > 0 ? " %.3f |" : " |", needed);
        highest = fmaxf(highest, needed);
        if (condition.cover == COVER_MASK && !condition.masked_samples)
            tables->same_person_masked = highest;
    }
    tables->tail = fmaxf(tables->tail, tail);
    double rarer = tail_starts_at / promises[condition.cover].rate *
                   promises[condition.cover].caution * factor;
    float threshold = ceilf(1000 * (highest + tail * (float)log(rarer))) / 1000;
    printf(" %.3f | %.2f | %.3f | %zu of %zu |\n", tail, factor, threshold,
           scores_above(&all, threshold), all.count);
    free(all.values);
    strangers_free(&strangers);
    return threshold;
}

static void print_cover(const struct network_tables *tables, enum cover cover)
{
    printf("%s: strict %.3f", cover_names[cover], tables->thresholds[LEVEL_STRICT][cover]);
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        printf("; %s weights", role == ROLE_PROBE ? "probe" : "sample");
        for (int row = 0; row < NETWORK_MODULES; row++)
            printf(" %.2f", tables->weights[cover][role][row]);
    }
    putchar('\n');
}

void learn_thresholds(const struct folders *folders, struct network_tables *tables)
{
    printf("| probe and look |");
    for (int set = 0; set < SET_COUNT; set++)
        printf(" %s |", calibration_sets[set].name);
    printf(" tail | attempt factor | standard | above it |\n");
    float *standard = tables->thresholds[LEVEL_STANDARD];
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        standard[cover] = calibrate(folders, tables, (struct condition){cover, false});
    float masked = calibrate(folders, tables, (struct condition){COVER_MASK, true});
    tables->masked_surcharge = fmaxf(0, masked - standard[COVER_MASK]);
    for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
        tables->thresholds[LEVEL_STRICT][cover] = standard[cover] + tables->tail * logf(strictness);
        print_cover(tables, cover);
    }
    printf("a masked sample must score %.3f\n", tables->same_person_masked);
}
