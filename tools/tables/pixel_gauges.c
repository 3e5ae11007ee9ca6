/* Each stage of alignment is a ridge regression from a glimpse to the move that is still needed,
 * learned from where the stages before it arrived. */
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "eval/paint.h"
#include "tools/tables/pixel_steps.h"

enum { ROUNDS = 2, EXERCISES_A_LESSON = 3 };

static const double move_ridge = 20, trait_ridge = 50;
static const float centre_jitter = 0.06F, axis_jitter = 0.08F; /* in units of the axis */

/* A lesson, perhaps covered and relit, and how far its alignment has come. */
struct exercise {
    const struct lesson *lesson;
    bool relit, mask, sunglasses;
    struct image painted; /* empty without a cover */
    struct pose pose;
};

/* A lesson's first exercise is plain. */
static struct exercise exercise_new(struct lessons lessons, int index, struct random *random)
{
    struct exercise exercise = {.lesson = &lessons.items[index / EXERCISES_A_LESSON]};
    if (index % EXERCISES_A_LESSON > 0) {
        int cover = random_below(random, 20);
        exercise.mask = cover < 8;
        exercise.sunglasses = cover >= 7 && cover < 12;
        exercise.relit = random_below(random, 4) > 0;
    }
    struct affine exact = pose_as_affine(exercise.lesson->exact);
    if (exercise.mask || exercise.sunglasses)
        exercise.painted = image_convert(&exercise.lesson->photo, 1);
    if (exercise.mask)
        paint_cover(&exercise.painted, exact, COVER_MASK, random);
    if (exercise.sunglasses)
        paint_cover(&exercise.painted, exact, COVER_SUNGLASSES, random);
    float move[MOVE_VALUES];
    for (int i = 0; i < MOVE_VALUES; i++)
        move[i] = random_normal(random) * (i < 2 ? centre_jitter : axis_jitter);
    exercise.pose = pose_moved(exercise.lesson->rough, move);
    return exercise;
}

static void look(const struct exercise *exercise, struct random *random, float *cells)
{
    const struct image *photo =
        exercise->painted.pixels ? &exercise->painted : &exercise->lesson->photo;
    struct image glimpse = pixel_glimpse(photo, exercise->pose);
    if (exercise->relit)
        relight(&glimpse, random);
    pixel_cells(&glimpse, cells);
    image_free(&glimpse);
}

/* A gauge for each column of `wanted`, whose rows go with those of `cells`. */
static void fit_gauges(const float *cells, struct matrix wanted, double ridge, struct gauge *gauges)
{
    struct matrix inputs = matrix_new(wanted.rows, GLIMPSE_VALUES + 1);
    for (int i = 0; i < inputs.rows; i++) {
        for (int j = 0; j < GLIMPSE_VALUES; j++)
            matrix_row(inputs, i)[j] = cells[i * GLIMPSE_VALUES + j];
        matrix_row(inputs, i)[GLIMPSE_VALUES] = 1;
    }
    struct matrix moments = matrix_moments(inputs, inputs),
                  weights = matrix_moments(wanted, inputs);
    matrix_add_to_diagonal(matrix_rows(moments, 0, GLIMPSE_VALUES), ridge); /* not the offset */
    if (!matrix_factorise(moments))
        errx(EXIT_FAILURE, "there are no faces to learn alignment from");
    matrix_solve(moments, weights);
    for (int i = 0; i < weights.rows; i++) {
        gauges[i].scale = quantise(matrix_row(weights, i), GLIMPSE_VALUES, gauges[i].weights);
        gauges[i].offset = (float)matrix_row(weights, i)[GLIMPSE_VALUES];
    }
    matrix_free(&weights);
    matrix_free(&moments);
    matrix_free(&inputs);
}

