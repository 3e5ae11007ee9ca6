/* The thresholds. docs/accuracy.md gives the method, and quotes what this prints. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/base/random.h"
#include "core/attempt.h"
#include "core/names.h"
#include "tools/tables/network_steps.h"
#include "tools/tables/population.h"

enum { SIZE = NETWORK_MODULE_SIZE };

/* False accepts: the most in any one trial, and in all of a cover's together. */
static const double worst_rate = 1e-4, pooled_rate = 2e-5;
static const double tail_starts_at = 1e-3, attempts_compared_at = 5e-3;
static const float strictness = 10, leniency = 10; /* factors on the rate: strict, and the floor */

/* A further factor, for people unlike those in the sets. Behind a mask, owners score too near the
 * threshold to pay for one. */
static const float caution[COVER_COUNT] = {
    [COVER_BARE] = 3, [COVER_MASK] = 1, [COVER_SUNGLASSES] = 3};

enum look_size { LOOK_SMALLEST, LOOK_LISTED, LOOK_LARGEST, LOOK_SIZES };

/* Strangers' scores in one population, with one kind of probe and one size of look. */
struct trial {
    struct scores frames, attempts;
};

struct trials {
    struct trial of[POPULATION_COUNT][PROBES_COUNT][LOOK_SIZES];
};

struct calibration {
    const struct workshop *workshop;
    const struct cover_tables *covers;
    struct network_tables tables; /* with a whitening that has not seen `left_out` */
    unsigned left_out;
    enum cover cover;
    struct random random;
};

/* Each pair of people is scored once, when both are left out. */
static bool is_due(const struct calibration *calibration, const struct specimen *a,
                   const struct specimen *b)
{
    unsigned folds = fold_bit(a) | fold_bit(b);
    if (folds == fold_bit(a) && folds == fold_bit(b))
        folds |= 1U << (a->person + 1) % FOLDS;
    return a->person != b->person && folds == calibration->left_out;
}

/* The threshold that a whole attempt would just reach, if its frames were drawn from these. */
static float attempt_score(const float *scores, size_t count, struct random *random)
{
    float best = -1, run[ATTEMPT_RUN];
    for (int frame = 0; frame < ATTEMPT_FRAMES_MAX; frame++) {
        float least = run[frame % ATTEMPT_RUN] = scores[random_below(random, (int)count)];
        for (int i = 0; frame >= ATTEMPT_RUN - 1 && i < ATTEMPT_RUN; i++)
            least = fminf(least, run[i]);
        best = frame >= ATTEMPT_RUN - 1 ? fmaxf(best, least) : best;
    }
    return best;
}

/* A probe that is no usable face has a vector of zeros, and so a score of 0. */
static float *vectors_of(const struct calibration *calibration, struct batch batch)
{
    float *vectors = allocate(batch.count, SIZE * sizeof *vectors);
    for (size_t i = 0; i < batch.count; i++) {
        const struct specimen *one = &batch.specimens[i];
        if (one->found && fold_bit(one) & calibration->left_out &&
            recogniser_read(calibration->covers, &one->features).sight == SIGHT_USABLE)
            network_vector(&calibration->tables, calibration->cover, ROLE_PROBE,
                           *one->features.modules, vectors + i * SIZE);
    }
    return vectors;
}

static void try_look(struct calibration *calibration, const struct member *member, size_t count,
                     struct batch batch, const float *vectors, struct trial *trial)
{
    float samples[LOOK_SAMPLES_MAX * SIZE];
    for (size_t i = 0; i < count; i++)
        network_vector(&calibration->tables, calibration->cover, ROLE_SAMPLE,
                       *member->samples[i]->features.modules, samples + i * SIZE);
    struct regression *regression = network_regression(samples, count);
    size_t first = trial->frames.count;
    for (size_t i = 0; i < batch.count; i++) {
        if (!is_due(calibration, member->samples[0], &batch.specimens[i]))
            continue;
        scores_add(&trial->frames,
                   network_fit(&calibration->tables, regression, count, vectors + i * SIZE));
        if (i + 1 == batch.count || batch.specimens[i + 1].person != batch.specimens[i].person) {
            scores_add(&trial->attempts,
                       attempt_score(trial->frames.values + first, trial->frames.count - first,
                                     &calibration->random));
            first = trial->frames.count;
        }
    }
    regression_free(regression);
}

static void try_population(struct calibration *calibration, int index, struct trials *trials)
{
    size_t count;
    struct member *members = population_members(calibration->workshop, &populations[index], &count);
    for (enum probes probes = 0; probes < PROBES_COUNT; probes++) {
        struct batch batch = population_probes(calibration->workshop, &populations[index], probes,
                                               calibration->cover);
        float *vectors = vectors_of(calibration, batch);
        for (const struct member *member = members; batch.count && member < members + count;
             member++) {
            size_t sizes[LOOK_SIZES] = {member->listed < LOOK_SAMPLES_MIN ? member->listed
                                                                          : LOOK_SAMPLES_MIN,
                                        member->listed, member->count};
            for (int size = 0;
                 fold_bit(member->samples[0]) & calibration->left_out && size < LOOK_SIZES; size++)
                try_look(calibration, member, sizes[size], batch, vectors,
                         &trials->of[index][probes][size]);
        }
        free(vectors);
    }
    free(members);
}

