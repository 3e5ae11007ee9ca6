/* pca, lda, lpp and npe: project onto a few directions, and take the nearest enrolled face. The
 * last three choose, among the principal components, the directions along which some differences
 * between faces are least for the faces' spread. They differ in which differences those are. */
#include <cblas.h>
#include <math.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "eval/papers/family.h"

enum { NEIGHBOURS = 5 };

static const double variance_kept = 0.98;
static const double ridge_share = 1e-3; /* of a mean diagonal, so that equal faces are no fault */

struct subspace {
    struct matrix mean, directions; /* rows of a face's length */
    struct matrix enrolled;         /* projected */
};

static struct matrix face_rows(const struct image *faces, int count, int length)
{
    struct matrix rows = matrix_new(count, length);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < length; j++)
            matrix_row(rows, i)[j] = faces[i].pixels[j];
    return rows;
}

static struct matrix mean_row(struct matrix rows)
{
    struct matrix mean = matrix_new(1, rows.columns);
    for (int i = 0; i < rows.rows; i++)
        cblas_daxpy(rows.columns, 1.0 / rows.rows, matrix_row(rows, i), 1, mean.values, 1);
    return mean;
}

static void subtract_row(struct matrix rows, struct matrix row)
{
    for (int i = 0; i < rows.rows; i++)
        cblas_daxpy(rows.columns, -1, row.values, 1, matrix_row(rows, i), 1);
}

/* How many of the rising `variances`, from the end, hold enough of the total: 0 if there is none.
 */
static int count_principal(const double *variances, int count)
{
    double wanted = variance_kept * cblas_dasum(count, variances, 1);
    int kept = 0;
    while (kept < count && wanted > 1)
        wanted -= variances[count - ++kept];
    return kept;
}

/* Rows of length 1, or none on failure. Works on the smaller of X X' and X' X. */
static struct matrix principal_components(struct matrix centred)
{
    bool by_faces = centred.rows < centred.columns;
    struct matrix vectors =
        by_faces ? matrix_dots(centred, centred) : matrix_moments(centred, centred);
    double *variances = allocate((size_t)vectors.rows, sizeof *variances);
    int kept = matrix_eigen(vectors, variances) ? count_principal(variances, vectors.rows) : 0;
    struct matrix best = matrix_rows(vectors, vectors.rows - kept, kept);
    struct matrix components =
        by_faces ? matrix_product(best, centred) : matrix_new(kept, best.columns);
    for (int i = 0; i < kept; i++) {
        double *row = matrix_row(components, i);
        if (!by_faces)
            cblas_dcopy(best.columns, matrix_row(best, i), 1, row, 1);
        cblas_dscal(components.columns, 1 / cblas_dnrm2(components.columns, row, 1), row, 1);
    }
    free(variances);
    matrix_free(&vectors);
    return components;
}

/* lda: from each face to its person's mean. */
static struct matrix within_people(const struct classic *classic, struct matrix points)
{
    struct matrix differences = matrix_new(points.rows, points.columns);
    cblas_dcopy(points.rows * points.columns, points.values, 1, differences.values, 1);
    for (int person = 0; person < classic->people; person++) {
        struct matrix own = matrix_rows(differences, classic->first[person],
                                        classic->first[person + 1] - classic->first[person]);
        struct matrix mean = mean_row(own);
        subtract_row(own, mean);
        matrix_free(&mean);
    }
    return differences;
}

/* From each face to its nearest others, whoever they are: `each` rows a face. */
static struct matrix to_neighbours(struct matrix points, int each)
{
    struct matrix distances = matrix_distances(points, points);
    struct matrix differences = matrix_new(points.rows * each, points.columns);
    matrix_add_to_diagonal(distances, INFINITY);
    for (int i = 0; i < differences.rows; i++) {
        double *row = matrix_row(distances, i / each);
        int nearest = index_of_least(row, points.rows);
        row[nearest] = INFINITY;
        cblas_dcopy(points.columns, matrix_row(points, nearest), 1, matrix_row(differences, i), 1);
        subtract_row(matrix_rows(differences, i, 1), matrix_rows(points, i / each, 1));
    }
    matrix_free(&distances);
    return differences;
}

/* lpp: weighs the differences by a heat kernel, and each point by the heat of its differences. */
static void weigh_by_heat(struct matrix differences, struct matrix points)
{
    int each = differences.rows / points.rows, length = points.columns;
    double width = 1 + pow(cblas_dnrm2(differences.rows * length, differences.values, 1), 2) /
                           differences.rows;
    for (int i = 0; i < points.rows; i++) {
        double degree = 0;
        for (int j = 0; j < each; j++) {
            double *row = matrix_row(differences, i * each + j);
            double heat = exp(-cblas_ddot(length, row, 1, row, 1) / width);
            cblas_dscal(length, sqrt(heat), row, 1);
            degree += heat;
        }
        cblas_dscal(length, sqrt(degree), matrix_row(points, i), 1);
    }
}

