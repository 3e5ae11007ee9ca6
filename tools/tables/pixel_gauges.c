/* Each stage of alignment is a ridge regression from a glimpse to the move that is still needed,
 * learned from where the stages before it arrived. */
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "eval/paint.h"
#include "tools/tables/pixel_steps.h"

enum { ROUNDS = 2, EXAMPLES_A_FACE = 3 };

static const double move_ridge = 20, trait_ridge = 50;
static const float centre_jitter = 0.06F, axis_jitter = 0.08F; /* in units of the axis */

/* A training face, perhaps covered and relit, and how far its alignment has come. */
struct example {
    const struct training_face *original;
    bool relit, mask, sunglasses;
    struct image painted; /* empty without a cover */
    struct pose pose;
};

/* A face's first example is plain. */
static struct example example_new(struct training_set training, int index, struct random *random)
{
    struct example example = {.original = &training.items[index / EXAMPLES_A_FACE]};
    if (index % EXAMPLES_A_FACE > 0) {
        int cover = random_below(random, 20);
        example.mask = cover < 8;
        example.sunglasses = cover >= 7 && cover < 12;
        example.relit = random_below(random, 4) > 0;
    }
    struct affine exact = pose_as_affine(example.original->exact);
    if (example.mask || example.sunglasses)
        example.painted = image_convert(&example.original->photo, 1);
    if (example.mask)
        paint_cover(&example.painted, exact, COVER_MASK, random);
    if (example.sunglasses)
        paint_cover(&example.painted, exact, COVER_SUNGLASSES, random);
    float move[MOVE_VALUES];
    for (int i = 0; i < MOVE_VALUES; i++)
        move[i] = random_normal(random) * (i < 2 ? centre_jitter : axis_jitter);
    example.pose = pose_moved(example.original->rough, move);
    return example;
}

static void look(const struct example *example, struct random *random, float *cells)
{
    const struct image *photo =
        example->painted.pixels ? &example->painted : &example->original->photo;
    struct image glimpse = pixel_glimpse(photo, example->pose);
    if (example->relit)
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

static void learn_stage(struct example *examples, int count, struct random *random,
                        struct gauge *moves)
{
    float *cells = allocate((size_t)count * GLIMPSE_VALUES, sizeof *cells);
    struct matrix wanted = matrix_new(count, MOVE_VALUES);
    for (int i = 0; i < count; i++) {
        look(&examples[i], random, cells + i * GLIMPSE_VALUES);
        struct pose from = examples[i].pose, to = examples[i].original->exact;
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
        examples[i].pose = pose_moved(examples[i].pose, move);
    }
    matrix_free(&wanted);
    free(cells);
}

/* What a cascade may take for an upright face: the surroundings, or a face turned over. It is
 * aligned too, because that makes anything look a little more like a face. */
static struct example false_face(const struct training_face *original,
                                 const struct pixel_gauges *gauges, bool upturned,
                                 struct random *random)
{
    struct pose pose = original->exact;
    if (upturned) {
        pose = original->upturned;
    } else if (random_below(random, 3) == 0) {
        pose.axis *= random_below(random, 2) ? I : -I;
    } else {
        float complex way = cexpf(I * random_uniform(random, 0, 2 * (float)M_PI));
        pose.centre = pose_point(pose, way * random_uniform(random, 1.3F, 2));
        pose.axis *= random_uniform(random, 0.4F, 1);
    }
    return (struct example){.original = original,
                            .pose = pixel_align(gauges, &original->photo, pose)};
}

static void learn_traits(struct training_set training, const struct example *examples, int count,
                         struct random *random, struct pixel_gauges *gauges)
{
    int rows = count + 2 * training.count;
    float *cells = allocate((size_t)rows * GLIMPSE_VALUES, sizeof *cells);
    struct matrix faces = matrix_new(rows, 1), covers = matrix_new(count, 2);
    for (int i = 0; i < count; i++) {
        look(&examples[i], random, cells + i * GLIMPSE_VALUES);
        faces.values[i] = 1;
        matrix_row(covers, i)[0] = examples[i].mask;
        matrix_row(covers, i)[1] = examples[i].sunglasses;
    }
    for (int i = 0; i < 2 * training.count; i++) {
        struct example example = false_face(&training.items[i / 2], gauges, i % 2, random);
        look(&example, random, cells + (count + i) * GLIMPSE_VALUES);
    }
    fit_gauges(cells, faces, trait_ridge, &gauges->traits[TRAIT_FACE]);
    fit_gauges(cells, covers, trait_ridge, &gauges->traits[TRAIT_MASK]);
    matrix_free(&covers);
    matrix_free(&faces);
    free(cells);
}

static struct box mean_box(struct training_set training)
{
    struct box mean = {0};
    for (const struct training_face *original = training.items;
         original < training.items + training.count; original++) {
        float share = 1 / (cabsf(original->exact.axis) * (float)training.count);
        mean.x += share * (original->box.x - crealf(original->exact.centre));
        mean.y += share * (original->box.y - cimagf(original->exact.centre));
        mean.width += share * original->box.width;
        mean.height += share * original->box.height;
    }
    return mean;
}

/* The second round learns the first one's poses, which are steadier than the detector's. */
void learn_pixel_gauges(struct training_set training, struct pixel_gauges *gauges)
{
    struct random random = {0};
    int count = training.count * EXAMPLES_A_FACE;
    struct example *examples = allocate((size_t)count, sizeof *examples);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count; i++) {
            image_free(&examples[i].painted);
            examples[i] = example_new(training, i, &random);
        }
        for (int stage = 0; stage < ALIGN_STAGES; stage++)
            learn_stage(examples, count, &random, gauges->moves[stage]);
        for (struct training_face *original = training.items;
             original < training.items + training.count; original++)
            original->exact = pixel_align(gauges, &original->photo, original->rough);
    }
    learn_traits(training, examples, count, &random, gauges);
    gauges->box = mean_box(training);
    for (int i = 0; i < count; i++)
        image_free(&examples[i].painted);
    free(examples);
}