static void run_trials(struct calibration *calibration, struct trials *trials)
{
    for (unsigned folds = 0; folds < 1U << FOLDS; folds++) {
        if (__builtin_popcount(folds) != 2)
            continue;
        calibration->left_out = folds;
        learn_whitening(calibration->workshop, &calibration->tables, calibration->cover, folds,
                        &calibration->tables.whitenings[calibration->cover]);
        for (int index = 0; index < POPULATION_COUNT; index++)
            try_population(calibration, index, trials);
    }
}

/* The score that at most `rate` of these exceed. Sorts them. */
static float score_at(struct scores *scores, double rate)
{
    scores_sort(scores);
    return scores->count ? scores->values[(size_t)(rate * (double)scores->count)] : 0;
}

static void pour(struct scores *into, const struct scores *from)
{
    for (size_t i = 0; i < from->count; i++)
        scores_add(into, from->values[i]);
}

/* How many times likelier a stranger is to pass a whole attempt than one frame. There are too few
 * people to see that at the real threshold, so it is measured at a lower one. */
static double attempt_factor(const struct trials *trials)
{
    struct scores frames = {0}, attempts = {0};
    for (int index = 0; index < POPULATION_COUNT; index++)
        for (int probes = 0; populations[index].one_camera && probes < PROBES_COUNT; probes++) {
            pour(&frames, &trials->of[index][probes][LOOK_LARGEST].frames);
            pour(&attempts, &trials->of[index][probes][LOOK_LARGEST].attempts);
        }
    float threshold = score_at(&frames, attempts_compared_at);
    double passed = 0;
    for (size_t i = 0; i < attempts.count; i++)
        passed += attempts.values[i] > threshold;
    free(frames.values);
    free(attempts.values);
    return passed / (double)attempts.count / attempts_compared_at;
}

/* An exponential tail's scale is the mean excess over where it starts. */
static float tail_of(struct scores *scores)
{
    float start = score_at(scores, tail_starts_at), excess = 0;
    size_t count = (size_t)(tail_starts_at * (double)scores->count);
    for (size_t i = 0; i < count; i++)
        excess += scores->values[i] - start;
    return excess / (float)count;
}

/* Frees the trials' scores. Returns the threshold, and raises `tail` to this cover's. */
static float settle(struct trials *trials, enum cover cover, float *tail)
{
    double factor = attempt_factor(trials);
    struct scores pool = {0};
    float threshold = 0;
    printf("| %s |", cover_names[cover]);
    for (int index = 0; index < POPULATION_COUNT; index++) {
        float needed = 0;
        for (int kind = 0; kind < PROBES_COUNT * LOOK_SIZES; kind++) {
            struct trial *trial = &trials->of[index][kind / LOOK_SIZES][kind % LOOK_SIZES];
            needed = fmaxf(needed, score_at(&trial->frames, worst_rate / fmax(1, factor)));
            pour(&pool, &trial->frames);
            free(trial->frames.values);
            free(trial->attempts.values);
        }
        printf(needed > 0 ? " %.3f |" : " |", needed);
        threshold = fmaxf(threshold, needed);
    }
    float pooled = score_at(&pool, pooled_rate), own_tail = tail_of(&pool);
    printf(" %.3f | %zu | %.2f | %.3f |\n", pooled, pool.count, factor, own_tail);
    free(pool.values);
    *tail = fmaxf(*tail, own_tail);
    return ceilf(1000 * (fmaxf(threshold, pooled) + own_tail * logf(caution[cover]))) / 1000;
}

void learn_thresholds(const struct workshop *workshop, const struct cover_tables *covers,
                      struct network_tables *tables)
{
    static struct calibration calibration;
    calibration = (struct calibration){.workshop = workshop, .covers = covers, .tables = *tables};
    printf("| cover |");
    for (int index = 0; index < POPULATION_COUNT; index++)
        printf(" %s |", populations[index].name);
    printf(" all | scores | attempt factor | tail |\n");
    float *standard = tables->thresholds[LEVEL_STANDARD];
    for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
        struct trials trials = {0};
        calibration.cover = cover;
        run_trials(&calibration, &trials);
        standard[cover] = settle(&trials, cover, &tables->tail);
    }
    for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
        tables->thresholds[LEVEL_STRICT][cover] = standard[cover] + tables->tail * logf(strictness);
        tables->floors[cover] =
            ceilf(100 * (standard[cover] - tables->tail * logf(leniency))) / 100;
        printf("%s: standard %.3f, strict %.3f, floor %.2f", cover_names[cover], standard[cover],
               tables->thresholds[LEVEL_STRICT][cover], tables->floors[cover]);
        for (enum role role = 0; role < ROLE_COUNT; role++) {
            printf("; %s weights", role == ROLE_PROBE ? "probe" : "sample");
            for (int row = 0; row < NETWORK_MODULES; row++)
                printf(" %.2f", tables->weights[cover][role][row]);
        }
        printf("\n");
    }
}
