/* Whitens by the moments of plain faces, of relit ones, and of what relighting changes. They are
 * not centred, so the mean face is one more strong direction to be shrunk. */
#include <cblas.h>
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "tools/tables/pixel_steps.h"

enum { PLAIN, RELIT, CHANGE, KINDS };

static const double ridge_share = 0.001; /* of the mean moment */

static void add_face(const struct training_face *original, struct random *random,
                     struct matrix *moments)
{
    float values[KINDS][SIGHTING_VALUES];
    struct image face = pixel_face(&original->photo, original->exact);
    pixel_values(&face, values[PLAIN]);
    relight(&face, random);
    pixel_values(&face, values[RELIT]);
    image_free(&face);
    for (int i = 0; i < PIXEL_MODULES * PIXEL_MODULE_SIZE; i++)
        values[CHANGE][i] = values[RELIT][i] - values[PLAIN][i];
    for (int kind = 0; kind < KINDS; kind++) {
        for (int module = 0; module < PIXEL_MODULES; module++) {
            double edges[PIXEL_EDGE_VALUES];
            for (int i = 0; i < PIXEL_EDGE_VALUES; i++)
                edges[i] = values[kind][module * PIXEL_MODULE_SIZE + i];
            cblas_dsyr(CblasRowMajor, CblasLower, PIXEL_EDGE_VALUES, 1, edges, 1,
                       moments[pixel_module_pair(module)].values, PIXEL_EDGE_VALUES);
        }
    }
}

/* With L L' the sum of `count` moments, L^-1 gives those rows a mean square of ORDER / count. */
static void whiten(struct matrix moments, int count, struct pixel_whitening *whitening)
{
    enum { ORDER = PIXEL_EDGE_VALUES };
    matrix_add_to_diagonal(moments,
                           ridge_share * cblas_dasum(ORDER, moments.values, ORDER + 1) / ORDER);
    if (!matrix_factorise(moments))
        errx(EXIT_FAILURE, "the faces are too few or too much alike to whiten by");
    struct matrix inverse = matrix_new(ORDER, ORDER), triangle = matrix_new(1, PIXEL_TRIANGLE);
    matrix_add_to_diagonal(inverse, sqrt((double)count / ORDER));
    matrix_solve_upper(moments, inverse);
    for (int row = 0; row < ORDER; row++)
        cblas_dcopy(row + 1, matrix_row(inverse, row), 1, triangle.values + row * (row + 1) / 2, 1);
    whitening->scale = quantise(triangle.values, PIXEL_TRIANGLE, whitening->triangle);
    matrix_free(&triangle);
    matrix_free(&inverse);
}

void learn_pixel_whitenings(struct training_set training, struct pixel_tables *tables)
{
    struct random random = {0};
    struct matrix moments[PIXEL_MODULE_PAIRS];
    for (int pair = 0; pair < PIXEL_MODULE_PAIRS; pair++)
        moments[pair] = matrix_new(PIXEL_EDGE_VALUES, PIXEL_EDGE_VALUES);
    for (int i = 0; i < training.count; i++)
        add_face(&training.items[i], &random, moments);
    for (int pair = 0; pair < PIXEL_MODULE_PAIRS; pair++) {
        /* A plain module's square is about a quarter of the sum of its three kinds'. */
        whiten(moments[pair], 2 * 4 * training.count, &tables->whitenings[pair]);
        matrix_free(&moments[pair]);
    }
}