static void learn_stage(struct exercise *exercises, int count, struct random *random,
                        struct gauge *moves)
{
    float *cells = allocate((size_t)count * GLIMPSE_VALUES, sizeof *cells);
    struct matrix wanted = matrix_new(count, MOVE_VALUES);
    for (int i = 0; i < count; i++) {
        look(&exercises[i], random, cells + i * GLIMPSE_VALUES);
        struct pose from = exercises[i].pose, to = exercises[i].lesson->exact;
        float complex shift = (to.centre - from.centre) / from.axis, turn = to.axis / from.axis - 1;
        double *move = matrix_row(wanted, i);
        move[0] = crealf(shift);
        move[1] = cimagf(shift);
        move[2] = crealf(turn);
        move[3] = cimagf(turn);
    }
    fit_gauges(cells, wanted, move_ridge, moves);
    for (int i = 0; i < count; i++) {
        float move[MOVE_VALUES];
        gauges_read(moves, MOVE_VALUES, cells + i * GLIMPSE_VALUES, move);
        exercises[i].pose = pose_moved(exercises[i].pose, move);
    }
    matrix_free(&wanted);
    free(cells);
}

/* What a cascade may take for an upright face: the surroundings, or a face turned over. It is
 * aligned too, because that makes anything look a little more like a face. */
static struct exercise false_face(const struct lesson *lesson, const struct pixel_gauges *gauges,
                                  bool upturned, struct random *random)
{
    struct pose pose = lesson->exact;
    if (upturned) {
        pose = lesson->upturned;
    } else if (random_below(random, 3) == 0) {
        pose.axis *= random_below(random, 2) ? I : -I;
    } else {
        float complex way = cexpf(I * random_uniform(random, 0, 2 * (float)M_PI));
        pose.centre = pose_point(pose, way * random_uniform(random, 1.3F, 2));
        pose.axis *= random_uniform(random, 0.4F, 1);
    }
    return (struct exercise){.lesson = lesson, .pose = pixel_align(gauges, &lesson->photo, pose)};
}

static void learn_traits(struct lessons lessons, const struct exercise *exercises, int count,
                         struct random *random, struct pixel_gauges *gauges)
{
    int rows = count + 2 * lessons.count;
    float *cells = allocate((size_t)rows * GLIMPSE_VALUES, sizeof *cells);
    struct matrix faces = matrix_new(rows, 1), covers = matrix_new(count, 2);
    for (int i = 0; i < count; i++) {
        look(&exercises[i], random, cells + i * GLIMPSE_VALUES);
        faces.values[i] = 1;
        matrix_row(covers, i)[0] = exercises[i].mask;
        matrix_row(covers, i)[1] = exercises[i].sunglasses;
    }
    for (int i = 0; i < 2 * lessons.count; i++) {
        struct exercise exercise = false_face(&lessons.items[i / 2], gauges, i % 2, random);
        look(&exercise, random, cells + (count + i) * GLIMPSE_VALUES);
    }
    fit_gauges(cells, faces, trait_ridge, &gauges->traits[TRAIT_FACE]);
    fit_gauges(cells, covers, trait_ridge, &gauges->traits[TRAIT_MASK]);
    matrix_free(&covers);
    matrix_free(&faces);
    free(cells);
}

static struct box mean_box(struct lessons lessons)
{
    struct box mean = {0};
    for (const struct lesson *lesson = lessons.items; lesson < lessons.items + lessons.count;
         lesson++) {
        float share = 1 / (cabsf(lesson->exact.axis) * (float)lessons.count);
        mean.x += share * (lesson->box.x - crealf(lesson->exact.centre));
        mean.y += share * (lesson->box.y - cimagf(lesson->exact.centre));
        mean.width += share * lesson->box.width;
        mean.height += share * lesson->box.height;
    }
    return mean;
}

/* The second round learns the first one's poses, which are steadier than the detector's. */
void learn_pixel_gauges(struct lessons lessons, struct pixel_gauges *gauges)
{
    struct random random = {0};
    int count = lessons.count * EXERCISES_A_LESSON;
    struct exercise *exercises = allocate((size_t)count, sizeof *exercises);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count; i++) {
            image_free(&exercises[i].painted);
            exercises[i] = exercise_new(lessons, i, &random);
        }
        for (int stage = 0; stage < ALIGN_STAGES; stage++)
            learn_stage(exercises, count, &random, gauges->moves[stage]);
        for (struct lesson *lesson = lessons.items; lesson < lessons.items + lessons.count;
             lesson++)
            lesson->exact = pixel_align(gauges, &lesson->photo, lesson->rough);
    }
    learn_traits(lessons, exercises, count, &random, gauges);
    gauges->box = mean_box(lessons);
    for (int i = 0; i < count; i++)
        image_free(&exercises[i].painted);
    free(exercises);
}