static bool factorise_with_ridge(struct matrix square)
{
    double trace = cblas_dasum(square.rows, square.values, square.rows + 1);
    matrix_add_to_diagonal(square, ridge_share * (1 + trace / square.rows));
    return matrix_factorise(square);
}

/* npe: replaces the differences with what the best mixture of a face's neighbours misses. */
static bool mix_neighbours(struct matrix *differences, int each)
{
    struct matrix missed = matrix_new(differences->rows / each, differences->columns);
    bool mixed = true;
    for (int i = 0; i < missed.rows; i++) {
        struct matrix own = matrix_rows(*differences, i * each, each), gram = matrix_dots(own, own);
        double shares[NEIGHBOURS], sum = 0;
        for (int j = 0; j < each; j++)
            shares[j] = 1;
        mixed &= factorise_with_ridge(gram);
        matrix_solve(gram, (struct matrix){1, each, shares});
        for (int j = 0; j < each; j++)
            sum += shares[j];
        for (int j = 0; j < each; j++)
            cblas_daxpy(own.columns, shares[j] / sum, matrix_row(own, j), 1, matrix_row(missed, i),
                        1);
        matrix_free(&gram);
    }
    matrix_free(differences);
    *differences = missed;
    return mixed;
}

/* Replaces the components with the `count` mixtures of them along which the points spread most for
 * the differences. With D'D = L L', those are the last eigenvectors of L^-1 P'P L'^-1. */
static bool keep_steadiest(struct matrix *components, struct matrix points,
                           struct matrix differences, int count)
{
    struct matrix factor = matrix_moments(differences, differences);
    bool found = factorise_with_ridge(factor);
    matrix_solve_lower(factor, points);
    struct matrix vectors = matrix_moments(points, points);
    double *spreads = allocate((size_t)vectors.rows, sizeof *spreads);
    found = found && matrix_eigen(vectors, spreads);

    count = count < vectors.rows ? count : vectors.rows;
    struct matrix best = matrix_rows(vectors, vectors.rows - count, count);
    matrix_solve_upper(factor, best);
    struct matrix directions = matrix_product(best, *components);
    matrix_free(components);
    *components = directions;
    free(spreads);
    matrix_free(&vectors);
    matrix_free(&factor);
    return found;
}

static bool embed(const struct classic *classic, struct matrix centred, struct matrix *components)
{
    struct matrix points = matrix_dots(centred, *components);
    int each = points.rows > NEIGHBOURS ? NEIGHBOURS : points.rows - 1;
    struct matrix differences = classic->method == METHOD_LDA ? within_people(classic, points)
                                                              : to_neighbours(points, each);
    if (classic->method == METHOD_LPP)
        weigh_by_heat(differences, points);
    bool embedded = (classic->method != METHOD_NPE || mix_neighbours(&differences, each)) &&
                    keep_steadiest(components, points, differences, classic->people - 1);
    matrix_free(&differences);
    matrix_free(&points);
    return embedded;
}

static void forget(struct classic *classic)
{
    struct subspace *subspace = classic->learned;
    matrix_free(&subspace->mean);
    matrix_free(&subspace->directions);
    matrix_free(&subspace->enrolled);
}

static bool learn(struct classic *classic)
{
    struct subspace *subspace = classic->learned;
    forget(classic);
    struct matrix faces =
        face_rows(classic->faces, classic->first[classic->people], classic->length);
    subspace->mean = mean_row(faces);
    subtract_row(faces, subspace->mean);
    subspace->directions = principal_components(faces);
    bool learned = subspace->directions.rows > 0 &&
                   (classic->method == METHOD_PCA || embed(classic, faces, &subspace->directions));
    subspace->enrolled = matrix_dots(faces, subspace->directions);
    matrix_free(&faces);
    return learned;
}

static void identify(struct classic *classic, const struct image *faces, int count, int *people)
{
    const struct subspace *subspace = classic->learned;
    struct matrix rows = face_rows(faces, count, classic->length);
    subtract_row(rows, subspace->mean);
    struct matrix points = matrix_dots(rows, subspace->directions);
    struct matrix distances = matrix_distances(points, subspace->enrolled);
    for (int i = 0; i < count; i++)
        people[i] =
            classic_owner(classic, index_of_least(matrix_row(distances, i), distances.columns));
    matrix_free(&distances);
    matrix_free(&points);
    matrix_free(&rows);
}

const struct family subspace_family = {sizeof(struct subspace), learn, forget, identify, NULL};
